// A sweep's table in each format.
#pragma once

#include "analysis/sweep/table.h"
#include "report/json.h"
#include "report/style.h"

namespace sw {

// Adds `columns`, `rows`, `axes` and `headings`.
void add_table_json(Json& reply, const SweepTable& table);

// `format` is "text", "csv", "markdown", "wiki" or "svg". A chart takes only numbers and bools.
std::string render_table(const SweepTable& table, std::string_view format, const Style& style);

// A value at a glance. A chance that is merely close to 0 or 1 is never rounded to it.
std::string figure_text(const Rules& rules, Type type, Value value, Display display);

// In full, for a spreadsheet; empty for `nothing`.
std::string csv_value(const Rules& rules, Type type, Value value);

Json point_json(const Rules& rules, const Axis& axis, const Point& point);

}  // namespace sw
