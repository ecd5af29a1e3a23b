// One search after another over the same builds, each held to conditions on the goals, within one time limit.
#pragma once

#include <chrono>

#include "analysis/search/best.h"

namespace sw::search {

class Searcher {
 public:
  Searcher(std::span<const Problem> goals_in, std::optional<double> seconds, const Progress& progress_in)
      : goals(goals_in), progress(progress_in), seconds_(seconds) {}

  // Each has no formula after an error.
  Goal condition(const std::string& text, Problems& problems) const;
  Goal better_than(size_t goal, double score, Problems& problems) const;
  Goal as_good_as(size_t goal, double score, Problems& problems) const;

  // The best on one goal, among the builds that meet the conditions.
  std::vector<Result> search(size_t goal, const std::vector<Goal>& conditions, size_t top, Problems& problems);

  [[nodiscard]] std::optional<double> seconds_left() const;

  std::span<const Problem> goals;
  const Progress& progress;
  bool certain = true;  // Each search so far was proven.

 private:
  Goal bound(size_t goal, double score, std::string_view or_equal, Problems& problems) const;

  std::optional<double> seconds_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace sw::search
