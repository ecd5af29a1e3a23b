#include <nlohmann/json.hpp>

#include "report/odds/odds_report.h"

namespace sw {
namespace {

Json interval_json(const Interval& interval) {
  return {{"low", number_json(interval.low)}, {"high", number_json(interval.high)}};
}

Json outcomes_json(const OddsReport& report) {
  Json list = Json::array();
  const bool has_value = report.type.tag != Type::Void && report.type.tag != Type::Event;
  for (size_t i = 0; i < report.odds.outcomes.size(); ++i) {
    const auto [value, probability] = report.odds.outcomes[i];
    Json& outcome = list.emplace_back();
    outcome["value"] = has_value ? value_json(report.rules, report.type, value) : Json();
    outcome["probability"] = number_json(probability);
    if (report.numeric()) {
      outcome["at_least"] = number_json(report.summary->at_least[i]);
      outcome["at_most"] = number_json(report.summary->at_most[i]);
    }
    if (report.sampled()) outcome["interval"] = interval_json(chance_interval(probability, report.odds.trials));
  }
  return list;
}

Json mishaps_json(const Odds& odds) {
  Json list = Json::array();
  for (const Odds::Mishap& mishap : odds.mishaps) {
    Json& item = list.emplace_back();
    item["message"] = mishap.failure.message;
    item["probability"] = number_json(mishap.probability);
    item["refused"] = mishap.status == Status::Refused;
    add_location(item, Location(mishap.failure.place));
  }
  return list;
}

}  // namespace

void add_odds(Json& reply, const OddsReport& report) {
  const Odds& odds = report.odds;
  reply["exact"] = !report.sampled();
  reply["mean"] = report.has_mean() ? number_json(report.summary->mean) : Json();
  if (report.sampled() && report.has_mean()) {
    reply["interval"] = interval_json(report.numeric() ? mean_interval(odds, *report.summary)
                                                       : chance_interval(report.summary->mean, odds.trials));
  }
  if (report.numeric()) {
    reply["deviation"] = odds.has_deviation ? number_json(report.summary->deviation) : Json();
    for (size_t i = 0; i < OddsSummary::percents.size(); ++i) {
      reply["percentiles"][std::to_string(OddsSummary::percents[i])] = number_json(report.summary->percentiles[i]);
    }
  }
  reply["unresolved"] = number_json(odds.unresolved);
  reply["never_ends"] = number_json(odds.never_ends);
  reply["faults"] = mishaps_json(odds);
  reply[report.sampled() ? "trials" : "states"] = report.sampled() ? odds.trials : odds.states;
  reply["outcomes"] = outcomes_json(report);
}

}  // namespace sw
