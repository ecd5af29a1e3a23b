#include "analysis/search/reads.h"

#include <algorithm>

namespace sw::search {

Admission admission_of(const Effect& effect, const std::function<bool(const Clause&)>& counts) {
  Admission admission;
  const auto keep = [&](const Expr* formula) {
    if (formula && formula->node != Node::Constant) admission.formulas.push_back(formula);
  };
  for (const Clause& use : effect.all(ClauseKind::Uses)) admission.slots.push_back(use.subject);
  for (const Clause& requirement : effect.all(ClauseKind::Requires)) {
    if (!counts || counts(requirement)) keep(requirement.formula);
  }
  for (const Binding& binding : effect.bindings) {
    if (binding.stored) keep(binding.formula);
  }
  for (const Clause& clause : effect.all(ClauseKind::Lasts)) keep(clause.formula);
  for (const Phase& phase : effect.phases) keep(phase.duration);
  for (const Clause& limit : effect.all(ClauseKind::LastsEvents)) keep(limit.formula);
  keep(effect.formula(ClauseKind::Again));
  keep(effect.formula(ClauseKind::StacksUpTo));
  return admission;
}

void Reads::add(const Expr* formula) {
  follow(formula);
  drain();
}

void Reads::add(const Handler& handler) {
  follow(handler.formula);
  follow(handler.body);
  if (handler.trigger == Trigger::Applying) follow_family(handler.subject);
  drain();
}

void Reads::add(const Admission& admission) {
  follow(admission);
  drain();
}

void Reads::add_presence(Id effect) {
  follow_activity(effect);
  drain();
}

void Reads::add_room(Id slot) {
  follow_room(slot);
  drain();
}

bool Reads::feels(Id effect) const {
  const Effect& declared = rules_.effects[effect];
  return std::any_of(declared.families.begin(), declared.families.end(),
                     [&](Id of) { return families.contains(of); }) ||
         std::any_of(declared.modifiers.begin(), declared.modifiers.end(),
                     [&](const Modifier* modifier) { return members.contains(modifier->member); });
}

// Work waits in lists, since a chain of stats may be far longer than the stack is deep.
void Reads::drain() {
  while (!formulas_.empty() || !statements_.empty() || !pending_families_.empty()) {
    if (!formulas_.empty()) {
      const Expr* next = formulas_.back();
      formulas_.pop_back();
      visit(*next);
    } else if (!statements_.empty()) {
      const Stmt& next = *statements_.back();
      statements_.pop_back();
      follow(next.target);
      follow(next.value);
      follow(next.body);
      follow(next.otherwise);
      if (next.verb == Verb::For) ordered.insert(next.value->id);
      if (next.verb == Verb::RemoveFamily) follow_family(next.family);
    } else {
      const Id family = pending_families_.back();
      pending_families_.pop_back();
      for (const Id effect : activity_.effects) {
        if (rules_.effects[effect].is_a(family)) follow_activity(effect);
      }
    }
  }
}

void Reads::follow(const Expr* formula) {
  if (formula && formula->node != Node::Constant && seen_.insert(formula).second) formulas_.push_back(formula);
}

void Reads::follow(const Block& block) {
  for (const Stmt* statement : block) {
    if (seen_.insert(statement).second) statements_.push_back(statement);
  }
}

void Reads::follow_family(Id family) {
  if (family != no_id && families.insert(family).second) pending_families_.push_back(family);
}

void Reads::follow_activity(Id effect) {
  const Effect& declared = rules_.effects[effect];
  for (const Clause& clause : declared.all(ClauseKind::ActiveWhen)) follow(clause.formula);
  for (const Clause& clause : declared.all(ClauseKind::LastsWhile)) follow(clause.formula);
  follow(declared.formula(ClauseKind::StacksUpTo));  // It is read again whenever the stacks are set.
  if (declared.rivals == no_id) return;
  follow(declared.formula(ClauseKind::OnlyStrongest));
  follow_family(declared.rivals);
  ordered.insert(declared.rivals);
}

void Reads::follow_field(Id field) {
  if (!fields.insert(field).second) return;
  for (const Id effect : activity_.effects) {
    if (const Binding* binding = rules_.effects[effect].binding(field)) follow(binding->formula);
  }
}

std::vector<const Definition*> Reads::definitions(Id member) const {
  std::vector<const Definition*> found;
  const Id first = rules_.members[member].kind;
  for (Id kind = first; kind <= rules_.kinds[first].last_descendant; ++kind) {
    if (activity_.kinds[kind]) found.push_back(&rules_.definition(kind, member));
  }
  return found;
}

void Reads::follow_bounds(Id member) {
  for (const Definition* definition : definitions(member)) {
    follow(definition->low);
    follow(definition->high);
  }
}

void Reads::follow_member(Id member) {
  if (!members.insert(member).second) return;
  stored.insert(member);
  follow_bounds(member);
  for (const Definition* definition : definitions(member)) {
    pools |= definition->form == Form::Pool;
    follow(definition->base);
    for (const Step& step : definition->steps) {
      follow(step.layer == no_id ? step.amount : rules_.layers[step.layer].each);
      follow(step.when);
    }
  }
  for (const Id effect : activity_.effects) {
    for (const Modifier* modifier : rules_.effects[effect].modifiers) {
      if (modifier->member != member) continue;
      follow(modifier->amount);
      follow(modifier->when);
      follow_activity(effect);
    }
  }
}

void Reads::follow_room(Id slot) {
  if (!rooms_.insert(slot).second) return;
  follow_member(slot);
  for (const Id effect : activity_.effects) {
    const Effect& declared = rules_.effects[effect];
    for (const Clause& use : declared.all(ClauseKind::Uses)) {
      if (use.subject != slot) continue;
      follow(use.formula);

      // Most users only take room, in any order. One that is applied again may give some back.
      const bool may_shrink = declared.again != Again::Separate && use.formula && use.formula->node != Node::Constant;
      if (may_shrink || activity_.adds_room[effect]) follow_family(effect);
    }
  }
}

void Reads::follow_slot_users(Id slot) {
  follow_room(slot);
  for (const Id effect : activity_.effects) {
    for (const Clause& use : rules_.effects[effect].all(ClauseKind::Uses)) {
      if (use.subject == slot) follow_family(effect);
    }
  }
}

void Reads::follow(const Admission& admission) {
  for (const Id slot : admission.slots) follow_room(slot);
  for (const Expr* formula : admission.formulas) follow(formula);
}

void Reads::visit(const Expr& expr) {
  // Whether a family is in force does not depend on which of its instances is the newest.
  if (expr.node == Node::Exists && expr[0].node == Node::InForce) {
    follow_family(expr[0].id);
    return follow(expr[0].operands[0]);
  }
  for (const Expr* operand : expr.operands) follow(operand);
  for (const Assignment& argument : expr.arguments) follow(argument.value);
  switch (expr.node) {
    case Node::Call: follow(rules_.functions[expr.id].body); break;
    case Node::Act: follow(rules_.actions[expr.id].body); break;
    case Node::Field: follow_field(expr.id); break;
    case Node::Property:
      follow_family(expr[0].type.of);
      time |= expr.property == Property::Remaining;
      break;
    case Node::Member:
      if (rules_.members[expr.id].form == Form::Slot) follow_slot_users(expr.id);
      follow_member(expr.id);
      break;
    case Node::Part: {
      const std::vector<const Definition*> all = definitions(expr.id);
      const bool input =
          std::all_of(all.begin(), all.end(), [](const Definition* of) { return of->form == Form::Input; });
      if (expr.part == Part::PoolMin || expr.part == Part::PoolMax) {
        follow_bounds(expr.id);
      } else if (expr.part == Part::Base && input) {
        stored.insert(expr.id);
      } else {
        follow_member(expr.id);
      }
      break;
    }
    case Node::InForce:
    case Node::Query:
      follow_family(expr.id);
      if (expr.node == Node::InForce || expr.query == Query::Newest || expr.query == Query::Oldest)
        ordered.insert(expr.id);
      break;
    case Node::Apply:
      follow(admission_of(rules_.effects[expr.id]));
      if (expr.operands.empty() || !expr.operands[0]) break;

      // Code that applies an effect also feels whatever stands in its way.
      follow_family(expr.id);
      for (const Clause& use : rules_.effects[expr.id].all(ClauseKind::Uses)) follow_slot_users(use.subject);
      for (const Clause& clause : rules_.effects[expr.id].all(ClauseKind::Excludes)) follow_family(clause.subject);
      for (const Id family : rules_.effects[expr.id].families) {
        for (const Id other : rules_.effects[family].excluded_by) follow_family(other);
      }
      break;
    default: break;
  }
}

}  // namespace sw::search
