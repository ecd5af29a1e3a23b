// What must be shown before a comparison may be called complete. Every change starts as unmeasured, and only evidence
// takes it off that list, so a construct that the probes know nothing of can never pass in silence.
#pragma once

#include <span>

#include "analysis/diff/changes.h"
#include "analysis/diff/reach.h"

namespace sw {

// One changed fact, with those that inherit it, or one use of a constant whose value has changed.
struct Claim {
  std::vector<Id> changes;  // They are unmeasured until this is settled.
  std::array<std::vector<const Fact*>, 2> facts;
  std::string user;             // The title of what uses the constant.
  std::vector<double> numbers;  // Those in its facts, which are likely thresholds.
  std::vector<double> bounds;   // Those of them that something is compared with, or capped at.

  bool opaque = false;   // No probe can settle it.
  bool alone = false;    // A move only counts if nothing else that the probe is about has changed.
  bool shared = false;   // It has other uses than the one that a probe sees.
  bool paired = true;    // Both packs have it, so it may turn out to be the same.
  bool rewrite = false;  // It has the same names and numbers as before.
};

using Subjects = std::vector<Id>;  // Claims, rising.

void merge_into(Subjects& subjects, std::span<const Id> more);

class Claims {
 public:
  explicit Claims(const Comparison& comparison);

  // A fact's own claim, and those of the functions, tables, fields, layers and events that it uses.
  [[nodiscard]] const Subjects& of(const Fact& fact) const { return subjects_at(&fact); }
  [[nodiscard]] const Subjects& of(const Block& statements) const { return subjects_at(&statements); }

  // Whether a constant of the new pack has another value, that no rule reads.
  [[nodiscard]] bool is_loose(Id constant) const { return !moved_[constant].empty() && !used_[constant]; }

  std::vector<Claim> list;

 private:
  void find_moved_constants();
  void add_own(int side, const Item& item, const Facts& facts, const Fact& fact);
  void add_used(int side, const Fact& fact);
  [[nodiscard]] const Subjects& subjects_at(const void* address) const;
  void describe(Claim& claim) const;

  const Comparison& comparison_;
  std::vector<std::vector<Id>> moved_;  // For each constant of the new pack, the changes that gave it another value.
  std::vector<bool> used_;
  std::map<Id, Id> by_change_;
  std::unordered_map<const void*, Id> by_code_;
  std::vector<std::array<const Facts*, 2>> owners_;  // For each claim, the first lists that its facts were found in.
  std::array<std::unordered_map<Id, Subjects>, 2> by_item_;
  std::unordered_map<const void*, Subjects> subjects_;  // By fact, and by its statements.
};

}  // namespace sw
