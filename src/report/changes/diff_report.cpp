#include "report/changes/diff_report.h"

#include <algorithm>
#include <array>

#include "analysis/diff/moves.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/changes/balance_words.h"
#include "report/changes/outcome_words.h"
#include "report/formats/document.h"
#include "report/formats/escape.h"
#include "report/sweep/table_report.h"

namespace sw {
namespace {

// Null if there is something.
const char* nothing_to_list(const std::vector<RuleChange>& changes) {
  if (changes.empty()) return "No rule changed.";
  return std::ranges::all_of(changes, &RuleChange::hidden) ? "Only rules that are not shown changed." : nullptr;
}

// Those that are not shown are only counted. Empty if there are none.
std::string hidden_doubts(const DiffReport& report) {
  const auto count = std::ranges::count_if(report.outcomes.unmeasured, [&](const OutcomeSet::Unmeasured& one) {
    return report.comparison.changes[one.change].hidden;
  });
  if (count == 0) return "";
  return count == 1 ? "1 change to a rule that is not shown" : join(count, " changes to rules that are not shown");
}

void add_changes(Document& document, const std::vector<RuleChange>& changes, const std::vector<Rename>& renames) {
  for (const RuleChange& change : changes) {
    if (!change.hidden) document.bullet({change.text});
  }
  if (const char* words = nothing_to_list(changes)) document.paragraph({words});
  std::vector<std::string> pairs;
  for (const Rename& rename : renames) {
    if (!rename.hidden) pairs.push_back(join(rename.before, " → ", rename.after));
  }
  if (!pairs.empty()) document.paragraph({"Only the name differs: " + comma_list(pairs)});
}

// A kind's outcome, or one that was asked for, is told in full.
void add_outcome_in_full(Document& document, const OutcomeWords& words, const Outcome& outcome,
                         const std::string& who) {
  document.bullet({who.empty() ? capitalized(words.verdict()) : join(who, ": ", words.verdict())});
  if (words.is_told_case_by_case()) return;
  const auto add_group = [&](const char* heading, Span::Look look, const Outcome::Group& group, const char* extreme) {
    std::string text = group.count == 1 && extreme ? "" : words.members(group);
    if (group.count > 0 && extreme) {
      text += join(text.empty() ? "" : "; ", group.count == 1 ? "" : extreme, words.move(group.most));
    }
    if (group.count > 0 && !text.empty()) document.bullet({{heading, look}, text}, 2);
  };
  const bool turned = outcome.display.lower_is_better;
  add_group(turned ? "Rises (worse): " : "Rises: ", turned ? Span::Bad : Span::Good, outcome.rises, "at most ");
  add_group(turned ? "Falls (better): " : "Falls: ", turned ? Span::Good : Span::Bad, outcome.falls, "at most ");
  add_group("Changes: ", Span::Plain, outcome.differs, "for one, ");
  add_group("Stays: ", Span::Plain, outcome.same, nullptr);
  const double told = std::max(std::fabs(outcome.rises.most.share), std::fabs(outcome.falls.most.share));
  if (outcome.differs.count == 0 && exceeds(outcome.largest.share, told)) {
    document.bullet({"Most in proportion: " + words.move(outcome.largest)}, 2);
  }
}

// Those whose figures are all the same share a line.
void add_outcomes_of_stat(Document& document, const Comparison& comparison, std::vector<const Outcome*> outcomes) {
  constexpr size_t most_lines = 12;
  constexpr size_t most_names = 4;
  std::ranges::stable_sort(outcomes, [](const Outcome* a, const Outcome* b) {
    if (a->tried == Tried::Kind || b->tried == Tried::Kind) return a->tried < b->tried;
    return std::fabs(a->largest.share) > std::fabs(b->largest.share);
  });
  std::vector<std::vector<const Outcome*>> lines;
  std::map<std::string, size_t> by_figures;
  for (const Outcome* outcome : outcomes) {
    const OutcomeWords words(comparison, *outcome);
    const std::string group = outcome->effect.empty() ? join(static_cast<int>(outcome->tried)) : outcome->bearer;
    const std::string figures = join(group, "\n", outcome->moment, words.verdict(), words.extremes());
    const auto [line, is_new] = by_figures.try_emplace(figures, lines.size());
    if (is_new) lines.emplace_back();
    lines[line->second].push_back(outcome);
  }

  size_t left_out = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    Outcome shown = *lines[i][0];
    std::string& varying = shown.effect.empty() ? shown.bearer : shown.effect;
    std::vector<std::string> names;
    for (const Outcome* member : lines[i]) names.push_back(shown.effect.empty() ? member->bearer : member->effect);
    varying = and_list(names, most_names, shown.effect.empty() ? "and" : "or");
    const OutcomeWords words(comparison, shown);
    if (shown.tried != Tried::Preset && shown.tried != Tried::Effect) {
      add_outcome_in_full(document, words, shown, words.who());
    } else if (i < most_lines) {
      document.bullet({join(words.who(), ": ", words.verdict(), words.extremes())});
    } else {
      left_out += names.size();
    }
  }
  if (left_out > 0)
    document.bullet({join("And ", left_out, " more that move no further; CSV and JSON have them all.")});
}

Document diff_document(const DiffReport& report) {
  Document document;
  document.heading(1, join(report.old_name, " → ", report.new_name));
  document.heading(2, "Rules");
  add_changes(document, report.comparison.changes, report.comparison.renames);

  const OutcomeSet& outcomes = report.outcomes;
  if (report.comparison.changes.empty() && outcomes.moved.empty()) return document;
  const bool only_doubts = outcomes.moved.empty() && outcomes.unmoved.empty() && outcomes.reshaped.empty() &&
                           outcomes.untried.empty() && !outcomes.unmeasured.empty();
  if (!only_doubts) document.heading(2, outcomes.asked ? "Outcomes of your question" : "Outcomes");
  std::map<std::pair<std::string, std::string>, size_t> positions;
  std::vector<std::vector<const Outcome*>> by_stat;
  for (const Outcome& outcome : outcomes.moved) {
    if (outcome.hidden) continue;
    const auto [position, is_new] = positions.try_emplace({outcome.stat, outcome.title}, by_stat.size());
    if (is_new) by_stat.emplace_back();
    by_stat[position->second].push_back(&outcome);
  }
  for (const std::vector<const Outcome*>& of_stat : by_stat) {
    document.heading(3, of_stat[0]->title + (of_stat[0]->display.lower_is_better ? " (lower is better)" : ""));
    add_outcomes_of_stat(document, report.comparison, of_stat);
  }
  if (by_stat.empty() && !outcomes.moved.empty()) {
    document.paragraph({"Only what is not shown moved in the cases that were tried."});
  } else if (by_stat.empty() && outcomes.unmeasured.empty()) {
    document.paragraph({"No stat moved in the cases that were tried."});
  }
  const auto add_titles = [&](const char* start, std::vector<std::string> titles) {
    for (std::string& title : titles) title = in_sentence(title);
    if (!titles.empty()) document.paragraph({join(start, and_list(titles), ".")});
  };
  add_titles("Changed in their rules, but the same in every case tried: ", outcomes.unmoved);
  add_titles("Drawn otherwise, with the same mean: ", outcomes.reshaped);
  if (!outcomes.untried.empty()) document.paragraph({"Could not be tried:"});
  for (const auto& [who, reason, hidden] : outcomes.untried)
    document.bullet({hidden ? "something that is not shown" : join(who, ": ", reason)});
  add_balance(document, report.balance);
  if (!outcomes.unmeasured.empty()) document.heading(2, "Not measured");
  for (const auto& [change, reason] : outcomes.unmeasured) {
    const RuleChange& doubt = report.comparison.changes[change];
    if (!doubt.hidden) document.bullet({join(doubt.text, " (", reason, ")")});
  }
  if (const std::string rest = hidden_doubts(report); !rest.empty()) document.bullet({rest});
  return document;
}

std::vector<std::string> change_cells(const RuleChange& change) {
  return {std::string(change_word(change.what)),
          csv_cell(change.subject),
          csv_cell(change.about),
          csv_cell(change.before),
          csv_cell(change.after),
          csv_cell(change.text)};
}

// One rectangle for both parts. An outcome's `old` and `new` are those of the case that moved most in proportion.
std::string diff_csv(const DiffReport& report) {
  const std::vector<std::string> heading = {"change", "subject", "about", "old",   "new",     "text",      "share",
                                            "cases",  "rises",   "falls", "stays", "differs", "exhaustive"};
  std::string out = csv_record(heading);
  const auto add_note = [&](const char* sort, const std::string& text) {
    std::vector<std::string> cells = {sort, "", "", "", "", text};
    cells.resize(heading.size());
    out += csv_record(cells);
  };
  const char* instead = report.comparison.changes.empty() ? nullptr : nothing_to_list(report.comparison.changes);
  if (instead) add_note("none", instead);
  for (const RuleChange& change : report.comparison.changes) {
    if (change.hidden) continue;
    std::vector<std::string> cells = change_cells(change);
    cells.resize(heading.size());
    out += csv_record(cells);
  }
  for (const Outcome& outcome : report.outcomes.moved) {
    if (outcome.hidden) continue;
    const OutcomeWords words(report.comparison, outcome);
    const Outcome::Case& largest = outcome.largest;
    out += csv_record({"outcome", csv_cell(words.who()), csv_cell(outcome.title),
                       csv_value(report.comparison.before.rules, outcome.types[0], largest.before),
                       csv_value(report.comparison.after.rules, outcome.types[1], largest.after),
                       csv_cell(words.sentence()), number::finite(largest.share) ? format_number(largest.share) : "",
                       join(outcome.cases), join(outcome.rises.count), join(outcome.falls.count),
                       join(outcome.same.count), join(outcome.differs.count), outcome.exhaustive ? "true" : "false"});
  }
  for (const BalanceChanges::Move& move : report.balance.moved) {
    const auto value = [](const std::optional<BalanceFigure>& of) { return of ? format_number(of->value, 15) : ""; };
    std::vector<std::string> cells = {"balance",          csv_cell(move.test), csv_cell(move.latest().turn),
                                      value(move.before), value(move.after),   csv_cell(plain_text(move_words(move)))};
    cells.resize(heading.size());
    out += csv_record(cells);
  }
  for (const BalanceChanges::Stop& stop : report.balance.stopped) add_note("unmeasured", csv_cell(stop_words(stop)));
  for (const auto& [change, reason] : report.outcomes.unmeasured) {
    if (report.comparison.changes[change].hidden) continue;
    std::vector<std::string> cells = change_cells(report.comparison.changes[change]);
    cells.front() = "unmeasured";
    cells.back() = csv_cell(reason);
    cells.resize(heading.size());
    out += csv_record(cells);
  }
  if (const std::string rest = hidden_doubts(report); !rest.empty()) add_note("unmeasured", rest);
  return out;
}

std::string history_csv(const PackHistory& history) {
  const std::vector<std::string> heading = {"revision", "label", "date", "change", "subject",
                                            "about",    "old",   "new",  "text"};
  std::string out = csv_record(heading);
  for (const RevisionChanges& revision : history.revisions) {
    const auto add = [&](std::vector<std::string> cells) {
      cells.insert(cells.begin(), {csv_cell(revision.name), csv_cell(revision.label), csv_cell(revision.date)});
      out += csv_record(cells);
    };
    if (const char* words = nothing_to_list(revision.changes)) add({"none", "", "", "", "", words});
    for (const RuleChange& change : revision.changes) {
      if (!change.hidden) add(change_cells(change));
    }
  }
  return out;
}

// "2024-05-05 19:34:05 UTC" for "2024-05-05T19:34:05Z".
std::string readable_date(std::string date) {
  std::ranges::replace(date, 'T', ' ');
  return date.ends_with('Z') ? date.substr(0, date.size() - 1) + " UTC" : date;
}

}  // namespace

std::string_view change_word(RuleChange::What what) {
  constexpr std::array<std::string_view, 4> words = {"added", "removed", "changed", "reordered"};
  return words[what];
}

std::string render_diff(const DiffReport& report, std::string_view format, const Style& style) {
  return format == "csv" ? diff_csv(report) : render_document(diff_document(report), format, style);
}

std::string render_history(const PackHistory& history, std::string_view format, const Style& style) {
  if (format == "csv") return history_csv(history);
  Document document;
  document.heading(1, history.title.empty() ? "History" : "History of " + history.title);
  if (history.revisions.empty()) document.paragraph({"There are no revisions."});
  for (const RevisionChanges& revision : history.revisions) {
    document.heading(2, revision.label);
    if (!revision.name.empty())
      document.paragraph(
          {{"@" + revision.name, Span::Code}, revision.date.empty() ? "" : ", " + readable_date(revision.date)});
    if (!revision.doc.empty()) document.paragraph(doc_line(revision.doc));
    add_changes(document, revision.changes, revision.renames);
  }
  return render_document(document, format, style);
}

}  // namespace sw
