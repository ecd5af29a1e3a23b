// Which figures of a probe's cases are compared: the values, or for what is drawn its mean, chance and extremes.
#pragma once

#include "analysis/diff/runner.h"

namespace sw {

using SamplePair = std::array<Sample, 2>;

// `cases` has a pair of samples for each, and no cells yet. The first outcome has moved if any has. There is none if no
// case could be worked out.
std::vector<Outcome> outcomes_of(const Probe& probe, std::vector<SamplePair> samples, Measurements cases,
                                 const Comparison& comparison);

}  // namespace sw
