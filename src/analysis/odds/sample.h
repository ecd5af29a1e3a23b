// Estimated odds: plays a formula many times.
#pragma once

#include "analysis/odds/odds.h"

namespace sw {

// Each trial has its own seed, so the answer does not depend on the number of threads. `start` is only copied; it
// takes the failure if a trial never ends or the host cancels.
Status sample(Machine& start, uint64_t trials, const OddsOptions& options, Odds& odds);

}  // namespace sw
