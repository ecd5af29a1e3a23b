#include "analysis/wording/clauses.h"

#include "analysis/wording/phrases.h"

namespace sw {
namespace {

ClauseWords scaling(ClauseWords::Topic topic, const char* about, const char* start, const Clause& clause) {
  const auto [amount, when] = guarded_clause(clause);
  if (!when) return {topic, about, {amount}, {start, amount, "."}};
  return {topic, about, {amount, " when ", when}, {start, amount, " while ", when, "."}};
}

}  // namespace

ClauseWords clause_words(const Rules& rules, const Effect& effect, const Clause& clause) {
  using enum ClauseWords::Topic;
  const Expr* formula = clause.formula;
  switch (clause.kind) {
    case ClauseKind::Uses: {
      const Member& slot = rules.members[clause.subject];
      const ClausePiece count = formula ? ClausePiece(formula) : ClausePiece("1");
      return {Condition, "uses", {count, " ", slot}, {"It takes ", count, " of the slot " + in_sentence(slot) + "."}};
    }
    case ClauseKind::Requires: {
      const std::string end = clause.reason.empty() ? "." : ": " + clause.reason + ".";
      return {Condition, "requires", {formula}, {"It requires ", formula, end}};
    }
    // It works both ways, so a page lists these together with those that exclude it.
    case ClauseKind::Excludes: return {Condition, "excludes", {rules.effects[clause.subject]}};
    case ClauseKind::Replaces: {
      const Effect& others = rules.effects[clause.subject];
      return {Condition, "replaces", {others}, {"It ends any other ", others, " on its bearer as it lands."}};
    }
    case ClauseKind::Pace: return scaling(Timing, "pace", "Its own time runs at a pace of ", clause);
    case ClauseKind::ScaledBy: return scaling(Condition, "scaled by", "Its modifiers are scaled by ", clause);
    case ClauseKind::ActiveWhen:
      return {Condition, "active when", {formula}, {"It is active only while ", formula, "."}};
    case ClauseKind::OnlyStrongest: {
      const Effect& rivals = rules.effects[effect.rivals];
      if (!formula) {
        return {Condition,
                "only the strongest",
                {rivals},
                {"Of all ", rivals, " on one bearer, only the oldest is active."}};
      }
      return {Condition,
              "only the strongest",
              {rivals, " by ", formula},
              {"Of all ", rivals, " on one bearer, only the one with the highest ", formula, " is active."}};
    }
    case ClauseKind::Lasts: return {Ending, "lasts", {formula}};
    case ClauseKind::LastsEvents:
      return {
          Ending, "lasts", {formula, " of ", rules.events[clause.subject], clause.on_source ? " on its source" : ""}};
    case ClauseKind::LastsWhile: return {Ending, "lasts", {"while ", formula}};
    case ClauseKind::Again:
      if (formula && effect.again == Again::Separate) {
        const char* end = effect.per_source ? " from each source" : "";
        return {Timing,
                "copies",
                {"up to ", formula},
                {"One bearer has up to ", formula, end, "; one more ends the oldest."}};
      }
      if (formula) return {Repeating, "applying it again,", {"up to ", formula}};
      break;
    case ClauseKind::PerSource: break;
    case ClauseKind::StacksUpTo: return {Timing, "stacks up to", {formula}, {"It stacks up to ", formula, "."}};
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
