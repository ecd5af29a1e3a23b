// All that is worked out once before a search, and then shared by its threads.
#pragma once

#include "analysis/search/order.h"

namespace sw::search {

struct Plan {
  // Nothing if the starting entity cannot be made.
  static std::optional<Plan> make(const Problem& problem, bool only_the_best, Problems& problems);

  // Assumes nothing: every goal is unbounded, every order matters, and only the world refuses a build.
  static Plan exhaustive(const Problem& problem);

  Circuit circuit;
  Id objective = no_id;
  std::vector<Id> requirements;
  Slots slots;
  Order order;
  Subproblem start;

  // See Relevance.
  bool replays = false;
  bool late_refusals = false;
  bool samples = false;
};

}  // namespace sw::search
