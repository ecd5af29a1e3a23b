// What code may do, in more detail than Expr::does, which takes every creation and action for random.
#pragma once

#include <vector>

#include "rules/model/rules.h"

namespace sw {

// Done by the code itself or by what it calls, but not by the handlers that it sets off.
struct Deeds {
  std::vector<Id> members;                // Written.
  std::vector<Id> fields;                 // Written.
  std::vector<Id> applied;                // To an entity that exists,
  std::vector<Id> born_with;              // or to a new one.
  std::vector<Id> unsettled;              // Families whose instances it removes, or whose stacks or time it sets.
  std::vector<const Expr*> applications;  // The Apply nodes behind `applied` and `born_with`.
  std::vector<Id> emitted;
  std::vector<Id> created;  // Kinds.
  bool acts = false;        // It calls an action, applies or emits.
  bool refuses = false;
  bool cancels = false;
  bool destroys = false;
  bool draws = false;
  bool waits = false;
  bool samples = false;  // It asks for odds by trials.
};

Deeds deeds_of(const Rules& rules, const Expr& formula);
Deeds deeds_of(const Rules& rules, const Handler& handler);

// Leaves out what happens inside `mean` and `odds`, which is undone.
Deeds lasting_deeds_of(const Rules& rules, const Expr& formula);

}  // namespace sw
