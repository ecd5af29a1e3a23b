// Probes of what reaches other entities: modifiers with a path, and auras.
#pragma once

#include "analysis/diff/scene.h"

namespace sw {

// Its ids are those of the new pack.
struct FarReach {
  int side;  // That has `fact`.
  const Fact* fact;
  Id given;                      // The effect that an aura gives, or no_id.
  std::vector<Id> members = {};  // Those that may move.
};

// Links an entity to the end of the path, and measures it. `scene` has only the bearer and its effect.
void probe_far(Setting& setting, Scene scene, const FarReach& reach, std::vector<Probe>& probes);

}  // namespace sw
