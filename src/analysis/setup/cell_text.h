// A value that is typed as it would be in a sheet: `3-7`, `1D8`, `yes`, `Fire Bolt`, `10s`.
#pragma once

#include <optional>

#include "analysis/problems.h"
#include "load/pack.h"

namespace sw {

// The text as the formula of a change line, so that it means what it would in a cell of this type. A formula that means
// that already is left as it is. Nothing if it is no formula, or one that a cell refuses, and `why` then has the cause.
std::optional<std::string> cell_as_formula(const Pack& pack, const std::string& text, Type type, Problems& why);

// A value for a change line: with its enum's name, since such a line has nothing else to tell the type by.
std::string change_literal(const Rules& rules, Type type, Value value);

}  // namespace sw
