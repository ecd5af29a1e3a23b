#include "base/gaps.h"

#include "base/ranges.h"

namespace sw {

bool Gaps::excuse(const Place& place) const {
  const std::string_view text = place.text();
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  const std::string_view word = text.substr(0, text.find_first_not_of(letters));
  const bool is_name = !word.empty() && word == text && word[0] > '9' && word != "true" && word != "false";
  // A sheet may spell a name with capitals and spaces.
  std::string typed(text);
  for (char& c : typed) c = c == ' ' ? '_' : (c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c);
  return (any_name && is_name) || names.contains(word) || names.contains(typed) ||
         ranges::any_of(places, [&](const Place& gap) { return gap.source && gap.contains(place); });
}

}  // namespace sw
