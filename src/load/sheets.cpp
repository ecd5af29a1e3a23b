// A sheet's rows as the declarations that they stand for.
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

void read_rows(const Source& source, const syntax::Decl& line, syntax::Store& store, std::vector<syntax::Decl*>& rows,
               Diagnostics& diagnostics) {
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
    syntax::Decl& row = *rows.emplace_back(&store.decls.emplace_back());
    row.name = {name.place.text(), name.place};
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
    row.keyword = {line.keyword.text == "effects" ? "effect" : "preset", name.place};
    if (row.keyword.text == "effect") {
      row.body = syntax::Effect{.parents = {{line.name, std::move(arguments)}}};
      continue;
    }
    const syntax::Expr& kind = store.exprs.emplace_back(
        syntax::Expr{.shape = syntax::Shape::Name, .name = line.name, .place = line.name.place});
    row.body = syntax::Preset{&store.exprs.emplace_back(syntax::Expr{
        .shape = syntax::Shape::Call, .items = {&kind}, .arguments = std::move(arguments), .place = name.place})};
  }
}

void read_table(const Source& source, syntax::Table& table, syntax::Store& store, Diagnostics& diagnostics) {
  const std::string_view wanted[] = {table.columns[0], table.columns[1]};
  syntax::Sheet sheet;
  if (!syntax::read_sheet(source, {wanted, true}, sheet, diagnostics)) return;
  for (const std::vector<syntax::Cell>& cells : sheet.rows) {
    const syntax::Cell& key = cells[sheet.column(wanted[0])];
    const syntax::Cell& value = cells[sheet.column(wanted[1])];
    if (diagnostics.full() || store.tokens > limits::pack_tokens) return;
    if (key.text.empty() != value.text.empty()) {
      diagnostics.error(key.text.empty() ? value.place : key.place,
                        join("this row has nothing in column ", quote(wanted[!key.text.empty()])));
    }
    for (const syntax::Cell* cell : {&key, &value}) {
      if (const syntax::Expr* entry = cell_value(sheet, *cell, store, diagnostics)) table.entries.push_back(entry);
    }
  }
}

}  // namespace sw
