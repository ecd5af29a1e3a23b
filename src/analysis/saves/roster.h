// The entities of a world, a line each.
#pragma once

#include "analysis/character.h"

namespace sw {

struct RosterEntry {
  struct Pool {
    Id member;
    Value amount;
    Value top;  // Infinity if it has none, or if that faults.
  };

  Value entity = none;
  Id kind = no_id;
  uint64_t user_data = 0;
  std::vector<Pool> pools;  // Without those that have cells or are `not shown`.
  std::vector<EffectReading> effects;
};

// Oldest first, from the world's own entity if that has anything to show.
std::vector<RosterEntry> read_roster(World& world);

}  // namespace sw
