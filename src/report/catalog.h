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

  // These are also kept when the text is exactly the name of their family or kind.
  [[nodiscard]] bool keeps_effect(const Rules& rules, const Effect& effect) const;
  [[nodiscard]] bool keeps_within(const Named& kind, const Named& named) const;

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

}  // namespace sw
