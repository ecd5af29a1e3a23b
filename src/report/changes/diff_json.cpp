#include <nlohmann/json.hpp>

#include "report/changes/balance_words.h"
#include "report/changes/diff_report.h"
#include "report/changes/outcome_words.h"
#include "report/sweep/table_report.h"

namespace sw {
namespace {

void add_changes_json(Json& object, const std::vector<RuleChange>& changes, const std::vector<Rename>& renames) {
  object["changes"] = Json::array();
  object["hidden_changes"] = Json::array();
  for (const RuleChange& change : changes) {
    Json& list = object[change.hidden ? "hidden_changes" : "changes"];
    list.push_back({{"change", change_word(change.what)},
                    {"sort", change.sort},
                    {"name", change.name},
                    {"subject", change.subject},
                    {"about", change.about},
                    {"old", change.before},
                    {"new", change.after},
                    {"text", change.text}});
    add_location(list.back(), change.location);
  }
  object["renames"] = Json::array();
  for (const Rename& rename : renames) {
    if (!rename.hidden) object["renames"].push_back({{"old", rename.before}, {"new", rename.after}});
  }
}

Json case_json(const Comparison& comparison, const Outcome& outcome, const Outcome::Case& one) {
  Json at = Json::object();
  for (size_t i = 0; i < one.where.size(); ++i) {
    at[outcome.axes[i].name] = point_json(comparison.after.rules, outcome.axes[i], one.where[i]);
  }
  const auto value = [](const Outline& outline, Type type, Value of) {
    return is_nothing(of) ? Json() : value_json(outline.rules, type, of);
  };
  return {{"at", std::move(at)},
          {"old", value(comparison.before, outcome.types[0], one.before)},
          {"new", value(comparison.after, outcome.types[1], one.after)},
          {"share", number_json(one.share)},
          {"points", one.points}};
}

Json outcome_json(const Comparison& comparison, const Outcome& outcome) {
  constexpr std::array sorts = {"kind", "preset", "effect", "call", "asked"};
  Json over = Json::array();
  for (const Axis& axis : outcome.axes) over.push_back(axis.name);
  const auto most = [&](const Outcome::Group& group) {
    return group.count == 0 ? Json() : case_json(comparison, outcome, group.most);
  };
  return {{"tried", sorts[static_cast<size_t>(outcome.tried)]},
          {"who", outcome.who},
          {"when", outcome.moment},
          {"stat", outcome.stat},
          {"label", outcome.title},
          {"over", std::move(over)},
          {"exhaustive", outcome.exhaustive},
          {"cases", outcome.cases},
          {"rises", outcome.rises.count},
          {"falls", outcome.falls.count},
          {"same", outcome.same.count},
          {"differs", outcome.differs.count},
          {"lower_is_better", outcome.display.lower_is_better},
          {"biggest_rise", most(outcome.rises)},
          {"biggest_fall", most(outcome.falls)},
          {"biggest_share", case_json(comparison, outcome, outcome.largest)},
          {"held", outcome.held},
          {"text", OutcomeWords(comparison, outcome).sentence()}};
}

}  // namespace

void add_diff_json(Json& reply, const DiffReport& report) {
  add_changes_json(reply, report.comparison.changes, report.comparison.renames);
  reply["outcomes"] = Json::array();
  reply["hidden_outcomes"] = Json::array();
  for (const Outcome& outcome : report.outcomes.moved)
    reply[outcome.hidden ? "hidden_outcomes" : "outcomes"].push_back(outcome_json(report.comparison, outcome));
  reply["unmoved"] = report.outcomes.unmoved;
  reply["reshaped"] = report.outcomes.reshaped;
  reply["unmeasured"] = Json::array();
  for (const auto& [change, reason] : report.outcomes.unmeasured)
    reply["unmeasured"].push_back({{"text", report.comparison.changes[change].text}, {"reason", reason}});
  reply["balance"] = balance_json(report.balance);
  reply["untried"] = Json::array();
  for (const auto& [who, reason, hidden] : report.outcomes.untried)
    reply["untried"].push_back({{"who", who}, {"reason", reason}});
}

void add_history_json(Json& reply, const PackHistory& history) {
  Json revisions = Json::array();
  Json all = Json::array();
  for (const RevisionChanges& revision : history.revisions) {
    Json entry = {{"name", revision.name}, {"label", revision.label}, {"doc", revision.doc}, {"date", revision.date}};
    add_changes_json(entry, revision.changes, revision.renames);
    for (Json change : entry["changes"]) {
      change["revision"] = revision.name;
      all.push_back(std::move(change));
    }
    revisions.push_back(std::move(entry));
  }
  reply["revisions"] = std::move(revisions);
  reply["changes"] = std::move(all);
}

}  // namespace sw
