#include "report/search/builds.h"

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "report/text_table.h"
#include "rules/model/describe.h"

namespace sw::search {

namespace {

// Scores that differ in the sixth digit must still look different.
std::string score_text(const Problem& problem, double score) {
  constexpr int digits = 7;
  const Expr& formula = *problem.objective.formula;
  const bool percent = formula.node == Node::Member && problem.rules().members[formula.id].display.percent;
  if (percent) return format_number(100 * score, digits) + "%";
  return format_number(score, std::fabs(score) < 1e7 ? digits : 16);
}

double gain_of(double score, double start) {
  return std::fabs(score - start) <= std::fabs(start) * 0x1p-44 ? 0 : score - start;
}

TextTable::Cell gain_cell(const Problem& problem, double score, const std::optional<double>& start) {
  if (!start) return {};
  const double gain = gain_of(score, *start);
  if (gain == 0) return {"0", Ink::Dim};
  return {join(gain > 0 ? "+" : "", score_text(problem, gain)), problem.sign * gain > 0 ? Ink::Good : Ink::Bad};
}

std::string heading(const Problem& problem, const std::optional<double>& start, const Style& style) {
  return join(problem.sign > 0 ? "Highest " : "Lowest ", style.paint(Ink::Bold, problem.objective.text),
              start ? join(", from ", score_text(problem, *start)) : "", "\n");
}

std::string verdict(const Problem& problem, const Best& best, const Style& style) {
  if (best.proven) return style.paint(Ink::Good, "Proven: no build is better.");
  const std::string limit = number::finite(best.bound) ? join("no build is ", problem.sign > 0 ? "above " : "below ",
                                                              score_text(problem, best.bound), ".")
                                                       : "there may be a better build.";
  return style.paint(Ink::Warning, "Not proven: " + limit);
}

Json score_json(double score, const std::optional<double>& start) {
  return {{"score", number_json(score)}, {"gain", start ? number_json(gain_of(score, *start)) : Json()}};
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace

std::string render(const Problem& problem, const Best& best, const Style& style) {
  TextTable table("rr", 2);
  for (const Result& result : best.results)
    table.row(
        {{score_text(problem, result.score), Ink::Bold}, gain_cell(problem, result.score, best.start), {result.who}});
  return join(heading(problem, best.start, style), table.render(style), verdict(problem, best, style), "\n");
}

std::string render(const Problem& problem, const Upgrades& upgrades, const Style& style) {
  TextTable table("rr", 2);
  for (const Upgrade& upgrade : upgrades.results) {
    const std::string step = !upgrade.input.empty()   ? join("spend ", problem.points, " on ", upgrade.input)
                             : upgrade.remove.empty() ? join("add ", upgrade.add)
                                                      : join("swap ", upgrade.remove, " for ", upgrade.add);
    table.row(
        {{score_text(problem, upgrade.score), Ink::Bold}, gain_cell(problem, upgrade.score, upgrades.start), {step}});
  }
  return join(heading(problem, upgrades.start, style),
              table.empty() && upgrades.complete ? "No single step is allowed.\n" : table.render(style),
              upgrades.complete ? "" : "Stopped before every step was tried.\n");
}

void add_json(Json& reply, const Rules& rules, const Best& best) {
  reply["proven"] = best.proven;
  reply["bound"] = number_json(best.bound);
  reply["start"] = best.start ? number_json(*best.start) : Json();
  Json& results = reply["results"] = Json::array();
  for (const Result& result : best.results) {
    Json entry = score_json(result.score, best.start);
    entry["effects"] = result.effects;
    entry["calls"] = Json::array();
    for (const std::string& effect : result.effects) entry["calls"].push_back(effect_call_json(rules, effect));
    entry["inputs"] = Json::object();
    for (const auto& [input, value] : result.inputs) entry["inputs"][input] = number_json(value);
    entry["who"] = result.who;
    results.push_back(std::move(entry));
  }
}

void add_json(Json& reply, const Upgrades& upgrades) {
  reply["complete"] = upgrades.complete;
  reply["start"] = upgrades.start ? number_json(*upgrades.start) : Json();
  Json& results = reply["results"] = Json::array();
  for (const Upgrade& upgrade : upgrades.results) {
    Json entry = score_json(upgrade.score, upgrades.start);
    entry["add"] = text_or_null(upgrade.add);
    entry["remove"] = text_or_null(upgrade.remove);
    entry["input"] = text_or_null(upgrade.input);
    entry["who"] = upgrade.who;
    entry["do"] = text_or_null(upgrade.statements);
    results.push_back(std::move(entry));
  }
}

}  // namespace sw::search
