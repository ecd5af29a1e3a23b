// How the rules of two packs differ, in players' words.
#pragma once

#include <string>
#include <vector>

#include "analysis/diff/outline.h"

namespace sw {

struct RuleChange {
  enum What : uint8_t { Added, Removed, Changed, Reordered };

  What what = Changed;
  std::string sort;  // "stat", "effect"...
  std::string name;
  std::string subject;  // "Dodger"
  std::string about;    // "armor class". Empty if the change is to the whole subject, or to its formula.
  std::string before;   // "+35"
  std::string after;    // "+50"
  std::string text;     // "Dodger: armor class +35 → +50"
  Location location;    // Of the subject, in the new pack unless it was removed.
};

struct Rename {
  std::string before;
  std::string after;
};

// Two packs side by side. Each item knows its counterpart, and each fact whether it has changed.
struct Comparison {
  Comparison(const Rules& old_rules, const Rules& new_rules);

  Outline before;
  Outline after;
  std::vector<RuleChange> changes;
  std::vector<Rename> renames;  // These change no rule.
};

}  // namespace sw
