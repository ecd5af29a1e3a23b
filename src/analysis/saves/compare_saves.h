// Where two saves differ: the way to find a desync.
#pragma once

#include "analysis/saves/save_facts.h"
#include "analysis/saves/saved_world.h"

namespace sw {

struct SaveDifference {
  SaveFact::About about;
  std::array<std::string, 2> entity;  // Its name in each save that has it. Empty for the clock and the generator.
  std::string instance;               // May be empty.
  std::string what;                   // Empty if one save has the entity or instance, and the other does not.
  std::array<std::optional<std::string>, 2> values;
};

// The rules and the clock, then each entity with its instances, oldest first, then the generator. Nothing after an
// error.
std::optional<std::vector<SaveDifference>> compare_saves(const std::array<SaveFile, 2>& files, Problems& problems);

}  // namespace sw
