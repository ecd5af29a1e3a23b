// The texts of a pack that are only ever read by people. A `text` value is not among them: rules compare it.
#pragma once

#include "load/pack.h"

namespace sw {

struct PackText {
  enum Role : uint8_t { Label, MadeLabel, Description, Reason };

  Role role;
  std::string context;  // Tells equal words apart: "effect rage", "stat hero.max_hp", "refusal".
  std::string words;
  Place place;
};

// In no useful order, and with repeats where effects inherit.
std::vector<PackText> list_texts(const Pack& pack);

// Puts `pack.rules.translation` in their place. This comes after names are resolved, as sheets may go by labels, and
// before compiling, which copies reasons.
void translate_texts(Pack& pack, Diagnostics& diagnostics);

}  // namespace sw
