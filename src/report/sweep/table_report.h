// A sweep's table in each format.
#pragma once

#include "report/json.h"
#include "report/style.h"
#include "report/sweep/table_layout.h"

namespace sw {

// Adds `columns`, `rows`, `axes` and `headings`.
void add_table_json(Json& reply, const ShownTable& table);

// `format` is "text", "csv", "markdown", "wiki" or "svg". A chart takes only numbers and bools.
std::string render_table(const ShownTable& table, std::string_view format, const Style& style);

// In full, for a spreadsheet; empty for `nothing`.
std::string csv_value(const Rules& rules, Type type, Value value);

Json point_json(const Rules& rules, const Axis& axis, const Point& point);

}  // namespace sw
