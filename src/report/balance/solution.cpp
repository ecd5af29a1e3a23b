#include "report/balance/solution.h"

#include <nlohmann/json.hpp>

#include "analysis/precision.h"
#include "base/text.h"
#include "report/text_table.h"

namespace sw::solve {
namespace {

std::string value_text(const Variable& variable, double value) {
  return variable.tunable.display.percent ? format_number(100 * value) + "%" : format_number(value, 15);
}

// Figures that differ never look alike, nor does one that misses look like its goal.
std::array<std::string, 2> figure_texts(const Goal& goal, const std::array<Reading, 2>& readings) {
  const double scale = goal.percent ? 100 : 1;
  std::vector<double> figures;
  for (const Reading& reading : readings) {
    figures.push_back(scale * reading.figure);
    if (!reading.met) figures.insert(figures.end(), {scale * reading.low, scale * reading.high});
  }
  const int digits = digits_to_tell_apart(figures, goal.percent ? 4 : 6);
  const auto text = [&](const Reading& reading) -> std::string {
    if (!goal.has_figure) return reading.met ? "true" : "false";
    if (goal.percent) return format_number(100 * reading.figure, digits) + "%";
    return format_number(reading.figure, std::fabs(reading.figure) < 1000 ? digits : std::max(digits, 12));
  };
  return {text(readings[0]), text(readings[1])};
}

std::string verdict(const Solution& solution) {
  const bool several = solution.goals.size() > 1;
  const char* goals = several ? "the goals" : "the goal";
  const std::string tried = join(solution.tried, solution.variables.size() > 1 ? " combinations" : " values");
  const char* start = solution.stopped ? "Stopped early. " : "";
  if (solution.answer.met && solution.lines.empty()) return join("The rules meet ", goals, " already.");
  if (solution.answer.met && solution.proven) return join("Met. Proven: no smaller change meets ", goals, ".");
  if (solution.answer.met) return join(start, "Met, with the smallest change among the ", tried, " that were tried.");
  const char* none = std::ranges::any_of(solution.variables, &Variable::is_cut)
                         ? "No value that the rules allow in that range"
                         : "No value in range";
  if (solution.proven) return join(none, " meets ", goals, ": each was tried. This is the nearest.");
  return join(start, none, " was found to meet ", goals, ". This is the nearest of the ", tried, " that were tried.");
}

std::string reasons(const Solution& solution) {
  std::string text;
  for (const Variable& variable : solution.variables) {
    if (!variable.is_cut || solution.answer.met) continue;
    text += join("The range of ", quote(variable.name), " was cut to ", value_text(variable, variable.dial.low), "..",
                 value_text(variable, variable.dial.high), ", since its declaration allows no more.\n");
  }
  if (const auto& jump = solution.jump) {
    const auto [from, to] = figure_texts(solution.goals[jump->goal], jump->readings);
    const Variable& variable = solution.variables[0];
    text += join("The figure jumps from ", from, " to ", to, " as ", quote(variable.name), " goes from ",
                 value_text(variable, jump->values[0]), " to ", value_text(variable, jump->values[1]),
                 ". To allow for that, widen the goal with `within` or a range.\n");
  }
  for (const size_t idle : solution.idle) {
    text += join(quote(solution.variables[idle].name),
                 " made no difference. Do the goals use it, and does nothing else give its value?\n");
  }
  return text;
}

}  // namespace

std::string render(const Solution& solution, const std::string& revision, const Style& style) {
  TextTable table("lrlll", 2);
  for (size_t i = 0; i < solution.variables.size(); ++i) {
    const Variable& variable = solution.variables[i];
    const Tunable& tunable = variable.tunable;
    const std::string before = !is_nothing(tunable.value) ? value_text(variable, tunable.value)
                               : tunable.formula          ? tunable.formula->place.excerpt()
                                                          : "not given";
    if (solution.changes(i)) {
      table.row({{variable.name}, {before}, {"→"}, {value_text(variable, solution.answer.point[i]), Ink::Bold}});
    } else {
      table.row({{variable.name}, {before}, {}, {"stays", Ink::Dim}});
    }
  }
  for (size_t i = 0; i < solution.goals.size(); ++i) {
    const Goal& goal = solution.goals[i];
    const Reading& after = solution.answer.readings[i];
    const auto [from, to] = figure_texts(goal, {solution.before.empty() ? after : solution.before[i], after});
    table.row({{goal.text},
               {solution.before.empty() ? "no figure" : from},
               {"→"},
               {to, Ink::Bold},
               {after.met ? "met" : "missed", after.met ? Ink::Good : Ink::Bad}});
  }
  return join(table.render(style), style.paint(solution.answer.met ? Ink::Good : Ink::Bad, verdict(solution)), "\n",
              reasons(solution), revision.empty() ? "" : "\n", revision);
}

void add_json(Json& reply, const Solution& solution, const std::string& revision) {
  reply["met"] = solution.answer.met;
  reply["proven"] = solution.proven;
  reply["tried"] = solution.tried;
  reply["values"] = reply["old_values"] = reply["ranges"] = Json::object();
  for (size_t i = 0; i < solution.variables.size(); ++i) {
    reply["values"][solution.variables[i].name] = number_json(solution.answer.point[i]);
    reply["old_values"][solution.variables[i].name] = number_json(solution.variables[i].tunable.value);
    const Dial& dial = solution.variables[i].dial;
    reply["ranges"][solution.variables[i].name] = {{"low", number_json(dial.low)}, {"high", number_json(dial.high)}};
  }
  reply["results"] = Json::array();
  for (size_t i = 0; i < solution.goals.size(); ++i) {
    const auto figure = [&](const Reading& of) {
      return solution.goals[i].has_figure ? number_json(of.figure) : Json(of.met);
    };
    reply["results"].push_back({{"goal", solution.goals[i].text},
                                {"met", solution.answer.readings[i].met},
                                {"old", solution.before.empty() ? Json() : figure(solution.before[i])},
                                {"new", figure(solution.answer.readings[i])},
                                {"percent", solution.goals[i].percent}});
  }
  reply["revision"] = revision;
}

}  // namespace sw::solve
