#include "analysis/balance_statements.h"

#include <set>

#include "base/text.h"
#include "rules/model/constants.h"

namespace sw {
namespace {

constexpr size_t most_told_failures = 50;
constexpr size_t most_figures = 100'000;

bool is_about_balance(const Stmt& expect, const Expr& condition) {
  if (condition.node != Node::Operate || !is_comparison(condition.op) || condition[0].type != number_type) return false;
  return expect.target || (condition.does & does::explore) ||
         (condition.op != Op::Equal && condition.op != Op::NotEqual);
}

// As an `expect` does, it looks through `and` and functions.
bool states_balance(const Rules& rules, const Stmt& expect, const Expr& condition) {
  if (condition.node == Node::Call) return states_balance(rules, expect, *rules.functions[condition.id].body);
  if (condition.node != Node::And) return is_about_balance(expect, condition);
  return states_balance(rules, expect, condition[0]) || states_balance(rules, expect, condition[1]);
}

bool reaches_balance(const Rules& rules, const Block& statements, std::set<Id>& called) {
  return std::ranges::any_of(statements, [&](const Stmt* stmt) {
    bool found = stmt->verb == Verb::Expect && states_balance(rules, *stmt, *stmt->value);
    if (stmt->value) {
      walk(*stmt->value, [&](const Expr& part) {
        if (part.node == Node::Act && called.insert(part.id).second)
          found |= reaches_balance(rules, rules.actions[part.id].body, called);
      });
    }
    return found || reaches_balance(rules, stmt->body, called) || reaches_balance(rules, stmt->otherwise, called);
  });
}

}  // namespace

bool has_balance_statement(const Rules& rules, const Block& test) {
  std::set<Id> called;
  return reaches_balance(rules, test, called);
}

bool FigureNotes::examine(const Expectation& expectation) {
  const bool is_balance = is_about_balance(expectation.stmt, expectation.condition);
  if (is_balance) note(expectation);
  last_condition_ = &expectation.condition;
  last_statement_ = is_balance ? &expectation.stmt : nullptr;
  if (!expectation.failure || ignores_failures_) return true;
  if (!is_balance || expectation.turn.empty()) return false;
  if (++failures_ <= most_told_failures) problems_.error(expectation.failure->message, {}, expectation.stmt.place);
  return true;
}

void FigureNotes::note(const Expectation& expectation) {
  const Expr& condition = expectation.condition;
  const size_t side = condition[0].node == Node::Constant && condition[1].node != Node::Constant ? 1 : 0;
  const Expr& measured = condition[side];
  BalanceFigure figure{.statement = expectation.stmt.place.excerpt().substr(std::string_view("expect ").size()),
                       .formula = measured.place.excerpt(),
                       .turn = expectation.turn,
                       .location = Location(expectation.stmt.place),
                       .value = tidy(expectation.sides[side]),
                       .percent = condition[1 - side].place.text().ends_with('%') ||
                                  (measured.node == Node::Mean && measured[0].type == bool_type),
                       .holds = !expectation.failure};
  // `wins >= 55% and wins <= 90%` has one figure.
  const bool goes_on = last_statement_ == &expectation.stmt && last_condition_ != &condition;
  if (goes_on && figures_.back().formula == figure.formula && figures_.back().turn == figure.turn) {
    figures_.back().holds &= figure.holds;
  } else if (figures_.size() < most_figures) {
    figures_.push_back(std::move(figure));
  } else if (ignores_failures_) {
    problems_.error(join("it has more than ", most_figures, " figures"));
  }
}

std::vector<BalanceFigure> FigureNotes::finish() {
  if (failures_ > most_told_failures) problems_.error(join("and ", failures_ - most_told_failures, " more turns fail"));
  return std::move(figures_);
}

}  // namespace sw
