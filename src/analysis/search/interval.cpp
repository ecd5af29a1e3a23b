#include "analysis/search/interval.h"

#include "base/limits.h"

namespace sw::search {

namespace {

// `ln`, `exp`, `^` and interpolation may be off in their last bits, and so need not rise strictly with their operand.
constexpr double last_bits = 0x1p-44;

// An end that is not a number, or lies at the wrong infinity, tells nothing.
Interval between(double low, double high) {
  return {low < infinity ? low : -infinity, high > -infinity ? high : infinity};
}

template <typename Function>
Interval at_corners(Interval a, Interval b, Function function) {
  Interval result = no_values;
  for (const double corner :
       {function(a.low, b.low), function(a.low, b.high), function(a.high, b.low), function(a.high, b.high)}) {
    if (std::isnan(corner)) return {};
    result = hull(result, Interval::point(corner));
  }
  return between(result.low, result.high);
}

Interval rising(Op op, Interval a) {
  const auto at = [op](double x) { return number::finite(x) ? compute(op, x) : x; };
  return between(at(a.low), at(a.high));
}

Interval absolute(Interval a) {
  return {a.holds(0) ? 0 : std::min(std::fabs(a.low), std::fabs(a.high)), a.magnitude()};
}

Interval product(Interval a, Interval b) {
  // An infinite end stands for large numbers, and 0 times any of those is 0.
  return at_corners(a, b, [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; });
}

Interval quotient(Interval a, Interval b) {
  if (b.holds(0)) return a.low >= 0 && b.low == 0 && b.high > 0 ? between(a.low / b.high, infinity) : Interval{};
  return at_corners(a, b, [](double x, double y) { return x / y; });
}

Interval raised(Interval base, Interval exponent) {
  const bool whole = exponent.is_point() && exponent.low == std::floor(exponent.low);
  if (whole && std::fmod(exponent.low, 2) == 0) base = absolute(base);
  if (!base.finite() || !exponent.finite()) return base.low >= 0 ? Interval{0, infinity} : Interval{};
  const bool steady = base.low > 0 || (base.low == 0 && exponent.low >= 0) || (whole && exponent.low > 0);
  return steady ? at_corners(base, exponent, number::power).widened_in_proportion(last_bits) : Interval{};
}

// The bits of packed dice say nothing of which is larger.
Interval dice_part(Dice::Part part) {
  switch (part) {
    case Dice::FirstCount:
    case Dice::SecondCount: return {0, limits::dice_in_term};
    case Dice::FirstSides:
    case Dice::SecondSides: return {1, limits::dice_sides};
    case Dice::Bonus: return {-limits::dice_bonus, limits::dice_bonus};
    case Dice::Low:
    case Dice::High:
    case Dice::Mean: break;
  }
  return {-limits::dice_bonus, 2 * limits::dice_in_term * limits::dice_sides + limits::dice_bonus};
}

bool is_less(double a, double b) { return number::finite(a) && number::finite(b) ? number::less(a, b) : a < b; }

Interval below(Interval a, Interval b) { return {truth(is_less(a.high, b.low)), truth(is_less(a.low, b.high))}; }
Interval negation(Interval a) { return {1 - a.high, 1 - a.low}; }

Interval unequal(Interval a, Interval b) {
  const Interval under = below(a, b);
  const Interval over = below(b, a);
  return {std::max(under.low, over.low), std::max(under.high, over.high)};
}

}  // namespace

Interval operate(Op op, Interval a, Interval b) {
  if (a.is_point() && (is_unary(op) || b.is_point())) {
    const double result = compute(op, a.low, b.low);
    return number::finite(result) ? Interval::point(result) : Interval{};
  }
  switch (op) {
    case Op::Negate: return {-a.high, -a.low};
    case Op::Not: return negation(a);
    case Op::Floor:
    case Op::Ceil:
    case Op::Trunc:
    case Op::Round:
    case Op::RoundEven: return rising(op, a);
    case Op::Abs: return absolute(a);
    case Op::Sign: return rising(op, {std::clamp(a.low, -1.0, 1.0), std::clamp(a.high, -1.0, 1.0)});
    case Op::Sqrt: return rising(op, {std::max(a.low, 0.0), std::max(a.high, 0.0)});
    case Op::Ln:
    case Op::Log10: return rising(op, a).widened_in_proportion(last_bits);
    case Op::Chosen: return {std::max(a.low, 0.0), std::max(a.high, 0.0)};
    case Op::DicePart: return dice_part(static_cast<Dice::Part>(b.low));
    case Op::Exp: return overlap(rising(op, a).widened_in_proportion(last_bits), {0, infinity});
    case Op::Add: return between(a.low + b.low, a.high + b.high);
    case Op::Subtract: return between(a.low - b.high, a.high - b.low);
    case Op::Multiply: return product(a, b);
    case Op::Divide: return quotient(a, b);
    case Op::Power: return raised(a, b);
    case Op::Mod: return hull(b, Interval::point(0));
    case Op::Min: return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::Max: return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::Equal: return negation(unequal(a, b));
    case Op::NotEqual: return unequal(a, b);
    case Op::Less: return below(a, b);
    case Op::LessEqual: return negation(below(b, a));
    case Op::Greater: return below(b, a);
    case Op::GreaterEqual: return negation(below(a, b));
    case Op::Superset:
    case Op::Subset: return any_truth;
    case Op::DiceOf:
    case Op::MakeDice:
    case Op::AddDice:
    case Op::SetOf:
    case Op::Union:
    case Op::Without: break;
  }
  return {};
}

Interval change(Change how, Interval value, Interval written) {
  if (how == Change::Set) return written;
  if (how == Change::Increase || how == Change::Reduce)
    written = operate(how == Change::Increase ? Op::Add : Op::Subtract, Interval::point(1), written);
  return operate(operator_of(how, Addends::Numbers), value, written);
}

Interval look_up(TableCurve of, Interval x) {
  const Curve& table = *of.curve;
  const auto at = [&](double key) {
    return Interval::point(number::finite(key) ? table.at(key, of.linear)
                           : key < 0           ? table.values.front()
                                               : table.values.back());
  };
  if (x.is_point()) return at(x.low);
  Interval result = hull(at(x.low), at(x.high));
  double largest = 0;
  for (size_t i = 0; i < table.keys.size(); ++i) {
    const double key = table.keys[i];
    if (x.widened(2 * number::tolerance(std::fabs(key))).holds(key))
      result = hull(result, Interval::point(table.values[i]));
    largest = std::max(largest, std::fabs(table.values[i]));
  }
  return of.linear ? result.widened(largest * last_bits) : result;
}

}  // namespace sw::search
