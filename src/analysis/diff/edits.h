// The differences between two sets of facts about one thing.
#pragma once

#include <array>

#include "analysis/diff/changes.h"

namespace sw {

struct Edit {
  RuleChange::What what;
  std::string about;
  std::string before;
  std::string after;
  std::string phrase;               // "armor class +35 → +50"
  std::string identity;             // The same in everything that inherits this edit.
  std::array<Fact*, 2> facts = {};  // Old and new. One is null if it was added or removed.
};

// Also pairs the facts, and marks those that differ as changed.
std::vector<Edit> compare_facts(Facts& before, Facts& after);

// A fact in full: "lasts 5 turns".
std::string fact_phrase(const Fact& fact);

}  // namespace sw
