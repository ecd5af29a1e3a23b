// Names for what a sheet's file name, headings and words stand for.
#include <algorithm>

#include "analysis/import/draft.h"
#include "base/text.h"
#include "syntax/spelling.h"

namespace sw::importing {

std::string snake_case(std::string_view words) {
  constexpr size_t longest = 60;
  const auto is_upper = [&](size_t i) { return words[i] >= 'A' && words[i] <= 'Z'; };
  const auto is_lower = [&](size_t i) { return i < words.size() && words[i] >= 'a' && words[i] <= 'z'; };
  std::string spaced = " ";  // So that it is no name yet, and loses stray underscores.
  for (size_t i = 0; i < std::min(words.size(), longest); ++i) {
    if (i > 0 && is_upper(i) && (is_lower(i - 1) || (is_upper(i - 1) && is_lower(i + 1) && is_lower(i + 2))))
      spaced += ' ';
    spaced += words[i];
  }
  return syntax::name_from(spaced);
}

std::string singular(std::string name) {
  const auto ends = [&](std::initializer_list<std::string_view> endings) {
    return std::ranges::any_of(endings, [&](std::string_view ending) { return name.ends_with(ending); });
  };
  if (name.size() < 4 || !name.ends_with('s') || ends({"ss", "us", "is", "species", "series"})) return name;
  if (name.ends_with("ies") && !ends({"zombies"})) return name.substr(0, name.size() - 3) + 'y';
  return name.substr(0, name.size() - (ends({"sses", "xes", "ches", "shes", "tuses", "nuses", "roes"}) ? 2 : 1));
}

std::vector<std::string_view> split_at(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    std::string_view part = text.substr(0, text.find_first_of(separators));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    part.remove_prefix(std::min(part.find_first_not_of(' '), part.size()));
    if (!part.empty()) parts.push_back(part.substr(0, part.find_last_not_of(' ') + 1));
  }
  return parts;
}

std::string claim_name(std::set<std::string>& taken, const std::string& wish, const std::string& owner) {
  if (taken.insert(wish).second) return wish;
  const std::string longer = owner.empty() ? wish : join(owner, "_", wish);
  std::string name = longer;
  for (int number = 2; !taken.insert(name).second; ++number) name = join(longer, "_", number);
  return name;
}

}  // namespace sw::importing
