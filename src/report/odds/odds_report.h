// A distribution as text, CSV, SVG and JSON.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/odds/summary.h"
#include "report/json.h"
#include "report/style.h"

namespace sw {

struct OddsReport {
  OddsReport(const Rules& rules_in, Type type_in, std::string formula_in, const Odds& odds_in);

  // Numbers have an order and a mean. A bool has a mean, its chance.
  [[nodiscard]] bool numeric() const { return type.tag == Type::Number && summary; }
  [[nodiscard]] bool has_mean() const {
    return (type.tag == Type::Number || type.tag == Type::Bool) && summary && odds.has_mean;
  }
  [[nodiscard]] bool sampled() const { return odds.trials > 0; }
  [[nodiscard]] std::string value_text(Value value) const;

  // "Exact" or "Estimated from 10,000 trials".
  [[nodiscard]] std::string method() const;

  const Rules& rules;
  Type type;  // A reference counts as a bool.
  std::string formula;
  const Odds& odds;
  std::optional<OddsSummary> summary;  // If there is any outcome.
};

// Neighbouring outcomes that share a bar. It may hold none.
struct OddsBar {
  std::string label;
  double chance = 0;
  double at_least = 0;
  double at_most = 0;
};

// A bar for each outcome; or, for more numbers than about `most`, bars of equal width with the far tails folded in.
std::vector<OddsBar> histogram(const OddsReport& report, size_t most);

std::string odds_text(const OddsReport& report, const Style& style);
std::string odds_csv(const OddsReport& report);
std::string odds_svg(const OddsReport& report);
void add_odds(Json& reply, const OddsReport& report);

}  // namespace sw
