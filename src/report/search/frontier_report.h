// A frontier of builds, in each format.
#pragma once

#include "analysis/search/frontier.h"
#include "report/json.h"
#include "report/style.h"

namespace sw::search {

// `format` is "text", "csv", "markdown", "wiki" or, with two goals, "svg".
std::string render(std::span<const Problem> goals, const Frontier& frontier, std::string_view format,
                   const Style& style);
void add_json(Json& reply, std::span<const Problem> goals, const Frontier& frontier);

}  // namespace sw::search
