// Which rows of a sheet hold data, and what names them.
#include <algorithm>

#include "analysis/import/draft.h"
#include "base/text.h"
#include "syntax/lexer.h"
#include "syntax/sheet_slips.h"
#include "syntax/spelling.h"

namespace sw::importing {
namespace {

using syntax::is_number_cell;
using Row = DraftSheet::Row;

bool is_among(std::string_view word, std::string_view words) {
  return std::ranges::count(split_at(words, " "), word) > 0;
}

bool holds_number(const syntax::Cell& cell) { return is_number_cell(cell.text); }
bool holds_words(const syntax::Cell& cell) { return !cell.text.empty() && !holds_number(cell); }

// Each line of a sideways sheet holds one sort of value, while each of its columns mixes them.
bool lies_sideways(const syntax::Sheet& cells) {
  if (cells.header.size() < 2 || cells.rows.size() < 2) return false;
  size_t of_numbers = 0;
  size_t of_words = 0;
  for (const Row& row : cells.rows) {
    const bool numbers = std::any_of(row.begin() + 1, row.end(), holds_number);
    const bool words = std::any_of(row.begin() + 1, row.end(), holds_words);
    if ((numbers && words) || holds_number(row[0])) return false;
    of_numbers += numbers;
    of_words += words && of_numbers > 0;
  }
  return (of_words > 0 && cells.header.size() > 2) ||
         is_among(singular(cells.header[0].text), "attribute stat property field parameter");
}

// Such as a row of type names, or of units above columns of numbers.
bool describes_columns(const std::vector<Row>& rows, size_t row) {
  if (syntax::is_row_of_types(rows[row])) return true;
  if (std::ranges::any_of(rows[row], holds_number) || row + 1 == rows.size()) return false;
  size_t above_numbers = 0;
  for (size_t column = 0; column < rows[row].size(); ++column) {
    const auto below = std::span(rows).subspan(row + 1);
    above_numbers += holds_words(rows[row][column]) && holds_number(rows.back()[column]) &&
                     std::ranges::count_if(below, [&](const Row& other) { return holds_words(other[column]); }) <= 1;
  }
  // A row with a name of its own over a column of names is data, whatever else it lacks.
  return above_numbers > 1 && (rows[row][0].text.empty() || holds_number(rows.back()[0]));
}

// False if some row would have no name, or that of another.
bool try_names(DraftSheet& sheet, std::string prefix, std::vector<size_t> naming, bool numbered = false) {
  if (std::ranges::count(naming, nowhere) > 0) return false;
  const auto is_comment = [&](const Row& row) {
    return std::ranges::any_of(naming, [&](size_t column) { return syntax::is_comment(row[column].text); });
  };
  const auto is_unnamed = [&](const Row& row) {
    return !naming.empty() && !numbered && row[naming.back()].text.empty();
  };
  std::set<std::string> seen;
  std::vector<std::string> names;
  bool unnamed = false;
  for (const Row& row : sheet.rows) {
    if (is_comment(row)) continue;
    // Only where the first column is empty too is it a row that goes on from the one above, or a remark.
    if (is_unnamed(row) && (row[0].text.empty() || syntax::is_comment(row[0].text))) {
      unnamed = true;
      continue;
    }
    std::string words = prefix;
    for (const size_t column : naming) {
      if (row[column].text.empty() || row[column].text.starts_with('#')) return false;
      words += join(words.empty() ? "" : "_", row[column].text);
    }
    names.push_back(syntax::name_from(numbered ? join(words, "_", names.size() + 1) : words));
    if (!syntax::is_name(names.back()) || names.back() == prefix ||
        !seen.insert(syntax::lower_case(names.back())).second)
      return false;
  }
  if (names.empty()) return false;
  std::erase_if(sheet.rows, [&](const Row& row) { return is_comment(row) || is_unnamed(row); });
  sheet.skips_unnamed |= unnamed;
  sheet.prefix = std::move(prefix);
  sheet.naming = std::move(naming);
  sheet.numbered = numbered;
  sheet.row_names = std::move(names);
  return true;
}

// The first column with the first of these names that any has.
size_t column_among(const DraftSheet& sheet, std::string_view names) {
  for (const std::string_view name : split_at(names, " ")) {
    const auto found = std::ranges::find(sheet.columns, name, &DraftColumn::name);
    const auto column = static_cast<size_t>(found - sheet.columns.begin());
    if (found != sheet.columns.end() && !sheet.filled(column).empty()) return column;
  }
  return nowhere;
}

bool has_no_repeats(const DraftSheet& sheet, size_t column) {
  std::set<std::string> seen;
  return std::ranges::all_of(sheet.filled(column), [&](const syntax::Cell* cell) {
    return syntax::is_comment(cell->text) || seen.insert(syntax::lower_case(cell->text)).second;
  });
}

// A column without a name is not read.
void name_columns(DraftSheet& sheet, const syntax::Sheet& cells, Problems& problems) {
  for (size_t i = 0; i < cells.header.size(); ++i) {
    const syntax::Cell& heading = cells.header[i];
    DraftColumn& column = sheet.columns.emplace_back(DraftColumn{std::string(heading.place.text())});
    for (size_t at = 0; (at = column.heading.find("\"\"", at)) != nowhere; ++at) column.heading.erase(at, 1);
    if (heading.text.empty()) continue;
    if (std::ranges::count(cells.header, heading.text, &syntax::Cell::text) > 1) {
      if (cells.column(heading.text) != i)
        problems.warning(join("the columns named ", quote(column.heading), " are left out, since there are several"),
                         "give each a heading of its own", heading.place);
      continue;
    }
    column.name = snake_case(column.heading);
    if (column.name.empty()) column.name = join("column_", i + 1);
  }
}

}  // namespace

std::vector<const syntax::Cell*> DraftSheet::filled(size_t column) const {
  std::vector<const syntax::Cell*> cells;
  for (const Row& row : rows) {
    if (!row[column].text.empty()) cells.push_back(&row[column]);
  }
  return cells;
}

bool read_rows(DraftSheet& sheet, Problems& problems) {
  const std::vector<std::string> headings = syntax::likely_headings(sheet.source);
  if (headings.empty()) return true;
  const std::string_view ends[] = {headings.front(), headings.back()};
  syntax::SheetUse use{.wanted = ends, .holds_values = [](std::string_view) { return false; }, .surveys = true};
  syntax::Sheet cells;
  Diagnostics diagnostics;
  if (!syntax::read_sheet(sheet.source, use, cells, diagnostics)) return problems.add(diagnostics.sorted());
  if (lies_sideways(cells)) {
    use.wanted = use.wanted.first(1);
    use.sideways = true;
    syntax::Sheet turned;
    sheet.sideways = syntax::read_sheet(sheet.source, use, turned, diagnostics);
    if (sheet.sideways) cells = std::move(turned);
  }
  name_columns(sheet, cells, problems);
  constexpr size_t most_skipped = 3;
  while (sheet.skipped < std::min(most_skipped, cells.rows.size()) && describes_columns(cells.rows, sheet.skipped))
    ++sheet.skipped;
  sheet.rows = std::move(cells.rows);
  sheet.rows.erase(sheet.rows.begin(), sheet.rows.begin() + static_cast<ptrdiff_t>(sheet.skipped));
  for (size_t i = 0; i < sheet.columns.size(); ++i) {
    if (!sheet.columns[i].heading.empty() || sheet.filled(i).empty()) continue;
    problems.warning("this column has no heading, so it is left out", {}, sheet.filled(i)[0]->place);
    sheet.has_unheaded = true;
  }
  if (!sheet.rows.empty()) sheet.form = DraftSheet::Presets;
  return true;
}

// Faults of whole rows, such as a comma in a number, must not be got round later by leaving a column out.
bool check_rows(const DraftSheet& sheet, Problems& problems) {
  std::vector<std::string_view> wanted;
  wanted.reserve(sheet.naming.size() + 1);
  for (const size_t column : sheet.naming) wanted.push_back(sheet.columns[column].heading);
  std::set<std::string, std::less<>> typed;
  for (const DraftColumn& column : sheet.columns) {
    if (wanted.empty() && !column.heading.empty()) wanted.push_back(column.heading);
    if (column.type != DraftColumn::Unread && column.type != DraftColumn::Text)
      typed.insert(syntax::column_name(column.heading));
  }
  const syntax::SheetUse use{wanted,
                             [&](std::string_view heading) { return typed.contains(heading); },
                             sheet.naming.size(),
                             sheet.skipped,
                             sheet.sideways,
                             sheet.has_unheaded};
  syntax::Sheet cells;
  Diagnostics diagnostics;
  return syntax::read_sheet(sheet.source, use, cells, diagnostics) || problems.add(diagnostics.sorted());
}

void choose_row_names(DraftSheet& sheet, Problems& problems) {
  const size_t first = sheet.columns[0].name.empty() || sheet.filled(0).empty() ? nowhere : 0;
  const size_t identifier = column_among(sheet, "identifier");
  const size_t name = column_among(sheet, join("name ", sheet.name, "_name ", sheet.name, " display_name title"));
  size_t id = column_among(sheet, join("id key ", sheet.name, "_id code no number index"));
  if (first == 0 && (id == nowhere || !has_no_repeats(sheet, id)) && sheet.columns[0].name.ends_with("_id")) id = 0;
  if (id != nowhere && !has_no_repeats(sheet, id)) id = nowhere;

  const std::vector<Row> all = sheet.rows;
  const bool has_names = try_names(sheet, "", {identifier}) || try_names(sheet, "", {name}) ||
                         try_names(sheet, "", {id}) || try_names(sheet, "", {first}) ||
                         try_names(sheet, "", {name, id}) || try_names(sheet, sheet.name, {id}) ||
                         try_names(sheet, "", {name}, true) || try_names(sheet, sheet.name, {first});
  if (!has_names) try_names(sheet, sheet.name, {}, true);
  sheet.key = id;
  sheet.label = column_among(sheet, "label");
  if (sheet.label == nowhere && sheet.naming != std::vector{name}) sheet.label = name;
  sheet.notes = column_among(sheet, "notes description desc comment");

  const auto is_lost = [&](const Row& row) { return row[sheet.naming.back()].text.empty() && row[0].text.empty(); };
  const auto lost = sheet.skips_unnamed ? std::ranges::count_if(all, is_lost) : 0;
  if (lost == 0) return;
  const Row& row = *std::ranges::find_if(all, is_lost);
  problems.warning(join(lost, lost == 1 ? " row has no name, and is" : " rows have no name, and are", " left out"),
                   "if they go on from the row above, a table can read them, with `row` as its last key", row[0].place);
}

bool prefix_row_names(DraftSheet& sheet) {
  if (!sheet.prefix.empty()) return false;
  // Other sheets still call a row by its cell.
  if (sheet.label == nowhere) sheet.label = sheet.naming[0];
  if (sheet.key == nowhere && !sheet.numbered) sheet.key = sheet.naming[0];
  return try_names(sheet, sheet.name, sheet.naming, sheet.numbered);
}

}  // namespace sw::importing
