// How a value came about.
#pragma once

#include <string>

#include "analysis/entity_names.h"
#include "analysis/explain_formula.h"
#include "report/json.h"
#include "report/style.h"
#include "report/voice.h"

namespace sw {

// One block for each value that was asked about, then one for each member behind it that has something to tell.
// `format` is "text", "markdown" or "wiki".
std::string render_explanation(const Voice& voice, const EntityNames& names, const FormulaExplanation& asked,
                               std::string_view question, std::string_view format, const Style& style);
std::string render_explanation(const Voice& voice, const EntityNames& names, const CellExplanations& asked,
                               std::string_view format, const Style& style);

// One table, with a column for each of several members and a row for each step or effect that went into any.
std::string render_side_by_side(const Voice& voice, const EntityNames& names, std::span<const FormulaExplanation> asked,
                                std::string_view format, const Style& style);

void add_explanation(Json& object, const Rules& rules, const EntityNames& names, const FormulaExplanation& asked,
                     std::string_view question);
void add_explanation(Json& object, const Rules& rules, const EntityNames& names, const CellExplanations& asked);

// The cell that is explained, or else the member.
const Member& subject_of(const Rules& rules, const Explanation& explanation);

// A context's parameter whose default is written as a percentage reads best so, even if it does not say that.
Display display_of(const Parameter& parameter);

}  // namespace sw
