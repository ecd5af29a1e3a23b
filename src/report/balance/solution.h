// What `solve` found, and the revision that makes it so.
#pragma once

#include "analysis/solve/solve.h"
#include "report/json.h"
#include "report/style.h"

namespace sw::solve {

std::string render(const Solution& solution, const std::string& revision, const Style& style);
void add_json(Json& reply, const Solution& solution, const std::string& revision);

}  // namespace sw::solve
