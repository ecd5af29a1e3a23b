// Which cases of a probe are worked out: all of them if its allowance covers that, and else the most telling.
#pragma once

#include "analysis/diff/runner.h"

namespace sw {

using SamplePair = std::array<Sample, 2>;

struct Trial {
  Measurements cases;               // With no cells yet.
  std::vector<SamplePair> samples;  // For each case.
  std::string failure;              // The first in the new pack.
  bool too_large = false;           // Then there are no cases.
};

// `allowance` is in plain cases. The same probe always gets the same cases.
Trial try_cases(const Probe& probe, double allowance, std::array<ProbeRunner*, 2> runners);

}  // namespace sw
