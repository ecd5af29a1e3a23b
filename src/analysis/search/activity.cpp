#include "analysis/search/activity.h"

#include <algorithm>
#include <set>
#include <utility>

namespace sw::search {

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
    if (!has_bearer) return;
    formulas_.insert(formulas_.end(), effect.lasts.begin(), effect.lasts.end());
    for (const Phase& phase : effect.phases) formulas_.push_back(phase.duration);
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

Deeds lasting_deeds_of(const Rules& rules, const Expr& formula) { return DeedFinder(rules, false).find(&formula, {}); }

Activity::Activity(const Rules& rules)
    : kinds(rules.kinds.size()),
      repeated(rules.effects.size()),
      added(rules.effects.size()),
      removable(rules.effects.size()),
      written_members(rules.members.size()),
      written_fields(rules.fields.size()),
      rules_(&rules),
      present_(rules.effects.size()),
      events_(rules.events.size()) {}

void Activity::add_kind(Id kind) {
  if (kinds[kind]) return;
  kinds[kind] = true;
  for (const Handler* handler : rules_->kinds[kind].handlers) dormant_.push_back({handler, no_id, {}});
}

void Activity::add_effect(Id effect) {
  if (present_[effect]) {
    repeated[effect] = true;
    return;
  }
  present_[effect] = true;
  effects.push_back(effect);
  const Effect& declared = rules_->effects[effect];
  if (!declared.lasts_while.empty()) removable[effect] = true;
  for (const Handler* handler : declared.handlers) dormant_.push_back({handler, effect, {}});

  // Its defaults may create entities.
  for (const Binding& binding : declared.bindings) {
    if (binding.formula && (binding.formula->does & does::write)) add_deeds(deeds_of(*rules_, *binding.formula));
  }
}

// no_id stands for every effect.
void Activity::unsettle(Id family) {
  for (Id effect = 0; effect < removable.size(); ++effect) {
    if (family == no_id || rules_->effects[effect].is_a(family)) removable[effect] = true;
  }
}

void Activity::add_deeds(const Deeds& deeds) {
  for (const Id member : deeds.members) written_members[member] = true;
  for (const Id field : deeds.fields) written_fields[field] = true;
  for (const Id event : deeds.emitted) events_[event] = true;
  for (const Id family : deeds.unsettled) unsettle(family);
  for (const Id kind : deeds.created) add_kind(kind);
  for (const Id effect : deeds.born_with) add_effect(effect);
  for (const Id effect : deeds.applied) {
    add_effect(effect);
    added[effect] = repeated[effect] = true;
  }
  destroys |= deeds.destroys;
  waits_ |= deeds.waits;
}

bool Activity::can_run(const Handler& handler, Id effect) const {
  switch (handler.trigger) {
    case Trigger::Every: return waits_;
    case Trigger::Event: return events_[handler.subject];
    case Trigger::Again: return effect == no_id || repeated[effect];
    case Trigger::Expire:
    case Trigger::End: return destroys || waits_ || (effect != no_id && removable[effect]);
    default: return true;
  }
}

void Activity::close() {
  for (bool grew = true; grew;) {
    for (const Id effect : effects) {
      for (const EventLimit& limit : rules_->effects[effect].lasts_events) {
        if (events_[limit.event]) removable[effect] = true;
      }
    }
    grew = false;
    for (LiveHandler& next : std::exchange(dormant_, {})) {
      if (!can_run(*next.handler, next.effect)) {
        dormant_.push_back(std::move(next));
        continue;
      }
      next.deeds = DeedFinder(*rules_).find(next.handler->formula, next.handler->body);
      add_deeds(next.deeds);
      if (next.deeds.cancels && next.handler->trigger == Trigger::Applying) unsettle(next.handler->subject);
      handlers.push_back(std::move(next));
      grew = true;
    }
  }
}

}  // namespace sw::search
