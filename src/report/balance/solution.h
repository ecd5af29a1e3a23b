// What `solve` found, and the revision that makes it so.
#pragma once

#include "analysis/solve/solve.h"
#include "report/json.h"
#include "report/style.h"

namespace sw::solve {

// A revision with a name that is free, around `set` lines. Under variants it is a variant that builds on them, since a
// revision would come before those. Empty if the lines are.
std::string revision_text(const Pack& pack, std::string_view lines);

std::string render(const Solution& solution, const std::string& revision, const Style& style);
void add_json(Json& reply, const Solution& solution, const std::string& revision);

}  // namespace sw::solve
