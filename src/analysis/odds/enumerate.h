// Exact odds: finds the states that a machine can reach, and where the probability ends up.
#pragma once

#include "analysis/odds/inquiry.h"

namespace sw::markov {

// The machine is left as it was. False if the inquiry gave up.
bool enumerate(Machine& start, Inquiry& inquiry, Odds& odds);

}  // namespace sw::markov
