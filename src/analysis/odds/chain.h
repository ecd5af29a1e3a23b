// States and the chances of going from one to the next: a Markov chain, and the probability that flows through it.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "analysis/odds/compensated_sum.h"
#include "base/memory.h"

namespace sw {

class Chain {
 public:
  // A target is a state's number, or an ending's with this bit set.
  static constexpr Id ending_bit = 1U << 31;

  Id add_state();

  // Gives a state its edges, whose targets are set afterwards. False if memory ran out.
  [[nodiscard]] bool open(Id state, std::span<const double> chances);

  [[nodiscard]] size_t states() const { return edges_.size(); }
  [[nodiscard]] size_t transitions() const { return targets_.size(); }
  [[nodiscard]] bool is_open(Id state) const { return edges_[state].end != 0; }
  std::span<Id> targets(Id state) {
    return {targets_.begin() + edges_[state].first, targets_.begin() + edges_[state].end};
  }
  [[nodiscard]] std::span<const Id> targets(Id state) const {
    return {targets_.begin() + edges_[state].first, targets_.begin() + edges_[state].end};
  }
  [[nodiscard]] const double* chances(Id state) const { return &chances_[edges_[state].chances]; }

 private:
  struct Edges {
    uint32_t first = 0;
    uint32_t end = 0;
    uint32_t chances = 0;  // Most states share theirs with others.
  };

  std::vector<Edges> edges_;
  Buffer<double> chances_{Allocator{}};
  std::array<uint32_t, 1024> recent_chances_{};
  Buffer<Id> targets_{Allocator{}};
};

// Where the probability is. It starts in state 0.
struct Flow {
  // Moves all that is waiting until it has ended, is trapped, or waits at a state that is not open yet. The chain may
  // grow between calls. `effort` is the arithmetic that large cycles may still take.
  void advance(const Chain& chain, size_t endings, double& effort);

  std::vector<CompensatedSum> waiting{CompensatedSum(1)};
  std::vector<double> visits;  // How often each state has been passed, on average.
  std::vector<CompensatedSum> ended;
  double trapped = 0;  // In cycles with no way out.
  double lost = 0;     // In cycles that could not be solved.
};

}  // namespace sw
