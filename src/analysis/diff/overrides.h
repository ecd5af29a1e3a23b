// What the user's own axes and steps set in both packs alike, so that a change to it cannot show.
#pragma once

#include <set>

#include "analysis/diff/outcomes.h"

namespace sw {

// The members that a set-up gives a value: by assigning them, or as arguments of the creation of `self`.
std::set<Id> members_set_by(const Rules& rules, const Snippet& steps);

// `packs` are the two as the question has them, and `steps` is its set-up in the new one. Rising.
std::vector<Id> overridden_changes(const Comparison& comparison, const std::array<const Pack*, 2>& packs,
                                   const Snippet& steps);

}  // namespace sw
