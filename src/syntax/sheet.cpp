#include "syntax/sheet.h"

#include <algorithm>
#include <numeric>

#include "base/limits.h"
#include "base/ranges.h"
#include "base/text.h"
#include "syntax/parse.h"
#include "syntax/sheet_slips.h"
#include "syntax/spelling.h"

namespace sw::syntax {
namespace {

using Record = std::vector<Cell>;

constexpr const char* too_many_cells = "this sheet is past the limit of 2000000 cells";
static_assert(limits::pack_tokens == 2'000'000);

constexpr size_t rows_to_try = 50;  // For the header.

class RecordReader {
 public:
  RecordReader(const Source& source, char separator) : source_(source), text_(source.text()), separator_(separator) {}

  // False at the end of the sheet, or after a problem.
  bool next(Record& record) {
    record.clear();
    if (at_ >= text_.size() || problem) return false;
    do {
      if (++cells_ > limits::pack_tokens) return fail(at_, too_many_cells);
      record.push_back(read_cell());
      ++at_;
    } while (at_ <= text_.size() && text_[at_ - 1] == separator_);
    width = record.size();
    while (!record.empty() && record.back().text.empty()) record.pop_back();
    return !problem;
  }

  size_t width = 0;  // Of the last record, with its empty cells.
  const char* problem = nullptr;
  Place problem_place;

 private:
  [[nodiscard]] bool ends_cell() const { return at_ >= text_.size() || text_[at_] == separator_ || text_[at_] == '\n'; }
  [[nodiscard]] bool blank(size_t at) const { return text_[at] == ' ' || text_[at] == '\t' || text_[at] == '\n'; }

  bool fail(uint32_t at, const char* why) {
    problem = why;
    problem_place = {&source_, at, at + 1};
    at_ = static_cast<uint32_t>(text_.size());
    return false;
  }

  Cell read_cell() {
    while (!ends_cell() && blank(at_)) ++at_;
    const bool quoted = !ends_cell() && text_[at_] == '"';
    uint32_t begin = at_ + quoted;
    if (quoted) skip_quoted();
    uint32_t end = std::max(begin, at_ - 1);
    for (; !ends_cell(); ++at_) {
      if (quoted && !blank(at_)) {
        fail(at_, "a quoted cell must end at its closing quote");
        break;
      }
    }
    if (!quoted) end = at_;
    while (begin < end && blank(begin)) ++begin;
    while (begin < end && blank(end - 1)) --end;
    Cell cell{{}, {&source_, begin, end}};
    for (uint32_t i = begin; i < end; ++i) {
      cell.text += text_[i];
      i += quoted && text_[i] == '"';
    }
    return cell;
  }

  void skip_quoted() {
    const uint32_t opening = at_++;
    for (; at_ < text_.size(); ++at_) {
      if (text_[at_] != '"') continue;
      ++at_;
      if (at_ == text_.size() || text_[at_] != '"') return;
    }
    fail(opening, "this quote is never closed");
  }

  const Source& source_;
  std::string_view text_;
  char separator_;
  uint32_t at_ = 0;
  size_t cells_ = 0;
};

bool has_heading(const Record& record, std::string_view name) {
  return ranges::any_of(record,
                        [wanted = any_spelling(name)](const Cell& cell) { return any_spelling(cell.text) == wanted; });
}

// With no names to go by, a title above the headings is known by its one cell.
bool is_header(const Record& record, std::span<const std::string_view> wanted) {
  if (wanted.empty()) return ranges::count(record, false, [](const Cell& cell) { return cell.text.empty(); }) > 1;
  return ranges::all_of(wanted, [&](std::string_view name) { return has_heading(record, name); });
}

// Reads up to and including the header, and gives it; empty if the first rows hold none.
Record find_header(RecordReader& reader, std::span<const std::string_view> wanted) {
  Record record;
  for (size_t row = 0; row < rows_to_try && reader.next(record); row += !record.empty()) {
    if (is_header(record, wanted)) return record;
  }
  return {};
}

// The one that parts the most of the first rows, and then into the most cells.
char commonest_separator(const Source& source) {
  char best = ',';
  for (std::pair<size_t, size_t> most; const char separator : {',', ';', '\t', '|'}) {
    RecordReader trial(source, separator);
    std::pair<size_t, size_t> parted;
    Record record;
    for (size_t row = 0; row < rows_to_try && trial.next(record); row += !record.empty()) {
      if (trial.width > 1) parted = {parted.first + 1, parted.second + trial.width};
    }
    if (parted > most) best = separator;
    most = std::max(most, parted);
  }
  return best;
}

// The one that gives the widest header.
char find_separator(const Source& source, std::span<const std::string_view> wanted) {
  if (wanted.empty()) return commonest_separator(source);
  char best = ',';
  for (size_t widest = 0; const char separator : {',', ';', '\t', '|'}) {
    RecordReader trial(source, separator);
    const size_t width = find_header(trial, wanted).size();
    if (width > widest) best = separator;
    widest = std::max(widest, width);
  }
  return best;
}

std::string likeliest_name(const std::vector<std::string>& headings) {
  const auto found = ranges::find(headings, "identifier", any_spelling);
  return found != headings.end() ? *found : headings.empty() ? "HEADING" : headings[0];
}

// The columns of what is left to read, the headings first. A row with nothing but its heading has no say.
std::vector<Record> turn_sideways(RecordReader& reader) {
  std::vector<Record> rows;
  for (Record record; reader.next(record);) {
    if (record.size() > 1) rows.push_back(record);
  }
  std::vector<Record> columns;
  for (size_t row = 0; row < rows.size() && columns.size() * row <= limits::pack_tokens; ++row) {
    columns.resize(std::max(columns.size(), rows[row].size()));
    for (size_t column = 0; column < columns.size(); ++column) {
      columns[column].resize(row + 1, Cell{{}, rows[row].back().place});
      if (column < rows[row].size()) columns[column][row] = rows[row][column];
    }
  }
  for (Record& column : columns) {
    while (!column.empty() && column.back().text.empty()) column.pop_back();
  }
  return columns;
}

// The digits of a number between its points and commas.
struct NumberShape {
  bool is_number = false;
  size_t commas = 0;
  size_t points = 0;
  char last_mark = 0;
  bool grouped = false;  // Its first mark could separate thousands.

  explicit NumberShape(std::string_view text) {
    if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
    if (text.starts_with("\xE2\x88\x92")) text.remove_prefix(3);
    text = text.substr(0, text.find_last_not_of("% ") + 1);
    const size_t exponent = text.find_first_of("eE");
    if (exponent != std::string_view::npos) {
      if (text.find_first_not_of("+-0123456789", exponent + 1) != std::string_view::npos) return;
      text = text.substr(0, exponent);
    }
    is_number = text.find_first_not_of("0123456789., ") == std::string_view::npos && !text.starts_with(' ') &&
                text.find_first_of("0123456789") != std::string_view::npos;
    commas = static_cast<size_t>(std::count(text.begin(), text.end(), ','));
    points = static_cast<size_t>(std::count(text.begin(), text.end(), '.'));
    const size_t first = text.find_first_of("., ");
    if (!is_number || first == std::string_view::npos) return;
    if (commas + points > 0) last_mark = text[text.find_last_of(".,")];
    grouped = first >= 1 && first <= 3 && text[0] != '0' && exponent == std::string_view::npos;
    size_t mark = first;
    for (; mark < text.size() && text[mark] == text[first]; mark += 4) {
      grouped &= std::min(text.find_first_of("., ", mark + 1), text.size()) == mark + 4;
    }
    const bool one_mark_left = mark >= text.size() || text.find_first_of("., ", mark + 1) == std::string_view::npos;
    const bool lone_mark = commas + points == 1 && text.find(' ') == std::string_view::npos;
    is_number = lone_mark || (grouped && one_mark_left);
    grouped &= lone_mark;
  }

  // The decimal mark, if the number alone shows which one its sheet uses.
  [[nodiscard]] char proves() const {
    if (!is_number || grouped || last_mark == 0) return 0;
    if (commas > 1) return '.';
    return points > 1 ? ',' : last_mark;
  }
};

bool check_header(const Sheet& sheet, Diagnostics& diagnostics) {
  for (size_t i = 0; i < sheet.header.size(); ++i) {
    const Cell& heading = sheet.header[i];
    if (heading.text.empty() || sheet.column(heading.text) == i || (!sheet.holds_values[i] && heading.text != "name"))
      continue;
    diagnostics.error(heading.place, join("there are two columns named ", quote(heading.text)));
    return false;
  }
  return true;
}

bool add_row(Sheet& sheet, Record& record, bool keeps_unheaded, Diagnostics& diagnostics) {
  for (size_t i = 0; i < record.size(); ++i) {
    if (!record[i].text.empty() && (i >= sheet.header.size() || (sheet.header[i].text.empty() && !keeps_unheaded))) {
      diagnostics.error(
          record[i].place, "this cell has no column heading above it",
          join("a cell that holds a `", std::string(1, sheet.separator), "` needs double quotes around it"));
      return false;
    }
    if (i >= sheet.header.size() || !sheet.holds_values[i]) continue;
    const char mark = NumberShape(record[i].text).proves();
    sheet.decimal_commas |= mark == ',';
    sheet.decimal_points |= mark == '.';
  }
  record.resize(sheet.header.size(), Cell{{}, record.back().place});
  sheet.rows.push_back(record);
  return true;
}

// Which mark is this number's decimal one, or 0 if that cannot be told.
char decimal_mark(const Sheet& sheet, const NumberShape& number) {
  if (number.last_mark == 0) return '.';
  if (number.proves()) return number.proves();
  // One cell typed the other way does not turn the mark that goes with the separator into one for thousands.
  const char usual = sheet.separator == ',' ? '.' : sheet.separator == ';' ? ',' : '\0';
  const char shown = sheet.decimal_commas ? ',' : '.';
  if (sheet.decimal_commas != sheet.decimal_points) return number.last_mark == usual && shown != usual ? '\0' : shown;
  // Only commas between the cells show that the spreadsheet's decimal mark is the point.
  return number.last_mark == '.' && sheet.separator == ',' && !sheet.decimal_commas ? '.' : 0;
}

void report_unclear_mark(const Cell& cell, std::string_view digits, Diagnostics& diagnostics) {
  diagnostics.error(cell.place,
                    join(quote(cell.text), " is ambiguous: its mark may separate thousands, or start the decimals"),
                    join("write ", quote(digits), " for a whole number, or add a 0 after the last decimal"));
}

// A spreadsheet with decimal commas keeps a typed `2.5%` as text. So such a cell does not show what `1.200` means in
// another column, whose other numbers are all whole.
bool check_points_among_whole_numbers(const Sheet& sheet, Diagnostics& diagnostics) {
  if (sheet.separator == ',' || !sheet.decimal_points || sheet.decimal_commas) return true;
  for (size_t column = 0; column < sheet.header.size(); ++column) {
    const Cell* unclear = nullptr;
    bool has_whole = false;
    bool has_decimals = false;
    for (size_t row = 0; sheet.holds_values[column] && row < sheet.rows.size(); ++row) {
      const NumberShape number(sheet.rows[row][column].text);
      if (!unclear && number.is_number && number.grouped && number.last_mark == '.') unclear = &sheet.rows[row][column];
      has_whole |= number.is_number && number.last_mark == 0;
      has_decimals |= number.proves() != 0;
    }
    if (!unclear || !has_whole || has_decimals) continue;
    std::string digits = unclear->text;
    std::erase(digits, '.');
    report_unclear_mark(*unclear, digits, diagnostics);
    return false;
  }
  return true;
}

// A formula has decimal points in any sheet, so a `1.200` in it is unclear wherever a cell of its own would not be 1.2.
bool check_numbers_in_formula(const Sheet& sheet, const Cell& cell, Diagnostics& diagnostics) {
  const std::string_view text = cell.text;
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t end = std::min(text.find_first_not_of("0123456789.", at), text.size());
    const std::string_view written = text.substr(at, end - at);
    at = end;
    const NumberShape number(written);
    if (!number.is_number || !number.grouped || decimal_mark(sheet, number) == '.') continue;
    std::string digits(written);
    std::erase(digits, '.');
    report_unclear_mark({std::string(written), cell.place}, digits, diagnostics);
    return false;
  }
  return true;
}

// As `2/3` or `1/20`, and unlike `20/60`.
bool is_plain_fraction(std::string_view text) {
  const size_t slash = text.find('/');
  if (text.size() > 9 || text.find_first_not_of("0123456789/ ") != std::string_view::npos || text.rfind('/') != slash)
    return false;
  const auto whole = [](std::string digits) {
    std::erase(digits, ' ');
    return static_cast<int>(parse_decimal(digits).value_or(0));
  };
  const int above = whole(std::string(text.substr(0, slash)));
  const int below = whole(std::string(text.substr(slash + 1)));
  return above == 1 || (above < below && below <= 12 && std::gcd(above, below) == 1);
}

// What else a cell may stand for, if it would also pass for a formula with quite another value.
std::string_view other_meaning(std::string_view cell) {
  if (cell.starts_with('(') && cell.ends_with(')') && NumberShape(cell.substr(1, cell.size() - 2)).is_number)
    return "a negative number";
  // What is left without units, and with plain dashes.
  std::string text;
  for (size_t at = cell.starts_with('-') || cell.starts_with('+'); at < cell.size();) {
    const size_t end = std::min(cell.find_first_not_of("abcdefghijklmnopqrstuvwxyz", at), cell.size());
    const std::string_view word = cell.substr(at, end - at);
    if (!word.empty() && word != "s" && unit_seconds(word) < 0) return {};
    const bool long_dash = cell.substr(at, 3) == "\xE2\x80\x93" || cell.substr(at, 3) == "\xE2\x88\x92";
    if (word.empty()) text += long_dash ? '-' : cell[at];
    at += word.empty() ? (long_dash ? 3 : 1) : word.size();
  }
  const auto only = [&](std::string_view characters) {
    return text.find_first_not_of(characters) == std::string::npos;
  };
  if (text.empty() || text[0] < '0' || text[0] > '9' || text.ends_with('-') || text.ends_with('/')) return {};
  const auto dashes = ranges::count(text, '-');
  const auto slashes = ranges::count(text, '/');
  if (dashes > 0 && only("0123456789.% -")) return dashes == 1 ? "a range" : "a date";
  if (slashes == 0 || !only("0123456789.% /+-") || is_plain_fraction(text)) return {};
  if (text.find('+') != std::string::npos && text.find("/+") == std::string::npos) return {};
  return slashes == 2 && only("0123456789/") && text.size() - text.rfind('/') == 5 ? "a date" : "a list";
}

}  // namespace

size_t Sheet::column(std::string_view name) const {
  const std::string wanted = column_name(name);
  for (size_t i = 0; i < header.size(); ++i) {
    if (header[i].text == wanted) return i;
  }
  for (size_t i = 0; i < header.size(); ++i) {
    if (!header[i].text.empty() && any_spelling(header[i].text) == any_spelling(name)) return i;
  }
  return std::string::npos;
}

std::string column_name(std::string_view heading) {
  std::string name;
  for (char c : heading) {
    if (c == ' ' || c == '-' || c == '\n' || c == '\t') c = '_';
    if (c == '_' && name.ends_with('_')) continue;
    name += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return name;
}

std::vector<std::string> likely_headings(const Source& source) {
  RecordReader reader(source, commonest_separator(source));
  std::vector<std::vector<std::string>> rows;
  size_t widest = 0;
  for (Record record; rows.size() < rows_to_try && reader.next(record);) {
    if (record.empty()) continue;
    rows.emplace_back();
    for (const Cell& cell : record) {
      if (!cell.text.empty()) rows.back().push_back(cell.text);
    }
    widest = std::max(widest, rows.back().size());
  }
  const auto found = ranges::find_if(rows, [&](const auto& row) {
    return 2 * row.size() > widest && (!row[0].starts_with("# ") || &row == &rows.back());
  });
  return found == rows.end() ? std::vector<std::string>{} : *found;
}

std::vector<Place> filled_cells(const Source& source, char separator) {
  RecordReader reader(source, separator);
  std::vector<Place> cells;
  for (Record record; reader.next(record);) {
    for (const Cell& cell : record) {
      if (!cell.text.empty()) cells.push_back(cell.place);
    }
  }
  return cells;
}

bool read_sheet(const Source& source, const SheetUse& use, Sheet& sheet, Diagnostics& diagnostics) {
  const std::span<const std::string_view> wanted = use.wanted;
  sheet.separator = find_separator(source, use.sideways ? wanted.first(0) : wanted);
  RecordReader reader(source, sheet.separator);
  std::vector<Record> turned = use.sideways ? turn_sideways(reader) : std::vector<Record>{};
  if (!use.sideways) sheet.header = find_header(reader, wanted);
  if (!turned.empty() && is_header(turned[0], wanted)) sheet.header = turned[0];
  if (sheet.header.empty() && !reader.problem) {
    const std::vector<std::string> headings = likely_headings(source);
    std::string hint(use.hint);
    if (const size_t gap = hint.find("{}"); gap != std::string::npos) hint.replace(gap, 2, likeliest_name(headings));
    diagnostics.error({&source, 0, 0},
                      join("this sheet has no header ", use.sideways ? "column" : "row", wanted.empty() ? "" : " with ",
                           list_names(wanted, "and")),
                      hint);
    return false;
  }
  if (sheet.header.size() > limits::columns) {
    diagnostics.error(sheet.header.back().place, join("a sheet is limited to ", limits::columns, " columns"));
    return false;
  }
  // The corner of a grid is often empty.
  if (wanted.empty() && !sheet.header.empty() && sheet.header[0].text.empty()) sheet.header[0].text = "_";
  for (Cell& heading : sheet.header) {
    heading.text = column_name(heading.text);
    const bool is_text = heading.text == "name" || heading.text == "label" || heading.text == "notes";
    sheet.holds_values.push_back(use.holds_values ? use.holds_values(heading.text) : !is_text);
  }
  std::vector<size_t> naming;
  for (const std::string_view name : wanted.first(use.naming)) naming.push_back(sheet.column(name));
  if (wanted.empty()) naming.push_back(0);
  const size_t width = reader.width;
  size_t taken = 0;
  const auto next = [&](Record& record) {
    if (!use.sideways) return reader.next(record);
    if (++taken < turned.size()) record = std::move(turned[taken]);
    return taken < turned.size();
  };
  std::vector<bool> too_wide;
  size_t rows_met = 0;
  bool sound = use.surveys || check_header(sheet, diagnostics);
  for (Record record; sound && next(record);) {
    const auto marks_comment = [&](size_t column) { return column < record.size() && is_comment(record[column].text); };
    if (record.empty() || ++rows_met <= use.skipped || ranges::any_of(naming, marks_comment)) continue;
    for (size_t i = 0; use.ignores_unheaded && i < record.size(); ++i) {
      if (i < sheet.header.size() && sheet.header[i].text.empty()) record[i].text.clear();
    }
    too_wide.push_back(!use.sideways && reader.width > width);
    sound = add_row(sheet, record, use.surveys, diagnostics);
    if (sheet.rows.size() * sheet.header.size() <= limits::pack_tokens) continue;
    diagnostics.error(record[0].place, too_many_cells);
    return false;
  }
  if (reader.problem) diagnostics.error(reader.problem_place, reader.problem);
  if (use.surveys) return sound && !reader.problem;
  return sound && !reader.problem && check_row_of_types(sheet, use.skipped, diagnostics) &&
         (use.sideways || check_split_numbers(sheet, too_wide, diagnostics)) &&
         check_points_among_whole_numbers(sheet, diagnostics) &&
         check_totals(sheet, wanted.empty() ? 0 : sheet.column(wanted[0]), diagnostics);
}

bool is_comment(std::string_view text) {
  const bool is_error = text == "#N/A" || text.find_first_not_of('#') == std::string_view::npos ||
                        ((text.ends_with('!') || text.ends_with('?')) &&
                         text.find_first_of(" abcdefghijklmnopqrstuvwxyz") == std::string_view::npos);
  return text.starts_with('#') && (text == "#" || !is_error);
}

bool is_number_cell(std::string_view text) { return NumberShape(text).is_number; }

std::string cell_formula(const Sheet& sheet, const Cell& cell, Diagnostics& diagnostics) {
  if (std::string word = column_name(cell.text); word == "true" || word == "false") return word;
  if (const std::string_view meaning = other_meaning(cell.text); !meaning.empty()) {
    diagnostics.error(
        cell.place, join(quote(cell.text), " is ambiguous: it may be ", meaning, ", or a formula"),
        meaning == "a list"
            ? join("each value of a list needs a column; for a division, write `(", cell.text, ")`")
            : "write one plain number, such as `-2`; the two ends of a range need a column each, or a `dice`");
    return {};
  }
  const NumberShape number(cell.text);
  if (!number.is_number) return check_numbers_in_formula(sheet, cell, diagnostics) ? cell.text : "";
  const char mark = decimal_mark(sheet, number);
  std::string digits;
  for (const char c : cell.text) {
    if (c == mark) {
      digits += digits.empty() || digits.back() < '0' || digits.back() > '9' ? "0." : ".";
    } else if (c != ' ' && c != '.' && c != ',' && (c != '+' || !digits.empty())) {
      digits += c;
    }
  }
  if (mark != 0) return digits;
  report_unclear_mark(cell, digits, diagnostics);
  return {};
}

}  // namespace sw::syntax
