// What has been guessed about some sheets, on the way to a pack.
#pragma once

#include <deque>
#include <set>
#include <string>
#include <vector>

#include "analysis/problems.h"
#include "syntax/sheet.h"

namespace sw::importing {

inline constexpr size_t nowhere = std::string::npos;

struct DraftColumn {
  // Unread columns may still name, label or describe the rows.
  enum Type : uint8_t { Unread, Bool, Int, Number, Percent, Dice, Word, Words, Link, Text };

  std::string heading;  // As it is written.
  std::string label;    // Where the heading would mislead.
  std::string name;
  Type type = Unread;
  size_t of = nowhere;    // The list of a Word or Words; the sheet of a Link.
  std::string_view unit;  // Of its bare numbers.
};

struct DraftSheet {
  enum Form : uint8_t { Nothing, Presets, Enum, Table };
  using Row = std::vector<syntax::Cell>;

  // The cells of a column that are not empty.
  [[nodiscard]] std::vector<const syntax::Cell*> filled(size_t column) const;

  Source source;
  std::string path;  // Within the pack.
  std::string name;  // Of its kind, enum or table.
  Form form = Nothing;
  std::vector<DraftColumn> columns;
  std::vector<Row> rows;  // Those that hold data.

  bool sideways = false;
  size_t skipped = 0;
  bool skips_unnamed = false;
  bool has_unheaded = false;

  // A row's name joins those of these that there are: the prefix, its cells in `naming`, and its number.
  std::string prefix;
  std::vector<size_t> naming;
  bool numbered = false;
  std::vector<std::string> row_names;
  size_t key = nowhere;
  size_t label = nowhere;
  size_t notes = nowhere;

  size_t table_keys = 0;  // Its first columns. With none, the key is the row's number.
};

// An enum made of the words in some columns.
struct WordList {
  struct Word {
    std::string name;
    std::string written;
  };

  std::string name;
  std::vector<Word> words;
};

struct Draft {
  std::deque<DraftSheet> sheets;
  std::vector<WordList> lists;
  std::set<std::string> type_names;
  bool in_code_page = false;
};

// names.cpp
std::string snake_case(std::string_view words);  // `maxHP` and `Max HP` give `max_hp`.
std::string singular(std::string name);
std::vector<std::string_view> split_at(std::string_view text, std::string_view separators);
std::string claim_name(std::set<std::string>& taken, const std::string& wish, const std::string& owner = {});

// rows.cpp
bool read_rows(DraftSheet& sheet, Problems& problems);
bool check_rows(const DraftSheet& sheet, Problems& problems);
void choose_row_names(DraftSheet& sheet, Problems& problems);
bool prefix_row_names(DraftSheet& sheet);  // False if they have a prefix already.

// columns.cpp
void guess_types(DraftSheet& sheet, Problems& problems);
void gather_words(Draft& draft);

// links.cpp
void find_links(Draft& draft, Problems& problems);
void choose_forms(Draft& draft);

// pack_text.cpp
std::string name_pattern(const DraftSheet& sheet);
std::string table_name(const DraftSheet& sheet, size_t column);
std::string type_text(const Draft& draft, const DraftColumn& column);
std::string pack_text(const Draft& draft);

}  // namespace sw::importing
