#include "report/style.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace sw {
namespace {

struct CodeRange {
  uint32_t first;
  uint32_t last;
};

// The main blocks of combining marks, and of East Asian scripts and emoji.
constexpr std::array<CodeRange, 4> zero_width{{{0x300, 0x36F}, {0x200B, 0x200F}, {0x20D0, 0x20FF}, {0xFE00, 0xFE0F}}};
constexpr std::array<CodeRange, 7> double_width{{{0x1100, 0x115F},
                                                 {0x2E80, 0xA4CF},
                                                 {0xAC00, 0xD7A3},
                                                 {0xF900, 0xFAFF},
                                                 {0xFF00, 0xFF60},
                                                 {0x1F300, 0x1FAFF},
                                                 {0x20000, 0x3FFFD}}};

bool in_ranges(std::span<const CodeRange> ranges, uint32_t code) {
  return std::any_of(ranges.begin(), ranges.end(), [&](CodeRange r) { return code >= r.first && code <= r.last; });
}

}  // namespace

std::string printable_report(std::string_view text, const Style& style) {
  std::string out;
  while (true) {
    const size_t start = style.colour ? std::min(text.find("\x1B["), text.size()) : text.size();
    out += printable_except("\n\t", text.substr(0, start));
    if (start == text.size()) return out;
    const size_t end = text.find_first_not_of("0123456789;", start + 2);
    out += end != std::string_view::npos && text[end] == 'm' ? '\x1B' : ' ';
    text.remove_prefix(start + 1);
  }
}

std::string Style::paint(Ink ink, std::string_view text) const {
  constexpr std::array<std::string_view, 7> codes{"", "1", "2", "32", "1;31", "33", "36"};
  if (!colour || ink == Ink::Plain || text.empty()) return printable(text);
  return join("\x1B[", codes[static_cast<size_t>(ink)], "m", printable(text), "\x1B[0m");
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  for (size_t i = 0; i < text.size();) {
    uint32_t code = static_cast<unsigned char>(text[i++]);
    if (code >= 0xC0) code &= code >= 0xF0 ? 0x07 : code >= 0xE0 ? 0x0F : 0x1F;
    while (i < text.size() && (text[i] & 0xC0) == 0x80) code = code << 6 | (text[i++] & 0x3F);
    width += in_ranges(zero_width, code) ? 0 : in_ranges(double_width, code) ? 2 : 1;
  }
  return width;
}

std::string counted(size_t count, std::string_view noun) { return join(count, " ", noun, count == 1 ? "" : "s"); }

std::string lower_case(std::string_view text) {
  std::string out(text);
  for (char& c : out) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return out;
}

void add_to_list(std::string& list, std::string_view item, std::string_view separator) {
  if (!item.empty()) list += join(list.empty() ? "" : separator, item);
}

std::vector<std::string> wrap_words(std::string_view text, size_t width) {
  if (!text.empty() && display_width(text) <= width) return {printable(text)};
  std::vector<std::string> lines;
  for (size_t begin = 0; begin < text.size();) {
    const size_t end = std::min(text.find_first_of(" \n", begin), text.size());
    const std::string_view word = text.substr(begin, end - begin);
    if (lines.empty() || display_width(lines.back()) + 1 + display_width(word) > width) lines.emplace_back();
    add_to_list(lines.back(), word, " ");
    begin = end + 1;
  }
  return lines;
}

}  // namespace sw
