#include "analysis/precision.h"

#include <algorithm>

#include "base/number.h"
#include "base/text.h"

namespace sw {

bool is_same_figure(double a, double b) {
  return a == b || (number::equal(a, b) && std::fabs(a - b) <= 1e-11 * std::max(std::fabs(a), std::fabs(b)));
}

int digits_to_tell_apart(std::span<const double> figures, int usual) {
  constexpr int all_digits = 17;
  std::vector<double> rising;
  std::ranges::copy_if(figures, std::back_inserter(rising), number::finite);
  std::ranges::sort(rising);
  int digits = usual;
  const auto look_alike = [&](double a, double b) {
    return !is_same_figure(a, b) && format_number(a, digits) == format_number(b, digits);
  };
  while (digits < all_digits && std::ranges::adjacent_find(rising, look_alike) != rising.end()) ++digits;
  return digits;
}

double power_of_ten_below(double size) { return std::pow(10.0, std::floor(std::log10(size) + 1e-9)); }

bool is_chance(const Expr& formula) { return formula.node == Node::Mean && formula[0].type == bool_type; }

bool is_share(const Rules& rules, const Expr& formula) {
  const Expr& shown = formula.node == Node::Mean ? formula[0] : formula;
  return is_chance(formula) || (shown.node == Node::Member && rules.members[shown.id].display.percent);
}

}  // namespace sw
