// Explains whatever a user asks about: most often one member, but any formula will do.
#pragma once

#include <optional>

#include "analysis/session.h"

namespace sw {

struct FormulaExplanation {
  Type type;
  Explanation explanation;  // Its `member` is no_id if the formula is not one member.
  bool is_one_draw = false;
  const Expr* base = nullptr;  // Of a formula that is not one member. It lives as long as the snippet.
};

// `depth` counts levels of members. Nothing after an error.
std::optional<FormulaExplanation> explain_formula(Session& session, Snippet& formula, int depth, Problems& problems);

// A member that was named without its index, as in `resist` or `imp.resist`: the cells that a sheet shows.
struct CellExplanations {
  Id member = no_id;
  std::vector<FormulaExplanation> cells;
  size_t other_cells = 0;
  bool like_last = false;  // Otherwise each of those is at its default.
};

// Nothing if the question is any other.
std::optional<CellExplanations> explain_cells(Session& session, const std::string& question, int depth,
                                              Problems& problems);

}  // namespace sw
