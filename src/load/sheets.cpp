// A sheet's rows as the declarations that they stand for.
#include <algorithm>
#include <map>
#include <utility>

#include "base/limits.h"
#include "base/ranges.h"
#include "base/text.h"
#include "load/files.h"
#include "syntax/columns.h"
#include "syntax/lexer.h"
#include "syntax/spelling.h"

namespace sw {
namespace {

using syntax::any_spelling;
using SheetRow = std::vector<syntax::Cell>;
constexpr size_t no_column = std::string::npos;

syntax::Columns& keep_columns(const syntax::SheetSource& source, syntax::Store& store) {
  const auto columns = std::make_shared<syntax::Columns>(syntax::Columns{&store, source});
  store.sheets.push_back(columns);
  return *columns;
}

bool is_within_limits(const syntax::Store& store, const Place& place, Diagnostics& diagnostics) {
  if (store.tokens > limits::pack_tokens)
    diagnostics.error(place, join("the pack is past the limit of ", limits::pack_tokens, " words and signs"));
  if (store.declarations > limits::declarations)
    diagnostics.error(place, join("the pack is past the limit of ", limits::declarations, " declarations"));
  return store.tokens <= limits::pack_tokens && store.declarations <= limits::declarations && !diagnostics.full();
}

// Reads the rows of `effects`, `presets` or an enum.
class RowReader {
 public:
  RowReader(const syntax::SheetSource& source, syntax::Store& store, Diagnostics& diagnostics)
      : columns_(keep_columns(source, store)),
        block_(columns_.source),
        sheet_(columns_.sheet),
        store_(store),
        diagnostics_(diagnostics) {}

  // Calls `visit` with the head and the arguments of each.
  template <typename Visit>
  void read(const Source& source, const Visit& visit) {
    if (!split_pattern() || !read_cells(source) || !find_columns()) return;
    for (const SheetRow& row : sheet_.rows) {
      ++number_;
      store_.tokens += row.size() / 4;
      ++store_.declarations;
      syntax::Head head;
      if (!is_within_limits(store_, row[0].place, diagnostics_)) return;
      if (!read_head(row, head)) continue;
      std::vector<syntax::Argument> arguments;
      arguments.reserve(columns_.list.size());
      for (const syntax::Column& column : columns_.list)
        arguments.push_back({column.target, columns_.cell(column, row[column.position]), &column});
      visit(head, std::move(arguments));
    }
  }

 private:
  // Texts and headings take turns in `pieces_`. `{row}` counts the rows, unless the sheet has such a column.
  bool split_pattern() {
    std::string_view rest = block_.name_pattern ? block_.name_pattern.text : "name";
    if (rest.find('{') == std::string_view::npos) pieces_ = {"", std::exchange(rest, {})};
    for (size_t open = 0; (open = rest.find('{')) != std::string_view::npos;) {
      const size_t close = rest.find('}', open);
      if (close == std::string_view::npos || close == open + 1) {
        diagnostics_.error(block_.name_pattern.place, "each `{` in a pattern needs a heading and a `}`",
                           "write `name from \"item_{id}\"`");
        return false;
      }
      pieces_.insert(pieces_.end(), {rest.substr(0, open), rest.substr(open + 1, close - open - 1)});
      rest.remove_prefix(close + 1);
    }
    pieces_.push_back(rest);
    return true;
  }

  [[nodiscard]] bool is_ignored(std::string_view heading) const {
    const auto is_it = [spelling = any_spelling(heading)](const syntax::Name& name) {
      return any_spelling(name.text) == spelling;
    };
    return ranges::any_of(block_.ignored, is_it);
  }

  bool read_cells(const Source& source) {
    std::vector<std::string_view> wanted;
    for (size_t i = 1; i < pieces_.size(); i += 2) {
      if (pieces_[i] != "row" || pieces_.size() + pieces_[0].size() == 3) wanted.push_back(pieces_[i]);
    }
    const auto holds_values = [&](std::string_view heading) {
      const auto is_it = [spelling = any_spelling(heading)](std::string_view name) {
        return any_spelling(name) == spelling;
      };
      for (const syntax::SheetSource::Mapping& mapping : block_.mappings) {
        if (is_it(mapping.heading.text)) return mapping.target.text != "label" && mapping.target.text != "notes";
      }
      return !is_ignored(heading) && !is_it("label") && !is_it("notes") && !is_it(block_.key.text) &&
             ranges::none_of(wanted, is_it);
    };
    const syntax::SheetUse use{wanted,
                               holds_values,
                               wanted.size(),
                               block_.skipped,
                               block_.sideways,
                               block_.ignores_others,
                               block_.name_pattern
                                   ? "the header row names each column"
                                   : "say which column names the rows: end the line with `{ name from \"{}\" }`"};
    return syntax::read_sheet(source, use, columns_.sheet, diagnostics_);
  }

  size_t column_for(const syntax::Name& heading) {
    const size_t found = sheet_.column(heading.text);
    if (found != no_column) return found;
    Suggestion suggestion(heading.text, diagnostics_.mentions);
    std::vector<std::string_view> headings;
    for (const syntax::Cell& cell : sheet_.header) suggestion.consider(headings.emplace_back(cell.place.text()));
    diagnostics_.error(heading.place, join("the sheet has no column ", quote(heading.text)),
                       suggestion.hint(join("it has ", list_names(headings, "and"))));
    return no_column;
  }

  bool find_columns() {
    const size_t errors = diagnostics_.errors();
    std::vector<bool> taken(sheet_.header.size());
    for (size_t i = 1; i < pieces_.size(); i += 2) naming_.push_back(sheet_.column(pieces_[i]));
    if (block_.key) key_ = column_for(block_.key);
    label_ = is_ignored("label") ? no_column : sheet_.column("label");
    notes_ = is_ignored("notes") ? no_column : sheet_.column("notes");
    for (const syntax::Name& heading : block_.ignored) column_for(heading);
    for (const syntax::SheetSource::Mapping& mapping : block_.mappings) {
      const size_t position = column_for(mapping.heading);
      if (position == no_column) continue;
      taken[position] = true;
      if (mapping.target.text == "label" || mapping.target.text == "notes") {
        (mapping.target.text == "label" ? label_ : notes_) = position;
      } else {
        columns_.add(position, mapping.target, &mapping);
      }
    }
    for (size_t i = 0; i < sheet_.header.size(); ++i) {
      const syntax::Cell& heading = sheet_.header[i];
      const bool names_rows = ranges::count(naming_, i) > 0;
      const bool is_the_name = names_rows && pieces_.size() == 3 && pieces_[0].empty() && pieces_[2].empty();
      if (taken[i] || heading.text.empty() || is_ignored(heading.text) || i == label_ || i == notes_ || is_the_name)
        continue;
      columns_.add(i, {heading.place.text(), heading.place}).may_be_unknown =
          names_rows || i == key_ || block_.ignores_others;
    }
    return errors == diagnostics_.errors();
  }

  bool read_head(const SheetRow& row, syntax::Head& head) {
    std::string words(pieces_[0]);
    const syntax::Cell* unnamed = nullptr;
    Place place = row[0].place;
    for (size_t i = 0; i < naming_.size(); ++i) {
      const syntax::Cell* cell = naming_[i] == no_column ? nullptr : &row[naming_[i]];
      if (cell && (cell->text.empty() || cell->text.starts_with('#'))) unnamed = cell;
      if (cell && i == 0) place = cell->place;
      words += join(cell ? cell->text : join(number_), pieces_[2 * i + 2]);
    }
    if (unnamed && unnamed->text.empty() && block_.skips_unnamed) return false;
    const std::string name = unnamed ? "" : syntax::name_from(words);
    if (!syntax::is_name(name)) {
      report_bad_name(unnamed ? *unnamed : syntax::Cell{words, place});
      return false;
    }
    head.name = {store_.texts.emplace_back(name), place};
    head.has_alias = name != syntax::lower_case(name);
    if (label_ != no_column) head.label = row[label_].text;
    if (head.label.empty() && name != words) head.label = words;
    if (notes_ != no_column) head.doc = row[notes_].text;
    if (key_ != no_column) head.key = syntax::lower_case(row[key_].text);
    return is_first(names_, name, {words, place}, "come to the one name") &&
           (head.key.empty() || is_first(keys_, head.key, row[key_], "have the one key"));
  }

  [[nodiscard]] std::string name_pattern() const {
    std::string pattern(pieces_[0]);
    for (size_t i = 1; i < pieces_.size(); i += 2) pattern += join("{", pieces_[i], "}", pieces_[i + 1]);
    return pattern;
  }

  // These are mistakes of the whole sheet, so only the first is told.
  void report_bad_name(const syntax::Cell& cell) {
    if (std::exchange(told_of_names_, true)) return;
    const std::string pattern =
        join("for names from a pattern, put `name from \"row_", name_pattern(), "\"` in the sheet's block");
    if (cell.text.empty()) {
      diagnostics_.error(cell.place, "this row has no name",
                         "to leave out such rows, add `skip unnamed` to the sheet's block");
    } else if (cell.text.starts_with('#')) {
      diagnostics_.error(cell.place, join("this cell holds a spreadsheet's own error, ", quote(cell.text)));
    } else {
      diagnostics_.error(cell.place, join(quote(cell.text), " cannot be a name"),
                         cell.text.size() > limits::name_bytes
                             ? join("a name is limited to ", limits::name_bytes, " characters")
                             : pattern);
    }
  }

  bool is_first(std::map<std::string, syntax::Cell>& seen, const std::string& word, const syntax::Cell& cell,
                std::string_view clash) {
    const auto [earlier, fresh] = seen.try_emplace(word, cell);
    if (fresh || std::exchange(told_of_names_, true)) return fresh;
    diagnostics_
        .error(cell.place,
               join("the rows ", quote(earlier->second.text), " and ", quote(cell.text), " ", clash, " ", quote(word)),
               &seen == &names_ ? join("change one, or add another column to the name, as in `name from \"",
                                       name_pattern(), "_{row}\"`")
                                : "")
        .note(earlier->second.place, "the first one is here");
    return false;
  }

  syntax::Columns& columns_;
  const syntax::SheetSource& block_;
  const syntax::Sheet& sheet_;
  syntax::Store& store_;
  Diagnostics& diagnostics_;
  std::vector<std::string_view> pieces_;
  std::vector<size_t> naming_;
  size_t key_ = no_column;
  size_t label_ = no_column;
  size_t notes_ = no_column;
  size_t number_ = 0;
  std::map<std::string, syntax::Cell> names_;
  std::map<std::string, syntax::Cell> keys_;
  bool told_of_names_ = false;
};

void read_grid(syntax::Columns& columns, syntax::Table& table, Diagnostics& diagnostics) {
  syntax::Sheet& sheet = columns.sheet;
  for (size_t i = 0; i < sheet.header.size(); ++i) {
    sheet.header[i].text = sheet.header[i].place.text();
    columns.add(i, {});
  }
  const syntax::Column& of_headings = columns.list.emplace_back(syntax::Column{&columns});
  for (const SheetRow& row : sheet.rows) {
    if (row[0].text.empty()) diagnostics.error(row[0].place, "this row has no key in its first column");
    for (size_t i = 1; i < row.size() && !row[0].text.empty(); ++i) {
      if (sheet.header[i].text.empty() || !is_within_limits(*columns.store, row[i].place, diagnostics)) continue;
      if (row[i].text.empty() && !table.otherwise)
        diagnostics.error(row[i].place, "this cell is empty", "fill it in, or end the table's line with `else 0`");
      table.entries.insert(table.entries.end(),
                           {columns.cell(columns.list[0], row[0]), columns.cell(of_headings, sheet.header[i]),
                            columns.cell(columns.list[i], row[i])});
    }
  }
}

// An empty key repeats the one above. The column `row` starts again at 1 wherever a key before it changes.
void read_columns(syntax::Columns& columns, syntax::Table& table, Diagnostics& diagnostics) {
  syntax::Store& store = *columns.store;
  std::vector<const syntax::Column*> read;
  for (const std::string& heading : table.columns) {
    const size_t position = columns.sheet.column(heading);
    read.push_back(position == no_column ? nullptr : &columns.add(position, {}));
  }
  std::vector<const syntax::Expr*> entry(read.size());
  for (const SheetRow& row : columns.sheet.rows) {
    const auto is_filled = [&](const syntax::Column* column) { return column && !row[column->position].text.empty(); };
    const auto filled = ranges::find_if(read, is_filled);
    if (filled == read.end()) continue;
    const Place& place = row[(*filled)->position].place;
    if (!is_within_limits(store, place, diagnostics)) return;
    bool changed = false;
    for (size_t i = 0; i < read.size(); ++i) {
      const bool is_value = i + 1 == read.size();
      const syntax::Expr* cell = read[i] ? columns.cell(*read[i], row[read[i]->position]) : nullptr;
      if (!read[i]) {
        const double number = changed || !entry[i] ? 1 : entry[i]->number + 1;
        cell =
            &store.exprs.emplace_back(syntax::Expr{.shape = syntax::Shape::Number, .number = number, .place = place});
      }
      changed |= cell && entry[i] && cell->name.text != entry[i]->name.text;
      if (cell || is_value) entry[i] = cell;
      // The last key cannot repeat, or two rows would be for the same.
      if ((!entry[i] && !(is_value && table.otherwise)) || (!cell && i + 2 == read.size() && !changed))
        diagnostics.error(place, join("this row has nothing in column ", quote(table.columns[i])));
    }
    table.entries.insert(table.entries.end(), entry.begin(), entry.end());
  }
}

}  // namespace

void read_members(const Source& source, syntax::Enum& list, syntax::Store& store, Diagnostics& diagnostics) {
  RowReader(list.sheet, store, diagnostics)
      .read(source, [&](const syntax::Head& head, std::vector<syntax::Argument> arguments) {
        list.members.push_back({head, std::move(arguments)});
      });
}

void read_rows(const Source& source, const syntax::Decl& line, syntax::Store& store, std::vector<syntax::Decl*>& rows,
               Diagnostics& diagnostics) {
  const auto add_row = [&](const syntax::Head& head, std::vector<syntax::Argument> arguments) {
    syntax::Decl& row = *rows.emplace_back(&store.decls.emplace_back(syntax::Decl{head}));
    const Place& place = head.name.place;
    row.extent = place;
    row.keyword = {line.keyword.text == "effects" ? "effect" : "preset", place};
    if (row.keyword.text == "effect") {
      row.body = syntax::Effect{.parents = {{line.name, std::move(arguments)}}};
      return;
    }
    const syntax::Expr& kind = store.exprs.emplace_back(
        syntax::Expr{.shape = syntax::Shape::Name, .name = line.name, .place = line.name.place});
    row.body = syntax::Preset{&store.exprs.emplace_back(syntax::Expr{
        .shape = syntax::Shape::Call, .items = {&kind}, .arguments = std::move(arguments), .place = place})};
  };
  RowReader(line.as<syntax::Rows>()->sheet, store, diagnostics).read(source, add_row);
}

void read_table(const Source& source, syntax::Table& table, syntax::Store& store, Diagnostics& diagnostics) {
  std::vector<std::string_view> wanted;
  for (const std::string& heading : table.columns) {
    if (heading != "row" || &heading == &table.columns.back()) wanted.push_back(heading);
  }
  const auto holds_values = [&](std::string_view heading) {
    const auto is_it = [&](const std::string& name) { return any_spelling(name) == any_spelling(heading); };
    return table.grid || ranges::any_of(table.columns, is_it);
  };
  syntax::Columns& columns = keep_columns(table.sheet, store);
  columns.of_table = true;
  const syntax::SheetUse use{wanted, holds_values, wanted.empty() ? 0 : wanted.size() - 1, table.sheet.skipped,
                             table.sheet.sideways};
  if (!syntax::read_sheet(source, use, columns.sheet, diagnostics)) return;
  table.grid ? read_grid(columns, table, diagnostics) : read_columns(columns, table, diagnostics);
}

}  // namespace sw
