// Sheets that are well formed, but most likely do not say what their author meant.
#pragma once

#include "syntax/sheet.h"

namespace sw::syntax {

// Reports a number such as `1,200` whose comma has pushed the rest of its row along. `too_wide` says which rows have
// more cells than the header, counting empty ones.
bool check_split_numbers(const Sheet& sheet, const std::vector<bool>& too_wide, Diagnostics& diagnostics);

// Whether each cell that is filled names a type, as `int` or `StringArray` does.
bool is_row_of_types(const std::vector<Cell>& row);

// Reports a first row of that sort.
bool check_row_of_types(const Sheet& sheet, size_t skipped, Diagnostics& diagnostics);

// Reports a row that sums up those above it. `names` is the column that names the rows.
bool check_totals(const Sheet& sheet, size_t names, Diagnostics& diagnostics);

}  // namespace sw::syntax
