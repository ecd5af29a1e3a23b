// States and the chances of going from one to the next: a Markov chain, and the probability that flows through it.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "analysis/odds/compensated_sum.h"
#include "base/memory.h"

namespace sw {

// Most states go the same ways as others do, and neighbours go to mostly the same places. So a state's edges are a few
// runs, each of which lays a shared list of ways over a shared block of targets. A large chain then fits the cache.
class Chain {
 public:
  // A target is a state's number, or an ending's with this bit set.
  static constexpr Id ending_bit = 1U << 31;

  struct Way {
    double chance;
    uint32_t lane;  // Of its target, in the block.

    friend bool operator==(const Way&, const Way&) = default;
  };

  struct Run {
    uint32_t block;
    uint32_t first_way;
    uint32_t end_way;
  };

  void add_state() { spans_.emplace_back(); }

  // These give where they have put it. A block's targets are no_id until they are set.
  uint32_t add_ways(std::span<const Way> ways);
  uint32_t add_block(uint32_t size);

  // A state is given all its runs before the next has any.
  void add_run(Id state, const Run& run) {
    if (!is_open(state)) spans_[state].first = static_cast<uint32_t>(runs_.size());
    runs_.push_back(run);
    spans_[state].end = static_cast<uint32_t>(runs_.size());
    transitions_ += run.end_way - run.first_way;
  }

  [[nodiscard]] size_t states() const { return spans_.size(); }
  [[nodiscard]] uint64_t transitions() const { return transitions_; }
  [[nodiscard]] size_t targets() const { return targets_.size(); }
  [[nodiscard]] bool is_open(Id state) const { return spans_[state].end != 0; }
  [[nodiscard]] std::span<const Run> runs(Id state) const {
    return {runs_.data() + spans_[state].first, runs_.data() + spans_[state].end};
  }
  [[nodiscard]] const Way& way(uint32_t number) const { return ways_[number]; }
  [[nodiscard]] Id target(uint32_t block, uint32_t lane) const { return targets_[block + lane]; }
  Id& target(uint32_t block, uint32_t lane) { return targets_[block + lane]; }

  // For a loop over states, which asks for the targets some turns ahead, and for the runs before that.
  [[gnu::always_inline]] void prepare_runs(Id state) const { prefetch(runs_.data() + spans_[state].first); }
  [[gnu::always_inline]] void prepare_targets(Id state) const {
    for (const Run& run : runs(state)) prefetch(&targets_[run.block + ways_[run.first_way].lane]);
  }

  // Visits each target, with the chance of it.
  template <typename Visit>
  void for_each_edge(Id state, Visit visit) const {
    for (const Run& run : runs(state)) {
      const Id* const block = &targets_[run.block];
      for (const Way& way : std::span(&ways_[run.first_way], run.end_way - run.first_way))
        visit(block[way.lane], way.chance);
    }
  }

 private:
  struct Span {
    uint32_t first = 0;
    uint32_t end = 0;
  };

  std::vector<Span> spans_;
  std::vector<Run> runs_;
  std::vector<Way> ways_;
  std::array<uint32_t, 4096> recent_ways_{};
  std::vector<Id> targets_;
  uint64_t transitions_ = 0;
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
