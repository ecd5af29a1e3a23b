// A creation with all that its preset brings written out, since only then can one of those effects be left off.
#pragma once

#include <span>

#include "analysis/setup/typed_text.h"

namespace sw {

// As the language reads it back, even if it came from a sheet.
std::string argument_text(const Rules& rules, const Expr& value);

// Without the engine's own, for lists and for a kind's modifiers.
std::vector<const Expr*> worn_by(const Rules& rules, const Expr& creation);

// From its kind. Its effects are those of `worn_by`.
Who written_out(const Rules& rules, const Expr& creation);

// Leaves the effects of these families off its preset. Gives those that went.
std::vector<Id> leave_off(const Rules& rules, Who& who, std::span<const Id> families);

// The same, and those that are written after it too.
std::vector<Id> take_off(const Rules& rules, Who& who, std::span<const Id> families);

// WHO without the named effects and families of its preset. Nothing after an error.
std::optional<std::string> who_without(const Rules& rules, const std::string& who, std::span<const std::string> names,
                                       Problems& problems);

}  // namespace sw
