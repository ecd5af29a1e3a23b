// One way in which an effect may be applied, and what can be said of it before it lands.
#pragma once

#include <vector>

#include "runtime/world/world.h"

namespace sw::search {

struct Application {
  Id effect = no_id;
  std::vector<Argument> least;  // For each argument that is given, the least that it can be.
  bool seen_to_last = false;    // It is the same in every build, and outlived its start in one.
};

// `apply` is an Apply node.
Application application_of(const Expr& apply);

// Whether it may have no time, stacks or events left as it starts, or pass a phase at once. `written_fields` are those
// that handlers may change.
bool may_start_spent(const Rules& rules, const Application& application, const std::vector<bool>& written_fields);

bool is_drawn(const Expr* formula);
bool has_drawn_lifetime(const Effect& effect);

}  // namespace sw::search
