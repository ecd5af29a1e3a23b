// A sheet's rows as the declarations that they stand for.
#include <algorithm>
#include "base/limits.h"
#include "base/text.h"
#include "load/files.h"
#include "syntax/lexer.h"
#include "syntax/parse.h"
#include "syntax/sheet.h"

namespace sw {
namespace {

// Null for an empty cell, and after an error.
const syntax::Expr* cell_value(const syntax::Sheet& sheet, const syntax::Cell& cell, syntax::Store& store,
                               Diagnostics& diagnostics) {
  const std::string formula = syntax::cell_formula(sheet, cell, diagnostics);
  if (formula.empty()) return nullptr;
  if (formula.starts_with('#') || formula.starts_with('=')) {
    diagnostics.error(cell.place, join("this cell holds a spreadsheet's own formula or error, ", quote(cell.text)),
                      "a cell holds a number, `true`, `false`, a name, or a formula in the rules language");
    return nullptr;
  }
  if (formula == cell.text) return syntax::parse_formula(cell.place, store, diagnostics);
  // It was respelt, so it can only be a literal, and only needs its place in the sheet back.
  if (++store.tokens > limits::pack_tokens)
    diagnostics.error(cell.place, join("the pack is past the limit of ", limits::pack_tokens, " words and signs"));
  const Source respelt({}, formula);
  syntax::Store scratch;
  Diagnostics problems;
  const syntax::Expr& parsed = *syntax::parse_formula(syntax::all_of(respelt), scratch, problems);
  const bool negated = parsed.shape == syntax::Shape::Operate && parsed.op == Op::Negate;
  const syntax::Expr& literal = negated ? parsed[0] : parsed;
  if (problems.failed() || (literal.shape != syntax::Shape::Number && literal.shape != syntax::Shape::Bool)) {
    diagnostics.error(cell.place, join("cannot read ", quote(cell.text), " as a number"));
    return nullptr;
  }
  return &store.exprs.emplace_back(
      syntax::Expr{.shape = literal.shape, .number = negated ? -literal.number : literal.number, .place = cell.place});
}

std::string name_hint(const std::string& text) {
  const std::string plain = syntax::column_name(text);
  if (text.size() > limits::name_bytes) return join("a name is limited to ", limits::name_bytes, " characters");
  if (syntax::is_name(plain)) return join("write ", quote(plain), ", and put the name for people in a `label` column");
  return "a name has letters, digits and `_`, and does not start with a digit";
}

}  // namespace

// Calls `visit` with the head and the arguments of each row.
template <typename Visit>
static void read_named_rows(const Source& source, syntax::Store& store, Diagnostics& diagnostics, const Visit& visit) {
  constexpr std::string_view wanted[] = {"name"};
  syntax::Sheet sheet;
  if (!syntax::read_sheet(source, {wanted}, sheet, diagnostics)) return;
  std::vector<syntax::Name> columns;
  columns.reserve(sheet.header.size());
  for (const syntax::Cell& heading : sheet.header)
    columns.push_back({store.texts.emplace_back(heading.text), heading.place});
  for (const std::vector<syntax::Cell>& cells : sheet.rows) {
    const syntax::Cell& name = cells[sheet.column("name")];
    store.tokens += cells.size() / 2;
    if (store.tokens > limits::pack_tokens)
      diagnostics.error(name.place, join("the pack is past the limit of ", limits::pack_tokens, " words and signs"));
    if (++store.declarations == limits::declarations + 1)
      diagnostics.error(name.place, join("the pack is past the limit of ", limits::declarations, " declarations"));
    if (store.tokens > limits::pack_tokens || store.declarations > limits::declarations || diagnostics.full()) return;
    if (!syntax::is_name(name.text)) {
      diagnostics.error(name.place,
                        name.text.empty() ? "this row has no name" : join(quote(name.text), " cannot be a name"),
                        name_hint(name.text));
      continue;
    }
    syntax::Head row{{name.place.text(), name.place}};
    std::vector<syntax::Argument> arguments;
    for (size_t i = 0; i < cells.size(); ++i) {
      if (columns[i].text == "label") {
        row.label = cells[i].text;
      } else if (columns[i].text == "notes") {
        row.doc = cells[i].text;
      } else if (columns[i] && columns[i].text != "name") {
        arguments.push_back({columns[i], cell_value(sheet, cells[i], store, diagnostics), true});
      }
    }
    visit(row, std::move(arguments));
  }
}

void read_members(const Source& source, syntax::Enum& list, syntax::Store& store, Diagnostics& diagnostics) {
  read_named_rows(source, store, diagnostics, [&](const syntax::Head& head, std::vector<syntax::Argument> arguments) {
    list.members.push_back({head, std::move(arguments)});
  });
}

void read_rows(const Source& source, const syntax::Decl& line, syntax::Store& store, std::vector<syntax::Decl*>& rows,
               Diagnostics& diagnostics) {
  read_named_rows(source, store, diagnostics, [&](const syntax::Head& head, std::vector<syntax::Argument> arguments) {
    syntax::Decl& row = *rows.emplace_back(&store.decls.emplace_back(syntax::Decl{head}));
    const syntax::Name& name = head.name;
    row.keyword = {line.keyword.text == "effects" ? "effect" : "preset", name.place};
    if (row.keyword.text == "effect") {
      row.body = syntax::Effect{.parents = {{line.name, std::move(arguments)}}};
      return;
    }
    const syntax::Expr& kind = store.exprs.emplace_back(
        syntax::Expr{.shape = syntax::Shape::Name, .name = line.name, .place = line.name.place});
    row.body = syntax::Preset{&store.exprs.emplace_back(syntax::Expr{
        .shape = syntax::Shape::Call, .items = {&kind}, .arguments = std::move(arguments), .place = name.place})};
  });
}

void read_table(const Source& source, syntax::Table& table, syntax::Store& store, Diagnostics& diagnostics) {
  const std::vector<std::string_view> wanted(table.columns.begin(), table.columns.end());
  syntax::Sheet sheet;
  if (!syntax::read_sheet(source, {wanted, !table.grid}, sheet, diagnostics)) return;
  // Only the checker knows an enum's members, so such a key stays a text.
  const auto key_in = [&](const syntax::Cell& cell, size_t position) {
    const std::string_view type = position < table.keys.size() ? table.keys[position].type.name.text : "";
    if (type.empty() || type == "number" || type == "int" || type == "bool")
      return cell_value(sheet, cell, store, diagnostics);
    const syntax::Name text{store.texts.emplace_back(cell.text), cell.place};
    return static_cast<const syntax::Expr*>(
        &store.exprs.emplace_back(syntax::Expr{.shape = syntax::Shape::Text, .name = text, .place = cell.place}));
  };
  const auto add_entry = [&](std::vector<const syntax::Expr*> keys, const syntax::Cell& value) {
    store.tokens += keys.size();
    keys.push_back(cell_value(sheet, value, store, diagnostics));
    if (!diagnostics.failed()) table.entries.insert(table.entries.end(), keys.begin(), keys.end());
  };
  std::vector<const syntax::Expr*> headings;
  for (size_t i = 1; table.grid && i < sheet.header.size(); ++i) {
    const syntax::Cell heading{std::string(sheet.header[i].place.text()), sheet.header[i].place};
    headings.push_back(heading.text.empty() ? nullptr : key_in(heading, 1));
  }
  for (const std::vector<syntax::Cell>& cells : sheet.rows) {
    if (store.tokens > limits::pack_tokens)
      diagnostics.error(cells[0].place,
                        join("the pack is past the limit of ", limits::pack_tokens, " words and signs"));
    if (diagnostics.full() || store.tokens > limits::pack_tokens) return;
    if (table.grid && cells[0].text.empty())
      diagnostics.error(cells[0].place, "this row has no key in its first column");
    const syntax::Expr* const row_key = table.grid ? key_in(cells[0], 0) : nullptr;
    for (size_t i = 0; i < headings.size(); ++i) {
      if (!headings[i]) continue;
      if (cells[i + 1].text.empty() && !table.otherwise)
        diagnostics.error(cells[i + 1].place, "this cell is empty",
                          "fill it in, or end the table's line with `else 0`");
      add_entry({row_key, headings[i]}, cells[i + 1]);
    }
    const auto cell_in = [&](std::string_view column) -> const syntax::Cell& { return cells[sheet.column(column)]; };
    const auto filled =
        std::ranges::find_if(wanted, [&](std::string_view column) { return !cell_in(column).text.empty(); });
    if (filled == wanted.end()) continue;
    std::vector<const syntax::Expr*> keys;
    for (const std::string_view& column : wanted) {
      const bool is_value = &column == &wanted.back();
      if (cell_in(column).text.empty() && !(is_value && table.otherwise))
        diagnostics.error(cell_in(*filled).place, join("this row has nothing in column ", quote(column)));
      if (!is_value) keys.push_back(key_in(cell_in(column), keys.size()));
    }
    add_entry(std::move(keys), cell_in(wanted.back()));
  }
}

}  // namespace sw
