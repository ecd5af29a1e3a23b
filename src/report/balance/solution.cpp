#include "report/balance/solution.h"

#include <nlohmann/json.hpp>

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/text_table.h"

namespace sw::solve {
namespace {

std::string value_text(const Variable& variable, double value) {
  return variable.tunable.display.percent ? format_number(100 * value) + "%" : format_number(value, 15);
}

std::string figure_text(const Goal& goal, double figure, int digits = 4) {
  if (!goal.has_figure) return figure != 0 ? "true" : "false";
  if (goal.percent) return format_number(100 * figure, digits) + "%";
  return format_number(figure, std::fabs(figure) < 1000 ? digits + 2 : 12);
}

// A figure that misses never looks like its goal.
std::string reading_text(const Goal& goal, const Reading& reading) {
  const auto looks_like = [&](double end) {
    return number::finite(end) && figure_text(goal, end) == figure_text(goal, reading.figure);
  };
  return figure_text(goal, reading.figure,
                     !reading.met && (looks_like(reading.low) || looks_like(reading.high)) ? 12 : 4);
}

std::string verdict(const Solution& solution) {
  const bool several = solution.goals.size() > 1;
  const char* goals = several ? "the goals" : "the goal";
  const std::string tried = join(solution.tried, solution.variables.size() > 1 ? " combinations" : " values");
  const char* start = solution.stopped ? "Stopped early. " : "";
  if (solution.answer.met && solution.lines.empty()) return join("The rules meet ", goals, " already.");
  if (solution.answer.met && solution.proven) return join("Met. Proven: no smaller change meets ", goals, ".");
  if (solution.answer.met) return join(start, "Met, with the smallest change among the ", tried, " that were tried.");
  if (solution.proven) return join("No value in range meets ", goals, ": each was tried. This is the nearest.");
  return join(start, "No value in range was found to meet ", goals, ". This is the nearest of the ", tried,
              " that were tried.");
}

std::string reasons(const Solution& solution) {
  std::string text;
  if (const auto& jump = solution.jump) {
    const Goal& goal = solution.goals[jump->goal];
    const Variable& variable = solution.variables[0];
    text +=
        join("The figure jumps from ", figure_text(goal, jump->figures[0]), " to ", figure_text(goal, jump->figures[1]),
             " as ", quote(variable.name), " goes from ", value_text(variable, jump->values[0]), " to ",
             value_text(variable, jump->values[1]), ". To allow for that, widen the goal with `within` or a range.\n");
  }
  for (const size_t idle : solution.idle) {
    text += join(quote(solution.variables[idle].name),
                 " made no difference. Do the goals use it, and does nothing else give its value?\n");
  }
  return text;
}

}  // namespace

std::string revision_text(const Pack& pack, std::string_view lines) {
  if (lines.empty()) return "";
  std::string name = "tuning";
  for (int n = 2; find_named(pack.revisions, name) != no_id || find_named(pack.variants, name) != no_id; ++n)
    name = join("tuning_", n);
  const std::vector<std::string>& variants = pack.selection.variants;
  std::string text = variants.empty() ? join("revision ", name) : join("variant ", name, ": ", comma_list(variants));
  text += " {\n";
  for (const char c : lines) text += join(text.ends_with('\n') ? "  " : "", std::string_view(&c, 1));
  return text + "}\n";
}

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
    table.row({{goal.text},
               {solution.before.empty() ? "no figure" : reading_text(goal, solution.before[i])},
               {"→"},
               {reading_text(goal, after), Ink::Bold},
               {after.met ? "met" : "missed", after.met ? Ink::Good : Ink::Bad}});
  }
  return join(table.render(style), style.paint(solution.answer.met ? Ink::Good : Ink::Bad, verdict(solution)), "\n",
              reasons(solution), revision.empty() ? "" : "\n", revision);
}

void add_json(Json& reply, const Solution& solution, const std::string& revision) {
  reply["met"] = solution.answer.met;
  reply["proven"] = solution.proven;
  reply["tried"] = solution.tried;
  reply["values"] = reply["old_values"] = Json::object();
  for (size_t i = 0; i < solution.variables.size(); ++i) {
    reply["values"][solution.variables[i].name] = number_json(solution.answer.point[i]);
    reply["old_values"][solution.variables[i].name] = number_json(solution.variables[i].tunable.value);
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
