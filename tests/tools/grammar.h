// Seeded text from a grammar.
#pragma once

#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace grammar {

using Forms = std::map<std::string_view, std::vector<std::string_view>>;

// Replaces each `<name>` with one of that name's forms, which may hold more.
inline std::string expand(std::string_view text, const Forms& forms, std::mt19937_64& bits) {
  std::string out;
  for (size_t open = text.find('<'); open != std::string_view::npos; open = text.find('<')) {
    const size_t close = text.find('>', open);
    const std::vector<std::string_view>& options = forms.at(text.substr(open + 1, close - open - 1));
    out += text.substr(0, open);
    out += expand(options[bits() % options.size()], forms, bits);
    text.remove_prefix(close + 1);
  }
  return out += text;
}

}  // namespace grammar
