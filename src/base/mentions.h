// What loading finds out about the names in a text. Only editors ask for it.
#pragma once

#include <string>
#include <vector>

#include "base/source.h"

namespace sw {

// A declaration is known by the place of its name.
struct Mentions {
  struct Use {
    Place place;  // In a sheet, the whole cell.
    Place declared;
  };

  struct Variable {
    Place declared;
    std::string name;
    std::string type;
  };

  struct Offer {
    std::string word;
    Place declared;  // Left out for the pack's own top level, and for the language's words.
  };

  // A word that names nothing. Wherever it is met, what could have stood there is added to `offers`.
  static constexpr std::string_view cursor = "zzcursorzz";

  std::vector<Use> uses;
  std::vector<Variable> variables;
  std::vector<Offer> offers;
};

}  // namespace sw
