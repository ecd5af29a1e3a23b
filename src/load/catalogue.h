// Reads a gettext catalogue: a .po file.
#pragma once

#include <memory>

#include "base/diagnostics.h"
#include "rules/model/translation.h"

namespace sw {

// Null after an error. Fuzzy, empty and obsolete entries are left out. `name` is what diagnostics call the file.
std::shared_ptr<const Translation> read_catalogue(std::string name, std::string_view bytes, Diagnostics& diagnostics);

}  // namespace sw
