#include "report/formats/escape.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "report/style.h"

namespace sw {
namespace {

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }
bool is_ascii_digit(char c) { return c >= '0' && c <= '9'; }
bool is_alphanumeric(char c) { return is_ascii_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// A character of a line with its neighbours, which are spaces past either end.
struct InContext {
  InContext(std::string_view line, size_t at)
      : before(at > 0 ? line[at - 1] : ' '),
        it(line[at]),
        after(at + 1 < line.size() ? line[at + 1] : ' '),
        first(at == 0),
        last(at + 1 == line.size()) {}

  char before;
  char it;
  char after;
  bool first;
  bool last;
};

bool is_markdown_markup(std::string_view line, size_t at) {
  const InContext c(line, at);
  const auto after_number = [&] { return at > 0 && line.find_first_not_of("0123456789") == at && c.after == ' '; };
  switch (c.it) {
    case '_': return !is_alphanumeric(c.before) || !is_alphanumeric(c.after);
    case ':': return c.after == '/';
    case '.': return after_number() || line.substr(0, at).ends_with("www");
    case ')': return after_number();
    case '!': return c.last;  // A link may follow.
    case '=': return c.first;
    case '+':
    case '-': return c.first && !is_ascii_digit(c.after);
    default: return is_one_of(c.it, "\\`*[]<>|&~$#{}");
  }
}

bool is_wiki_markup(std::string_view line, size_t at) {
  const InContext c(line, at);
  const std::string_view so_far = line.substr(0, at);
  switch (c.it) {
    case '\'': return c.first || c.last || at == 1 || c.after == c.it || c.before == c.it;  // Bold may precede it.
    case '_':
    case '!': return c.first || c.last || c.after == c.it || c.before == c.it;
    case '=': return c.first || c.last;
    case ':': return c.first || c.after != ' ';  // Addresses become links.
    case '-': return c.first && c.after == '-';
    case ' ': return c.first || so_far.ends_with("ISBN") || so_far.ends_with("RFC") || so_far.ends_with("PMID");
    case '*':
    case '#':
    case ';': return c.first;
    default: return is_one_of(c.it, "&<>[]{}|~");
  }
}

// Spreadsheets for East Asia take the full-width signs too.
bool starts_formula(std::string_view cell) {
  constexpr std::array<std::string_view, 10> signs{"=", "+", "-", "@", "\t", "\n", "＝", "＋", "－", "＠"};
  cell.remove_prefix(std::min(cell.find_first_not_of(" \""), cell.size()));
  return std::ranges::any_of(signs, [&](std::string_view sign) { return cell.starts_with(sign); });
}

std::string as_entity(char c) {
  switch (c) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    default: return join("&#", static_cast<int>(c), ";");
  }
}

}  // namespace

std::string csv_cell(std::string_view text) {
  const std::string shown = printable_except("\n\t", text);
  std::string out;
  for (size_t i = 0; i < shown.size(); ++i) {
    // A reader that splits on semicolons or tabs does not see our quotes as quotes, and starts a cell after each.
    const bool starts_cell = i == 0 || is_one_of(shown[i - 1], ";\t\n");
    if (starts_cell && starts_formula(std::string_view(shown).substr(i))) out += '\'';
    out.append(shown[i] == '"' ? 2 : 1, shown[i]);
  }
  return shown.find_first_of(",;\"\t\n") == std::string::npos ? out : join("\"", out, "\"");
}

std::string csv_file(std::string records) {
  if (std::ranges::any_of(records, [](char c) { return (c & 0x80) != 0; })) records.insert(0, "\xEF\xBB\xBF");
  return records;
}

std::string markdown_text(std::string_view text) {
  const std::string line = printable(text);
  std::string out;
  for (size_t i = 0; i < line.size(); ++i) {
    if (is_markdown_markup(line, i)) out += '\\';
    out += line[i];
  }
  // Indented text is code.
  return out.starts_with("  ") ? join("&#32;", out.substr(1)) : out;
}

std::string wiki_text(std::string_view text) {
  const std::string line = printable(text);
  std::string out;
  for (size_t i = 0; i < line.size(); ++i) out += is_wiki_markup(line, i) ? as_entity(line[i]) : line.substr(i, 1);
  return out;
}

std::string xml_text(std::string_view text) {
  std::string out;
  for (const char c : printable(text)) out += is_one_of(c, "&<>\"'") ? as_entity(c) : std::string(1, c);
  return out;
}

std::string shell_word(std::string_view name) {
  const auto is_plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || (c & 0x80) != 0 ||
           std::string_view("_-./:+@").find(c) != std::string_view::npos;
  };
  if (std::ranges::all_of(name, is_plain)) return std::string(name);
  std::string word = "'";
  for (const char c : name) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

std::string shorten(std::string_view text, size_t width) {
  if (display_width(text) <= width) return std::string(text);
  size_t kept = 0;
  for (size_t end = 1; end < text.size(); ++end) {
    const bool inside_character = (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80;
    if (inside_character) continue;
    if (display_width(text.substr(0, end)) >= width) break;
    kept = end;
  }
  return join(text.substr(0, kept), "…");
}

}  // namespace sw
