// What only tests and tool formulas do: `expect`, `expect refused`, `odds` and `mean`.
#include "base/text.h"
#include "rules/model/describe.h"
#include "rules/model/expectation.h"
#include "runtime/machine/machine.h"

namespace sw {

namespace {

// Percentages are rounded, as far as they still tell which side is which.
std::vector<std::string> shown_sides(const Rules& rules, const Expr& condition, std::span<const Value> sides) {
  const auto is_share = [](const Expr* side) {
    return side->place.text().ends_with('%') || (side->node == Node::Mean && (*side)[0].type == bool_type);
  };
  const bool percent = is_share(condition.operands[0]) || is_share(condition.operands[1]);
  std::vector<std::string> shown(sides.size());
  for (const int digits : {percent ? 4 : 12, 12, 17}) {
    bool tells = true;
    for (size_t i = 0; i < sides.size(); ++i) {
      const Type type = condition[i == 0 ? 0 : 1].type;
      shown[i] = type != number_type ? format_value(rules, type, sides[i])
                 : percent           ? format_number(100 * sides[i], digits) + "%"
                                     : format_number(sides[i], digits);
      tells &= shown[i] != shown[0] || bits_of(sides[i]) == bits_of(sides[0]);
    }
    if (tells) break;
  }
  return shown;
}

std::string describe_miss(const Rules& rules, const Stmt& stmt, const Expr& condition, std::span<const Value> sides) {
  const std::string expected = "expected " + quote(condition.place.excerpt());
  if (sides.empty()) return expected + ", but it is false";
  const std::vector<std::string> shown = shown_sides(rules, condition, sides);
  if (expects_range(stmt)) {
    const bool plain = condition[1].node == Node::Constant && stmt.target->node == Node::Constant;
    return join(expected, ", but it is ", shown[0], plain ? "" : join(" and the range is ", shown[1], "..", shown[2]));
  }
  return join(expected, stmt.target ? " within " + shown[2] : "", ", but the left side is ", shown[0],
              " and the right side is ", shown[1]);
}

std::string with_turn(const std::string& message, const std::string& turn) {
  return turn.empty() ? message : join("for ", turn, ": ", message);
}

}  // namespace

std::string Machine::loop_turns() const {
  std::string turns;
  for (const Frame& open : thread.frames) {
    const auto at = static_cast<size_t>(open.next - open.chunk->code.data());
    for (auto loop = open.chunk->loops.rbegin(); loop != open.chunk->loops.rend(); ++loop) {
      if (at <= loop->begin || at > loop->end) continue;
      const Local& variable = *loop->variable;
      const Value item = thread.registers[open.base + loop->at];
      turns += join(turns.empty() ? "" : ", ", variable.name, " = ",
                    variable.presets ? state.rules->presets[(*variable.presets)[2 * as_mask(item)].preset].name
                                     : format_value(*state.rules, variable.domain.type, item));
    }
  }
  return turns;
}

Status Machine::expect(const Instruction& in) {
  const std::span<const Value> sides(registers() + in.b, in.c);
  const Mark& mark = frame().chunk->marks[in.x];
  bool holds = registers()[in.a] != 0;
  const Expr& condition = *mark.expr;
  if (!sides.empty() && condition[0].type == number_type)
    holds = holds_as_expected(condition.op, {condition[0], sides[0]}, {condition[1], sides[1]});
  if (expects_range(*mark.stmt)) {
    holds = holds && holds_as_expected(Op::LessEqual, {condition[0], sides[0]}, {*mark.stmt->target, sides[2]});
  } else if (mark.stmt->target) {
    holds = std::fabs(sides[0] - sides[1]) <= sides[2];
  }
  // Inside `odds`, the loops' registers may have been cleared as dead. `mean` names the turn instead.
  std::string turn = examiner || (!holds && !chooser) ? loop_turns() : "";
  if (!holds)
    (void)fail(Status::Expectation, with_turn(describe_miss(*state.rules, *mark.stmt, condition, sides), turn));
  const bool goes_on =
      examiner && examiner->examine({*mark.stmt, condition, sides, std::move(turn), holds ? nullptr : &failure});
  return holds || goes_on ? Status::Ok : Status::Expectation;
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
    if (!chooser) failure.message = with_turn(failure.message, loop_turns());
    return status;
  }
  registers()[in.a] = answer;
  jump(in);
  return Status::Ok;
}

}  // namespace sw
