// Frames, runs and failures.
#include "runtime/machine/machine.h"

#include <utility>

#include "base/text.h"

namespace sw {
namespace {

// The instruction that a frame is in the middle of.
Place place_in(const Frame& frame) {
  const auto position = static_cast<size_t>(frame.next - frame.chunk->code.data());
  return position == 0 ? frame.chunk->place : frame.chunk->places[position - 1];
}

bool is_formula(const Chunk& chunk) { return !runs_statements(chunk.role); }

}  // namespace

bool Thread::copy_from(const Thread& other) {
  const uint32_t used = other.frames.empty() ? 0 : other.frames.back().top();
  if (!frames.assign(other.frames) || !registers.resize(std::max(used, registers.size()))) return false;
  std::copy_n(other.registers.begin(), used, registers.begin());
  holds = other.holds;
  wait_until = other.wait_until;
  return true;
}

Diagnostic Failure::diagnostic() const {
  Diagnostic out{Severity::Error, message, Location(place), hint, {}};
  for (const auto& [at, text] : notes) out.note(at, text);
  return out;
}

Machine::Machine(State& state_in, const WorkLimits& work_limits)
    : state(state_in), thread(state_in.allocator), ranked_(state_in.allocator), cycles_(state_in.allocator) {
  budget.limits = work_limits;
  begin_call();
}

Status Machine::fail(Status status, std::string message, std::string hint) {
  failure.message = std::move(message);
  failure.hint = std::move(hint);
  failure.place = {};
  failure.notes.clear();
  failure.refusal = {};
  return status;
}

Status Machine::out_of_memory() {
  constexpr std::string_view cause = "do the rules create entities or apply effects without end?";
  if (std::exchange(state.meter.reached, false)) {
    const uint64_t limit = state.meter.limit;
    const bool in_mebibytes = limit % (1 << 20) == 0;
    return fail(Status::Memory,
                join("the world is past its limit of ", in_mebibytes ? limit >> 20 : limit,
                     in_mebibytes ? " MiB" : " bytes", " of memory"),
                join(cause, " If not, raise `memory_limit`"));
  }
  if (state.storage.entities.size() + lanes > index_mask || state.storage.instances.size() >= index_mask)
    return fail(Status::Memory, join("the world is past its limit of ", index_mask, " entities, or as many instances"),
                std::string(cause));
  return fail(Status::Memory, "out of memory");
}

Status Machine::too_much_work() {
  const WorkLimits& limit = budget.limits;
  if (budget.command_is_spent())
    return fail(Status::Budget, join("this command is past its budget of ", limit.shared->limit, " steps of work"),
                limit.shared->advice);
  if (budget.call_is_spent()) {
    return fail(Status::Budget,
                join("this is past the budget of ", limit.steps, " steps of work for one call, scenario or test"),
                "is there a loop that never ends, or a timer that fires very often? If not, raise `work_budget`");
  }
  return fail(Status::Budget, join("this operation is past its budget of ", limit.operation_steps(), " steps of work"),
              "each die counts, and a stat with context arguments is computed anew each time that it is read; "
              "to allow more, raise `work_budget`");
}

// Names the handlers that have been setting each other off, if that is what happened.
Status Machine::out_of_budget(std::string message) {
  std::vector<const Chunk*> chain;
  for (uint32_t i = 0; chain_length_ >= 4 * chain_.size() && i < chain_.size(); ++i) {
    const Chunk* handler = chain_[(chain_length_ + i) % chain_.size()];
    if (std::find(chain.begin(), chain.end(), handler) == chain.end()) chain.push_back(handler);
  }
  if (chain.empty()) return fail(Status::Budget, std::move(message), "is there a loop that never ends?");
  message += ", in a chain of handlers: ";
  for (const Chunk* handler : chain) message += handler->name + " -> ";
  (void)fail(Status::Budget, message + chain[0]->name, "give one of them a condition that ends the chain");
  for (const Chunk* handler : chain)
    failure.notes.emplace_back(handler->place, handler->name + " is part of the chain");
  return Status::Budget;
}

// Looks for a formula that is waiting for itself.
bool Machine::name_loop() {
  const Buffer<Frame>& frames = thread.frames;
  uint32_t last = frames.size();
  while (last > 0 && frames[last - 1].chunk->role != Role::Member && frames[last - 1].chunk->role != Role::Field)
    --last;
  const Frame& top = frames[last == 0 ? frames.size() - 1 : last - 1];
  const auto context = [&](const Frame& of) { return thread.registers.begin() + of.base + first_context; };
  const auto same_bits = [](Value a, Value b) { return bits_of(a) == bits_of(b); };
  for (const Frame* inner = &top; !top.chunk->random && inner != frames.begin() && is_formula(*inner[-1].chunk);
       --inner) {
    const Frame& earlier = inner[-1];
    if (earlier.chunk != top.chunk || earlier.self != top.self || earlier.instance != top.instance) continue;
    const size_t count = top.chunk->default_context.size();
    if (count > 0 && !std::equal(context(top), context(top) + count, context(earlier), same_bits)) continue;
    std::string chain;
    for (const Frame* step = &earlier; step != &top && chain.size() < 400; ++step) chain += step->chunk->name + " -> ";
    (void)fail(Status::Fault,
               join(top.chunk->name, " depends on itself, in a loop through links, sources or arguments: ", chain,
                    top.chunk->name));
    // The last step is most often the one that closed the loop.
    failure.place = place_in(*(&top - 1));
    return true;
  }
  return false;
}

// Called only when the stack has to grow, or has grown suspiciously deep.
Status Machine::make_room_for(const Chunk& chunk, uint32_t base) {
  constexpr uint32_t shallow = 64;
  const uint32_t depth = thread.frames.size();
  if (budget.steps < 0) return too_much_work();
  if (depth >= shallow && std::has_single_bit(depth) && is_formula(chunk) && name_loop()) return Status::Fault;
  if (depth >= limits::read_depth) {
    return fail(Status::Budget, join("stats wait for each other past the limit of ", limits::read_depth, " deep"));
  }
  if (depth >= limits::call_depth && !is_formula(chunk)) {
    return out_of_budget(
        join("actions and handlers are inside each other past the limit of ", limits::call_depth, " deep"));
  }
  const size_t needed = std::max<size_t>(size_t{base} + chunk.registers, thread.registers.size());
  if (needed > limits::stack_values)
    return fail(Status::Budget, join("this is past the limit of ", limits::stack_values, " values in use at once"));
  if (!thread.frames.make_room(1) || !thread.registers.resize(needed)) return out_of_memory();
  frame_watermark_ = std::min(thread.frames.capacity(), shallow);
  return Status::Ok;
}

Place Machine::current_place() {
  for (uint32_t i = thread.frames.size(); i-- > 0;) {
    if (const Place place = place_in(thread.frames[i]); place.source) return place;
  }
  return {};
}

// Gives a fresh failure its place, and the way that led there.
void Machine::place_failure() {
  constexpr size_t most_notes = 6;
  if (!failure.place.source) failure.place = current_place();
  if (!failure.notes.empty()) return;
  const Chunk* inner = nullptr;
  for (uint32_t i = thread.frames.size(); i-- > 0 && failure.notes.size() < most_notes;) {
    const Frame& outer = thread.frames[i];
    const Place place = place_in(outer);
    if (!place.source) continue;
    const auto on_same_line = [&](const Place& other) {
      return other.source == place.source && place.source->line_at(place.begin) == place.source->line_at(other.begin);
    };
    if (!on_same_line(failure.place) && std::none_of(failure.notes.begin(), failure.notes.end(),
                                                     [&](const auto& note) { return on_same_line(note.first); })) {
      const bool named = inner && !inner->name.empty();
      failure.notes.emplace_back(
          place, named ? join(is_formula(*inner) ? "while computing " : "while running ", inner->name, ", from here")
                       : "from here");
    }
    inner = outer.chunk;
  }
}

Status Machine::start(const Chunk& chunk, std::span<const Value> arguments, Id self, Id instance) {
  SW_TRY(push(chunk, no_id, self, instance, {}));
  copy_values(arguments.data(), arguments.size(), registers());
  return Status::Ok;
}

Status Machine::resume(Value& result) {
  cycles_.restart();
  return execute(0, result);
}

// Runs the frame that was just pushed to its end.
Status Machine::finish_pushed(Value& result) { return execute(thread.frames.size() - 1, result); }

Status Machine::run(const Chunk& chunk, std::span<const Value> arguments, Value& result, Id self, Id instance) {
  SW_TRY(start(chunk, arguments, self, instance));
  return finish_pushed(result);
}

Status Machine::evaluate_code(const Chunk& chunk, Id self, Id instance, Reader reader, Value& result) {
  SW_TRY(push(chunk, no_id, self, instance, reader));
  return finish_nested(result);
}

// For a formula that native code waits for, which takes some of the C++ stack.
Status Machine::finish_nested(Value& result) {
  if (nested_runs_ >= limits::condition_depth) [[unlikely]] {
    if (name_loop()) return Status::Fault;
    return fail_with(Status::Budget, [] {
      return join("`active when` conditions wait for each other past the limit of ", limits::condition_depth, " deep");
    });
  }
  if (returns_at_once(result)) return Status::Ok;
  ++nested_runs_;
  const Status status = execute(thread.frames.size() - 1, result, true);
  --nested_runs_;
  return status;
}

Status Machine::run_scenario(const Chunk& chunk, std::span<const Value> arguments, Value& result) {
  const bool outermost = state.depth() == 0;
  const Bookmark start_of_all = checkpoint_ = state.here();
  first_report_.reset();
  begin_call();
  Status status = run(chunk, arguments, result);
  if (status == Status::Ok) status = settle();
  if (status != Status::Ok) state.rewind(outermost ? checkpoint_ : start_of_all);
  state.flush();
  if (status == Status::Ok && observer && outermost) observer->settled();
  if (!first_report_) return status;
  if (status != Status::Ok) reported.push_back(failure.diagnostic());
  failure = *first_report_;
  return Status::Fault;
}

}  // namespace sw
