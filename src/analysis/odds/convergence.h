// Whether a moment of an endless distribution exists: what is left unresolved must be small in value, not just in
// chance.
#pragma once

#include <algorithm>
#include <cmath>

#include "analysis/odds/odds.h"

namespace sw {

class Convergence {
 public:
  // Of the mean of the values' sizes, or with `squared` of their squares, to within a share `tolerance`.
  Convergence(bool squared, double tolerance) : squared_(squared), tolerance_(tolerance) {}

  // Takes the outcomes so far, and the chance that is still waiting. `deeper` if that is a tiny part of the last one's.
  void observe(const Odds& odds, double waiting, bool deeper) {
    if (state_ != Open && state_ != Likely) return;
    double sum = 0;
    double largest = 0;
    for (const auto& [value, probability] : odds.outcomes) {
      sum += weighted(probability, value);
      largest = std::max(largest, std::fabs(value));
    }
    // What the rest would add if it all ended in the largest value so far. For a chance, that is small already.
    const double bound = largest <= 1 ? 0 : weighted(waiting, largest) / sum;
    const double gain = deeper ? sum - sum_ : infinity;
    const bool shrinks = gain < gain_ * 0.75;
    if (bound <= tolerance_ / 1000 || (shrinks && gain_ < infinity && gain <= tolerance_ * sum)) {
      state_ = Converged;
    } else if (deeper && !shrinks) {
      state_ = Diverged;
    } else {
      state_ = bound <= tolerance_ ? Likely : Open;
    }
    sum_ = sum;
    gain_ = gain;
  }

  [[nodiscard]] bool is_decided() const { return state_ == Converged || state_ == Diverged; }
  [[nodiscard]] bool exists() const { return state_ == Converged || state_ == Likely; }

 private:
  enum State : uint8_t { Open, Likely, Converged, Diverged };

  [[nodiscard]] double weighted(double chance, double value) const {
    return chance * std::fabs(value) * (squared_ ? std::fabs(value) : 1);
  }

  bool squared_;
  double tolerance_;
  State state_ = Open;
  double sum_ = 0;
  double gain_ = infinity;  // What the last step deeper added.
};

}  // namespace sw
