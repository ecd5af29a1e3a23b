// CSV sheets, as spreadsheets really save them.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.h"

namespace sw::syntax {

struct Cell {
  std::string text;  // Without quotes or surrounding spaces.
  Place place;       // The same stretch of the source.
};

struct Sheet {
  std::vector<Cell> header;             // Names in lower case, with underscores for spaces.
  std::vector<std::vector<Cell>> rows;  // Each as long as the header. Blank rows are left out.
  std::vector<bool> holds_values;       // For each column. Only these have a say in how numbers are read.
  char separator = ',';
  bool decimal_commas = false;  // Some cell, such as `1,5`, can only be read with a decimal comma,
  bool decimal_points = false;  // or, such as `1.5`, only with a point.

  // The position of a column, or npos.
  [[nodiscard]] size_t column(std::string_view name) const;
};

// What a reader wants of a sheet.
struct SheetUse {
  std::span<const std::string_view> wanted;  // The header is the first row with all of these, so a title is skipped.
  // Whether a column holds values. By default all do, but `name`, `label` and `notes`.
  std::function<bool(std::string_view heading)> holds_values;
  size_t naming = 0;   // How many of the wanted columns name a row. With a `#` in one, the row is a comment.
  size_t skipped = 0;  // Rows under the header.
  bool sideways = false;
  bool ignores_unheaded = false;
  std::string_view hint = "the header row names each column";  // If there is no such row; `{}` is the first heading.
  bool surveys = false;  // Only to see what it holds, so its headings and rows are not judged.
};

// `source` holds decoded text. The separator may be a comma, a semicolon, a tab or a bar. False after an error.
bool read_sheet(const Source& source, const SheetUse& use, Sheet& sheet, Diagnostics& diagnostics);

// Those of the first row that is wide enough to be the header, and not a title. Empty ones are left out.
std::vector<std::string> likely_headings(const Source& source);

// Every cell that is not empty, in any row.
std::vector<Place> filled_cells(const Source& source, char separator);

// A cell as the rules language would write it: `1,5` gives `1.5` and `TRUE` gives `true`. A number that could be read
// in two ways is an error, and gives an empty string.
std::string cell_formula(const Sheet& sheet, const Cell& cell, Diagnostics& diagnostics);

// It starts with `#`, and is no spreadsheet error.
bool is_comment(std::string_view text);

// Whether it is a number as a spreadsheet writes one, and no formula.
bool is_number_cell(std::string_view text);

// How a header is compared with a name: lower case, with underscores for spaces and hyphens.
std::string column_name(std::string_view heading);

}  // namespace sw::syntax
