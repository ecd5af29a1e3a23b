// Which values of the rules meet some goals, with as little change as can be found.
#pragma once

#include "analysis/solve/goals.h"
#include "analysis/solve/variables.h"

namespace sw::solve {

struct Question {
  static constexpr size_t default_tries = 20'000;
  static constexpr size_t most_tries = 1'000'000;

  Setup setup;
  std::vector<std::string> variables;
  std::vector<std::string> goals;
  std::optional<size_t> tries;
};

struct Solution {
  // Neighbouring values of the one variable, between which a goal's figure passes over all that would meet it.
  struct Jump {
    size_t goal = 0;
    std::array<double, 2> values = {};
    std::array<Reading, 2> readings = {};
  };

  std::vector<Variable> variables;
  std::vector<Goal> goals;      // Their syntax is gone.
  std::vector<Reading> before;  // Empty if the rules as they stand give no figures.
  Attempt answer;               // The nearest, if it misses.
  bool proven = false;          // No smaller change meets the goals; or if it misses, no value in range does.
  bool stopped = false;
  size_t tried = 0;
  std::optional<Jump> jump;
  std::vector<size_t> idle;  // Variables that made no difference, if it misses.
  std::string lines;         // A `set` line for each that changes.

  [[nodiscard]] bool changes(size_t variable) const;
};

// Nothing after an error. A miss is no error.
std::optional<Solution> solve(const std::shared_ptr<const Pack>& pack, const Question& question,
                              const Progress& progress, Problems& problems);

}  // namespace sw::solve
