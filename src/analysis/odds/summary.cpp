#include "analysis/odds/summary.h"

#include <algorithm>
#include <cmath>

#include "analysis/odds/compensated_sum.h"

namespace sw {
namespace {

constexpr double normal_95 = 1.959963984540054;

}  // namespace

OddsSummary::OddsSummary(const Odds& odds) : at_most(odds.outcomes.size()), at_least(odds.outcomes.size()) {
  const std::vector<Odds::Outcome>& outcomes = odds.outcomes;
  CompensatedSum below;
  CompensatedSum above;
  CompensatedSum weighted;
  for (size_t i = 0, mirror = outcomes.size() - 1; i < outcomes.size(); ++i, --mirror) {
    below.add(outcomes[i].probability);
    above.add(outcomes[mirror].probability);
    weighted.add(outcomes[i].value * outcomes[i].probability);
    at_most[i] = std::min(below.value(), 1.0);
    at_least[mirror] = std::min(above.value(), 1.0);
  }
  const double total = below.value();
  mean = std::clamp(weighted.value() / total, outcomes.front().value, outcomes.back().value);

  // Squares are taken of shares of the largest value, so that they cannot overflow.
  const double scale = std::max(std::fabs(outcomes.front().value), std::fabs(outcomes.back().value));
  if (outcomes.size() > 1) {
    const double unit = std::ldexp(1.0, std::ilogb(scale));
    CompensatedSum squares;
    for (const auto& [value, probability] : outcomes) {
      const double distance = value / unit - mean / unit;
      squares.add(distance * distance * probability);
    }
    deviation = unit * std::sqrt(squares.value() / total);
  }

  for (size_t i = 0; i < percents.size(); ++i) {
    const double share = total * (percents[i] / 100.0 - Odds::tolerance);
    percentiles[i] = outcomes[std::lower_bound(at_most.begin(), at_most.end() - 1, share) - at_most.begin()].value;
  }
}

// Wilson's interval, which stays honest when an outcome was seen never or always.
Interval chance_interval(double probability, uint64_t trials) {
  const auto n = static_cast<double>(trials);
  const double pull = normal_95 * normal_95 / n;
  const double centre = (probability + pull / 2) / (1 + pull);
  const double reach = normal_95 * std::sqrt((probability * (1 - probability) + pull / 4) / n) / (1 + pull);
  return {probability > 0 ? centre - reach : 0, probability < 1 ? centre + reach : 1};
}

Interval mean_interval(const Odds& odds, const OddsSummary& summary) {
  const double counted = std::round(static_cast<double>(odds.trials) * summary.at_most.back());
  if (counted < 2) return {-infinity, infinity};
  const double reach = normal_95 * summary.deviation / std::sqrt(counted - 1);
  return {summary.mean - reach, summary.mean + reach};
}

}  // namespace sw
