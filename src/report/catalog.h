// What a pack declares.
#pragma once

#include <string>

#include "load/pack.h"
#include "report/json.h"
#include "report/style.h"

namespace sw {

// Keeps what mentions a text in its name, label or documentation, whatever the case. An empty text keeps all.
class CatalogFilter {
 public:
  explicit CatalogFilter(std::string_view text) : text_(lower_case(text)) {}

  [[nodiscard]] bool keeps(const Named& named) const;

  // These are also kept when the text is exactly the name of their family, kind or enum, and never if not shown.
  [[nodiscard]] bool keeps_effect(const Rules& rules, const Effect& effect) const;
  [[nodiscard]] bool keeps_preset(const Rules& rules, const Preset& preset) const;
  [[nodiscard]] bool keeps_within(const Named& kind, const Named& named) const;

  // For its own sake, or a member's or a field's.
  [[nodiscard]] bool keeps_enum(const Rules& rules, const Enum& declared) const;

 private:
  std::string text_;
};

// Empty if the filter keeps nothing.
std::string catalog_text(const Pack& pack, const CatalogFilter& filter, const Style& style);

void add_catalog(Json& object, const Pack& pack, const CatalogFilter& filter);

// Only `name`, `title`, `doc`, `revisions` and `variants`.
void add_catalog_heading(Json& object, const Pack& pack, const CatalogFilter& filter);

// What ends an effect, as written: "6 seconds", "3 of struck", "while source". Empty if only removal does.
std::string describe_lasting(const Rules& rules, const Effect& effect);

// What follows the first words of each such clause: "0 when stasis".
std::vector<std::string> describe_clauses(const Rules& rules, const Effect& effect, ClauseKind kind);

// The N of `again separate up to N`, or null.
const Expr* most_copies(const Effect& effect);

}  // namespace sw
