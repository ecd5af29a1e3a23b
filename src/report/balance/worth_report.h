// The worth of each input, in each format.
#pragma once

#include "analysis/worth/worth.h"
#include "report/json.h"
#include "report/style.h"

namespace sw {

// `format` is "text", "csv", "markdown", "wiki" or "svg".
std::string render_worth(const Worth& worth, std::string_view format, const Style& style);
void add_worth_json(Json& reply, const Worth& worth);

}  // namespace sw
