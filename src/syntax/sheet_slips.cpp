#include "syntax/sheet_slips.h"

#include <algorithm>

#include "base/number.h"
#include "base/ranges.h"
#include "base/text.h"

namespace sw::syntax {
namespace {

bool is_digits(std::string_view text) { return !text.empty() && text.find_first_not_of("0123456789") == text.npos; }

std::string_view without_sign(std::string_view text) { return text.substr(text.starts_with('-')); }

// As what follows a comma in a number: `200`, `200.5`, `5%`.
bool is_number_end(std::string_view text) {
  return is_digits(text.substr(0, 1)) && text.find_first_not_of("0123456789.%") == text.npos;
}

// Whether two cells are one number, if the comma between them is part of it.
bool may_be_one_number(const Cell& left, const Cell& right, bool as_thousands) {
  const std::string_view lead = without_sign(left.text);
  if (left.place.end + 1 != right.place.begin || !is_digits(lead) || !is_number_end(right.text)) return false;
  const size_t digits = std::min(right.text.find_first_of(".%"), right.text.size());
  if (digits == 3 && lead.size() <= 3 && lead[0] != '0') return true;
  return !as_thousands && digits <= 3 && right.text.find('.') == std::string::npos;
}

std::optional<double> number_in(const Sheet& sheet, const Cell& cell) {
  Diagnostics ignored;
  const std::string formula = cell_formula(sheet, cell, ignored);
  const std::string_view digits = without_sign(formula);
  if (!is_digits(digits.substr(0, 1)) || digits.find_first_not_of("0123456789.") != digits.npos) return std::nullopt;
  return parse_decimal(digits).value_or(0) * (formula.starts_with('-') ? -1 : 1);
}

// In how many columns a row holds the sum of those from `first` up to it. 0 if it holds any other number. Columns in
// proportion to the first, as prices often are, are no further evidence.
size_t columns_summed(const Sheet& sheet, size_t first, size_t row) {
  size_t summed = 0;
  std::vector<double> first_shares;
  for (size_t column = 0; column < sheet.header.size(); ++column) {
    const std::optional<double> total =
        sheet.holds_values[column] ? number_in(sheet, sheet.rows[row][column]) : std::nullopt;
    if (!total) continue;
    double sum = 0;
    size_t terms = 0;
    std::vector<double> shares;
    for (size_t above = first; above < row; ++above) {
      const double term = number_in(sheet, sheet.rows[above][column]).value_or(0);
      sum += term;
      terms += term != 0;
      shares.push_back(*total == 0 ? term : term / *total);
    }
    if (!number::equal(sum, *total)) return 0;
    if (terms <= 1 || ranges::equal(shares, first_shares, number::equal)) continue;
    if (summed++ == 0) first_shares = std::move(shares);
  }
  return summed;
}

bool is_word_for_total(std::string_view text) {
  static constexpr std::string_view words[] = {"total",   "totals",   "grand_total", "subtotal", "sub_total", "sum",
                                               "average", "averages", "avg",         "median",   "mean",      "summe",
                                               "gesamt",  "somme",    "totale",      "totaal",   "suma"};
  return ranges::find(words, column_name(text.substr(0, text.find(':')))) != std::end(words);
}

// As `Total load` or `All`, which may as well be items.
bool hints_at_total(std::string_view text) {
  const std::string name = column_name(text);
  const std::string first_word = name.substr(0, name.find('_'));
  return is_word_for_total(first_word) || first_word == "all" || first_word == "overall" || first_word == "combined";
}

}  // namespace

bool check_split_numbers(const Sheet& sheet, const std::vector<bool>& too_wide, Diagnostics& diagnostics) {
  if (sheet.separator != ',') return true;
  // A number that has been pushed along shows where words belong.
  std::vector<bool> for_words(sheet.header.size());
  for (size_t column = 0; column < for_words.size(); ++column) {
    const auto has_words = [&](const std::vector<Cell>& row) {
      return !row[column].text.empty() && !is_number_end(without_sign(row[column].text));
    };
    const auto is_filled = [&](const std::vector<Cell>& row) { return !row[column].text.empty(); };
    const std::string& heading = sheet.header[column].text;
    for_words[column] = !sheet.holds_values[column] && heading != "name" &&
                        (heading == "notes" || heading == "label" ||
                         2 * ranges::count_if(sheet.rows, has_words) >= ranges::count_if(sheet.rows, is_filled));
  }
  const bool widths_differ = ranges::count(too_wide, false) > 0;

  for (size_t i = 0; i < sheet.rows.size(); ++i) {
    const std::vector<Cell>& row = sheet.rows[i];
    size_t pushed = too_wide[i] && widths_differ ? row.size() - 1 : 0;  // The last column that shows it.
    for (size_t column = pushed; column < row.size(); ++column) {
      // Nobody writes a number of its own as `000` or `050`.
      const std::string& text = row[column].text;
      const bool is_group = sheet.holds_values[column] && text.size() == 3 && text[0] == '0' && is_digits(text);
      if ((for_words[column] && is_number_end(text)) || is_group) pushed = column;
    }
    for (size_t column = 1; column <= pushed; ++column) {
      // Any two whole numbers could be a decimal, so that is suspected only of the cell that has strayed.
      const bool may_be_decimal = column == pushed && sheet.header[column].text == "notes";
      if (!sheet.holds_values[column - 1] || !may_be_one_number(row[column - 1], row[column], !may_be_decimal))
        continue;
      const Place both = row[column - 1].place.to(row[column].place);
      diagnostics.error(
          both,
          join(quote(both.text()), " is ambiguous: it may be one number, or ", row[column - 1].text, " in ",
               quote(sheet.header[column - 1].text), " and ", row[column].text, " in ",
               quote(sheet.header[column].text)),
          "write one number without a comma, or in double quotes; between two cells, put a space after the comma");
      return false;
    }
  }
  return true;
}

bool is_row_of_types(const std::vector<Cell>& row) {
  static constexpr std::string_view types[] = {"string", "str",  "text",    "int",  "integer", "int32",
                                               "int64",  "uint", "long",    "byte", "float",   "double",
                                               "number", "bool", "boolean", "enum"};
  size_t named = 0;
  for (const Cell& cell : row) {
    std::string word = column_name(cell.text.substr(0, cell.text.find_first_of("[<(?")));
    if (word.ends_with("array")) word.resize(word.size() - 5);
    if (!cell.text.empty() && ranges::count(types, word) == 0) return false;
    named += !cell.text.empty();
  }
  return named > 1;
}

bool check_row_of_types(const Sheet& sheet, size_t skipped, Diagnostics& diagnostics) {
  if (sheet.rows.empty() || !is_row_of_types(sheet.rows[0])) return true;
  diagnostics.error(sheet.rows[0][0].place, "this row names the types of the columns, and holds no data",
                    join("add `skip ", skipped + 1, "` to the sheet's block"));
  return false;
}

bool check_totals(const Sheet& sheet, size_t names, Diagnostics& diagnostics) {
  const auto is_named_total = [&](size_t row) { return is_word_for_total(sheet.rows[row][names].text); };
  size_t end = sheet.rows.size();
  while (end > 1 && is_named_total(end - 1)) --end;
  size_t found = end;
  // Whatever it is called, a last row that sums up several columns is no chance.
  if (end == sheet.rows.size() && end > 2 && !sheet.holds_values[names]) {
    const size_t summed = columns_summed(sheet, 0, end - 1);
    if ((summed > 1 && end > 3) || (summed > 0 && hints_at_total(sheet.rows[end - 1][names].text))) found = end - 1;
  }
  for (size_t row = 0, first = 0; row < end; ++row) {
    if (!is_named_total(row)) continue;
    if (columns_summed(sheet, first, row) > 0) found = std::min(found, row);
    first = row + 1;
  }
  if (found == sheet.rows.size()) return true;
  const Cell& name = sheet.rows[found][names];
  diagnostics.error(
      name.place,
      join("the row ", quote(name.text), " looks like a summary of those above it, and not like one of them"),
      "remove it from the sheet; if it is one of them, move it to the top");
  return false;
}

}  // namespace sw::syntax
