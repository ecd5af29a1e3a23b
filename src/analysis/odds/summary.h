// What a designer asks of a distribution. All of it is about the outcomes that have a value.
#pragma once

#include <array>

#include "analysis/odds/odds.h"

namespace sw {

struct Interval {
  double low = 0;
  double high = 0;
};

struct OddsSummary {
  static constexpr std::array percents{1, 5, 10, 25, 50, 75, 90, 95, 99};

  // `odds` must have an outcome.
  explicit OddsSummary(const Odds& odds);

  double mean = 0;
  double deviation = 0;
  std::array<Value, percents.size()> percentiles{};  // The lowest value that covers each share.
  std::vector<double> at_most;                       // For each outcome.
  std::vector<double> at_least;
};

// Where the truth lies, with 95% confidence, after `trials` trials.
Interval chance_interval(double probability, uint64_t trials);
Interval mean_interval(const Odds& odds, const OddsSummary& summary);

}  // namespace sw
