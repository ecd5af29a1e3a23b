// A draft, as the rules that a designer would have written.
#include <algorithm>

#include "analysis/import/draft.h"
#include "base/text.h"

namespace sw::importing {
namespace {

std::string in_quotes(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) out += c == '\n' ? "\\n" : join(c == '"' || c == '\\' ? "\\" : "", std::string(1, c));
  return out + '"';
}

// Only where it says more than the name does.
std::string label_text(const std::string& written) {
  const auto is_plain = [](char c) { return c != ' ' && (c & 0x80) == 0; };
  return std::ranges::all_of(written, is_plain) ? "" : " " + in_quotes(written);
}

// Parted by commas, on as many lines as they need.
std::string wrapped(const std::vector<std::string>& items, std::string_view line_start, std::string_view line_end) {
  constexpr size_t width = 100;
  std::string out;
  std::string line;
  for (const std::string& item : items) {
    if (!line.empty() && line.size() + item.size() > width) {
      out += join(line_start, line, line_end, "\n");
      line.clear();
    }
    line += join(line.empty() ? "" : ", ", item);
  }
  return line.empty() ? out : join(out, line_start, line, "\n");
}

std::string list_text(const WordList& list) {
  std::vector<std::string> members;
  members.reserve(list.words.size());
  for (const WordList::Word& word : list.words) members.push_back(word.name + label_text(word.written));
  const std::string lines = wrapped(members, "  ", ",");
  const bool is_short = lines.find('\n') + 1 == lines.size();
  return join("enum ", list.name,
              is_short ? join(" {", lines.substr(1, lines.size() - 2), " }\n") : join(" {\n", lines, "}\n"));
}

std::string typed_default(const Draft& draft, const DraftColumn& column) {
  const std::string type = type_text(draft, column);
  switch (column.type) {
    case DraftColumn::Unread: break;
    case DraftColumn::Bool: return " = false";
    case DraftColumn::Number: return " = 0";
    case DraftColumn::Percent: return " = 0 shown as percent";
    case DraftColumn::Int:
    case DraftColumn::Dice: return join(": ", type, " = 0");
    case DraftColumn::Word:
    case DraftColumn::Link: return join(": ", type, " = none");
    case DraftColumn::Words: return join(": ", type, " = []");
    case DraftColumn::Text: return ": text = \"\"";
  }
  return {};
}

std::string block_text(const DraftSheet& sheet) {
  const auto heading = [&](size_t column) { return in_quotes(sheet.columns[column].heading); };
  std::string lines = sheet.sideways ? "  sideways\n" : "";
  if (sheet.skipped > 0) lines += join("  skip ", sheet.skipped, "\n");
  if (sheet.skips_unnamed) lines += "  skip unnamed\n";
  lines += join("  name from ", in_quotes(name_pattern(sheet)), "\n");
  if (sheet.key != nowhere) lines += join("  key ", heading(sheet.key), "\n");
  if (sheet.label != nowhere) lines += join("  label from ", heading(sheet.label), "\n");
  if (sheet.notes != nowhere) lines += join("  notes from ", heading(sheet.notes), "\n");
  std::vector<std::string> ignored;
  for (size_t i = 0; i < sheet.columns.size(); ++i) {
    const DraftColumn& column = sheet.columns[i];
    const bool is_used =
        std::ranges::count(sheet.naming, i) > 0 || i == sheet.key || i == sheet.label || i == sheet.notes;
    if (column.type != DraftColumn::Unread) {
      lines += join("  ", column.name, " from ", heading(i), column.unit.empty() ? "" : " in ", column.unit, "\n");
    } else if (!is_used && !column.heading.empty() && std::ranges::count(ignored, heading(i)) == 0) {
      ignored.push_back(heading(i));
    }
  }
  if (sheet.has_unheaded) ignored.emplace_back("others");
  return join(" from ", in_quotes(sheet.path), " {\n", lines, wrapped(ignored, "  ignore ", ""), "}\n");
}

std::string kind_text(const Draft& draft, const DraftSheet& sheet) {
  std::string members;
  for (const DraftColumn& column : sheet.columns) {
    const std::string head = column.name + label_text(column.label.empty() ? column.heading : column.label);
    if (column.type == DraftColumn::Link && draft.sheets[column.of].form == DraftSheet::Presets) {
      members += join("  link ", head, ": ", type_text(draft, column), "\n");
    } else if (column.type != DraftColumn::Unread) {
      members += join("  input ", head, typed_default(draft, column), "\n");
    }
  }
  return join("kind ", sheet.name, " {\n", members, "}\npresets ", sheet.name, block_text(sheet));
}

std::string enum_text(const Draft& draft, const DraftSheet& sheet) {
  std::string fields;
  for (const DraftColumn& column : sheet.columns) {
    if (column.type != DraftColumn::Unread)
      fields += join(fields.empty() ? "(" : ",", "\n  ", column.name, typed_default(draft, column));
  }
  return join("enum ", sheet.name, fields, fields.empty() ? "" : "\n)", block_text(sheet));
}

std::string tables_text(const Draft& draft, const DraftSheet& sheet) {
  std::string keys;
  std::string headings = sheet.table_keys == 0 ? "row, " : "";
  bool by_choice = false;
  for (const DraftColumn& key : std::span(sheet.columns).first(sheet.table_keys)) {
    by_choice |= key.of != nowhere;
    keys += join(keys.empty() ? "" : ", ", key.name, key.of == nowhere ? "" : ": " + type_text(draft, key));
    headings += join(in_quotes(key.heading), ", ");
  }
  std::string block = sheet.sideways ? " { sideways }" : "";
  if (sheet.skipped > 0) block = join(" { ", sheet.sideways ? "sideways; " : "", "skip ", sheet.skipped, " }");
  std::string lines;
  for (size_t i = sheet.table_keys; i < sheet.columns.size(); ++i) {
    lines += join("table ", table_name(sheet, i), by_choice ? join("(", keys, ")") : "", " = steps from ",
                  in_quotes(sheet.path), " (", headings, in_quotes(sheet.columns[i].heading), ")", block,
                  by_choice ? " else 0\n" : "\n");
  }
  return lines;
}

}  // namespace

std::string name_pattern(const DraftSheet& sheet) {
  if (sheet.prefix.empty() && sheet.naming.size() == 1 && !sheet.numbered)
    return sheet.columns[sheet.naming[0]].heading;
  std::string pattern = sheet.prefix;
  for (const size_t column : sheet.naming)
    pattern += join(pattern.empty() ? "{" : "_{", sheet.columns[column].heading, "}");
  return sheet.numbered ? pattern + "_{row}" : pattern;
}

std::string table_name(const DraftSheet& sheet, size_t column) {
  const bool is_the_sheet = sheet.columns.size() == sheet.table_keys + 1 && sheet.columns[0].name != sheet.name;
  return is_the_sheet ? sheet.name : join(sheet.name, "_", sheet.columns[column].name);
}

std::string type_text(const Draft& draft, const DraftColumn& column) {
  switch (column.type) {
    case DraftColumn::Unread: break;
    case DraftColumn::Bool: return "bool";
    case DraftColumn::Int: return "int";
    case DraftColumn::Number: return "number";
    case DraftColumn::Percent: return "percent";
    case DraftColumn::Dice: return "dice";
    case DraftColumn::Word: return draft.lists[column.of].name;
    case DraftColumn::Words: return "set of " + draft.lists[column.of].name;
    case DraftColumn::Link: return draft.sheets[column.of].name;
    case DraftColumn::Text: return "text";
  }
  return {};
}

std::string pack_text(const Draft& draft) {
  std::string text =
      "# These rules read the sheets beside them. Their names and types are guesses: change them freely.\n"
      "# An empty cell keeps the default.\n";
  if (draft.in_code_page) text += "\nsheets in \"windows-1252\"\n";
  if (!draft.lists.empty()) text += '\n';
  for (const WordList& list : draft.lists) text += list_text(list);
  for (const DraftSheet& sheet : draft.sheets) {
    switch (sheet.form) {
      case DraftSheet::Nothing: break;
      case DraftSheet::Presets: text += '\n' + kind_text(draft, sheet); break;
      case DraftSheet::Enum: text += '\n' + enum_text(draft, sheet); break;
      case DraftSheet::Table: text += '\n' + tables_text(draft, sheet); break;
    }
  }
  return text;
}

}  // namespace sw::importing
