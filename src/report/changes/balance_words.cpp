#include "report/changes/balance_words.h"

#include <nlohmann/json.hpp>

#include "analysis/diff/moves.h"
#include "base/text.h"

namespace sw {
namespace {

// With as few digits as tell them apart.
std::array<std::string, 2> shown_figures(const BalanceChanges::Move& move) {
  std::array<std::string, 2> shown;
  const auto text = [](const std::optional<BalanceFigure>& figure, int digits) -> std::string {
    if (!figure) return "";
    if (figure->percent) return format_number(100 * figure->value, digits) + "%";
    return format_number(figure->value, std::fabs(figure->value) < 1000 ? digits : digits + 5);
  };
  for (int digits = 4; digits <= 12 && shown[0] == shown[1]; digits += 4)
    shown = {text(move.before, digits), text(move.after, digits)};
  return shown;
}

}  // namespace

Line move_words(const BalanceChanges::Move& move) {
  const BalanceFigure& figure = move.latest();
  const auto [before, after] = shown_figures(move);
  const std::string change = !move.before  ? join(after, " (new)")
                             : !move.after ? join("was ", before, ", and is no longer checked")
                                           : join(before, " → ", after);
  Line line{{figure.formula, Span::Code}, join(figure.turn.empty() ? "" : " for ", figure.turn, ": ", change)};
  if (move.after && !move.after->holds) {
    const char* verdict = !move.before ? "fails " : move.breaks() ? "now fails " : "still fails ";
    const bool starts_with_it = figure.statement.starts_with(figure.formula + " ");
    line.insert(line.end(), {", and ",
                             {verdict, Span::Bad},
                             {figure.statement.substr(starts_with_it ? figure.formula.size() + 1 : 0), Span::Code}});
  } else if (move.after && move.before && !move.before->holds) {
    line.insert(line.end(), {", and ", {"now holds", Span::Good}});
  }
  return line;
}

std::string stop_words(const BalanceChanges::Stop& stop) {
  const char* rules = !stop.in_old ? "the new rules" : stop.in_new ? "both rules" : "the old rules";
  return join("the test \"", stop.test, "\" stops early under ", rules, ": ", stop.reason);
}

double share_of(const BalanceChanges::Move& move) {
  if (!move.before || !move.after || same_figure(move.before->value, move.after->value, move.after->percent)) return 0;
  return share_moved(move.before->value, move.after->value, move.after->percent);
}

void add_balance(Document& document, const BalanceChanges& changes) {
  if (changes.moved.empty() && changes.stopped.empty() && changes.steady == 0) return;
  document.heading(2, "Balance tests");
  const std::string* test = nullptr;
  for (const BalanceChanges::Move& move : changes.moved) {
    if (!test || *test != move.test) document.bullet({move.test});
    test = &move.test;
    document.bullet(move_words(move), 2);
  }
  for (const BalanceChanges::Stop& stop : changes.stopped) document.bullet({"Not measured: " + stop_words(stop)});
  if (changes.steady > 0)
    document.paragraph(
        {join(counted(changes.steady, changes.moved.empty() ? "figure" : "other figure"), " did not move.")});
}

Json figure_json(const BalanceFigure& figure) {
  Json object{{"statement", figure.statement},      {"formula", figure.formula}, {"for", figure.turn},
              {"value", number_json(figure.value)}, {"percent", figure.percent}, {"holds", figure.holds}};
  add_location(object, figure.location);
  return object;
}

Json balance_json(const BalanceChanges& changes) {
  Json object{{"moved", Json::array()}, {"stopped", Json::array()}, {"steady", changes.steady}};
  for (const BalanceChanges::Move& move : changes.moved) {
    object["moved"].push_back({{"test", move.test},
                               {"old", move.before ? figure_json(*move.before) : Json()},
                               {"new", move.after ? figure_json(*move.after) : Json()},
                               {"text", plain_text(move_words(move))}});
  }
  for (const BalanceChanges::Stop& stop : changes.stopped)
    object["stopped"].push_back(
        {{"test", stop.test}, {"reason", stop.reason}, {"old", stop.in_old}, {"new", stop.in_new}});
  return object;
}

}  // namespace sw
