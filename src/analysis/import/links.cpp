// Which columns refer to the rows of a sheet, and from that, what each sheet becomes.
#include <algorithm>
#include <map>
#include <utility>

#include "analysis/import/draft.h"
#include "base/limits.h"
#include "base/text.h"
#include "syntax/spelling.h"

namespace sw::importing {
namespace {

// Finds a row as the loader will: by its key, its name or its label.
class RowIndex {
 public:
  explicit RowIndex(const DraftSheet& sheet) {
    for (size_t row = 0; row < sheet.rows.size(); ++row) {
      if (sheet.key != nowhere) keys_[syntax::lower_case(sheet.rows[row][sheet.key].text)] = row;
      if (sheet.label == nowhere) continue;
      const auto [known, fresh] = names_.try_emplace(syntax::any_spelling(sheet.rows[row][sheet.label].text), row);
      if (!fresh) known->second = nowhere;
    }
    for (size_t row = 0; row < sheet.row_names.size(); ++row) names_[syntax::any_spelling(sheet.row_names[row])] = row;
  }

  [[nodiscard]] size_t find(const std::string& text) const {
    if (const auto found = keys_.find(syntax::lower_case(text)); found != keys_.end()) return found->second;
    const auto found = syntax::is_number_cell(text) ? names_.end() : names_.find(syntax::any_spelling(text));
    return found == names_.end() || text.empty() ? nowhere : found->second;
  }

 private:
  std::map<std::string, size_t> keys_;
  std::map<std::string, size_t> names_;
};

std::string without_id(const std::string& name) {
  return name.ends_with("_id") ? name.substr(0, name.size() - 3) : name;
}

// How well a heading such as `damage_class_id` names a sheet such as `move_damage_class`. 0 is not at all.
size_t likeness(const DraftSheet& from, const DraftColumn& column, const DraftSheet& to) {
  const std::string topic = without_id(column.name.substr(0, column.name.find_last_not_of("0123456789_") + 1));
  const auto said = split_at(topic, "_");
  const auto named = split_at(to.name, "_");
  const auto shared = static_cast<size_t>(
      std::mismatch(said.rbegin(), said.rend(), named.rbegin(), named.rend()).first - said.rbegin());
  // Any small number is some row's key, so numbers need a heading that says more.
  if (shared == 0 || (column.type == DraftColumn::Int && !column.name.ends_with("_id") && topic != to.name)) return 0;
  const bool related = named[0] == split_at(from.name, "_")[0];
  if (shared < named.size() && shared < said.size() && !related) return 0;
  return 4 * shared + (shared == named.size() ? 2 : 0) + related;
}

void find_link(Draft& draft, const std::vector<RowIndex>& indexes, DraftSheet& sheet, size_t position,
               Problems& problems) {
  DraftColumn& column = sheet.columns[position];
  std::vector<const syntax::Cell*> cells = sheet.filled(position);
  std::erase_if(cells, [](const syntax::Cell* cell) { return syntax::lower_case(cell->text) == "none"; });
  std::vector<size_t> scores;
  scores.reserve(draft.sheets.size());
  for (const DraftSheet& to : draft.sheets)
    scores.push_back(to.form == DraftSheet::Nothing || (&to == &sheet && position == sheet.key)
                         ? nowhere
                         : likeness(sheet, column, to));
  size_t best = 0;
  for (const size_t score : scores) best = std::max(best, score == nowhere ? 0 : score);
  std::vector<size_t> fitting;
  const syntax::Cell* stray = nullptr;
  for (size_t to = 0; to < scores.size() && !cells.empty(); ++to) {
    // Words may be known by themselves, whatever their heading.
    if (scores[to] == nowhere || (column.type == DraftColumn::Int && (best == 0 || scores[to] < best))) continue;
    const auto is_there = [&](const syntax::Cell* cell) { return indexes[to].find(cell->text) != nowhere; };
    const auto missing = std::ranges::find_if_not(cells, is_there);
    if (missing != cells.end()) {
      const bool is_likely = best > 0
                                 ? scores[to] == best
                                 : &draft.sheets[to] != &sheet && (missing != cells.begin() || is_there(cells.back()));
      if (is_likely && 2 * std::ranges::count_if(cells, is_there) >= std::ssize(cells)) stray = *missing;
      continue;
    }
    const auto names_another = [&](const DraftSheet::Row& row) {
      return !row[position].text.empty() &&
             &sheet.rows[std::min(indexes[to].find(row[position].text), sheet.rows.size() - 1)] != &row;
    };
    const bool is_own = &draft.sheets[to] == &sheet;
    if (is_own && 2 * std::ranges::count_if(sheet.rows, names_another) <= std::ssize(cells)) continue;
    if (!fitting.empty() && scores[to] > scores[fitting[0]]) fitting.clear();
    if (fitting.empty() || scores[to] == scores[fitting[0]]) fitting.push_back(to);
  }
  if (fitting.empty() && stray)
    problems.warning(join("no row of another sheet is called ", quote(stray->text), ", so the column ",
                          quote(column.heading), " is not a link"),
                     "for a link, mend or empty such cells and import again", stray->place);
  if (fitting.size() != 1) return;
  column.type = DraftColumn::Link;
  column.of = fitting[0];
  const std::string shorter = snake_case(without_id(column.name));
  if (!shorter.empty() && std::ranges::count(sheet.columns, shorter, &DraftColumn::name) == 0) column.name = shorter;
}

bool is_number_column(const DraftColumn& column) {
  return column.type == DraftColumn::Int || column.type == DraftColumn::Number || column.type == DraftColumn::Percent;
}

// A preset makes an entity for each link, so its links must soon come to an end.
class Offspring {
 public:
  static constexpr size_t most = 50;

  explicit Offspring(const Draft& draft) : draft_(draft), indexes_(draft.sheets.begin(), draft.sheets.end()) {}

  bool has_too_many(size_t sheet, size_t row) {
    count_ = 0;
    visit(sheet, row);
    return count_ > most;
  }

 private:
  void visit(size_t sheet, size_t row) {
    const DraftSheet& from = draft_.sheets[sheet];
    if (row == nowhere || from.form != DraftSheet::Presets || ++count_ > most) return;
    for (size_t i = 0; i < from.columns.size(); ++i) {
      const DraftColumn& column = from.columns[i];
      if (column.type == DraftColumn::Link) visit(column.of, indexes_[column.of].find(from.rows[row][i].text));
    }
  }

  const Draft& draft_;
  std::vector<RowIndex> indexes_;
  size_t count_ = 0;
};

// An enum's field cannot hold an entity.
void make_enum(Draft& draft, size_t sheet) {
  if (std::exchange(draft.sheets[sheet].form, DraftSheet::Enum) == DraftSheet::Enum) return;
  for (const DraftColumn& column : draft.sheets[sheet].columns) {
    if (column.type == DraftColumn::Link) make_enum(draft, column.of);
  }
}

// Rows without names, that give numbers for a level or for the members of enums.
void try_table(const Draft& draft, DraftSheet& sheet) {
  const auto is_choice = [&](const DraftColumn& column) {
    return column.type == DraftColumn::Word ||
           (column.type == DraftColumn::Link && draft.sheets[column.of].form == DraftSheet::Enum);
  };
  if (sheet.prefix.empty() || sheet.label != nowhere || sheet.skips_unnamed) return;
  if (sheet.key != nowhere && sheet.columns[sheet.key].type != DraftColumn::Link) return;
  const std::vector<DraftColumn>& columns = sheet.columns;
  size_t keys = static_cast<size_t>(std::ranges::find_if_not(columns, is_choice) - columns.begin());
  for (size_t i = 0; i < columns.size(); ++i) {
    const bool fits = i < keys || (is_number_column(columns[i]) && columns[i].unit.empty());
    if (!fits || sheet.filled(i).size() < sheet.rows.size()) return;
  }
  const auto tell_rows_apart = [&](size_t count) {
    std::set<std::string> seen;
    return std::ranges::all_of(sheet.rows, [&](const DraftSheet::Row& row) {
      std::string all;
      for (size_t i = 0; i < count; ++i) all += row[i].text + '\n';
      return seen.insert(all).second;
    });
  };
  const bool counts_rows = keys == 0 && !columns[0].name.ends_with("level") && !columns[0].name.ends_with("rank") &&
                           !std::ranges::all_of(sheet.rows, [&](const DraftSheet::Row& row) {
                             return row[0].text == join(&row - sheet.rows.data() + (sheet.rows[0][0].text != "0"));
                           });
  if (!counts_rows && (keys == 0 || !tell_rows_apart(keys))) ++keys;
  if (keys >= columns.size() || keys > limits::table_keys || (keys > 0 && !tell_rows_apart(keys))) return;
  sheet.form = DraftSheet::Table;
  sheet.table_keys = keys;
}

}  // namespace

void find_links(Draft& draft, Problems& problems) {
  const std::vector<RowIndex> indexes(draft.sheets.begin(), draft.sheets.end());
  for (DraftSheet& sheet : draft.sheets) {
    for (size_t i = 0; i < sheet.columns.size(); ++i) {
      const DraftColumn::Type type = sheet.columns[i].type;
      if (type == DraftColumn::Int || type == DraftColumn::Word || type == DraftColumn::Text)
        find_link(draft, indexes, sheet, i, problems);
    }
  }
}

void choose_forms(Draft& draft) {
  std::set<size_t> referred_to;
  for (const DraftSheet& sheet : draft.sheets) {
    for (const DraftColumn& column : sheet.columns) {
      if (column.type == DraftColumn::Link) referred_to.insert(column.of);
    }
  }
  // A sheet with next to no numbers is a list of choices, such as the elements.
  for (const size_t to : referred_to) {
    const DraftSheet& sheet = draft.sheets[to];
    const auto is_figure = [&](const DraftColumn& column) {
      return (is_number_column(column) || column.type == DraftColumn::Dice) && column.name != "id" &&
             !column.name.ends_with("_id") && !column.name.ends_with("index") && !column.name.ends_with("order");
    };
    if (std::ranges::none_of(sheet.columns, is_figure)) make_enum(draft, to);
  }
  Offspring offspring(draft);
  for (const size_t to : referred_to) {
    for (size_t row = 0; row < draft.sheets[to].rows.size(); ++row) {
      if (offspring.has_too_many(to, row)) make_enum(draft, to);
    }
  }
  for (size_t i = 0; i < draft.sheets.size(); ++i) {
    if (draft.sheets[i].form == DraftSheet::Presets && !referred_to.contains(i)) try_table(draft, draft.sheets[i]);
  }
}

}  // namespace sw::importing
