// An explanation in rows, before it has a format.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "analysis/entity_names.h"
#include "analysis/explain_formula.h"
#include "report/voice.h"

namespace sw {

// One value: its base, and then each step and modifier.
struct Waterfall {
  struct Row {
    std::string value;  // So far. Empty if the row did not apply.
    std::string operation;
    std::string label;
    std::string formula;
    std::vector<std::string> details;
    Location location;
    const Contribution* line = nullptr;  // Null for the base.
    const ModifierLine* modifier = nullptr;
    bool is_assumed = false;  // Known only for a page.
  };

  std::string title;
  std::string value;
  std::string context;
  Location location;
  bool is_one_draw = false;
  std::vector<Row> rows;

  [[nodiscard]] bool is_assumed() const { return std::ranges::any_of(rows, &Row::is_assumed); }
};

// One for each value that was asked about, then one for each member behind it that has something to tell.
std::vector<Waterfall> waterfalls(const Voice& voice, const EntityNames& names,
                                  std::span<const FormulaExplanation> asked, std::string_view question);

}  // namespace sw
