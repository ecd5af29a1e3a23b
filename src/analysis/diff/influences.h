// All that may go into some values of an entity that bears certain effects. It errs on the side of too much.
#pragma once

#include <set>

#include "analysis/diff/outline.h"

namespace sw {

class Influences {
 public:
  // `effects` are borne, and so is whatever their handlers or the kind's may apply.
  Influences(const Outline& outline, Id kind, std::vector<Id> effects);

  void follow(Id item);
  void follow(const Fact& fact);
  void follow_effect(Id effect);

  // The changed facts, and those that name a changed constant, function or table.
  [[nodiscard]] std::vector<const Fact*> changed_or_naming_changes() const;

  std::set<Id> items;
  std::set<Id> involved;  // Those of the effects that play a part.
  std::vector<const Fact*> changed;

 private:
  void add_applied_effects(const Facts& facts);
  void visit(Id position);
  void note(const Fact& fact);
  void involve(Id effect);
  void drain();

  const Outline& outline_;
  Id kind_;
  std::vector<Id> effects_;
  std::vector<const Fact*> noted_;
  std::vector<Id> waiting_;
};

}  // namespace sw
