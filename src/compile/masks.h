// Dirty masks, from the dependency graph.
#pragma once

#include "compile/program.h"

namespace sw {

// Needs the layouts of kinds and effects.
void assign_masks(const Rules& rules, Program& program);

}  // namespace sw
