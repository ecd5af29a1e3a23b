#include "analysis/diff/usage.h"

#include <algorithm>

namespace sw {
namespace {

constexpr size_t most_passed = 8;
constexpr size_t most_modifying = 8;

// Enough to show what each stack adds, and too few for a slight change to compound past a limit.
constexpr double likely_stacks = 10;

bool is_constant_number(const Expr* expr) { return expr && expr->node == Node::Constant && expr->type == number_type; }

}  // namespace

void thin_out(std::vector<double>& numbers, size_t most) {
  std::ranges::sort(numbers);
  numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
  if (numbers.size() <= most) return;
  for (size_t i = 0; i < most; ++i) numbers[i] = numbers[i * (numbers.size() - 1) / (most - 1)];
  numbers.resize(most);
}

Usage::Usage(const Rules& rules) : rules_(rules), modifying_(rules.members.size()) {
  for (const Expr& expr : rules.tree.exprs) note_arguments(expr);
  for (auto& [parameter, numbers] : passed_) thin_out(numbers, most_passed);
  for (const Stmt& stmt : rules.tree.stmts) {
    const Expr* target = stmt.verb == Verb::Assign ? stmt.target : nullptr;
    if (!target || target->node != Node::Property || target->property != Property::Stacks) continue;
    const bool ends_it = stmt.change == Change::Set && is_constant_number(stmt.value) && stmt.value->value <= 1;
    if (!ends_it && stmt.change != Change::Subtract) note_stacks((*target)[0].type.of, stmt.value);
  }
  for (const Expr& expr : rules.tree.exprs) note_tests(expr);
  find_modifying();
}

void Usage::note_tests(const Expr& expr) {
  if (expr.node != Node::Exists && expr.node != Node::Same && expr.node != Node::Is) return;
  for (const Expr* operand : expr.operands) {
    if (operand->node == Node::Member) tested_.insert(operand->id);
  }
}

void Usage::note_arguments(const Expr& expr) {
  const auto note_all = [&](const std::vector<Parameter>& parameters, size_t first) {
    for (size_t i = 0; i < parameters.size() && first + i < expr.operands.size(); ++i)
      note(parameters[i], expr.operands[first + i]);
  };
  if (expr.id == no_id) return;
  if (expr.node == Node::Call) note_all(rules_.functions[expr.id].parameters, 0);
  if (expr.node == Node::Act) note_all(rules_.actions[expr.id].parameters, 0);
  if (expr.node == Node::Emit) note_all(rules_.events[expr.id].parameters, 1);
  if (expr.node == Node::Member || expr.node == Node::Part) note_all(rules_.members[expr.id].context, 1);
  if (expr.node != Node::Apply) return;
  for (const Assignment& argument : expr.arguments) {
    if (argument.id == stacks_field) note_stacks(expr.id, argument.value);
    if (argument.id != stacks_field) note(rules_.fields[argument.id], argument.value);
  }
}

void Usage::note(const Named& parameter, const Expr* argument) {
  if (is_constant_number(argument)) passed_[&parameter].push_back(argument->value);
}

void Usage::note_stacks(Id family, const Expr* amount) {
  double& most = stacks_[family];
  most = std::max({most, likely_stacks, is_constant_number(amount) ? amount->value : 0});
}

void Usage::find_modifying() {
  using Amount = std::pair<double, Id>;  // With its effect.
  std::map<std::tuple<Id, Id, Change>, std::pair<Amount, Amount>> extremes;
  const auto add = [&](Id member, Id effect) {
    if (std::ranges::count(modifying_[member], effect) == 0) modifying_[member].push_back(effect);
  };
  for (Id id = 0; id < rules_.declared_effects(); ++id) {
    if (rules_.effects[id].abstract) continue;
    for (const Modifier* modifier : rules_.effects[id].modifiers) {
      if (modifying_[modifier->member].size() < most_modifying) add(modifier->member, id);
      if (modifier->when || !is_constant_number(modifier->amount)) continue;
      const Amount amount = {modifier->amount->value, id};
      auto& [least, greatest] =
          extremes.try_emplace({modifier->member, modifier->layer, modifier->change}, amount, amount).first->second;
      least = std::min(least, amount);
      greatest = std::max(greatest, amount);
    }
  }
  for (const auto& [key, ends] : extremes) {
    add(std::get<0>(key), ends.first.second);
    add(std::get<0>(key), ends.second.second);
  }
}

std::span<const double> Usage::passed(const Named& parameter) const {
  const auto found = passed_.find(&parameter);
  return found == passed_.end() ? std::span<const double>() : found->second;
}

double Usage::most_stacks(const Effect& effect) const {
  const Expr* limit = effect.formula(ClauseKind::StacksUpTo);
  if (is_constant_number(limit)) return limit->value;
  double most = limit ? likely_stacks : 1;
  for (const Id family : effect.families) {
    const auto found = stacks_.find(family);
    if (found != stacks_.end()) most = std::max(most, found->second);
  }
  return most;
}

}  // namespace sw
