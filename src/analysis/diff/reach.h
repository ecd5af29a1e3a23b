// What some code rests on and what it sets off, from the summaries of rules/access.
#pragma once

#include <unordered_map>

#include "analysis/diff/cells.h"
#include "rules/access/summary.h"

namespace sw {

using Accesses = std::vector<Access>;

Accesses accesses_of(const Rules& rules, const Fact& fact);
Accesses accesses_of(const Rules& rules, const Expr& formula);

// The member, or the family, that an access reads. Otherwise no_id.
Id member_read(const Access& access);
Id family_read(const Access& access);

// All that can be set before some values of one entity are read, nearest first.
struct Dependencies {
  std::vector<Id> members;        // Inputs and pools, also the world's.
  std::vector<Id> fields;         // Parameters of the effect that it bears.
  std::vector<Id> modified;       // Members that other effects modify.
  std::vector<Id> families;       // That are asked about.
  std::vector<Id> lists;          // Its `many` links that are gone through.
  std::vector<Id> links;          // Its single links that are read.
  std::map<Id, CellsRead> cells;  // For each of `members` that has an index.
  bool stacks = false;
  bool time = false;     // They read the age of the effect.
  bool partial = false;  // There was too much to follow.
  bool open = false;     // The values rest on more than these: on other effects, other entities or time.
  Accesses foreign;      // What is read of other entities.
};

// Statements, with the actions and handlers that they set off in turn.
struct Consequences {
  std::vector<const Block*> blocks;
  Accesses accesses;
};

class ReachFinder {
 public:
  explicit ReachFinder(const Rules& rules);

  // For an entity of `kind` that bears `effect`, if that is not no_id. With `any_owner`, whatever `roots` read of any
  // entity is taken to be about this one.
  Dependencies reads(Id kind, Id effect, const Accesses& roots, bool any_owner);

  // Of the handlers of effects, only those of `effect` and of what is applied on the way are followed.
  [[nodiscard]] Consequences consequences(const Block& statements, Id effect) const;

 private:
  const Accesses& summary_of(const Definition& definition);

  const Rules& rules_;
  std::vector<size_t> modifiers_on_;                    // For each member, how many there are in all effects.
  std::vector<std::vector<const Handler*>> listeners_;  // For each event, those of kinds.
  std::unordered_map<const Definition*, Accesses> summaries_;
};

}  // namespace sw
