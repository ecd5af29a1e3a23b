// Ranges that hold every value a formula can take. Floating-point operators never fall as their operands rise, so
// computing at the ends gives true bounds. A faulting case has no value, and need not be held.
#pragma once

#include <algorithm>

#include "rules/model/rules.h"

namespace sw::search {

struct Interval {
  double low = -infinity;
  double high = infinity;

  static Interval point(double value) { return {value, value}; }

  [[nodiscard]] bool is_point() const { return low == high; }
  [[nodiscard]] double magnitude() const { return std::max(std::fabs(low), std::fabs(high)); }
  [[nodiscard]] bool finite() const { return number::finite(low) && number::finite(high); }
  [[nodiscard]] bool holds(double value) const { return low <= value && value <= high; }

  // For a condition.
  [[nodiscard]] bool surely() const { return low > 0; }
  [[nodiscard]] bool possibly() const { return high > 0; }

  // The end that makes `weight` times it greatest.
  [[nodiscard]] double toward(double weight) const { return weight > 0 ? high : low; }

  [[nodiscard]] Interval widened(double by) const { return {low - by, high + by}; }
  [[nodiscard]] Interval widened_in_proportion(double share) const {
    return {low * (low > 0 ? 1 - share : 1 + share), high * (high > 0 ? 1 + share : 1 - share)};
  }
};

inline constexpr Interval any_truth{0, 1};
inline constexpr Interval no_values{infinity, -infinity};  // Only as the start of a hull.

inline Interval hull(Interval a, Interval b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }
inline Interval overlap(Interval a, Interval b) { return {std::max(a.low, b.low), std::min(a.high, b.high)}; }

// `b` is ignored by an operator that takes one operand.
Interval operate(Op op, Interval a, Interval b);
Interval change(Change how, Interval value, Interval written);

// A table's values by its last key, which is a number.
struct TableCurve {
  const Curve* curve = nullptr;
  bool linear = false;
};

Interval look_up(TableCurve table, Interval x);

}  // namespace sw::search
