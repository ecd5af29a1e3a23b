// From the two packs' values in each case to an Outcome.
#pragma once

#include "analysis/diff/outcomes.h"

namespace sw {

// With more cases than this, a question that names no axes is sampled.
inline constexpr double most_plain_cases = 100'000;
inline constexpr double most_sampled_cases = 10'000;

// One case of a sample, the same on every run. The first two are the farthest corners, and every fourth is a corner
// too, since that is where the extremes usually are.
std::vector<uint32_t> sample_position(std::span<const Axis> axes, size_t pick);

// The cases of one question, and what both packs gave for them.
struct Measurements {
  std::vector<Axis> axes;           // With the points that both packs have.
  std::vector<uint32_t> positions;  // For each case, one on each axis. A whole grid has its last axis change fastest.
  std::vector<uint32_t> usual;      // For each axis, the point that is its default, or no_id. May be empty.
  size_t cases = 0;
  bool whole_grid = true;
  size_t columns = 0;
  std::array<std::vector<Value>, 2> cells;  // Case by case.

  [[nodiscard]] double combinations() const;

  // Every combination of the axes, or a sample if there are more than `most`.
  void list_cases(double most);

  [[nodiscard]] std::span<const uint32_t> position(size_t index) const {
    return std::span(positions).subspan(index * axes.size(), axes.size());
  }
};

// Fills in the axes, counts and groups of `outcome`, whose types are set. `prune` drops axes that make no difference.
void tally(const Measurements& measurements, size_t column, bool prune, const Comparison& comparison, Outcome& outcome);

}  // namespace sw
