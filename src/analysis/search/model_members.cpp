// The model's view of members: their cells, bases and steps.
#include <utility>

#include "analysis/search/model.h"

namespace sw::search {

Id Model::room(Id slot) {
  const Definition& definition = rules_.definition(problem_.kind, slot);
  return through(self_, definition, {}, definition.steps.size());
}

Id Model::slot_use(const PossibleInstance& instance, const Clause& use) {
  return condition(use.formula, {self_, &instance});
}

Model::Symbol Model::member(const Expr& expr, const Scope& scope) {
  const Symbol owner = evaluate(expr[0], scope);
  const Member& member = rules_.members[expr.id];
  if (!owner.is_entity() || !rules_.is_a(world_.kind_of(owner.entity), member.kind)) return unknown(expr.type);
  const Definition& definition = rules_.definition(world_.kind_of(owner.entity), expr.id);
  const bool part = expr.node == Node::Part;
  const bool as_stored =
      definition.form == Form::Link || (definition.form == Form::Input && part && expr.part == Part::Base);
  if (definition.form == Form::Slot || definition.form == Form::List || (expr.type.is_reference() && !as_stored))
    return unknown(expr.type);

  Context context;
  for (size_t i = 0; i < member.context.size(); ++i) {
    const Parameter& parameter = member.context[i];
    const Expr* argument = i + 1 < expr.operands.size() ? expr.operands[i + 1] : parameter.initial;
    if (!argument) return unknown(expr.type);
    context.push_back(evaluate(*argument, scope));
    context.back().gate = admitted(context.back().gate, parameter.local->domain);
  }
  if (as_stored) return stored(owner.entity, definition, context);

  const size_t steps = part && !is_bound(expr.part) ? definition.stop_for(expr) : definition.steps.size();
  if (steps == no_id) return unknown(expr.type);

  // A stat that reads through `none` faults, so what happens inside it casts no doubt on a modifier that reads it.
  const size_t doubts = doubts_;
  ++calls_;
  const Id result = definition.form == Form::Pool ? pool(definition, expr, scope_of(owner.entity, member, context))
                                                  : through(owner.entity, definition, context, steps);
  --calls_;
  doubts_ = doubts;
  return {part || definition.stored() ? result : admitted(result, definition.domain)};
}

Model::Scope Model::scope_of(Value entity, const Member& member, const Context& context) {
  Scope scope{.self = entity};
  for (size_t i = 0; i < context.size(); ++i) scope.locals.emplace_back(member.context[i].local, context[i]);
  return scope;
}

Model::Symbol Model::stored(Value entity, const Definition& definition, const Context& context) {
  const Member& member = rules_.members[definition.member];
  if (context.empty()) return stored_cell(entity, definition.member, definition.domain);
  if (member.type.is_reference()) return unknown(member.type);
  const std::function<Id(size_t, size_t)> cell = [&](size_t parameter, size_t offset) {
    if (parameter == context.size())
      return stored_cell(entity, member.first_cell + static_cast<Id>(offset), definition.domain).gate;
    const auto range = rules_.index_range(member.context[parameter].local->domain);
    return select(context[parameter].gate, range.second, range.first,
                  [&](size_t position) { return cell(parameter + 1, offset * range.first + position); });
  };
  const Id value = cell(0, 0);
  return {member.type == bool_type ? admitted(value, {.low = 0, .high = 1}) : value};
}

Model::Symbol Model::stored_cell(Value entity, Id cell, const Domain& domain) {
  Value value = 0;
  if (relevance_.building.written_members[rules_.whole_member(cell)] ||
      world_.get_base(entity, cell, value) != Status::Ok)
    return domain.type == number_type ? Symbol{circuit_.unknown({domain.low, domain.high})} : unknown(domain.type);
  for (Id share = 0; share < problem_.shares.size(); ++share) {
    if (problem_.shares[share].member == cell && bits_of(entity) == bits_of(self_))
      return {circuit_.operate(Op::Add, circuit_.constant(problem_.shares[share].start), circuit_.points(share))};
  }
  return known(domain.type, value);
}

// Once the world has settled, an amount lies between its bounds.
Id Model::pool(const Definition& definition, const Expr& expr, const Scope& scope) {
  const auto bound = [&](const Expr& formula, Op inwards) {
    const Id written = gate(formula, scope);
    return definition.domain.whole ? circuit_.operate(inwards, written) : written;
  };
  const Id low = bound(*definition.low, Op::Ceil);
  if (expr.node == Node::Part && expr.part == Part::PoolMin) return low;
  const Id high = definition.high ? circuit_.operate(Op::Max, bound(*definition.high, Op::Floor), low)
                                  : circuit_.constant(infinity);
  return expr.node == Node::Part && expr.part == Part::PoolMax ? high : circuit_.either(low, high);
}

// The value after the first `steps` of the list.
Id Model::through(Value entity, const Definition& definition, const Context& context, size_t steps) {
  const Member& member = rules_.members[definition.member];
  std::vector<uint64_t> key{bits_of(entity), definition.member, steps};
  Scope scope = scope_of(entity, member, context);
  for (const Symbol& argument : context) {
    key.insert(key.end(), {argument.gate, bits_of(argument.entity), argument.family,
                           static_cast<uint64_t>(reinterpret_cast<uintptr_t>(argument.instance))});
  }
  const auto [entry, fresh] = members_.try_emplace(key, no_id);
  if (!fresh) return entry->second == no_id ? unknown(member.type).gate : entry->second;

  Id value = definition.form == Form::Input ? stored(entity, definition, context).gate : gate(*definition.base, scope);
  for (size_t i = 0; i < steps; ++i) {
    scope.incoming = value;
    const Step& next = definition.steps[i];
    const bool outer = std::exchange(entangled_, entangled_ || sees_a_draw(scope));
    value = next.layer == no_id ? step(next, member.type, scope) : layer(definition.member, next.layer, scope);
    entangled_ = outer;
  }

  // Each mention of a roll draws anew.
  if (definition.form == Form::Roll) {
    members_.erase(entry);
    return value;
  }
  return entry->second = value;
}

Id Model::step(const Step& step, Type type, const Scope& scope) {
  const Id when = condition(step.when, scope);
  if (circuit_.is(when, 0)) return scope.incoming;
  const Id amount = gate(*step.amount, scope);
  const Id changed = type.addends() != Addends::Numbers && step.change != Change::Set
                         ? circuit_.operate(operator_of(step.change, type.addends()), scope.incoming, amount)
                         : circuit_.change(step.change, scope.incoming, amount);
  return circuit_.choose(when, changed, scope.incoming);
}

}  // namespace sw::search
