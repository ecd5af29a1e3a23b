// How a value came about.
#pragma once

#include <string>

#include "analysis/explain_formula.h"
#include "report/json.h"
#include "report/style.h"

namespace sw {

// One block for the value that was asked about, then one for each member behind it that has something to tell.
std::string explanation_text(const Rules& rules, const FormulaExplanation& asked, std::string_view question,
                             const Style& style);

void add_explanation(Json& object, const Rules& rules, const FormulaExplanation& asked, std::string_view question);

// A context's parameter has no display of its own, but one whose default is written as a percentage reads best so.
Display display_of(const Parameter& parameter);

}  // namespace sw
