// The watchers, bounds and `lasts while` conditions of a world that may read another entity. Whether a change wakes one
// depends on what it read when it last looked, so a step that may concern one has it look again, under odds' eyes.
#pragma once

#include <set>
#include <span>
#include <vector>

#include "runtime/state/state.h"

namespace sw::markov {

class FarWatchers {
 public:
  FarWatchers(const State& state, std::span<const Owner> things);

  // Whether any may feel a change to this stored row, or to this instance.
  [[nodiscard]] bool feel(const State& state, const Entity& entity, Id row) const;
  [[nodiscard]] bool feel(const State& state, const Instance& instance) const;

  void wake(State& state) const;

 private:
  bool follow(const Graph& graph, Id root, const std::vector<bool>& effects);

  std::vector<std::pair<Owner, uint16_t>> watchers_;  // With an entity's concerns.
  std::set<Id> read_;                                 // The graph's vertices that they reach through another entity.
};

}  // namespace sw::markov
