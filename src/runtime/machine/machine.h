// The machine runs register code, in which applying effects and delivering events are written too. All that it is in
// the middle of is plain data in its Thread, so odds can stop it at a draw and go on from there many times.
#pragma once

#include <optional>
#include <span>

#include "base/limits.h"
#include "runtime/effects/cycles.h"
#include "runtime/machine/budget.h"
#include "runtime/machine/quick_folds.h"
#include "runtime/state/state.h"
#include "runtime/state/status.h"

namespace sw {

struct Frame {
  const Chunk* chunk;
  const Instruction* next;
  uint32_t base;    // Its first register.
  uint32_t listed;  // How many values it has pushed after its chunk's registers. They are always live.
  uint32_t result;  // The caller's register that takes its result, or no_id.
  Id self;
  Id instance;
  Reader reader;  // The cache or the settling that depends on what this frame reads.
  Id row;         // Where the result is cached, or no_id.

  [[nodiscard]] uint32_t top() const { return base + chunk->registers + listed; }
};

struct Thread {
  explicit Thread(const Allocator& allocator = {}) : frames(allocator), registers(allocator) {}

  [[nodiscard]] bool copy_from(const Thread& other);

  Buffer<Frame> frames;
  Buffer<Value> registers;  // Only those below the last frame's top mean anything.
  uint32_t holds = 0;       // Open batches and handlers. Settling waits for 0.
  Ticks wait_until = 0;     // While a resumable `wait` is under way; otherwise no later than now.
};

// A value for the member, field or parameter number `id`.
struct Argument {
  Id id;
  Value value;
};

class Machine;

// How `odds()` and `mean()` reach the tools.
class Explorer {
 public:
  virtual ~Explorer() = default;

  // `start` is a fresh machine on the same state, whose one frame is about to evaluate the formula; a bool counts as
  // 0 or 1. `trials` is 0 for an exact answer. The state must be left as it was. On failure, use start.fail.
  virtual Status mean(Machine& start, uint64_t trials, double& result) = 0;
};

// Told each time a scenario's world has settled. It may read the world and drain its notices.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void settled() = 0;
};

class Tracer;

// Why the last operation failed. Places are good for as long as the code that ran.
struct Failure {
  std::string message;
  std::string hint;
  Place place;
  std::vector<std::pair<Place, std::string>> notes;

  [[nodiscard]] Diagnostic diagnostic() const;
};

class Machine {
 public:
  explicit Machine(State& state_in, const WorkLimits& work_limits = {});

  // Pushes a frame for `chunk`, to be run by `resume`.
  Status start(const Chunk& chunk, std::span<const Value> arguments, Id self = no_id, Id instance = no_id);

  // Runs until the thread has no frame left. After Suspended it can be called again; after a failure the frames
  // are gone, and the caller rolls the state back.
  Status resume(Value& result);

  // These run to their end, on top of whatever the machine is doing.
  Status run(const Chunk& chunk, std::span<const Value> arguments, Value& result, Id self = no_id, Id instance = no_id);
  Status evaluate(const Formula& formula, Id self, Id instance, Reader reader, Value& result) {
    result = formula.constant;
    return formula.chunk ? evaluate_code(*formula.chunk, self, instance, reader, result) : Status::Ok;
  }
  Status read(Id entity, Id row, Value& result) {
    result = value_of(state.cell(state.entity(entity), row));
    return state.is_valid(state.entity(entity), row) ? Status::Ok : read_uncached(entity, row, result);
  }
  Status compute(Id entity, const Chunk& member, std::span<const Value> context, Value& result);
  Status fold_alone(Id entity, const Chunk& member, uint32_t instruction, Value& value);  // For column code.
  // An input with only simple modifiers needs no frame. False if it is not one.
  bool fill_quickly(const Entity& entity, Id row, Value& result) {
    const Row& plan = state.layout(entity).rows[row];
    return plan.bare_input && fill_bare_input(state, entity, plan.member, row, plan.stored, result);
  }
  Status read_field(Id instance, Id field_id, Value& result);
  Status is_active(Id instance, Reader reader, bool& active);
  Status store(Id entity, Id row, Value value);
  Status store_field(Id instance, Id field_id, Value value);
  Status store_stacks(Id instance, Value stacks);
  Status emit(Id event, Id entity, std::span<Value> parameters, bool& cancelled);
  Status fill_pool(Id entity, const PoolLayout& pool, Value amount = nothing, uint32_t last_start = no_id);
  template <typename Fill>
  Status fill_pools(Id entity, const Fill& fill_one);
  Status pool_bounds(Id entity, Id row, Value& low, Value& high);
  Status new_instance(Id effect, Id bearer, Value source, Id& instance);
  Status apply(Id instance, Value& result);
  Status prepare(Id instance);  // Gives a pending instance its defaults and durations, and does not apply it.
  Status end(Id instance, EndReason reason);
  Status set_stacks(Id instance, Value stacks);  // Each ends the instance if that leaves it none.
  Status set_end(Id instance, Ticks time);
  Status settle() { return thread.holds == 0 && state.unsettled() ? settle_now() : Status::Ok; }

  // Fills the pools of the world's own entity, and starts it.
  Status start_world();

  // Starts the timers that an instance or entity should have running, and stops the others. With
  // `past_faults`, one whose period faults stays stopped.
  Status start_timers(Value owner, bool past_faults);

  // Runs a snippet that may wait. Each of its statements is an operation of its own.
  Status run_scenario(const Chunk& chunk, std::span<const Value> arguments, Value& result);

  // Moves the clock to `target`. A firing that fails is undone and goes to `reported`.
  Status advance(Ticks target);

  // Always takes place: if a handler fails, that is undone and reported, and the entity goes without its handlers.
  Status destroy(Value entity);

  // A call of the host is one operation, or as an advance or a scenario is, many.
  void begin_call() {
    budget.begin_call();
    cycles_.restart();
    chain_length_ = 0;
  }
  void begin_operation() {
    budget.begin_operation();
    cycles_.restart();
    chain_length_ = 0;
  }

  Status fail(Status status, std::string message, std::string hint = {});
  Status out_of_memory();
  Status checked(bool had_memory) { return had_memory ? Status::Ok : out_of_memory(); }

  // Null if the instance's effect has no such field.
  [[nodiscard]] const FieldCode* field_code(const Instance& instance, Id field) const {
    const std::vector<FieldCode>& fields = state.layout(instance).fields;
    const Id likely = state.program->field_positions[field];
    if (likely < fields.size() && fields[likely].field == field) return &fields[likely];
    const auto found = std::ranges::find(fields, field, &FieldCode::field);
    return found == fields.end() ? nullptr : &*found;
  }

  State& state;
  Thread thread;
  Failure failure;
  std::vector<Diagnostic> reported;  // Faults of timers and expiries, oldest first; past the first few, each only once.

  Budget budget;
  std::span<const Argument> given;  // The host's arguments for a creation.

  Chooser* chooser = nullptr;       // Null: the world's generator. With one, `wait` is resumable and forgives no fault.
  bool pause_at_statement = false;  // Suspend on entering the next statement, once.
  bool pause_at_effect = false;     // Suspend before any instruction that does more than read and draw.
  Explorer* explorer = nullptr;
  Observer* observer = nullptr;
  Tracer* tracer = nullptr;

  // A destroy or an expiry can leave a watcher or a bound that faults. A save of such a world must still load.
  bool settles_past_faults = false;

 private:
  // Frames and failures (machine.cpp).
  Frame& frame() { return thread.frames.back(); }
  Value* registers() { return thread.registers.begin() + frame().base; }
  Status push(const Chunk& chunk, uint32_t result, Id self, Id instance, Reader reader = {}, Id row = no_id) {
    const uint32_t base = thread.frames.empty() ? 0 : frame().top();
    if (base + chunk.registers > thread.registers.size() || thread.frames.size() >= frame_watermark_ ||
        budget.steps < 0) [[unlikely]] {
      SW_TRY(make_room_for(chunk, base));
    }
    thread.frames.extend_reserved() = {&chunk, chunk.code.data(), base, 0, result, self, instance, reader, row};
    return Status::Ok;
  }
  // Runs what `push_frames` pushes, which may be nothing, to its end.
  template <typename Push>
  Status run_pushed(const Push& push_frames) {
    const uint32_t floor = thread.frames.size();
    SW_TRY(push_frames());
    return finish_pushed(floor);
  }
  // If `step` pushes a frame, the instruction that called it runs again once that has returned.
  template <typename Step>
  Status repeat_while_pushing(const Step& step) {
    const uint32_t depth = thread.frames.size();
    SW_TRY(step());
    if (thread.frames.size() > depth) --thread.frames[depth - 1].next;
    return Status::Ok;
  }
  void jump(const Instruction& in) { frame().next = frame().chunk->code.data() + in.x; }
  void give(uint32_t result, Value value) { (result == no_id ? returned_ : thread.registers[result]) = value; }
  void leave(Value value) {
    const Frame& done = frame();
    if (done.row != no_id) state.cache(state.entity(done.self), done.row, tidy(value));
    give(done.result, value);
    thread.frames.pop();
  }
  Status make_room_for(const Chunk& chunk, uint32_t base);
  Status push_listed(Value value) {
    const uint32_t at = frame().top();
    if (at >= thread.registers.size() && !thread.registers.resize(at + 1)) return out_of_memory();
    thread.registers[at] = value;
    ++frame().listed;
    return Status::Ok;
  }
  Value pop_listed() { return thread.registers[frame().base + frame().chunk->registers + --frame().listed]; }
  Status finish_pushed(Value& result);
  Status finish_pushed(uint32_t floor) {
    return thread.frames.size() == floor ? Status::Ok : execute(floor, returned_);
  }
  Status evaluate_code(const Chunk& chunk, Id self, Id instance, Reader reader, Value& result);
  Status finish_nested(Value& result);
  void place_failure();
  bool name_loop();
  Status out_of_budget(std::string message);
  Status add_work(uint64_t amount) {
    return (budget.steps -= static_cast<int64_t>(amount)) < 0 ? too_much_work() : Status::Ok;
  }
  Status too_much_work();
  Place current_place();

  // The loop (execute.cpp).
  Status execute(uint32_t floor, Value& result);
  Status interpret();
  const Instruction* run_straight(Frame& frame);
  // Runs the frame that was just pushed for as long as it needs no other. True if it has returned.
  bool returns_straight() {
    const Instruction* const stop = run_straight(frame());
    if (stop->opcode == Opcode::Return) leave(registers()[stop->a]);
    return stop->opcode == Opcode::Return;
  }
  Status operator_fault(Op op, Value a, Value b);

  // Instructions that only read (reads.cpp).
  Status read_member(const Instruction& in);
  Status entity_at(Register at, Id member, Id& entity);
  Status instance_at(Register at, Id& instance);
  Status depend_on(Register at, Id entity, Channel channel) {
    return checked(at == own || state.subscribe(entity, channel, frame().reader));
  }
  Status through_none();
  Status push_member(Id entity, Id row, uint32_t result, Reader reader);
  Status read_uncached(Id entity, Id row, Value& result);
  Status compute_member(const Instruction& in);
  Status field(const Instruction& in);
  Status property(const Instruction& in);
  [[nodiscard]] bool follow(Value reference, Reader reader, Value& result);
  Status in_force(const Instruction& in);
  Status passes_conditions(Id instance, Reader reader, bool& passes);
  Status strongest(Id entity, Id family, Reader reader, Id& winner);
  Status next_instance(const Instruction& in);
  Status draw(const Instruction& in);

  // Layers (layers.cpp).
  struct Folding;
  struct Ranked {
    Value written;
    Value strength;
    uint32_t position;
  };
  Status fold(const Instruction& in);
  Status go_on_folding(const Instruction& in, Folding& folding, bool has_amount);
  Status find_amount(const Instruction& in, Folding& folding, const Entry& entry, Value& amount);
  Status count_amount(Folding& folding, uint32_t position, Value written);
  Status count_by_strength(Folding& folding);
  Status modifier_fault(const Entry& entry, std::string_view reason);

  // Instructions that write (writes.cpp).
  Status create(const Instruction& in);
  Status take(const Instruction& in);
  Status statement(bool checkpoint);
  Status store_instruction(const Instruction& in);
  Status not_stored(Id entity, Id row);
  Status store_given(Id entity);
  Status store_amount(Id entity, Id row, Value amount);
  Status gather(Id entity, Id family, Value& count);
  Status call_action(const Instruction& in);
  Status announce(Notice notice, Id entity, std::span<const Value> arguments = {}) {
    return state.notices.wants(notice.kind) ? announce_wanted(notice, entity, arguments) : Status::Ok;
  }
  Status announce_wanted(Notice notice, Id entity, std::span<const Value> arguments);

  // Pools (pools.cpp).
  Status fill_new_pools(Id entity, const Instruction& in);
  Status fitted_amount(Id entity, const PoolLayout& pool, Value& amount, Value& top);
  Status refit(Id entity, Id row);
  // Whether its bounds are known, and it needs no fitting.
  bool fits(const Entity& of, const PoolLayout& pool) {
    const Value amount = value_of(state.cell(of, pool.row));
    if (!state.is_valid(of, pool.row + 1) || amount < value_of(state.cell(of, pool.row + 1))) return false;
    if (!pool.has_top) return true;
    const uint64_t top = state.cell(of, pool.row + 2);
    return state.is_valid(of, pool.row + 2) && amount <= value_of(top) &&
           (pool.last_top == no_id || state.cell(of, pool.last_top) == top);
  }

  // What only tests do (expectations.cpp).
  Status expect(const Instruction& in);
  Status attempt(const Instruction& in);
  Status mean(const Instruction& in);

  // Finding and running handlers (handlers.cpp).
  Status push_handler(const HandlerCode& handler, Id self, Id instance, std::span<const Value> arguments = {},
                      uint32_t answer = no_id);
  Status handle(const Instruction& in);
  Status is_listening(const Handler& handler, Id instance, Reader reader, bool& listening) {
    listening = instance == no_id || (state.instance(instance).life == Life::Alive &&
                                      (handler.phase == any_phase || handler.phase == state.instance(instance).phase));
    if (instance == no_id || !listening || handler.always || !state.layout(state.instance(instance)).conditional)
      return Status::Ok;
    return is_active(instance, reader, listening);
  }
  Status list_handlers(Id entity, uint32_t key, Id subject);
  Status deliver(const Instruction& in);

  // Applying (apply.cpp).
  Status push_apply(Id instance, uint32_t flags, uint32_t result);
  Status perform_application(const Instruction& in);
  Status refuse(Id instance, const Place& place, const std::string& reason);
  Status refuse_for_kind(Id instance);
  Status check_room(Id instance);
  Status to_duration(Value units, Ticks& ticks);
  Status set_phase_length(Id instance, uint32_t phase, Value units);
  Status offer(const Instruction& in);
  Status reconsider(const Instruction& in);
  Status land(Id instance, Value extend_limit, Id& standing);
  Status renew(Id existing, Id fresh, Value extend_limit);
  Status push_again(Id existing, uint32_t handler, uint32_t flags);
  Status discard(Id instance);
  [[nodiscard]] Id find_repeat(Id instance) const;

  // Starting and ending (lifetimes.cpp).
  Status perform_lifecycle(const Instruction& in);
  Status push_start(Value owner);
  Status push_timers(Value owner);
  Status push_stage(const Chunk* stage, Value owner);
  Status take_first_look(const HandlerCode& code, Id entity, Id instance);
  Status pass_spent(Id instance);
  Status leave_phase(const Instruction& in);
  Status push_end(Id instance, EndReason reason);
  Status push_destroy(Value entity);
  Status end_borne(Id entity);

  // Events (events.cpp).
  Status push_emit(Id event, Id entity, uint32_t first);
  Status announce_event(const Instruction& in);
  Status conclude_event(const Instruction& in);
  [[nodiscard]] bool awaits_outer_event(Value instance, Id event) const;
  [[nodiscard]] bool has_had_enough(Id instance, Id event, bool anywhere) const;

  // Settling (settle.cpp).
  struct Due;
  Status settle_now();
  Status settle_until_push();
  Status look_at(Owner owner, Due& due);
  Status look_at_whole(Id entity, Due& due);
  Status find_ending(Id instance, Due& due);
  Status find_refit(Id entity, Due& due);
  Status find_due_watcher(Id entity, Id instance, Due& due);
  Status forgive(Status status, Id entity, Due& due);
  Status carry_out(const Due& due);
  Status report_cycle();

  // Time (clock.cpp).
  Status wait(const Instruction& in);
  Status next_instant(const Instruction& in);
  Status fire_due();
  Status perform_beat(const Instruction& in);
  Status set_beat(const HandlerCode& handler, const Timer& timer, Value period);
  Status push_fire(const Timer& timer);
  Status fire_instant(uint64_t most, uint64_t& firings);
  Status fire_past_faults(uint64_t most);
  Status fire_one_by_one(uint64_t most);
  template <typename Push>
  Status run_or_mute(Id entity, const Push& push_frames);
  Status settle_or_leave();
  Status report(Id entity);
  Status pass_instant(Ticks instant, bool may_wait, uint64_t& firings);

  Buffer<Ranked> ranked_;
  uint32_t frame_watermark_ = 0;  // Pushing a frame beyond this needs a closer look.
  uint32_t floor_ = 0;            // The frames below belong to an outer run.
  uint32_t nested_runs_ = 0;
  Value returned_ = 0;
  std::array<const Chunk*, 16> chain_{};  // The handlers that ran last.
  uint32_t chain_length_ = 0;
  CycleDetector cycles_;
  uint64_t cancels_ = 0;
  uint64_t new_faults_ = 0;  // Those that settling has met on entities that were not faulting.
  bool muted_ = false;       // Handlers are skipped, so that an expiry or a `destroy` can take place.
  Bookmark checkpoint_;
  std::optional<Failure> first_report_;
  struct {
    uint64_t version = 0;
    Id entity = no_id, family = no_id;
    Reader reader;
    Id winner = no_id;
  } last_strongest_;
};

// A pool's bounds may read any pool, so they are all filled again until none changes. Only the last round's faults
// count.
template <typename Fill>
Status Machine::fill_pools(Id entity, const Fill& fill_one) {
  const std::vector<PoolLayout>& pools = state.layout(state.entity(entity)).pools;
  for (size_t round = 1;; ++round) {
    const uint32_t writes_before = state.here().undos;
    Status outcome = Status::Ok;
    for (const PoolLayout& pool : pools) {
      const Status status = fill_one(pool);
      if (status != Status::Ok && status != Status::Fault) return status;
      if (status == Status::Fault) outcome = status;
    }
    if (round > pools.size() || state.here().undos == writes_before) return outcome;
    SW_TRY(add_work(pools.size()));
  }
}

}  // namespace sw
