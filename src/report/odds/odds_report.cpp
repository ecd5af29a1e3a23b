#include "report/odds/odds_report.h"

#include <fmt/format.h>

#include "report/formats/escape.h"
#include "rules/model/describe.h"

namespace sw {

OddsReport::OddsReport(const Rules& rules_in, Type type_in, std::string formula_in, const Odds& odds_in)
    : rules(rules_in),
      type(type_in.is_reference() ? bool_type : type_in),
      formula(std::move(formula_in)),
      odds(odds_in) {
  if (!odds.outcomes.empty()) summary.emplace(odds);
}

std::string OddsReport::value_text(Value value) const {
  return type.tag == Type::Void || type.tag == Type::Event ? "ends" : format_value(rules, type, value);
}

std::string OddsReport::method() const {
  return sampled()
             ? fmt::format("Estimated from {} trial{}", fmt::group_digits(odds.trials), odds.trials == 1 ? "" : "s")
             : "Exact";
}

std::string odds_csv(const OddsReport& report) {
  std::string out = "value,probability";
  if (report.numeric()) out += ",at_least,at_most";
  if (report.sampled()) out += ",low,high";
  out += '\n';
  for (size_t i = 0; i < report.odds.outcomes.size(); ++i) {
    const auto [value, probability] = report.odds.outcomes[i];
    if (report.numeric()) {
      out += fmt::format("{},{},{},{}", value, probability, report.summary->at_least[i], report.summary->at_most[i]);
    } else {
      out += fmt::format("{},{}", csv_cell(report.value_text(value)), probability);
    }
    if (report.sampled()) {
      const Interval interval = chance_interval(probability, report.odds.trials);
      out += fmt::format(",{},{}", interval.low, interval.high);
    }
    out += '\n';
  }
  return out;
}

}  // namespace sw
