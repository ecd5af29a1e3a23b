// One way in which an effect may be applied, and what can be said of it before it lands.
#pragma once

#include <vector>

#include "rules/access/summary.h"
#include "runtime/world/world.h"

namespace sw::search {

struct Application {
  Id effect = no_id;
  std::vector<Argument> least;  // For each argument that is given, the least that it can be.
  bool seen_to_last = false;    // It is the same in every build, and outlived its start in one.
};

Application application_of(const Access& apply);

// Whether it may have no time, stacks or events left as it starts, or pass a phase at once. `written_fields` are those
// that handlers may change.
bool may_start_spent(const Rules& rules, const Application& application, const std::vector<bool>& written_fields);

// Whether an instance of `later` ends one of `earlier` by `replaces`. Applying an effect again does not.
bool replaces(const Rules& rules, Id later, Id earlier);

// The formula of `again separate up to`, or null.
const Expr* instance_limit(const Effect& effect);

bool is_drawn(const Expr* formula);
bool has_drawn_lifetime(const Effect& effect);

}  // namespace sw::search
