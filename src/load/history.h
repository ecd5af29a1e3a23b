// Chooses revisions and variants, and gives the draft every line in its turn.
#pragma once

#include "load/files.h"
#include "rules/edit/draft.h"

namespace sw {

// False if the selection names something that the pack does not have.
bool apply_history(const std::vector<const File*>& files, const Selection& selection, Draft& draft, Pack& pack,
                   Diagnostics& diagnostics);

}  // namespace sw
