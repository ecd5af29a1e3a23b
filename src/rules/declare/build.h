// From a draft to Rules.
#pragma once

#include "rules/edit/draft.h"
#include "rules/model/rules.h"

namespace sw {

// After an error, `rules` can still check more formulas but cannot be compiled. False if they cannot even do that.
bool build_rules(Draft& draft, Rules& rules, Diagnostics& diagnostics);

// Fills in rules.graph, and reports loops and time that would reach settling.
void build_graph(Rules& rules, Diagnostics& diagnostics);
void check_graph(const Rules& rules, Diagnostics& diagnostics);

Named named_from(const syntax::Head& head);

}  // namespace sw
