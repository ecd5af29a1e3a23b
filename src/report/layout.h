// The one style of rules files. It keeps the author's line breaks, and decides all other white space.
#pragma once

#include <optional>
#include <string>

#include "analysis/problems.h"

namespace sw {

// A file's bytes, with the encoding and the line ends that it had. Nothing if it has a mistake of syntax.
std::optional<std::string> laid_out(const std::string& name, std::string_view bytes, Problems& problems);

}  // namespace sw
