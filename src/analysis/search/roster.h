// The instances that an entity may bear in some build.
#pragma once

#include "analysis/search/footprint.h"

namespace sw::search {

struct Resident {
  Id effect = no_id;
  Value bearer = none;
  Id choice = no_id;        // Either it comes with this choice,
  Value instance = none;    // or it is there from the start.
  bool doubtful = false;    // It may be gone in the end, or have other stacks.
  bool merges = false;      // It may be the same instance as another resident.
  std::vector<Id> repeats;  // Choices that only apply it again.
};

// Those of the choices first, if the entity is the one being built; then the others, oldest first.
std::vector<Resident> roster(const Problem& problem, const Footprint& footprint, Value entity, bool being_built);

}  // namespace sw::search
