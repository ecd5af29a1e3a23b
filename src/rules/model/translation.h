// What a translated catalogue says, ready to be looked up.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "rules/model/plural_rule.h"

namespace sw {

// The context of the engine's own phrases. No pack's text has it.
inline constexpr std::string_view engine_context = "statwright";

struct Translation {
  using Key = std::pair<std::string, std::string>;  // A context, and the English.

  std::string language;  // Such as "pt_BR". May be empty.
  PluralRule plural;
  std::map<Key, std::vector<std::string>> entries;  // Only finished ones, each with one form or with every plural form.

  // An entry without a context serves all that have none of their own. Null if there is neither.
  [[nodiscard]] const std::vector<std::string>* find(std::string_view context, std::string_view english) const;
  friend bool operator==(const Translation&, const Translation&) = default;
};

// A `{}` or `{N}` in a phrase. The first stands for the next part, and the second for part N, counted from 0.
struct Blank {
  size_t begin;
  size_t end;
  size_t part;
};

std::vector<Blank> blanks_of(std::string_view phrase);

}  // namespace sw
