// What can be known of a modifier at load, so that folding seldom has to run its code.
#pragma once

#include "compile/program.h"

namespace sw {

// With neither a cell nor a constant amount, the modifier needs its code. The layout must have its fields.
ModifierCode plan_modifier(const Rules& rules, const Modifier& modifier, const EffectLayout& layout);

// Near and far: inherited ones first, and then as written.
std::vector<const Modifier*> modifiers_in_order(const Rules& rules, Id effect);

Shares shares_of(const ModifierCode& code);

}  // namespace sw
