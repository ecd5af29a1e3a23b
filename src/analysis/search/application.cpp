#include "analysis/search/application.h"

#include <algorithm>

namespace sw::search {

namespace {

// A number that the formula never falls below. `of_field` gives the same for a field of `this`.
template <typename OfField>
double least_value(const Expr& formula, const OfField& of_field) {
  const auto operand = [&](size_t index) { return least_value(formula[index], of_field); };
  if (formula.node == Node::Constant) return formula.value;
  if (formula.node == Node::Field && formula[0].node == Node::This) return of_field(formula.id);
  if (formula.node == Node::Draw) {
    switch (formula.draw) {
      case DrawKind::Dice:
      case DrawKind::Exploding:
      case DrawKind::Uniform:
      case DrawKind::Triangular: return operand(0);
      case DrawKind::KeepHighest:
      case DrawKind::KeepLowest: return std::min(operand(0), operand(1));
      case DrawKind::Chance:
      case DrawKind::Pick: break;
    }
  }
  if (formula.node != Node::Operate || is_unary(formula.op)) return -infinity;
  const double left = operand(0);
  const double right = operand(1);
  if (formula.op == Op::Add) return left + right;
  if (formula.op == Op::Multiply && left >= 0 && right >= 0) return left * right;
  if (formula.op == Op::Divide && formula[1].node == Node::Constant && right > 0) return left / right;
  if (formula.op == Op::Min) return std::min(left, right);
  return formula.op == Op::Max ? std::max(left, right) : -infinity;
}

double least_value(const Expr& formula) {
  return least_value(formula, [](Id) { return -infinity; });
}

const Argument* least_given(const Application& application, Id field) {
  const auto found = std::ranges::find(application.least, field, &Argument::id);
  return found == application.least.end() ? nullptr : &*found;
}

}  // namespace

Application application_of(const Access& apply) {
  Application application{.effect = apply.id};
  // Nothing is known of what a copy takes over.
  if (apply.at->operands.size() > 2 && (*apply.at)[2].type.tag == Type::Instance)
    application.least.push_back({stacks_field, -infinity});
  for (const Assignment& argument : apply.at->arguments)
    application.least.push_back({argument.id, least_value(*argument.value)});
  return application;
}

bool may_start_spent(const Rules& rules, const Application& application, const std::vector<bool>& written_fields) {
  constexpr double a_moment = 1e-6;
  if (application.seen_to_last) return false;
  const Effect& effect = rules.effects[application.effect];
  const auto of_field = [&](Id field) {
    if (written_fields[field]) return -infinity;
    if (const Argument* given = least_given(application, field)) return given->value;
    const Expr* otherwise = effect.binding(field)->formula;
    return otherwise ? least_value(*otherwise) : -infinity;
  };
  const auto falls_short = [&](const Expr* clause, double mark) {
    return clause && !(least_value(*clause, of_field) >= mark);
  };
  const Argument* stacks = least_given(application, stacks_field);
  bool may = falls_short(effect.formula(ClauseKind::StacksUpTo), 1) || (stacks && !(stacks->value >= 1));
  for (const Clause& clause : effect.all(ClauseKind::Lasts)) may |= falls_short(clause.formula, a_moment);
  for (const Phase& phase : effect.phases) may |= falls_short(phase.duration, a_moment);
  for (const Clause& limit : effect.all(ClauseKind::LastsEvents)) may |= falls_short(limit.formula, 1);
  return may;
}

bool replaces(const Rules& rules, Id later, Id earlier) {
  const Effect& effect = rules.effects[later];
  return (later != earlier || effect.again == Again::Separate) &&
         std::ranges::any_of(effect.all(ClauseKind::Replaces),
                             [&](const Clause& clause) { return rules.effects[earlier].is_a(clause.subject); });
}

const Expr* instance_limit(const Effect& effect) {
  return effect.again == Again::Separate ? effect.formula(ClauseKind::Again) : nullptr;
}

bool is_drawn(const Expr* formula) { return formula && (formula->does & does::draw); }

bool has_drawn_lifetime(const Effect& effect) {
  // Of the clauses, only durations and counts of events may draw.
  return std::ranges::any_of(effect.clauses, is_drawn, &Clause::formula) ||
         std::ranges::any_of(effect.phases, is_drawn, &Phase::duration);
}

}  // namespace sw::search
