#include "report/search/frontier_report.h"

#include <nlohmann/json.hpp>

#include "analysis/precision.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/formats/chart.h"
#include "report/formats/document.h"
#include "report/formats/escape.h"

namespace sw::search {
namespace {

using Goals = std::span<const Problem>;
using Rows = std::vector<std::vector<Line>>;

bool is_share(const Problem& goal) {
  return goal.objective.formula->type == bool_type || sw::is_share(goal.rules(), *goal.objective.formula);
}

// Scores that differ never look alike.
class ScoreWords {
 public:
  ScoreWords(Goals goals, const Frontier& frontier) : goals_(goals) {
    for (size_t i = 0; i < goals.size(); ++i) {
      std::vector<double> scores;
      scores.reserve(frontier.members.size() + frontier.outclassed.size());
      for (const Frontier::Member& member : frontier.members) scores.push_back(member.scores[i]);
      for (const Frontier::Outclassed& item : frontier.outclassed) {
        if (item.with) scores.push_back(item.with->scores[i]);
      }
      digits_[i] = digits_to_tell_apart(scores, is_share(goals[i]) ? 5 : 6);
    }
  }

  std::string operator()(size_t goal, const Rated& rated) const {
    const double score = rated.scores[goal];
    if (is_share(goals_[goal])) return format_number(100 * score, digits_[goal]) + "%";
    return format_number(score, std::fabs(score) < 1e6 ? digits_[goal] : 16);
  }

 private:
  Goals goals_;
  std::array<int, 2> digits_ = {};
};

std::string goal_title(const Problem& goal) { return join(goal.objective.text, goal.sign > 0 ? "" : " (lowest)"); }

std::vector<std::string> choice_texts(const Problem& problem, const std::vector<Id>& choices) {
  std::vector<std::string> texts;
  texts.reserve(choices.size());
  for (const Id choice : choices) texts.push_back(problem.choices[choice].text);
  return texts;
}

// A unit of a share is one point of it.
std::string rates_text(Goals goals, const Frontier::Member& member) {
  if (!member.rates) return "a compromise";
  const auto [low, high] = *member.rates;
  const auto rate = [&](double of) {
    return format_number(of * (is_share(goals[0]) ? 100 : 1) / (is_share(goals[1]) ? 100 : 1), 3) +
           (is_share(goals[0]) ? "%" : "");
  };
  if (!number::finite(high)) return rate(low) + " or more";
  return low == 0 ? "up to " + rate(high) : rate(low) == rate(high) ? rate(low) : join(rate(low), " to ", rate(high));
}

void add_members(Document& document, Goals goals, const Frontier& frontier) {
  const bool has_rates = frontier.proven && frontier.members.size() > 1;
  const ScoreWords score(goals, frontier);
  Rows rows(1);
  for (const Problem& goal : goals) rows[0].push_back({goal_title(goal)});
  rows[0].push_back({"Build"});
  if (has_rates)
    rows[0].push_back({join("Best if ", is_share(goals[1]) ? "1% " : "1 ", goals[1].objective.text, " is worth")});
  for (const Frontier::Member& member : frontier.members) {
    std::vector<Line>& cells = rows.emplace_back();
    for (size_t i = 0; i < goals.size(); ++i) cells.push_back({score(i, member)});
    cells.push_back({{member.who, Span::Code}, member.ties.empty() ? "" : join(", or ", member.ties.size(), " more")});
    if (has_rates) cells.push_back({rates_text(goals, member)});
  }
  document.grid(std::move(rows), std::string(goals.size(), 'r') + "ll");
}

void add_outclassed(Document& document, Goals goals, const Frontier& frontier) {
  const ScoreWords score(goals, frontier);
  Rows rows = {{{"Never picked"}, {"Beaten by"}}};
  for (const Problem& goal : goals) rows[0].push_back({goal_title(goal)});
  rows[0].push_back({"In"});
  for (const Frontier::Outclassed& item : frontier.outclassed) {
    std::vector<Line>& cells = rows.emplace_back();
    cells.push_back({{goals[0].choices[item.choice].text, Span::Code}});
    cells.push_back({!item.with            ? "fits no build"
                     : item.rivals.empty() ? "going without"
                                           : and_list(choice_texts(goals[0], item.rivals))});
    for (size_t i = 0; i < goals.size(); ++i) {
      const std::string best = score(i, frontier.members[item.member]);
      const std::string its = item.with ? score(i, *item.with) : "";
      cells.push_back({!item.with || its == best ? its : join(its, " → ", best)});
    }
    cells.push_back(item.with ? Line{{item.with->who, Span::Code}} : Line{""});
  }
  document.grid(std::move(rows), "ll" + std::string(goals.size(), 'r') + "l");
}

Document frontier_document(Goals goals, const Frontier& frontier) {
  Document document;
  add_members(document, goals, frontier);
  if (!frontier.proven) {
    document.paragraph({{"Not proven: there may be other builds, and better ones.", Span::Bad}});
    return document;
  }
  document.paragraph({{goals.size() > 1 ? "Proven: no other build is better on one goal and as good on the other."
                                        : "Proven: no build is better.",
                       Span::Good}});
  if (!frontier.outclassed.empty()) {
    add_outclassed(document, goals, frontier);
  } else if (!goals[0].choices.empty()) {
    document.paragraph(
        {frontier.knows_ties
             ? "Each choice is picked by one of these builds."
             : "Which choices are never picked was not worked out: it was stopped, or too many builds tie."});
  }
  return document;
}

std::string frontier_csv(Goals goals, const Frontier& frontier) {
  std::vector<std::string> cells = {"sort", "who", "choice", "beaten_by"};
  for (const Problem& goal : goals) cells.push_back(csv_cell(goal.objective.text));
  std::string out = csv_record(cells);
  const auto add = [&](const char* sort, const Rated* rated, const std::string& choice, const std::string& rivals) {
    cells = {sort, rated ? csv_cell(rated->who) : "", csv_cell(choice), csv_cell(rivals)};
    for (size_t i = 0; i < goals.size(); ++i) cells.push_back(rated ? format_number(rated->scores[i], 15) : "");
    out += csv_record(cells);
  };
  for (const Frontier::Member& member : frontier.members) {
    add(frontier.proven ? "best" : "unproven", &member, "", "");
    for (const Rated& tie : member.ties) add("tie", &tie, "", "");
  }
  for (const Frontier::Outclassed& item : frontier.outclassed)
    add("never picked", item.with ? &*item.with : nullptr, goals[0].choices[item.choice].text,
        comma_list(choice_texts(goals[0], item.rivals)));
  return out;
}

std::string frontier_svg(Goals goals, const Frontier& frontier) {
  const ScoreWords score(goals, frontier);
  std::array<Series, 2> axes;
  std::vector<std::string> labels;
  for (size_t i = 0; i < axes.size(); ++i) axes[i] = {.title = goal_title(goals[i]), .percent = is_share(goals[i])};
  for (const Frontier::Member& member : frontier.members) {
    labels.push_back(member.who);
    for (size_t i = 0; i < axes.size(); ++i) {
      axes[i].values.push_back(member.scores[i]);
      axes[i].texts.push_back(score(i, member));
    }
  }
  const ChartTitle title{"The best builds for each mix of two goals",
                         frontier.proven ? "" : "Not proven: there may be other builds"};
  return scatter_chart(title, axes[1], axes[0], labels);
}

Json rated_json(Goals goals, const Rated& rated) {
  Json scores = Json::array();
  for (size_t i = 0; i < goals.size(); ++i) scores.push_back(number_json(rated.scores[i]));
  const Problem& problem = goals[0];
  Json calls = Json::array();
  for (const Id choice : rated.build.choices)
    calls.push_back(effect_call_json(problem.rules(), problem.choices[choice].text));
  Json inputs = Json::object();
  for (size_t i = 0; i < problem.shares.size(); ++i) {
    if (const Share& share = problem.shares[i]; share.member != no_id)
      inputs[problem.rules().member(share.member).name] = number_json(share.start + rated.build.points[i]);
  }
  return {{"scores", std::move(scores)},
          {"effects", choice_texts(problem, rated.build.choices)},
          {"calls", std::move(calls)},
          {"inputs", std::move(inputs)},
          {"who", rated.who}};
}

}  // namespace

std::string render(Goals goals, const Frontier& frontier, std::string_view format, const Style& style) {
  if (format == "csv") return frontier_csv(goals, frontier);
  return format == "svg" ? frontier_svg(goals, frontier)
                         : render_document(frontier_document(goals, frontier), format, style);
}

void add_json(Json& reply, Goals goals, const Frontier& frontier) {
  reply["proven"] = frontier.proven;
  reply["goals"] = Json::array();
  for (const Problem& goal : goals)
    reply["goals"].push_back(
        {{"formula", goal.objective.text}, {"minimize", goal.sign < 0}, {"percent", is_share(goal)}});
  reply["results"] = Json::array();
  for (const Frontier::Member& member : frontier.members) {
    Json entry = rated_json(goals, member);
    entry["ties"] = Json::array();
    for (const Rated& tie : member.ties) entry["ties"].push_back(tie.who);
    entry["rates"] = member.rates
                         ? Json{{"low", number_json((*member.rates)[0])}, {"high", number_json((*member.rates)[1])}}
                         : Json();
    reply["results"].push_back(std::move(entry));
  }
  reply["never_picked"] = frontier.knows_ties ? Json::array() : Json();
  for (const Frontier::Outclassed& item : frontier.outclassed) {
    reply["never_picked"].push_back({{"choice", goals[0].choices[item.choice].text},
                                     {"beaten_by", choice_texts(goals[0], item.rivals)},
                                     {"with", item.with ? rated_json(goals, *item.with) : Json()},
                                     {"result", item.with ? Json(item.member) : Json()}});
  }
}

}  // namespace sw::search
