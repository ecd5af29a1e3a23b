#include "report/import_report.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/printable.h"
#include "base/text.h"
#include "report/text_table.h"

namespace sw {
namespace {

using importing::DraftColumn;
using importing::DraftSheet;

std::string_view form_word(DraftSheet::Form form) {
  switch (form) {
    case DraftSheet::Nothing: break;
    case DraftSheet::Presets: return "presets";
    case DraftSheet::Enum: return "enum";
    case DraftSheet::Table: return "table";
  }
  return "nothing";
}

std::string sheet_guess(const DraftSheet& sheet) {
  std::string text = join(sheet.rows.size(), sheet.sideways ? " column" : " row", sheet.rows.size() == 1 ? "" : "s");
  switch (sheet.form) {
    case DraftSheet::Nothing: return "no rows, so it is only copied";
    case DraftSheet::Presets: text += join(" as presets of the kind ", quote(sheet.name)); break;
    case DraftSheet::Enum: text += join(" as members of the enum ", quote(sheet.name)); break;
    case DraftSheet::Table: text += sheet.table_keys == 0 ? " as tables by the row's number" : " as tables"; break;
  }
  if (sheet.form != DraftSheet::Table) text += join(", such as ", quote(sheet.row_names[0]));
  return sheet.skipped == 0 ? text : join(text, ", after ", sheet.skipped, " with no data");
}

// The name that rules use for a column, if any.
std::string column_member(const DraftSheet& sheet, size_t position) {
  if (sheet.form == DraftSheet::Table && position >= sheet.table_keys) return table_name(sheet, position);
  return sheet.columns[position].type == DraftColumn::Unread ? "" : sheet.columns[position].name;
}

std::string column_remark(const importing::Draft& draft, const DraftSheet& sheet, size_t position) {
  const DraftColumn& column = sheet.columns[position];
  std::string text;
  if (sheet.form == DraftSheet::Table) {
    if (position < sheet.table_keys) add_to_list(text, "key");
  } else {
    if (std::ranges::count(sheet.naming, position) > 0) add_to_list(text, "names the rows");
    if (position == sheet.key) add_to_list(text, "key");
    if (position == sheet.label) add_to_list(text, "label");
    if (position == sheet.notes) add_to_list(text, "notes");
  }
  if (!column.unit.empty()) add_to_list(text, join("in ", column.unit));
  if (column.type == DraftColumn::Link) add_to_list(text, "a row of " + draft.sheets[column.of].path);
  if (column.type == DraftColumn::Word || column.type == DraftColumn::Words) {
    constexpr size_t most_shown = 4;
    const auto& words = draft.lists[column.of].words;
    for (size_t i = 0; i < std::min(words.size(), most_shown); ++i) add_to_list(text, words[i].name);
    if (words.size() > most_shown) text += join(" and ", words.size() - most_shown, " more");
  }
  if (!text.empty() || column.type != DraftColumn::Unread) return text;
  return sheet.filled(position).empty() ? "empty" : column.name.empty() ? "left out" : "text, so left out";
}

}  // namespace

Json guesses_json(const importing::Draft& draft) {
  Json sheets = Json::array();
  for (const DraftSheet& sheet : draft.sheets) {
    Json columns = Json::array();
    for (size_t i = 0; i < sheet.columns.size(); ++i) {
      columns.push_back({{"heading", sheet.columns[i].heading},
                         {"name", column_member(sheet, i)},
                         {"type", type_text(draft, sheet.columns[i])},
                         {"remark", column_remark(draft, sheet, i)}});
    }
    sheets.push_back({{"file", sheet.path},
                      {"as", form_word(sheet.form)},
                      {"name", sheet.name},
                      {"rows", sheet.rows.size()},
                      {"columns", std::move(columns)}});
  }
  return sheets;
}

std::string guesses_text(const importing::Draft& draft, const Style& style) {
  std::string text;
  for (const DraftSheet& sheet : draft.sheets) {
    TextTable table("", 2);
    table.line(printable(join(sheet.path, ": ", sheet_guess(sheet))));
    for (size_t i = 0; i < sheet.columns.size() && sheet.form != DraftSheet::Nothing; ++i) {
      if (sheet.columns[i].heading.empty()) continue;
      table.row({{sheet.columns[i].heading},
                 {column_member(sheet, i), Ink::Accent},
                 {type_text(draft, sheet.columns[i])},
                 {column_remark(draft, sheet, i)}});
    }
    text += table.render(style);
  }
  return text;
}

}  // namespace sw
