#include "report/style.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace sw {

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
    utf8proc_int32_t code = 0;
    const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(&text[i]);
    const utf8proc_ssize_t length = utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(text.size() - i), &code);
    // A stray byte is shown as one replacement character.
    width += length > 0 ? static_cast<size_t>(utf8proc_charwidth(code)) : 1;
    i += length > 0 ? static_cast<size_t>(length) : 1;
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
