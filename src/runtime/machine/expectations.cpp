// What only tests and tool formulas do: `expect`, `expect refused`, `odds` and `mean`.
#include "base/text.h"
#include "rules/model/describe.h"
#include "runtime/machine/machine.h"

namespace sw {

Status Machine::expect(const Instruction& in) {
  const Value* const sides = registers() + in.b;
  const bool within = in.c == 3;
  if (within ? std::fabs(sides[0] - sides[1]) <= sides[2] : registers()[in.a] != 0) return Status::Ok;
  const Mark& mark = frame().chunk->marks[in.x];
  const Expr& condition = *mark.expr;
  std::string message = join("expected ", quote(condition.place.excerpt()), within ? join(" within ", sides[2]) : "");
  if (in.c == 0) return fail(Status::Expectation, message + ", but it is false");
  std::string shown[2];
  for (const size_t side : {0, 1}) shown[side] = format_value(*state.rules, condition[side].type, sides[side]);
  if (shown[0] == shown[1] && sides[0] != sides[1]) {
    for (const size_t side : {0, 1}) shown[side] = format_number(sides[side], 17);
  }
  return fail(Status::Expectation,
              join(message, ", but the left side is ", shown[0], " and the right side is ", shown[1]));
}

// The code that follows runs in a second frame on the same registers.
Status Machine::attempt(const Instruction& in) {
  const uint64_t cancels = cancels_;
  if (!thread.frames.push(frame())) return out_of_memory();
  frame().result = no_id;
  const Bookmark before = state.open();
  Value ignored = 0;
  const Status status = finish_pushed(ignored);
  if (status != Status::Ok) state.rewind(before);
  state.commit();
  if (status != Status::Ok && status != Status::Refused) return status;
  if (status == Status::Ok && cancels == cancels_)
    return fail(Status::Expectation, "expected this to be refused, but it went through");
  jump(in);
  return Status::Ok;
}

Status Machine::mean(const Instruction& in) {
  if (!explorer)
    return fail(Status::Invalid, "`odds` and `mean` need Statwright's tools, which this program does not use");
  // Another machine runs the code that follows, on a copy of the registers.
  Machine branch(state, budget.limits);
  if (branch.start(*frame().chunk, {registers(), frame().chunk->registers}, frame().self, frame().instance) !=
      Status::Ok)
    return out_of_memory();
  branch.explorer = explorer;
  branch.frame().next = frame().next;
  Value answer = 0;
  const Status status = explorer->mean(branch, static_cast<uint64_t>(registers()[in.b]), answer);
  if (status != Status::Ok) {
    failure = branch.failure;
    return status;
  }
  registers()[in.a] = answer;
  jump(in);
  return Status::Ok;
}

}  // namespace sw
