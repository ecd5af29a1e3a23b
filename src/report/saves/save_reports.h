// The list of a save's entities, and the differences between two saves.
#pragma once

#include "analysis/entity_names.h"
#include "analysis/saves/compare_saves.h"
#include "analysis/saves/roster.h"
#include "report/json.h"
#include "report/style.h"

namespace sw {

std::string roster_text(const Rules& rules, std::span<const RosterEntry> roster, Ticks now, const EntityNames& names,
                        const Style& style);
void add_roster(Json& reply, const Rules& rules, std::span<const RosterEntry> roster, Ticks now,
                const EntityNames& names);

using SaveNames = std::array<std::string, 2>;
std::string differences_text(std::span<const SaveDifference> differences, const SaveNames& saves, const Style& style);
void add_differences(Json& reply, std::span<const SaveDifference> differences, const SaveNames& saves);

}  // namespace sw
