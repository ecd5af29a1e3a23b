// The names that a piece of syntax uses without binding them itself.
#pragma once

#include "syntax/ast.h"

namespace sw {

struct Mention {
  enum Use : uint8_t {
    Read,
    Owner,     // Before a dot.
    Called,    // Also the kind or preset before `with`.
    Applied,   // An effect, or else a name that holds one.
    Changed,   // It must be an entity that exists, so it is no kind or preset.
    Assigned,  // The name itself is given a value.
  };

  std::string_view name;  // `self` is mentioned where it is implied, as in `apply poison`.
  Use use = Read;
};

std::vector<Mention> mentions_in(const syntax::Block& statements);
std::vector<Mention> mentions_in(const syntax::Expr& formula);

}  // namespace sw
