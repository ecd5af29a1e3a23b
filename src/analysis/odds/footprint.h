// What a machine can read of its world before it next acts.
#pragma once

#include <map>
#include <vector>

#include "runtime/machine/machine.h"
#include "runtime/state/census.h"

namespace sw {

class Footprint {
 public:
  // It serves every machine of the same outline: at the same place, among the same kinds and effects.
  Footprint(const Machine& machine, const Census& census);
  static Digest outline(const Machine& machine, const Census& census);

  // Adds those parts of the world. Entities count by their handles, and instances by their order.
  void digest(const State& state, const Census& census, Digest& out) const;

 private:
  class Search;

  std::map<Id, std::vector<Id>> rows_;  // For each kind, the stored rows.
  bool reads_timers_ = false;
  bool reads_now_ = false;
};

}  // namespace sw
