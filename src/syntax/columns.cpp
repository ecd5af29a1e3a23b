#include "syntax/columns.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/dice.h"
#include "base/limits.h"
#include "base/ranges.h"
#include "base/text.h"
#include "syntax/lexer.h"
#include "syntax/parse.h"
#include "syntax/spelling.h"

namespace sw::syntax {
namespace {

// Nothing after an error. `digits` is as the language writes a number.
std::optional<double> number_of(const std::string& digits, const Cell& cell, Diagnostics& diagnostics) {
  const Source respelt({}, digits);
  Diagnostics problems;
  size_t total = 0;
  const std::vector<Token> tokens = tokenize(all_of(respelt), total, problems);
  const bool has_sign = tokens[0].is("-") || tokens[0].is("+");
  if (const Token& literal = tokens[has_sign]; literal.kind == Token::Number && total == 1U + has_sign)
    return tokens[0].is("-") ? tidy(-literal.number) : literal.number;
  diagnostics.error(cell.place, join("cannot read ", quote(cell.text), " as a number"));
  return std::nullopt;
}

}  // namespace

std::string_view take_short_unit(std::string& text) {
  static constexpr std::pair<std::string_view, std::string_view> units[] = {
      {"ms", "ms"},           {"s", "seconds"},   {"sec", "seconds"},  {"secs", "seconds"},   {"second", "seconds"},
      {"seconds", "seconds"}, {"min", "minutes"}, {"mins", "minutes"}, {"minute", "minutes"}, {"minutes", "minutes"},
      {"h", "hours"},         {"hour", "hours"},  {"hours", "hours"}};
  const size_t end = text.find_last_of("0123456789") + 1;
  const size_t start = std::min(text.find_first_not_of(' ', end), text.size());
  const auto* const found =
      ranges::find(units, lower_case(text.substr(start)), &std::pair<std::string_view, std::string_view>::first);
  if (found == std::end(units) || !is_number_cell(text.substr(0, end))) return {};
  text.resize(end);
  return found->second;
}

std::optional<bool> bool_in(const std::string& word) {
  if (word == "yes" || word == "y" || word == "x" || word == "1" || word == "\xE2\x9C\x93") return true;
  return word == "no" || word == "n" || word == "0" ? std::optional(false) : std::nullopt;
}

std::optional<Value> dice_in(std::string text) {
  std::erase(text, ' ');
  for (const std::string_view dash : {"\xE2\x80\x93", "\xE2\x88\x92"}) {
    for (size_t at = 0; (at = text.find(dash)) != std::string::npos;) text.replace(at, dash.size(), "-");
  }
  const char* at = text.data();
  const char* const end = at + text.size();
  const auto take = [&](char sign) {
    const bool found = at != end && *at == sign;
    at += found;
    return found;
  };
  const auto whole = [&](int& value) {
    const auto [next, problem] = std::from_chars(at, end, value);
    return problem == std::errc() && (at = next) != nullptr;
  };
  if (int low = 0, high = 0; whole(low) && take('-') && whole(high) && at == end) {
    const Value die = Dice::of(1, Value{1} + high - low);
    const Value bonus = Dice::of(low - Value{1});
    return number::finite(die) && number::finite(bonus) ? Dice::sum(die, bonus) : nothing;
  }
  Value total = 0;
  for (at = text.data(); at != end && number::finite(total);) {
    if (!take('+') && at != text.data() && *at != '-') return std::nullopt;
    int count = 1;
    int sides = 0;
    const bool counted = whole(count);
    if (take('d') ? !whole(sides) : !counted) return std::nullopt;
    const Value term = sides == 0 ? Dice::of(count) : Dice::of(count, sides);
    total = number::finite(term) ? Dice::sum(total, term) : term;
  }
  return total;
}

const Expr* Column::formula(const Expr& written, Diagnostics& diagnostics) const {
  Store& store = *all->store;
  Cell cell{std::string(written.name.text), written.place};
  Name unit{take_short_unit(cell.text), cell.place};
  std::string text = cell_formula(all->sheet, cell, diagnostics);
  if (text.empty()) return nullptr;
  if (text.starts_with('#') || text.starts_with('=')) {
    diagnostics.error(cell.place, join("this cell holds a spreadsheet's own formula or error, ", quote(cell.text)),
                      "a cell holds a number, `true`, `false`, a name, or a formula in the rules language");
    return nullptr;
  }
  if (text == "true" || text == "false")
    return &store.exprs.emplace_back(
        Expr{.shape = Shape::Bool, .number = text == "true" ? 1.0 : 0.0, .place = cell.place});
  if (!is_number_cell(cell.text)) {
    const size_t errors = diagnostics.errors();
    const Expr* parsed = parse_formula(cell.place, store, diagnostics);
    return errors == diagnostics.errors() ? parsed : nullptr;
  }
  const bool bare = !unit && !text.ends_with('%');
  const bool scales = bare && mapping && mapping->scales;
  if (scales && mapping->unit.text == "percent") text += '%';
  if (scales && mapping->unit.text != "percent") unit = mapping->unit;
  const std::optional<double> number = number_of(text, cell, diagnostics);
  if (number && bare && !scales && mostly_percent && std::fabs(*number) >= 1) {
    diagnostics.error(cell.place,
                      join(quote(cell.text), " is ambiguous: the other cells of its column are percentages"),
                      join("write `", cell.text, "%`, or for the plain number `", *number * 100, "%`"));
    return nullptr;
  }
  if (!number) return nullptr;
  const Expr* plain = &store.exprs.emplace_back(
      Expr{.shape = Shape::Number, .number = *number * (scales ? mapping->factor : 1), .place = cell.place});
  if (!number::finite(plain->number)) diagnostics.error(cell.place, "this number is too large");
  return unit ? &store.exprs.emplace_back(
                    Expr{.shape = Shape::Unit, .name = unit, .items = {plain}, .place = cell.place})
              : plain;
}

Column& Columns::add(size_t position, const Name& target, const SheetSource::Mapping* mapping) {
  Column& column = list.emplace_back(Column{this, position, target, mapping});
  int lead = 0;
  bool any = false;
  for (const std::vector<Cell>& row : sheet.rows) {
    const std::string& text = row[position].text;
    if (!is_number_cell(text) || text == "0") continue;
    any |= text.ends_with('%');
    lead += text.ends_with('%') ? 1 : -1;
  }
  column.mostly_percent = any && lead >= 0;
  return column;
}

const Expr* Columns::cell(const Column& column, const Cell& cell) {
  if (cell.text.empty()) return nullptr;
  ++store->tokens;
  return &store->exprs.emplace_back(
      Expr{.shape = Shape::Cell, .name = {cell.text, cell.place}, .column = &column, .place = cell.place});
}

}  // namespace sw::syntax
