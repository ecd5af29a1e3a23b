#include "analysis/typed_text.h"

#include <algorithm>

namespace sw {

bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || (c & 0x80) != 0;
}

std::string without_margins(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\r\n");
  return first == std::string_view::npos
             ? ""
             : std::string(text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1));
}

size_t find_outside_brackets(std::string_view text, std::string_view wanted, size_t from) {
  int depth = 0;
  bool quoted = false;
  for (size_t i = from; i < text.size(); ++i) {
    if (text[i] == '"') quoted = !quoted;
    if (quoted) continue;
    if (depth == 0 && text.substr(i).starts_with(wanted)) return i;
    if (text[i] == '(' || text[i] == '[' || text[i] == '{') ++depth;
    if (text[i] == ')' || text[i] == ']' || text[i] == '}') --depth;
  }
  return std::string_view::npos;
}

std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> items;
  for (size_t from = 0; from <= text.size();) {
    const size_t comma = std::min(find_outside_brackets(text, ",", from), text.size());
    std::string item = without_margins(text.substr(from, comma - from));
    if (!item.empty()) items.push_back(std::move(item));
    from = comma + 1;
  }
  return items;
}

}  // namespace sw
