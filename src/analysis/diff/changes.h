// How the rules of two packs differ, in players' words.
#pragma once

#include <array>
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
  Location location;    // Of the new formula, or else of the subject: in the new pack unless it was removed.
  std::string in_full;  // All that its facts say, old and new, of which `text` may be only a part.
  bool hidden = false;  // It is about something that is `not shown`.
};

// Something's id, or its item, in the old pack and in the new.
using Twins = std::array<Id, 2>;

struct Rename {
  std::string before;
  std::string after;
  bool hidden = false;
};

// Whether a kind is `not shown`, and so are all that inherit from it.
bool is_hidden_kind(const Rules& rules, Id kind);

// Two packs side by side. Each item knows its counterpart, and each fact whether it has changed.
struct Comparison {
  Comparison(const Rules& old_rules, const Rules& new_rules);
  Comparison(const Comparison&) = delete;
  Comparison& operator=(const Comparison&) = delete;

  [[nodiscard]] const Outline& operator[](int side) const { return side == 0 ? before : after; }

  // The ids of a declaration of one side. The other side's is no_id if that lacks it, and both are for
  // what the engine has made.
  [[nodiscard]] Twins ids(const Named& named, int side = 1) const;

  Outline before;
  Outline after;
  std::vector<RuleChange> changes;
  std::vector<Rename> renames;  // These change no rule.
};

}  // namespace sw
