#include "report/formats/escape.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"

namespace sw {
namespace {

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }
bool is_ascii_digit(char c) { return c >= '0' && c <= '9'; }
bool is_alphanumeric(char c) { return is_ascii_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// Takes one character off the front of UTF-8 text.
char32_t take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const size_t wanted = lead < 0xC0 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  const size_t length = std::min(wanted, text.size());
  char32_t code = wanted == 1 ? lead : lead & (0x7FU >> wanted);
  for (size_t i = 1; i < length; ++i) code = code << 6 | (static_cast<unsigned char>(text[i]) & 0x3FU);
  text.remove_prefix(length);
  return code;
}

bool is_control(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c < 0xA0) || c == 0x2028 || c == 0x2029 || c == 0xFFFE || c == 0xFFFF;
}

size_t character_width(char32_t c) {
  // East Asian scripts and emoji.
  constexpr std::array<std::pair<char32_t, char32_t>, 7> wide = {{{0x1100, 0x115F},
                                                                  {0x2E80, 0xA4CF},
                                                                  {0xAC00, 0xD7A3},
                                                                  {0xF900, 0xFAFF},
                                                                  {0xFF00, 0xFF60},
                                                                  {0x1F300, 0x1FAFF},
                                                                  {0x20000, 0x3FFFD}}};
  if ((c >= 0x300 && c <= 0x36F) || (c >= 0x200B && c <= 0x200D) || c == 0xFE0F) return 0;
  return std::ranges::any_of(wide, [&](auto range) { return c >= range.first && c <= range.second; }) ? 2 : 1;
}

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
    case '\'':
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

std::string as_entity(char c) {
  switch (c) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    default: return join("&#", static_cast<int>(c), ";");
  }
}

}  // namespace

std::string one_line(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    if (text.starts_with("\r\n")) text.remove_prefix(1);
    const std::string_view from = text;
    out += is_control(take_character(text)) ? " " : from.substr(0, from.size() - text.size());
  }
  return out;
}

std::string csv_cell(std::string_view text) {
  const size_t start = text.find_first_not_of(' ');
  const bool runs = start != std::string_view::npos && is_one_of(text[start], "=+-@\t\r\n");
  std::string out = runs ? "'" : "";
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  // Some locales split on semicolons.
  return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? out : join("\"", out, "\"");
}

std::string markdown_text(std::string_view text) {
  const std::string line = one_line(text);
  std::string out;
  for (size_t i = 0; i < line.size(); ++i) {
    if (is_markdown_markup(line, i)) out += '\\';
    out += line[i];
  }
  // Indented text is code.
  return out.starts_with("  ") ? join("&#32;", out.substr(1)) : out;
}

std::string wiki_text(std::string_view text) {
  const std::string line = one_line(text);
  std::string out;
  for (size_t i = 0; i < line.size(); ++i) out += is_wiki_markup(line, i) ? as_entity(line[i]) : line.substr(i, 1);
  return out;
}

std::string xml_text(std::string_view text) {
  std::string out;
  for (const char c : one_line(text)) out += is_one_of(c, "&<>\"'") ? as_entity(c) : std::string(1, c);
  return out;
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) width += character_width(take_character(text));
  return width;
}

std::string shorten(std::string_view text, size_t width) {
  if (display_width(text) <= width) return std::string(text);
  size_t kept = 0;
  size_t used = 1;
  for (std::string_view rest = text; (used += character_width(take_character(rest))) <= width;) {
    kept = text.size() - rest.size();
  }
  return join(text.substr(0, kept), "…");
}

}  // namespace sw
