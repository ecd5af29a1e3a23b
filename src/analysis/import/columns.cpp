// The type of each column, from its cells.
#include <algorithm>
#include <map>

#include "analysis/import/draft.h"
#include "base/limits.h"
#include "base/text.h"
#include "syntax/columns.h"
#include "syntax/spelling.h"

namespace sw::importing {
namespace {

using Cells = std::vector<const syntax::Cell*>;

constexpr std::string_view set_separators = ",;|/+\n";

bool is_made_of(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == nowhere;
}

bool is_whole(std::string_view text) { return is_made_of(text, "+-0123456789") && syntax::is_number_cell(text); }
bool is_quantity(std::string text) { return syntax::is_number_cell(text) || !syntax::take_short_unit(text).empty(); }

// Such as `$10`, `5 kg` or `20/60`.
bool looks_numeric(std::string_view text) {
  const size_t digit = text.find_first_of("0123456789");
  return digit != nowhere && syntax::name_from(text.substr(0, digit)).empty();
}

template <typename Test>
size_t count_cells(const Cells& cells, const Test& test) {
  return static_cast<size_t>(std::ranges::count_if(cells, [&](const syntax::Cell* cell) { return test(cell->text); }));
}

// Ones and zeros alone are numbers, unless the heading asks a question.
bool holds_bools(const DraftColumn& column, const Cells& cells) {
  std::set<std::string> words;
  for (const syntax::Cell* cell : cells) {
    const std::string word = syntax::lower_case(cell->text);
    if (word != "true" && word != "false" && !syntax::bool_in(word)) return false;
    words.insert(word);
  }
  if (words.contains("x") && words.contains("y")) return false;
  const std::string_view first_word = std::string_view(column.name).substr(0, column.name.find('_'));
  return first_word == "is" || first_word == "has" || first_word == "can" || column.heading.ends_with('?') ||
         !std::ranges::all_of(words, is_whole);
}

bool holds_dice(const Cells& cells) {
  return count_cells(cells, [](const std::string& text) {
           const std::optional<Value> dice = syntax::dice_in(syntax::lower_case(text));
           return dice && number::finite(*dice) && text.find('-') == text.rfind('-');
         }) == cells.size();
}

// `Cooldown (ms)` and `Crit %` say what their bare numbers count.
void take_unit(DraftColumn& column) {
  if (column.heading.ends_with('%') || column.heading.ends_with("(%)")) {
    column.unit = "percent";
    column.type = DraftColumn::Percent;
  } else if (column.name.ends_with("_ms")) {
    column.unit = "ms";
    column.type = DraftColumn::Number;
    column.name.resize(column.name.size() - 3);
    // The rules hold it in seconds.
    const std::string words = column.heading.substr(0, syntax::lower_case(column.heading).rfind("ms"));
    column.label = words.substr(0, words.find_last_not_of(" _-([/,") + 1) + " (s)";
  }
}

// The different words of a column, in the order that they come. Empty if they could not be an enum's members.
std::vector<WordList::Word> words_in(const Cells& cells, bool as_sets, size_t& uses) {
  constexpr size_t longest = 32;
  constexpr size_t most = limits::set_members;
  std::vector<WordList::Word> words;
  std::map<std::string, std::string> spellings;
  uses = 0;
  for (const syntax::Cell* cell : cells) {
    if (syntax::lower_case(cell->text) == "none") continue;
    for (const std::string_view word : split_at(cell->text, as_sets ? set_separators : "")) {
      const std::string name = snake_case(word);
      if (name.empty() || (looks_numeric(word) && word.find(' ') != nowhere) || word.size() > longest ||
          split_at(word, " ").size() > 3 || word.find_first_of(",;|/\\+.:([\n") != nowhere)
        return {};
      ++uses;
      const auto [known, fresh] = spellings.try_emplace(syntax::any_spelling(word), name);
      if (!fresh) continue;
      if (words.size() == most || std::ranges::count(words, name, &WordList::Word::name) > 0) return {};
      words.push_back({name, std::string(word)});
    }
  }
  return words;
}

// Few: a handful, or so many that on the whole each is used twice.
bool holds_few_words(const Cells& cells, bool as_sets) {
  constexpr size_t handful = 12;
  size_t uses = 0;
  const size_t words = words_in(cells, as_sets, uses).size();
  return words > 0 && (2 * words <= uses || words <= handful);
}

DraftColumn::Type type_of_cells(const DraftColumn& column, const Cells& cells, Problems& problems) {
  if (holds_bools(column, cells)) return DraftColumn::Bool;
  if (count_cells(cells, is_whole) == cells.size()) return DraftColumn::Int;
  const size_t quantities = count_cells(cells, is_quantity);
  if (quantities == cells.size()) {
    const bool percent = count_cells(cells, [](const std::string& text) { return text.ends_with('%'); }) > 0;
    return percent ? DraftColumn::Percent : DraftColumn::Number;
  }
  if (holds_dice(cells)) return DraftColumn::Dice;
  if (holds_few_words(cells, false)) return DraftColumn::Word;
  if (holds_few_words(cells, true)) return DraftColumn::Words;
  const syntax::Cell& odd = **std::ranges::find_if_not(cells, is_quantity, &syntax::Cell::text);
  // Such as `null` or `N/A`.
  const size_t stand_ins = count_cells(cells, [&](const std::string& text) { return text == odd.text; });
  if (2 * count_cells(cells, looks_numeric) >= cells.size() ||
      (quantities > 0 && quantities + stand_ins == cells.size())) {
    problems.warning(
        join(quote(odd.text), " is no number, so the column ", quote(column.heading), " is taken for text"),
        "for numbers, mend or empty such cells and import again", odd.place);
  }
  return DraftColumn::Text;
}

// `type1` and `type2` hold the same sort of word.
std::string without_number(const std::string& name) {
  const std::string stem = snake_case(name.substr(0, name.find_last_not_of("0123456789_") + 1));
  return stem.empty() ? name : stem;
}

// Adds a column's words to a list that has some of them already.
bool merge_words(WordList& list, const std::vector<WordList::Word>& words, size_t least_shared) {
  const auto is_shared = [&](const WordList::Word& word) {
    return std::ranges::find(list.words, word.name, &WordList::Word::name) != list.words.end();
  };
  if (static_cast<size_t>(std::ranges::count_if(words, is_shared)) < least_shared) return false;
  std::vector<WordList::Word> all = list.words;
  for (const WordList::Word& word : words) {
    const auto is_spelt_alike = [&](const WordList::Word& other) {
      return syntax::any_spelling(other.written) == syntax::any_spelling(word.written);
    };
    if (std::ranges::any_of(all, is_spelt_alike)) continue;
    if (std::ranges::count(all, word.name, &WordList::Word::name) > 0) return false;
    all.push_back(word);
  }
  if (all.size() > limits::set_members) return false;
  list.words = std::move(all);
  return true;
}

}  // namespace

void guess_types(DraftSheet& sheet, Problems& problems) {
  // A block gives these three words other meanings.
  std::set<std::string> taken = {"name", "label", "notes"};
  for (size_t i = 0; i < sheet.columns.size(); ++i) {
    DraftColumn& column = sheet.columns[i];
    const Cells cells = sheet.filled(i);
    const bool names_rows = sheet.prefix.empty() && !sheet.naming.empty() && sheet.naming[0] == i;
    if (column.name.empty() || cells.empty() || names_rows || i == sheet.label || i == sheet.notes) continue;
    if (count_cells(cells, [](const std::string& text) { return text.size() > limits::text_bytes; }) > 0) continue;
    column.type = type_of_cells(column, cells, problems);
    if (column.type == DraftColumn::Int || column.type == DraftColumn::Number) take_unit(column);
    column.name = claim_name(taken, column.name, sheet.name);
  }
}

void gather_words(Draft& draft) {
  std::vector<std::string> topics;  // For each list.
  for (DraftSheet& sheet : draft.sheets) {
    const size_t first_own = draft.lists.size();
    for (size_t i = 0; i < sheet.columns.size(); ++i) {
      DraftColumn& column = sheet.columns[i];
      if (column.type != DraftColumn::Word && column.type != DraftColumn::Words) continue;
      size_t uses = 0;
      const auto words = words_in(sheet.filled(i), column.type == DraftColumn::Words, uses);
      const std::string topic = without_number(singular(column.name));
      for (size_t list = 0; list < draft.lists.size() && column.of == nowhere; ++list) {
        const size_t most_of_them = std::max<size_t>(2, (words.size() * 3 + 3) / 4);
        const size_t least_shared = topics[list] != topic ? most_of_them : list < first_own ? 1 : 0;
        if (merge_words(draft.lists[list], words, least_shared)) column.of = list;
      }
      if (column.of != nowhere) continue;
      column.of = draft.lists.size();
      topics.push_back(topic);
      draft.lists.push_back({claim_name(draft.type_names, topic, sheet.name), words});
    }
  }
}

}  // namespace sw::importing
