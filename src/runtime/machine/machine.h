// The machine runs register code, in which applying effects and delivering events are written too. All that it is in
// the middle of is plain data in its Thread, so odds can stop it at a draw and go on from there many times.
#pragma once

#include <optional>
#include <span>

#include "base/limits.h"
#include "runtime/effects/cycles.h"
#include "runtime/machine/budget.h"
#include "runtime/machine/codeless_folds.h"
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

// Calls copy a few values, for which memmove, and a loop that the compiler vectorises, take longer to get going.
inline void copy_values(const Value* from, size_t count, Value* to) {
  for (volatile const Value* source = from; count > 0; --count) *to++ = *source++;
}

struct Thread {
  explicit Thread(const Allocator& allocator = {}) : frames(allocator), registers(allocator) {}

  [[nodiscard]] bool copy_from(const Thread& other);

  Buffer<Frame> frames;
  Buffer<Value> registers;  // Only those below the last frame's top mean anything.
  uint32_t holds = 0;       // Open batches, creations, and actions that handlers have called. Settling waits for 0.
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
  // Nothing happens between now and then. It may look at those times, if it puts the clock back.
  virtual void clock_will_reach(Ticks time) = 0;
};

// Knows values that cannot be worked out here, as a replica does of those that rest on a secret.
class Teller {
 public:
  virtual ~Teller() = default;
  [[nodiscard]] virtual const Value* told(Id entity, Id row) const = 0;  // Null for any other.
};

class Tracer;

// Why the rules said no; see sw_refusal.
struct Refusal {
  enum Why : uint8_t { Stated, Requirement, Slot, Conflict, Bearer, Source };

  Why why = Stated;
  std::string reason;  // Empty for Stated, whose message is just that.
  Id effect = no_id;
  Id slot = no_id;
  Value instance = none;
};

// Why the last operation failed. Places are good for as long as the code that ran.
struct Failure {
  std::string message;
  std::string hint;
  Place place;
  std::vector<std::pair<Place, std::string>> notes;
  Refusal refusal;

  [[nodiscard]] Diagnostic diagnostic() const;
};

// Told of each `expect` that is reached, other than inside `odds` and `mean`.
class Examiner {
 public:
  struct Expectation {
    const Stmt& stmt;
    const Expr& condition;         // The statement's, or a part of that.
    std::span<const Value> sides;  // Of a comparison, and then the statement's target. Empty for any other condition.
    std::string turn;              // Of the loops around it: "level = 3, foe = crab".
    const Failure* failure;        // Null if it holds.
  };

  virtual ~Examiner() = default;

  // Whether to go on if it has failed.
  virtual bool examine(const Expectation& expectation) = 0;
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
  [[gnu::always_inline]] Status read(Id entity, Id row, Value& result) {
    result = value_of(state.cell(state.entity(entity), row));
    return state.is_valid(state.entity(entity), row) ? Status::Ok : read_uncached(entity, row, result);
  }
  Status compute(Id entity, const Chunk& member, std::span<const Value> context, Value& result);
  Status fold_alone(Id entity, const Chunk& member, uint32_t instruction, Value& value);  // For column code.
  // An input with only simple modifiers needs no frame. False if it is not one.
  bool read_bare_input(const Entity& entity, Id row, Value& result) {
    const Row& plan = state.layout(entity).rows[row];
    return plan.bare_input && fill_bare_input(state, entity, plan.member, row, plan.stored, result);
  }
  Status read_field(Id instance, Id field_id, Value& result);
  [[gnu::noinline]] Status is_active(Id instance, Reader reader, bool& active);
  Status store(Id entity, Id row, Value value);
  Status store_field(Id instance, Id field_id, Value value);
  [[gnu::noinline]] Status store_stacks(Id instance, Value stacks);
  Status emit(Id event, Id entity, std::span<Value> parameters, bool& cancelled);
  Status fill_pool(Id entity, const PoolLayout& pool, Value amount = nothing, uint32_t last_start = no_id);
  template <typename Fill>
  Status fill_pools(Id entity, const Fill& fill_one);
  [[gnu::always_inline]] Status pool_bounds(Id entity, const PoolLayout& pool, Value& low, Value& high) {
    high = infinity;
    SW_TRY(read(entity, pool.row + 1, low));
    return pool.has_top ? read(entity, pool.row + 2, high) : Status::Ok;
  }
  Status new_instance(Id effect, Id bearer, Value source, Id& instance);
  Status apply(Id instance, Value& result);
  Status prepare(Id instance);  // Gives a pending instance its defaults and durations, and does not apply it.
  // Each gives Refused if this stands in a pending instance's way (refusals.cpp).
  Status check_conflict(Id instance, uint32_t key);
  Status check_slot(Id instance, const Clause& use);
  [[gnu::cold, gnu::noinline]] Status refuse_for_kind(Id instance);
  [[gnu::cold, gnu::noinline]] Status refuse_for(Id instance, const Clause& requirement);
  // How much of a slot is in use, and by which instance first. What the `fresh` one would replace is left out.
  Status measure_slot(Id entity, Id slot, Id fresh, Value& used, Id& oldest);
  Status scale(Id instance, Change change, Reader reader, Value& amount);  // By its `scaled by`.
  Status end(Id instance, EndReason reason);
  Status set_stacks(Id instance, Value stacks);  // Each ends the instance if that leaves it none.
  Status set_remaining(Id instance, Ticks left);
  Status settle() { return thread.holds == 0 && state.unsettled() ? settle_now() : Status::Ok; }
  Status catch_up();  // In place of settling, on a replica: watchers take note of how things stand, and nothing runs.

  // Fills the pools of the world's own entity, and starts it.
  Status start_world();
  Status add_innate(Id entity);  // Applies those of its kind's innate effects that it lacks.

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

  [[gnu::cold, gnu::noinline]] Status fail(Status status, std::string message, std::string hint = {});
  // The same for a caller on a hot path, which is spared the stack that its message would take.
  template <typename Message>
  [[gnu::cold, gnu::noinline]] Status fail_with(Status status, Message message) {
    return fail(status, message());
  }
  [[gnu::cold, gnu::noinline]] Status out_of_memory();
  Status checked(bool had_memory) { return had_memory ? Status::Ok : out_of_memory(); }

  // Null if the instance's effect has no such field.
  [[nodiscard]] const FieldCode* field_code(const Instance& instance, Id field) const {
    return state.program->field_code(instance.effect, field);
  }

  State& state;
  Thread thread;
  Failure failure;
  std::vector<Diagnostic> reported;  // Faults of timers and expiries, oldest first; past the first few, each only once.

  Budget budget;
  std::span<const Argument> given;  // The host's arguments for a creation.

  Chooser* chooser = nullptr;       // Null: the world's generator. With one, `wait` is resumable and forgives no fault.
  bool pause_at_statement = false;  // Suspend on entering the next statement or a loop's next turn, once.
  bool pause_at_effect = false;     // Suspend before any instruction that does more than read and draw.
  bool pause_at_throw = false;      // Suspend before several dice are thrown for a query.
  Explorer* explorer = nullptr;
  Observer* observer = nullptr;
  Examiner* examiner = nullptr;
  Tracer* tracer = nullptr;
  const Teller* teller = nullptr;

  // A destroy or an expiry can leave a watcher or a bound that faults. A save of such a world must still load.
  bool settles_past_faults = false;
  bool ignores_requirements = false;

 private:
  // Frames and failures (machine.cpp).
  Frame& frame() { return thread.frames.back(); }
  Value* registers() { return thread.registers.begin() + frame().base; }
  [[gnu::always_inline]] Status push(const Chunk& chunk, uint32_t result, Id self, Id instance, Reader reader = {},
                                     Id row = no_id) {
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
  // The instruction that has pushed frames above this depth runs again once they have returned.
  void come_back(uint32_t depth) { --thread.frames[depth - 1].next; }
  template <typename Step>
  Status repeat_while_pushing(const Step& step) {
    const uint32_t depth = thread.frames.size();
    SW_TRY(step());
    if (thread.frames.size() > depth) come_back(depth);
    return Status::Ok;
  }
  void jump(const Instruction& in) { frame().next = frame().chunk->code.data() + in.x; }
  void give(uint32_t result, Value value) { (result == no_id ? returned_ : thread.registers[result]) = value; }
  [[gnu::always_inline]] void leave(Value value) {
    const Frame& done = frame();
    if (done.row != no_id) state.cache(state.entity(done.self), done.row, tidy(value));
    give(done.result, value);
    thread.frames.pop();
  }
  [[gnu::cold, gnu::noinline]] Status make_room_for(const Chunk& chunk, uint32_t base);
  Status push_listed(Value value) {
    Frame& current = frame();
    const uint32_t at = current.top();
    if (at >= thread.registers.size() && !thread.registers.resize(at + 1)) return out_of_memory();
    thread.registers[at] = value;
    ++current.listed;
    return Status::Ok;
  }
  Value pop_listed() { return thread.registers[frame().base + frame().chunk->registers + --frame().listed]; }
  Status finish_pushed(Value& result);
  Status finish_pushed(uint32_t floor) {
    return thread.frames.size() == floor ? Status::Ok : execute(floor, returned_);
  }
  [[gnu::noinline]] Status evaluate_code(const Chunk& chunk, Id self, Id instance, Reader reader, Value& result);
  Status finish_nested(Value& result);
  void place_failure();
  bool name_loop();
  [[gnu::cold, gnu::noinline]] Status out_of_budget(std::string message);
  Status add_work(uint64_t amount) {
    return (budget.steps -= static_cast<int64_t>(amount)) < 0 ? too_much_work() : Status::Ok;
  }
  [[gnu::cold, gnu::noinline]] Status too_much_work();
  Place current_place();

  // The loop (execute.cpp).
  [[gnu::noinline]] Status execute(uint32_t floor, Value& result, bool stopped = false);
  Status interpret(uint32_t floor);
  const Instruction* calculate(const Frame& frame, const Instruction* in, Value* r, const Entity& self);
  [[gnu::noinline]] bool returns_at_once(
      Value& result);  // Whether `calculate` is all that the frame on top needs. It is then gone.
  [[nodiscard]] const Entity& self_of(const Frame& of) const { return state.entity(of.self == no_id ? 0 : of.self); }
  Status perform(const Instruction& in);
  // The entity in b, if it exists and has member y.
  [[gnu::always_inline]] const Entity* holder(const Entity& self, const Value* r, const Instruction& in) const {
    if (in.b == own) return &self;
    const Entity* const of = state.entity_at(r[in.b]);
    return of && state.has_member(*of, in.y) ? of : nullptr;
  }
  [[gnu::cold, gnu::noinline]] Status fail_at(const Instruction& in);
  [[gnu::cold, gnu::noinline]] Status operator_fault(Op op, Value a, Value b);

  // Instructions that only read (reads.cpp).
  Status read_member(const Instruction& in);
  [[gnu::cold, gnu::noinline]] bool take_told(Id entity, Id row, Value& result);
  [[gnu::always_inline]] Status entity_at(Register at, Id member, Id& entity) {
    entity = at == own ? frame().self : state.find_entity(registers()[at]);
    if (entity == no_id) return through_none();
    // What `is` found out about a link or a variable may have changed since.
    return at == own || member == no_id || state.has_member(state.entity(entity), member) ? Status::Ok
                                                                                          : lacks(entity, member);
  }
  Status instance_at(Register at, Id& instance) {
    instance = at == own ? frame().instance : state.find_instance(registers()[at]);
    return instance == no_id ? through_none() : Status::Ok;
  }
  [[gnu::cold, gnu::noinline]] Status lacks(Id entity, Id member);
  Status depend_on(Register at, Id entity, Channel channel) {
    return checked(at == own || state.subscribe(entity, channel, frame().reader));
  }
  [[gnu::cold, gnu::noinline]] Status through_none();
  Status push_member(Id entity, Id row, uint32_t result, Reader reader);
  [[gnu::noinline]] Status read_uncached(Id entity, Id row, Value& result);
  Status compute_member(const Instruction& in);
  Status field(const Instruction& in);
  Status property(const Instruction& in);
  [[nodiscard]] bool follow(Value reference, Reader reader, Value& result);
  Status in_force(const Instruction& in);
  [[gnu::noinline]] Status read_choice(const Instruction& in);
  [[gnu::noinline]] Status perform_on_cell(Instruction in);
  Status passes_conditions(Id instance, Reader reader, bool& passes);
  Status strongest(Id entity, Id family, Reader reader, Id& winner);
  Status next_instance(const Instruction& in);
  Status draw(const Instruction& in);
  Status trace(const Instruction& in);

  // What queries go through (sources.cpp).
  Status perform_listing(const Instruction& in);
  Status next_linked(const Instruction& in);
  Status find_edge(const Instruction& in);
  Status survey(Id kind);
  Status arrange(const Instruction& in);
  Status stop_here();
  Status tally(uint32_t first);
  Value* listed() { return registers() + frame().chunk->registers; }

  // Layers (layers.cpp).
  struct Folding;
  struct Ranked {
    Value written;
    Value strength;
    uint32_t position;
    Value group = 0;
  };
  Status fold(const Instruction& in);
  Status go_on_folding(const Instruction& in, Folding& folding, bool has_amount);
  Status find_amount(const Instruction& in, Folding& folding, const Entry& entry, Value& amount);
  Status run_modifier(const Instruction& in, Folding& folding, const Chunk& chunk, Id instance, bool by_path,
                      Value& amount);
  [[gnu::noinline]] Status scale_amount(const Entry& entry, Value& amount);
  [[gnu::noinline]] Status is_far_modifier_due(const Folding& folding, const Entry& entry, bool& due);
  Status layer_formula(const Chunk& formula, const Folding& folding, const Entry* entry, Value amount, int rank,
                       Value& result);
  Status count_amount(Folding& folding, uint32_t position, Value written, int rank);
  Status count_collected(Folding& folding);
  [[gnu::cold, gnu::noinline]] Status modifier_fault(const Entry& entry, std::string_view reason);

  // Instructions that write (writes.cpp).
  Status create(const Instruction& in);
  Status take(const Instruction& in);
  Status statement(bool checkpoint);
  Status store_member(const Instruction& in);
  Status store_instruction(const Instruction& in);
  [[gnu::cold, gnu::noinline]] Status not_stored(Id entity, Id row);
  [[gnu::cold, gnu::noinline]] Status misfit(std::string_view name, const Domain& domain, Value value);
  Status store_given(Id entity);
  [[gnu::noinline]] Status store_cells(Id entity, Id row, Value value);
  [[gnu::noinline]] Status store_link(Id entity, const Row& plan, Value to);
  [[gnu::always_inline]] Status store_amount(Id entity, const Row& plan, Value amount, Value asked) {
    const Value before = state.stored(state.entity(entity), plan.stored);
    amount = tidy(amount);
    if (bits_of(before) == bits_of(amount)) return Status::Ok;
    SW_TRY(checked(state.write(entity, plan.stored, bits_of(amount))));
    if (!state.notices.wants(NoticeKind::Stored)) return Status::Ok;
    return announce_store(entity, plan.member, before, amount, asked);
  }
  Status gather(Id entity, Id family, Value& count);
  Status call_action(const Instruction& in);

  // Telling the host (announce.cpp). A notice is large, so ask whether its kind is wanted before you make one.
  [[gnu::noinline]] Status announce(Notice notice, Id entity, std::span<const Value> arguments = {});
  [[gnu::noinline]] Status announce_store(Id entity, Id member, Value before, Value after, Value asked);
  [[gnu::noinline]] Status open_event_notice(const Instruction& in);
  [[gnu::noinline]] void close_event_notice(const Instruction& in);
  void find_cause(Notice& notice, Id entity) const;
  [[gnu::noinline]] Status announce_edge(const Instance& instance, bool present);

  // Pools (pools.cpp).
  Status fill_new_pools(Id entity, const Instruction& in);
  [[gnu::noinline]] Status fitted_amount(Id entity, const PoolLayout& pool, Value& amount, Value& top);
  [[gnu::noinline]] Status refit(Id entity, Id row);
  // Whether its bounds are known, and it needs no fitting.
  [[gnu::always_inline]] bool fits(const Entity& of, const PoolLayout& pool) {
    const Value amount = state.stored(of, pool.row);
    if (!state.is_valid(of, pool.row + 1) || amount < value_of(state.cell(of, pool.row + 1))) return false;
    if (!pool.has_top) return true;
    const uint64_t top = state.cell(of, pool.row + 2);
    return state.is_valid(of, pool.row + 2) && amount <= value_of(top) &&
           (pool.last_top == no_id || bits_of(state.stored(of, pool.last_top)) == top);
  }

  // What only tests do (expectations.cpp).
  Status expect(const Instruction& in);
  [[nodiscard]] std::string loop_turns() const;
  Status attempt(const Instruction& in);
  Status mean(const Instruction& in);

  // Finding and running handlers (handlers.cpp).
  Status push_handler(const HandlerCode& handler, Id self, Id instance, std::span<const Value> arguments = {},
                      uint32_t answer = no_id);
  Status handle(const Instruction& in);
  [[gnu::always_inline]] Status is_listening(const Handler& handler, Id instance, Reader reader, bool& listening) {
    listening = instance == no_id || (state.instance(instance).life == Life::Alive &&
                                      (handler.phase == any_phase || handler.phase == state.instance(instance).phase));
    if (instance == no_id || !listening || handler.always || !state.layout(state.instance(instance)).conditional)
      return Status::Ok;
    return is_active(instance, reader, listening);
  }
  Status list_handlers(Id entity, uint32_t key, Id subject);
  Status deliver(const Instruction& in);

  // Applying (apply.cpp).
  Status new_instance(const Instruction& in);
  Status push_apply(Id instance, uint32_t flags, uint32_t result);
  Status perform_application(const Instruction& in);
  [[gnu::noinline]] Status new_instance_of(const Instruction& in);
  [[nodiscard]] bool copy_into(Id fresh, const Instance& original);
  Status find_surplus(Id instance, uint64_t& youngest);
  [[nodiscard]] bool displaces(const Instance& fresh, const Instance& other, uint64_t youngest_surplus) const;
  [[gnu::noinline]] Status displace(Id instance);
  Status to_duration(Value units, Ticks& ticks);
  [[gnu::noinline]] Status set_phase_length(Id instance, uint32_t phase, Value units);
  [[gnu::noinline]] Status offer(const Instruction& in);
  [[gnu::noinline]] Status reconsider(const Instruction& in);
  Status land(Id instance, Value extend_limit, Id& standing);
  [[gnu::noinline]] Status renew(Id existing, Id fresh, Value extend_limit);
  Status push_again(Id existing, uint32_t handler, uint32_t flags);
  Status discard(Id instance);
  [[nodiscard]] Id find_repeat(Id instance) const;

  // What stands in an application's way (refusals.cpp).
  [[gnu::cold, gnu::noinline]] Status refuse(Id instance, const Place& place, const std::string& cause,
                                             Refusal refusal);
  [[gnu::noinline]] Status check_room(Id instance);
  template <typename Visit>
  Status for_each_staying(Id entity, uint32_t key, Id fresh, const Visit& visit);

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
  Status push_emit(const Instruction& in);
  Status announce_event(const Instruction& in);
  Status conclude_event(const Instruction& in);
  [[nodiscard]] bool awaits_outer_event(Value instance, Id event) const;
  [[nodiscard]] bool has_had_enough(Id instance, Id event, bool anywhere) const;

  // Settling (settle.cpp).
  struct Due;
  [[gnu::noinline]] Status settle_now();
  Status settle_at_statement();
  Status settle_until_push();
  Status look_at(Owner owner, Due& due);
  [[gnu::noinline]] Status look_at_whole(Id entity, Due& due);
  Status find_ending(Id instance, Due& due);
  [[gnu::noinline]] Status find_new_pace(Id instance, Due& due);
  [[gnu::noinline]] void find_missing_tether(Id entity, Due& due);
  Status find_refit(Id entity, Due& due);
  Status read_watched(const HandlerCode& code, Id entity, Id instance, Value& now);
  Status find_due_watcher(Id entity, Id instance, uint16_t touched, Due& due);
  [[gnu::noinline]] Status forgive(Status status, Id entity, Due& due);
  [[gnu::noinline]] Status carry_out(const Due& due);
  [[gnu::cold, gnu::noinline]] Status report_cycle();

  // Time (clock.cpp).
  Status wait(const Instruction& in);
  Status next_instant(const Instruction& in);
  Status fire_due();
  Status perform_beat(const Instruction& in);
  Status set_beat(const HandlerCode& handler, const Timer& timer, Value period);
  [[nodiscard]] Ticks last_beat(const Timer& timer, const HandlerCode& handler) const;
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
  const KindLayout& layout = state.layout(state.entity(entity));
  const std::vector<PoolLayout>& pools = layout.pools;
  for (size_t round = 1;; ++round) {
    const uint32_t writes_before = state.here().undos;
    Status outcome = Status::Ok;
    for (const PoolLayout& pool : pools) {
      const Status status = fill_one(pool);
      if (status != Status::Ok && status != Status::Fault) return status;
      if (status == Status::Fault) outcome = status;
    }
    if (!layout.pools_interact || round > pools.size() || state.here().undos == writes_before) return outcome;
    SW_TRY(add_work(pools.size()));
  }
}

}  // namespace sw
