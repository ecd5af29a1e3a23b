// How long an effect lasts, and on what terms it can be had.
#include <algorithm>

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/reference/writer.h"
#include "rules/model/constants.h"

namespace sw {
namespace {

bool is_about_time(ClauseKind kind) { return kind == ClauseKind::Pace || kind == ClauseKind::StacksUpTo; }

}  // namespace

Line ReferenceWriter::event_count(const Prose& prose, const Clause& clause) const {
  const std::string event = in_sentence(rules_.events[clause.subject]);
  if (prose.fixed_value(*clause.formula) == 1) {
    return clause.on_source ? say("until its source's next “{}” event", event)
                            : say("until the next “{}” event", event);
  }
  const Line count = prose.formula(*clause.formula, Grip::Whole);
  return clause.on_source ? say("for {} “{}” events of its source", count, event)
                          : say("for {} “{}” events", count, event);
}

// Empty if it stays until it is removed.
Line ReferenceWriter::time_summary(const Effect& effect, int phase) const {
  const Prose prose = prose_.within(effect);
  const auto phase_time = [&](const Phase& stage) {
    return stage.duration ? prose.time(*stage.duration) : say("for ever");
  };
  if (phase != any_phase) return say("{}, in {}", phase_time(effect.phases[phase]), phase_title(rules_, effect, phase));
  std::vector<Line> ends;
  for (const Phase& stage : effect.phases)
    ends = {ends.empty() ? phase_time(stage) : say("{}, then {}", ends[0], phase_time(stage))};
  for (const Clause& clause : effect.clauses) {
    if (clause.kind == ClauseKind::Lasts) ends.push_back(prose.time(*clause.formula));
    if (clause.kind == ClauseKind::LastsEvents) ends.push_back(event_count(prose, clause));
    if (clause.kind == ClauseKind::LastsWhile) ends.push_back(say("while {}", prose.formula(*clause.formula)));
  }
  return ends.size() > 1 ? say("{}, whichever ends first", prose_.any_of(ends)) : prose_.any_of(ends);
}

// Empty where a slot, or what it replaces, decides that.
Line ReferenceWriter::again_words(const Effect& effect) const {
  const auto replaces_itself = [&](const Clause& clause) { return effect.is_a(clause.subject); };
  const bool is_separate = effect.again == Again::Separate;
  if ((is_separate && effect.has(ClauseKind::Uses)) ||
      std::ranges::any_of(effect.all(ClauseKind::Excludes),
                          [&](const Clause& clause) { return is_separate && replaces_itself(clause); }))
    return {};
  const bool is_timed = !time_summary(effect).empty();
  if (!is_timed && std::ranges::any_of(effect.all(ClauseKind::Replaces), replaces_itself)) return {};
  const Expr* limit = effect.formula(ClauseKind::Again);
  const Prose prose = prose_.within(effect);
  const bool stacks = effect.has(ClauseKind::StacksUpTo);
  switch (effect.again) {
    case Again::Refresh:
      if (stacks)
        return is_timed ? say("Applying it again adds a stack and renews its time.")
                        : say("Applying it again adds a stack.");
      return is_timed ? say("Applying it again renews its time.")
                      : say("Applying it again takes the place of the first.");
    case Again::Restart: return say("Applying it again starts it over.");
    case Again::Extend:
      return limit ? say("Applying it again adds to its time, up to {}.", prose.time(*limit))
                   : say("Applying it again adds to its time.");
    case Again::Ignore: return say("Applying it again does nothing.");
    case Again::Separate:
      if (limit) return say("One bearer can have up to {}; one more ends the oldest.", prose.formula(*limit));
      return is_timed ? say("Applying it again adds another, with its own time.")
                      : say("One bearer can have any number of these.");
    case Again::Handler: break;
  }
  return say("Applying it again follows its own rule.");
}

Line ReferenceWriter::slot_words(const Effect& effect, const Clause& clause) const {
  const Prose prose = prose_.within(effect);
  const std::string slot = in_sentence(rules_.members[clause.subject]);
  const Expr& holds = *rules_.definition(effect.bearer, clause.subject).base;
  const std::optional<Value> room = constant_value(rules_, holds);
  const std::optional<Value> needed = clause.formula ? prose.fixed_value(*clause.formula) : 1;
  if (room == 1 && needed == 1) return say("It takes the {} slot, which holds one at a time.", slot);
  if (!needed) {
    return say("It goes in the {} slot, which holds {}. The room that it takes there is given by {}.", slot,
               prose_.formula(holds), prose.formula(*clause.formula));
  }
  return say("It takes {} of the {} slot, which holds {}.",
             clause.formula ? prose.formula(*clause.formula, Grip::Whole) : Line{"1"}, slot, prose_.formula(holds));
}

// Empty for those that are told with others.
Line ReferenceWriter::clause_sentence(const Effect& effect, const Clause& clause) const {
  const Prose prose = prose_.within(effect);
  switch (clause.kind) {
    case ClauseKind::Uses: return slot_words(effect, clause);
    case ClauseKind::Requires: {
      const Expr& needed = unconverted(*clause.formula);
      const bool is_denial = needed.node == Node::Operate && needed.op == Op::Not;
      const Line rule = is_denial ? say("It is refused if {}", prose.formula(needed[0]))
                                  : say("It requires {}", prose.formula(needed));
      return clause.reason.empty() ? say("{}.", rule) : say("{}: {}.", rule, clause.reason);
    }
    case ClauseKind::Replaces: return say("It takes the place of any other {}.", link(rules_.effects[clause.subject]));
    case ClauseKind::Pace:
    case ClauseKind::ScaledBy: {
      const auto [amount, when] = guarded_clause(clause);
      const Line by = when ? say("{} while {}", prose.formula(*amount), prose.formula(*when)) : prose.formula(*amount);
      return clause.kind == ClauseKind::Pace ? say("Its own time runs at a pace of {}.", by)
                                             : say("Its modifiers are scaled by {}.", by);
    }
    case ClauseKind::ActiveWhen: return say("It is active only while {}.", prose.formula(*clause.formula));
    case ClauseKind::OnlyStrongest: {
      const Span rivals = link(rules_.effects[effect.rivals]);
      if (!clause.formula) return say("Of all {} on one bearer, only the oldest is active.", rivals);
      return say("Of all {} on one bearer, only the one with the highest {} is active.", rivals,
                 prose_.formula(*clause.formula));
    }
    case ClauseKind::StacksUpTo: return say("It stacks up to {}.", prose.formula(*clause.formula));
    case ClauseKind::Excludes:
    case ClauseKind::Lasts:
    case ClauseKind::LastsEvents:
    case ClauseKind::LastsWhile:
    case ClauseKind::Again:
    case ClauseKind::PerSource: break;
  }
  return {};
}

void ReferenceWriter::add_timing(Document& page, const Effect& effect) const {
  std::vector<Line> lines;
  const Line summary = time_summary(effect);
  const Line again = effect.abstract && summary.empty() ? Line() : again_words(effect);
  if (!summary.empty()) lines.push_back(say("It lasts {}.", summary));
  if (summary.empty() && !again.empty()) lines.push_back(say("It stays until it is removed."));
  for (const Clause& clause : effect.all(ClauseKind::LastsEvents)) {
    const Event& event = rules_.events[clause.subject];
    if (!event.doc.empty()) lines.push_back(say("“{}”: {}", event.title(), doc_line(event.doc)));
  }
  if (!again.empty()) lines.push_back(again);
  if (effect.per_source) lines.push_back(say("Each source has its own."));
  for (const Clause& clause : effect.clauses) {
    if (is_about_time(clause.kind)) lines.push_back(clause_sentence(effect, clause));
  }
  if (!lines.empty()) page.heading(2, rules_.say("How long"));
  for (Line& line : lines) page.bullet(std::move(line));
}

void ReferenceWriter::add_conditions(Document& page, const Effect& effect) const {
  std::vector<Line> lines;
  const bool is_for_all =
      effect.bearer == root_kind ||
      (effect.bearer == root_kind + 1 && rules_.kinds[effect.bearer].last_descendant + 1 == rules_.kinds.size());
  if (const auto kinds = shown_kinds(effect.bearer); !is_for_all && !kinds.empty())
    lines.push_back(say("Who can have it: {}.", prose_.any_of(kinds)));
  if (effect.source == root_kind) lines.push_back(say("It needs a source."));
  if (effect.source != no_id && effect.source != root_kind && !shown_kinds(effect.source).empty())
    lines.push_back(say("Who can be its source: {}.", prose_.any_of(shown_kinds(effect.source))));
  for (const Clause& clause : effect.clauses) {
    if (Line line = is_about_time(clause.kind) ? Line() : clause_sentence(effect, clause); !line.empty())
      lines.push_back(std::move(line));
  }
  std::set<Id> rivals(effect.excluded_by.begin(), effect.excluded_by.end());
  for (const Clause& clause : effect.all(ClauseKind::Excludes)) rivals.insert(clause.subject);
  std::vector<const Named*> names;
  for (const Id other : rivals) {
    if (is_shown(rules_, rules_.effects[other])) names.push_back(&rules_.effects[other]);
  }
  if (!names.empty()) lines.push_back(say("It cannot be combined with {}.", prose_.links(names)));
  if (!lines.empty()) page.heading(2, rules_.say("Conditions"));
  for (Line& line : lines) page.bullet(std::move(line));
}

}  // namespace sw
