#include "analysis/deeds.h"

#include <algorithm>
#include <set>

namespace sw {
namespace {

class DeedFinder {
 public:
  explicit DeedFinder(const Rules& rules, bool enters_means = true) : rules_(rules), enters_means_(enters_means) {}

  Deeds find(const Expr* formula, const Block& block) {
    formulas_.push_back(formula);
    statements_ = block;
    while (!formulas_.empty() || !statements_.empty()) {
      if (!formulas_.empty()) {
        const Expr* next = formulas_.back();
        formulas_.pop_back();
        if (next && seen_.insert(next).second) visit(*next);
      } else {
        const Stmt* next = statements_.back();
        statements_.pop_back();
        if (seen_.insert(next).second) visit(*next);
      }
    }
    return std::move(deeds_);
  }

 private:
  void follow(const Block& block) { statements_.insert(statements_.end(), block.begin(), block.end()); }

  void follow_operands(const Expr& expr) {
    formulas_.insert(formulas_.end(), expr.operands.begin(), expr.operands.end());
    for (const Assignment& argument : expr.arguments) formulas_.push_back(argument.value);
  }

  void follow_defaults(const Expr& apply, bool has_bearer) {
    const Effect& effect = rules_.effects[apply.id];
    for (const Binding& binding : effect.bindings) {
      const auto gives = [&](const Assignment& argument) { return argument.id == binding.field; };
      if (std::none_of(apply.arguments.begin(), apply.arguments.end(), gives)) formulas_.push_back(binding.formula);
    }
    // A new entity is not a matter of chance just for bearing something with a drawn duration.
    if (!has_bearer) return;
    for (const Clause& clause : effect.all(ClauseKind::Lasts)) formulas_.push_back(clause.formula);
    for (const Phase& phase : effect.phases) formulas_.push_back(phase.duration);
    for (const Clause& limit : effect.all(ClauseKind::LastsEvents)) formulas_.push_back(limit.formula);
    formulas_.push_back(effect.formula(ClauseKind::Again));
  }

  void visit(const Expr& expr) {
    if (expr.node == Node::Mean && !enters_means_) return;
    follow_operands(expr);
    switch (expr.node) {
      case Node::Draw: deeds_.draws = true; break;
      case Node::Member:
      case Node::Part: deeds_.draws |= rules_.members[expr.id].form == Form::Roll; break;
      case Node::Call: formulas_.push_back(rules_.functions[expr.id].body); break;
      case Node::Mean: deeds_.samples |= expr.operands.size() > 1 && expr.operands[1]; break;
      case Node::Act:
        deeds_.acts = true;
        follow(rules_.actions[expr.id].body);
        break;
      case Node::Emit:
        deeds_.acts = true;
        deeds_.emitted.push_back(expr.id);
        break;
      case Node::Create: deeds_.created.push_back(expr.id); break;
      case Node::Apply: {
        const bool has_bearer = !expr.operands.empty() && expr.operands[0];
        (has_bearer ? deeds_.applied : deeds_.born_with).push_back(expr.id);
        deeds_.applications.push_back(&expr);
        deeds_.acts |= has_bearer;
        follow_defaults(expr, has_bearer);
        break;
      }
      default: break;
    }
  }

  void visit(const Stmt& statement) {
    formulas_.push_back(statement.target);
    formulas_.push_back(statement.value);
    follow(statement.body);
    follow(statement.otherwise);
    switch (statement.verb) {
      case Verb::Assign: assign(*statement.target); break;
      case Verb::Refuse: deeds_.refuses = true; break;
      case Verb::Cancel: deeds_.cancels = true; break;
      case Verb::Remove: deeds_.unsettled.push_back(statement.value->type.of); break;
      case Verb::RemoveFamily: deeds_.unsettled.push_back(statement.family); break;
      case Verb::Destroy: deeds_.destroys = true; break;
      case Verb::Wait: deeds_.waits = true; break;
      default: break;
    }
  }

  void assign(const Expr& target) {
    if (target.node == Node::OrElse) return assign(target[0]);
    if (target.node == Node::Member || target.node == Node::Part) deeds_.members.push_back(target.id);
    if (target.node == Node::Field) deeds_.fields.push_back(target.id);
    if (target.node == Node::Property) deeds_.unsettled.push_back(target[0].type.of);
  }

  const Rules& rules_;
  bool enters_means_;
  Deeds deeds_;
  std::vector<const Expr*> formulas_;
  Block statements_;
  std::set<const void*> seen_;
};

}  // namespace

Deeds deeds_of(const Rules& rules, const Expr& formula) { return DeedFinder(rules).find(&formula, {}); }

Deeds deeds_of(const Rules& rules, const Handler& handler) {
  return DeedFinder(rules).find(handler.formula, handler.body);
}

Deeds lasting_deeds_of(const Rules& rules, const Expr& formula) { return DeedFinder(rules, false).find(&formula, {}); }

}  // namespace sw
