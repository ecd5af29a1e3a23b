// From a list of effects, or an inventory sheet, to the single effects that a build may have.
#pragma once

#include "analysis/search/problem.h"

namespace sw::search {

// Each adds to `problem.choices`, and gives false after an error.
bool read_choices(Problem& problem, const std::string& list, Problems& problems);

// Column `name`, optional `count`, `label` and `notes`, and one column for each parameter.
bool read_inventory(Problem& problem, const Source& source, Problems& problems);

}  // namespace sw::search
