// Probes of what needs no entity to bear it: constants, functions, tables and the fields of enums.
#pragma once

#include "analysis/diff/scene.h"

namespace sw {

void probe_lookups(Setting& setting, std::vector<Probe>& probes);

}  // namespace sw
