// Whether a pack loads under each of its own variants, and as it was before each of its own revisions.
#pragma once

#include "analysis/problems.h"
#include "analysis/progress.h"
#include "load/pack.h"

namespace sw {

// Each is a whole load, so unless it is asked for `all` it stops after some seconds' worth: variants first, and then
// the newest revisions. Gives the selections that it left, such as "@launch".
std::vector<std::string> check_history(const Pack& pack, bool all, const Progress& progress, Problems& problems);

}  // namespace sw
