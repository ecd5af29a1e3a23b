// A hash of all that rules do and of their names. Labels, docs, reasons, display and places play no part, so
// formatting, bundling or translating a pack keeps it.
#pragma once

#include "rules/model/rules.h"

namespace sw {

uint64_t fingerprint_of(const Rules& rules);  // Never 0.

}  // namespace sw
