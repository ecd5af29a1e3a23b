#include "base/operators.h"

namespace sw {

double compute(Op op, double a, double b) {
  switch (op) {
#define SW_CASE(name, spelling, result) \
  case Op::name: return compute<Op::name>(a, b);
    SW_UNARY_OPERATORS(SW_CASE)
    SW_BINARY_OPERATORS(SW_CASE)
#undef SW_CASE
  }
  return 0;
}

std::string_view spelling(Op op) {
#define SW_SPELLING(name, spelling, result) spelling,
  static constexpr std::string_view spellings[] = {SW_UNARY_OPERATORS(SW_SPELLING) SW_BINARY_OPERATORS(SW_SPELLING)};
#undef SW_SPELLING
  return spellings[static_cast<int>(op)];
}

std::string_view fault_reason(Op op, double a, double b) {
  if ((op == Op::Divide || op == Op::Mod) && b == 0) return "division by zero";
  if (op == Op::Sqrt) return "a negative number has no square root";
  if (op == Op::Chosen) return "this is `none`, where a member is needed";
  if (op == Op::DiceOf) return "the bonus of a `dice` is a whole number, within 30,000 either way";
  if (op == Op::MakeDice) return "a `dice` holds a whole number of dice, up to 255, with 1 to 1,000 sides";
  if (op == Op::AddDice) return "a `dice` holds two sizes of die, up to 255 of each, and a bonus within 30,000";
  if (op == Op::Log10) return "`log10` needs a number above 0";
  if (op == Op::Ln) return "`ln` needs a number above 0";
  if (op == Op::Power && a == 0) return "division by zero: 0 has no negative power";
  if (op == Op::Power && a < 0 && !number::whole(b)) return "a negative number has only whole powers";
  return "overflow: the result is too large for a number";
}

std::string_view spelling(Change change) {
  static constexpr std::string_view spellings[] = {
      "+=", "-=", "increased by", "reduced by", "*=", "/=", "=", "at least", "at most"};
  return spellings[static_cast<int>(change)];
}

Op operator_of(Change change, Addends addends) {
  switch (change) {
    case Change::Add:
      return addends == Addends::Numbers ? Op::Add : (addends == Addends::Sets ? Op::Union : Op::AddDice);
    case Change::Subtract: return addends == Addends::Sets ? Op::Without : Op::Subtract;
    case Change::Divide: return Op::Divide;
    case Change::AtLeast: return Op::Max;
    case Change::AtMost: return Op::Min;
    case Change::Increase:
    case Change::Reduce:
    case Change::Multiply:
    case Change::Set: break;
  }
  return Op::Multiply;
}

double apply_change(Change change, Addends addends, double value, double written) {
  if (change == Change::Set) return written;
  if (change == Change::Increase || change == Change::Reduce) written = 1 + signed_amount(change, written);
  return compute(operator_of(change, addends), value, written);
}

}  // namespace sw
