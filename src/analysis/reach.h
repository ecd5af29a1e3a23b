// Summaries that go on into the code which their own code runs.
#pragma once

#include <span>
#include <vector>

#include "rules/access/summary.h"

namespace sw {

// The kinds and effects that a world has, or may come to have. Entities are not told apart.
struct Population {
  explicit Population(const Rules& rules) : kinds(rules.kinds.size()) {}

  std::vector<bool> kinds;
  std::vector<Id> effects;
};

// What code does by itself, through the actions that it calls, and through the defaults and durations of what it
// applies; but not through the handlers that it sets off.
Summary reach_of(const Rules& rules, const Expr& formula);
Summary reach_of(const Rules& rules, const Handler& handler);

// The same without what happens inside `mean` and `odds`, which is undone.
Summary lasting_reach_of(const Rules& rules, const Expr& formula);

// Offers every access that can follow from these formulas: in any rule of the population, or of what joins it.
void for_each_reachable(const Rules& rules, std::span<const Expr* const> formulas, const Population& population,
                        const AccessVisitor& visit);

// Whether an Apply is to an entity that exists, and not part of a creation.
inline bool has_bearer(const Access& apply) { return !apply.at || apply.at->operands[0]; }

// Whether it calls an action, applies or emits. A formula has no other way to change an entity that exists.
bool acts(const Summary& reach);

}  // namespace sw
