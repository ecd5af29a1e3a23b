// Telling figures apart, however small they are. The language forgives up to 7e-9, which is more than a rare drop.
#pragma once

#include <span>

#include "rules/model/rules.h"

namespace sw {

// They differ by no more than float noise, in proportion to their size.
bool is_same_figure(double a, double b);

// The fewest significant digits, and at least `usual`, at which no two that differ look alike.
int digits_to_tell_apart(std::span<const double> figures, int usual);

// The greatest that is no more than this.
double power_of_ten_below(double size);

// `odds(...)`.
bool is_chance(const Expr& formula);

// A chance, or a member that is shown as a percentage, or the mean of one.
bool is_share(const Rules& rules, const Expr& formula);

}  // namespace sw
