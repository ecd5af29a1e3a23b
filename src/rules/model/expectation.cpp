#include "rules/model/expectation.h"

namespace sw {

bool holds_as_expected(Op comparison, Side left, Side right) {
  const auto is_chance = [](Side side) { return side.formula.node == Node::Mean && side.formula[0].type == bool_type; };
  const auto is_constant = [](Side side) { return side.formula.node == Node::Constant; };
  const auto sets_scale = [&](Side side) { return is_constant(side) && std::fabs(side.value) > 0x1p-47; };
  const double larger = number::max(std::fabs(left.value), std::fabs(right.value));
  double unit = 1;
  if (larger > 0 && larger < 1e-6) {
    // A chance is a sum of products, so its noise is small beside it. Anything else may be what a subtraction left.
    if (is_chance(left) ? is_chance(right) || is_constant(right) : is_chance(right) && is_constant(left)) {
      unit = larger;
    } else if (sets_scale(left) || sets_scale(right)) {
      unit = 0x1p-20;
    }
  }
  return compute(comparison, left.value / unit, right.value / unit) != 0;
}

}  // namespace sw
