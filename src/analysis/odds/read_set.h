// How much of its world a suspended machine can still see. States that differ only in the rest have the same future.
#pragma once

#include <map>
#include <vector>

#include "analysis/odds/digest_index.h"
#include "analysis/odds/sites.h"
#include "runtime/machine/machine.h"
#include "runtime/state/census.h"

namespace sw {

// Whether a question can ever tell the time. If it cannot, states that differ only in their clock are the same.
struct TimeUse {
  // `start` has yet to run.
  explicit TimeUse(const Machine& start);

  bool now = false;
  bool elapsed = false;
};

// What a machine can read before it next acts.
class ReadSet {
 public:
  // It serves every machine of the same outline: at the same place, among the same kinds and effects.
  explicit ReadSet(const Machine& machine);
  static Digest outline(const Machine& machine, const Census& census);

  // Adds those parts of the world. Entities count by their handles, and instances by their order.
  void digest(const Machine& machine, const Census& census, Digest& out) const;

 private:
  std::map<Id, std::vector<Id>> rows_;                               // For each kind, the stored rows.
  std::vector<std::pair<uint32_t, const Instruction*>> cell_reads_;  // By frame: ReadStored of an entity in hand.
  bool reads_timers_ = false;
  bool reads_now_ = false;
};

// Keys that are the same for machines which will go the same ways until they next act.
class FutureKeys {
 public:
  explicit FutureKeys(Sites& sites) : sites_(sites) {}

  // Within one world, where handles can be compared as they are.
  Digest of_thread(const Thread& thread);

  // `census` is of the machine's world.
  Digest of(const Machine& machine, const Census& census);

 private:
  Sites& sites_;
  DigestIndex outlines_;
  std::vector<ReadSet> read_sets_;
};

}  // namespace sw
