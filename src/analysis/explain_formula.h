// Explains whatever a user asks about: most often one member, but any formula will do.
#pragma once

#include <optional>

#include "analysis/session.h"

namespace sw {

struct FormulaExplanation {
  Type type;
  Explanation explanation;  // Its `member` is no_id if the formula is not one member.
  bool is_one_draw = false;
};

// `depth` counts levels of members. Nothing after an error.
std::optional<FormulaExplanation> explain_formula(Session& session, Snippet& formula, int depth, Problems& problems);

}  // namespace sw
