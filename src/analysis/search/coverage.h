// The one list of what the search understands. A new construct of the language starts here as "not modelled". A problem
// that meets one gets Plan::exhaustive: it is slow, but never falsely proven.
#pragma once

#include "analysis/reads.h"

namespace sw::search {

// `reads` are those of the goals, and of all that can alter them.
bool is_modelled(const Rules& rules, const Population& population, const Reads& reads);

}  // namespace sw::search
