// The best builds that a list of effects and some points allow, with proof that there is none better.
#pragma once

#include "analysis/search/problem.h"

namespace sw::search {

struct Result {
  double score = 0;
  std::string who;
  std::vector<std::string> effects;                    // The chosen ones, in order.
  std::vector<std::pair<std::string, double>> inputs;  // Those of `spend`, with their points added.
  Build build;
};

struct BestOptions {
  size_t top = 1;
  std::optional<double> seconds;

  // As one step of a larger question, it is no error to find nothing, and choices that change nothing are left out.
  bool is_step = false;
};

struct Best {
  std::vector<Result> results;  // The best first.
  std::optional<double> start;  // WHO's own score, if it has one.
  bool proven = false;
  double bound = 0;  // No build scores better. It may be infinite.

  // The work, which varies with the timing of threads: builds put on a world, and partial builds bounded.
  uint64_t applied = 0;
  uint64_t bounded = 0;
};

// Builds are scored by making them once. False, with an error, if that would show one draw as if it were a fact.
bool check_nothing_is_drawn(const Problem& problem, Problems& problems);

// If there is no result, `problems` says why.
Best find_best(const Problem& problem, const BestOptions& options, const Progress& progress, Problems& problems);

}  // namespace sw::search
