// Which declaration of one pack is which of another.
#pragma once

#include "analysis/diff/outline.h"

namespace sw {

// Sets each item's counterpart, identity and alias, and gathers the facts of both outlines in those terms.
void match_items(Outline& before, Outline& after);

}  // namespace sw
