// Runs the search, shared among threads. A thread that runs dry is handed a branch by one that has some to spare.
#pragma once

#include <chrono>

#include "analysis/search/tree_search.h"

namespace sw::search {

struct Limits {
  std::optional<std::chrono::steady_clock::time_point> deadline;
  bool any_build = false;  // Stop at the first that meets the requirements.
};

struct SearchOutcome {
  bool finished = false;
  double bound = -infinity;  // On the merit of what was not visited.
  Findings findings;
};

// Fills `ranking`. The host's callbacks are called on this thread alone.
SearchOutcome branch_and_bound(const Problem& problem, const Plan& plan, Ranking& ranking, const Limits& limits,
                               const Progress& progress);

}  // namespace sw::search
