// Where a value that a preset gave was written, such as in a row of a sheet.
#pragma once

#include "analysis/session.h"

namespace sw {

// Moves the place of each input that still holds a preset's constant from its declaration to that constant.
void point_at_presets(Session& session, Explanation& explanation);

}  // namespace sw
