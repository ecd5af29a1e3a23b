// Which figures of a probe's cases are compared: the values, or for what is drawn its mean, chance and extremes.
#pragma once

#include "analysis/diff/cases.h"
#include "analysis/diff/moves.h"

namespace sw {

// The first outcome has moved if any has. There is none if no case could be worked out.
std::vector<Outcome> outcomes_of(const Probe& probe, std::vector<SamplePair> samples, Measurements cases,
                                 const Comparison& comparison);

// About the share by which one case moves, without its sign.
double size_of_move(const Probe& probe, const SamplePair& pair);

}  // namespace sw
