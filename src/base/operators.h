// What each operator and built-in function computes. Constant folding, the machine and column code all use this.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/dice.h"
#include "base/number.h"
#include "base/value.h"

// Name, spelling, result from a (and b). A result that is not finite is a fault.
#define SW_UNARY_OPERATORS(X)                                             \
  X(Negate, "-", -a)                                                      \
  X(Not, "not", 1 - a)                                                    \
  X(Floor, "floor", number::floor(a))                                     \
  X(Ceil, "ceil", number::ceil(a))                                        \
  X(Trunc, "trunc", number::trunc(a))                                     \
  X(Round, "round", number::round(a))                                     \
  X(RoundEven, "round_even", number::round_even(a))                       \
  X(Abs, "abs", std::fabs(a))                                             \
  X(Sign, "sign", number::sign(a))                                        \
  X(Sqrt, "sqrt", std::sqrt(number::equal(a, 0) ? number::max(a, 0) : a)) \
  X(Ln, "ln", number::ln(a))                                              \
  X(Exp, "exp", number::exp(a))                                           \
  X(Log10, "log10", number::log10(a))                                     \
  X(Chosen, "chosen", a < 0 ? nothing : a)                                \
  X(DiceOf, "dice", Dice::of(a))                                          \
  X(SetOf, "[]", a < 0 ? 0 : as_set(uint64_t{1} << as_mask(a)))

#define SW_BINARY_OPERATORS(X)                                       \
  X(Add, "+", a + b)                                                 \
  X(Subtract, "-", a - b)                                            \
  X(Multiply, "*", (a * b))                                          \
  X(Divide, "/", a / b)                                              \
  X(Power, "^", number::power(a, b))                                 \
  X(Mod, "mod", number::mod(a, b))                                   \
  X(Min, "min", number::min(a, b))                                   \
  X(Max, "max", number::max(a, b))                                   \
  X(Equal, "==", truth(number::equal(a, b)))                         \
  X(NotEqual, "!=", truth(!number::equal(a, b)))                     \
  X(Less, "<", truth(number::less(a, b)))                            \
  X(LessEqual, "<=", truth(!number::less(b, a)))                     \
  X(Greater, ">", truth(number::less(b, a)))                         \
  X(GreaterEqual, ">=", truth(!number::less(a, b)))                  \
  X(MakeDice, "dice", Dice::of(a, b))                                \
  X(AddDice, "+", Dice::sum(a, b))                                   \
  X(DicePart, ".", Dice::unpack(a).part(static_cast<Dice::Part>(b))) \
  X(Union, "+", as_set(as_mask(a) | as_mask(b)))                     \
  X(Without, "-", as_set(as_mask(a) & ~as_mask(b)))                  \
  X(Superset, "holds", truth((as_mask(b) & ~as_mask(a)) == 0))       \
  X(Subset, "in", truth((as_mask(a) & ~as_mask(b)) == 0))

namespace sw {

enum class Op : uint8_t {
#define SW_NAME(name, spelling, result) name,
  SW_UNARY_OPERATORS(SW_NAME) SW_BINARY_OPERATORS(SW_NAME)
#undef SW_NAME
};

constexpr bool is_unary(Op op) { return op < Op::Add; }
constexpr bool is_comparison(Op op) { return op >= Op::Equal && op <= Op::GreaterEqual; }

// False only for those whose result is finite whenever their operands are.
constexpr bool can_fault(Op op) {
  return !is_comparison(op) && op != Op::Not && op != Op::Min && op != Op::Max && op != Op::Subset &&
         op != Op::Superset;
}

inline double truth(bool condition) { return condition ? 1 : 0; }
inline uint64_t as_mask(double set) { return static_cast<uint64_t>(static_cast<int64_t>(set)); }
inline double as_set(uint64_t mask) { return static_cast<double>(static_cast<int64_t>(mask)); }

template <Op op>
inline double compute(double a, [[maybe_unused]] double b = 0) {
#define SW_RESULT(name, spelling, result) \
  if constexpr (op == Op::name) return (result);
  SW_UNARY_OPERATORS(SW_RESULT)
  SW_BINARY_OPERATORS(SW_RESULT)
#undef SW_RESULT
}

double compute(Op op, double a, double b = 0);
std::string_view spelling(Op op);

// Why `op` gave no finite result for these operands, in a designer's words.
std::string_view fault_reason(Op op, double a, double b);

// How a step, a modifier or an assignment changes a value.
enum class Change : uint8_t { Add, Subtract, Increase, Reduce, Multiply, Divide, Set, AtLeast, AtMost };

std::string_view spelling(Change change);

// The amount that layers rank and fold: negated for `-=` and `reduced by`, inverted for `/=`.
inline double signed_amount(Change change, double written) {
  if (change == Change::Subtract || change == Change::Reduce) return -written;
  return change == Change::Divide ? 1 / written : written;
}

// The operator that carries out a change. For Increase and Reduce its right side is 1 plus or minus the amount.
enum class Addends : uint8_t { Numbers, Sets, Dice };  // What `+=` is for.
Op operator_of(Change change, Addends addends);
double apply_change(Change change, Addends addends, double value, double written);

}  // namespace sw
