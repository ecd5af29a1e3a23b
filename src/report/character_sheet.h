// A character sheet.
#pragma once

#include <string>

#include "analysis/character.h"
#include "analysis/entity_names.h"
#include "report/json.h"
#include "report/style.h"
#include "report/voice.h"

namespace sw {

// `format` is "text", "markdown" or "wiki".
std::string render_character(const Voice& voice, const Character& character, const EntityNames& names,
                             std::string_view title, std::string_view format, const Style& style);
void add_character(Json& object, const Rules& rules, const Character& character, const EntityNames& names);

// Parts that a timeline shares.
Json stats_json(const Rules& rules, const Character& character);
Json effect_json(const Rules& rules, const EffectReading& effect);

// "level = 3, 2 stacks, 30 turns left". Parameters that have their default are left out unless `all_parameters`.
std::string effect_state(const Voice& voice, const EffectReading& effect, bool all_parameters);

// A phase's label or name, or else "phase 2".
std::string phase_label(const Rules& rules, const Effect& effect, size_t phase);

}  // namespace sw
