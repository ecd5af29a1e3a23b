// The instances that an entity may bear in some build.
#pragma once

#include "analysis/search/relevance.h"

namespace sw::search {

struct PossibleInstance {
  Id effect = no_id;
  Value bearer = none;
  Id choice = no_id;        // Either it comes with this choice,
  Value existing = none;    // or it is there from the start.
  bool uncertain = false;   // It may be gone in the end, or have other stacks.
  bool merges = false;      // It may turn out to be the same as another.
  std::vector<Id> repeats;  // Choices that only apply it again.

  // If the entity wears the effect already, and applying it again changes nothing, a choice brings a new instance only
  // after one of `lands_after` has ended the old.
  bool is_spare = false;
  std::vector<Id> lands_after;

  bool replaced_once = false;   // No build has two of these:
  std::vector<Id> replaced_by;  // Choices that end it.
};

// Those of the choices first, if the entity is the one being built; then the others, oldest first.
std::vector<PossibleInstance> possible_instances(const Problem& problem, const Relevance& relevance, Value entity,
                                                 bool being_built);

}  // namespace sw::search
