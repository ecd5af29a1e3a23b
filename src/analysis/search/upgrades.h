// Every single step from a build, by its gain: what to take next.
#pragma once

#include "analysis/search/problem.h"

namespace sw::search {

struct Upgrade {
  std::string add;     // An effect, or else
  std::string input;   // the input that takes all the points.
  std::string remove;  // The effect that makes way; may be empty.
  double score = 0;
  std::string who;
  std::string statements;  // What has to be done to `who` as well, if no creation gives this build. Seldom any.
};

struct Upgrades {
  std::optional<double> start;
  std::vector<Upgrade> results;  // The best first; additions before swaps that score the same.
  bool complete = false;         // It was not cancelled.
};

// Steps that the rules refuse, or that do not meet the requirements, are left out.
Upgrades find_upgrades(const Problem& problem, const Progress& progress, Problems& problems);

}  // namespace sw::search
