// The engine's own words for players and readers, which a translation may replace.
#pragma once

#include <string_view>

namespace sw {

// English, with `{}` for each part that is filled in. Only a literal makes one, since the build collects the phrases
// for `statwright strings` from the source: those that open a call of `say` or `say_counted`, or stand in `Phrase{}`.
struct Phrase {
  consteval Phrase(const char* literal) : english(literal) {}  // NOLINT(*-explicit-*)

  std::string_view english;
};

}  // namespace sw
