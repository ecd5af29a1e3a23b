// A scenario's timeline.
#pragma once

#include <string>

#include "analysis/timeline.h"
#include "report/json.h"
#include "report/style.h"

namespace sw {

// `result` is the type of the scenario's value.
std::string timeline_text(const Rules& rules, const Timeline& timeline, Type result, const Style& style);
void add_timeline(Json& object, const Rules& rules, const Timeline& timeline, Type result);

}  // namespace sw
