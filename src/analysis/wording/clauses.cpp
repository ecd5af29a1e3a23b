#include "analysis/wording/clauses.h"

namespace sw {
namespace {

ClauseWords scaling(ClauseWords::Topic topic, const char* about, const Clause& clause) {
  const auto [amount, when] = guarded_clause(clause);
  if (!when) return {topic, about, {amount}};
  return {topic, about, {amount, " when ", when}};
}

}  // namespace

ClauseWords clause_words(const Rules& rules, const Effect& effect, const Clause& clause) {
  using enum ClauseWords::Topic;
  const Expr* formula = clause.formula;
  switch (clause.kind) {
    case ClauseKind::Uses:
      return {
          Condition, "uses", {formula ? ClausePiece(formula) : ClausePiece("1"), " ", rules.members[clause.subject]}};
    case ClauseKind::Requires: return {Condition, "requires", {formula}};
    case ClauseKind::Excludes: return {Condition, "excludes", {rules.effects[clause.subject]}};
    case ClauseKind::Replaces: return {Condition, "replaces", {rules.effects[clause.subject]}};
    case ClauseKind::Pace: return scaling(Timing, "pace", clause);
    case ClauseKind::ScaledBy: return scaling(Condition, "scaled by", clause);
    case ClauseKind::ActiveWhen: return {Condition, "active when", {formula}};
    case ClauseKind::OnlyStrongest:
      if (!formula) return {Condition, "only the strongest", {rules.effects[effect.rivals]}};
      return {Condition, "only the strongest", {rules.effects[effect.rivals], " by ", formula}};
    case ClauseKind::Lasts: return {Ending, "lasts", {formula}};
    case ClauseKind::LastsEvents:
      return {
          Ending, "lasts", {formula, " of ", rules.events[clause.subject], clause.on_source ? " on its source" : ""}};
    case ClauseKind::LastsWhile: return {Ending, "lasts", {"while ", formula}};
    case ClauseKind::Again:
      if (formula && effect.again == Again::Separate) return {Timing, "copies", {"up to ", formula}};
      if (formula) return {Repeating, "applying it again,", {"up to ", formula}};
      break;
    case ClauseKind::PerSource: break;
    case ClauseKind::StacksUpTo: return {Timing, "stacks up to", {formula}};
  }
  return {Repeating, "", {}};
}

std::string brief_text(Printer& printer, const Clause& clause, const ClauseWords& words) {
  // The formula of `again separate` counts copies.
  const bool is_time = words.topic != ClauseWords::Timing && info_of(clause.kind).quantity == Quantity::Duration;
  std::string out;
  for (const ClausePiece& piece : words.brief) {
    if (piece.formula) out += is_time ? printer.duration(*piece.formula) : printer.formula(*piece.formula);
    out += piece.named ? printer.name(*piece.named) : piece.words;
  }
  return out;
}

}  // namespace sw
