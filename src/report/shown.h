// Which declarations belong in lists and pages. What only kinds that are `not shown` can have is left out with them.
#pragma once

#include "rules/model/rules.h"

namespace sw {

// Itself, or a descendant.
bool has_shown_kind(const Rules& rules, Id first);

bool is_shown(const Rules& rules, const Member& member);
bool is_shown(const Rules& rules, const Effect& effect);
bool is_shown(const Rules& rules, const Preset& preset);

// The nearest ancestor that is shown, or no_id.
Id shown_parent(const Rules& rules, Id kind);

// In place of a parent that is not shown stand its own.
std::vector<Id> shown_parents(const Rules& rules, const Effect& effect);

// The kind under which a member that `kind` has is first shown.
Id shown_owner(const Rules& rules, Id kind, const Member& member);

// The hidden effects that hold what the bodies of this kind, and of the ancestors that it stands for, do by themselves.
std::vector<const Effect*> own_bodies(const Rules& rules, Id kind);

// Those with a path come last. None goes to a member that is not shown.
std::vector<const Modifier*> shown_modifiers(const Rules& rules, const Effect& effect);
std::vector<const Aura*> shown_auras(const Rules& rules, const Effect& effect);

std::vector<const Attribute*> shown_fields(const Rules& rules, const Enum& declared);

}  // namespace sw
