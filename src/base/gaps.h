// What mistakes have kept from being read. Later stages go on without it, and keep quiet about whatever may only follow
// from its absence.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/source.h"

namespace sw {

struct Gaps {
  std::vector<Place> places;                        // Declarations that lack a part.
  std::map<std::string, Place, std::less<>> names;  // That may have been declared or changed, and where.
  bool any_name = false;                            // A whole file or sheet is missing.

  void add(std::string_view name, const Place& place) { names.try_emplace(std::string(name), place); }

  // Whether a problem at this place may be no fault of what stands there.
  [[nodiscard]] bool excuse(const Place& place) const;
};

}  // namespace sw
