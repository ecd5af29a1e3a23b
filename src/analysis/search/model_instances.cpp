// The model's view of instances: their parameters, and whether they are there and in force.
#include <utility>

#include "analysis/search/model.h"

namespace sw::search {

const std::vector<PossibleInstance>& Model::instances(Value entity) {
  const auto [entry, fresh] = instances_.try_emplace(bits_of(entity));
  if (fresh) entry->second = possible_instances(problem_, relevance_, entity, bits_of(entity) == bits_of(self_));
  return entry->second;
}

bool Model::always_holds(Id effect, const Clause& requirement) {
  const size_t doubts = doubts_;
  const auto holds = [&](const PossibleInstance& instance) {
    return instance.effect != effect || circuit_.is(gate(*requirement.formula, {self_, &instance}), 1);
  };
  return std::ranges::all_of(instances(self_), holds) && doubts_ == doubts;
}

// Given that its choice is taken.
Id Model::presence(const PossibleInstance& instance) {
  if (instance.uncertain) return circuit_.unknown(any_truth);
  TermList replacers;
  for (const Id choice : instance.is_spare ? instance.lands_after : instance.replaced_by)
    replacers.terms.push_back({choice, {circuit_.constant(1)}, circuit_.constant(1)});
  return circuit_.operate(instance.is_spare ? Op::GreaterEqual : Op::Less, circuit_.list(std::move(replacers)),
                          circuit_.constant(1));
}

Id Model::active(const PossibleInstance& instance) {
  const auto [entry, fresh] = activity_.try_emplace(&instance, no_id);
  if (!fresh) return entry->second == no_id ? circuit_.unknown(any_truth) : entry->second;

  const Effect& effect = rules_.effects[instance.effect];
  const size_t doubts = doubts_;
  ++calls_;
  Id result = presence(instance);
  for (const Clause& clause : effect.all(ClauseKind::ActiveWhen))
    result = both(result, gate(*clause.formula, {instance.bearer, &instance}));
  if (effect.rivals != no_id) {
    // Its strength is worked out only to learn whether it may read through `none`.
    condition(effect.formula(ClauseKind::OnlyStrongest), {instance.bearer, &instance});
    const Id rivals = gather(instance.bearer, effect.rivals, {}, [](const PossibleInstance&, Term&) {});
    const Id alone = circuit_.operate(Op::LessEqual, rivals, circuit_.constant(1));
    result = both(result, circuit_.operate(Op::Max, alone, circuit_.unknown(any_truth)));
  }
  --calls_;
  if (std::exchange(doubts_, doubts) != doubts) result = circuit_.unknown(any_truth);
  return entry->second = result;
}

Id Model::stacks(const PossibleInstance& instance) {
  const Effect& effect = rules_.effects[instance.effect];
  if (instance.uncertain) return circuit_.unknown({0, infinity});
  if (instance.choice == no_id) return circuit_.constant(world_.state.instance(index_of(instance.existing)).stacks);

  const Argument* given = problem_.choices[instance.choice].argument(stacks_field);
  if (!given && instance.repeats.empty()) return circuit_.constant(1);
  const Id each = circuit_.constant(given ? given->value : 1);
  TermList repeats;
  for (const Id choice : instance.repeats) repeats.terms.push_back({choice, {each}, circuit_.constant(1)});
  const Id total = circuit_.operate(Op::Add, each, circuit_.list(std::move(repeats)));
  const Expr* limit = effect.formula(ClauseKind::StacksUpTo);
  if (limit && limit->node == Node::Constant && limit->value == std::floor(limit->value) &&
      effect.again != Again::Ignore)
    return circuit_.operate(Op::Min, total, circuit_.constant(limit->value));
  return circuit_.either(circuit_.constant(0), total);
}

Model::Symbol Model::field(const PossibleInstance& instance, Id field) {
  const Domain& domain = rules_.fields[field].domain;
  const Binding* binding = rules_.effects[instance.effect].binding(field);
  if (!binding) return unknown(domain.type);
  if (!binding->stored) {
    ++calls_;
    Symbol live = evaluate(*binding->formula, {instance.bearer, &instance});
    --calls_;

    // Whether a bound argument is held to its parameter's domain is left open.
    if (domain.restricts()) live.gate = circuit_.either(live.gate, admitted(live.gate, domain));
    return live;
  }

  const auto anything = [&] {
    return domain.type == number_type ? Symbol{circuit_.unknown({domain.low, domain.high})} : unknown(domain.type);
  };
  if (relevance_.building.written_fields[field]) return anything();
  const bool snapshot = binding->formula && binding->formula->node != Node::Constant;
  Value value = 0;
  if (instance.choice == no_id) {
    const bool may_vary = snapshot && !problem_.shares.empty() && bits_of(instance.bearer) == bits_of(self_);
    if (may_vary || world_.get_field(instance.existing, field, value) != Status::Ok) return anything();
  } else if (const Argument* given = problem_.choices[instance.choice].argument(field)) {
    value = given->value;
  } else {
    if (snapshot || !binding->formula) return anything();
    value = binding->formula->value;
    if (!domain.admit(value)) return anything();
  }
  return known(domain.type, value);
}

Model::Symbol Model::property(const PossibleInstance& instance, const Expr& expr) {
  switch (expr.property) {
    case Property::Stacks: return {stacks(instance)};
    case Property::Active: return {active(instance)};
    case Property::Effect: return {circuit_.constant(instance.effect)};
    case Property::Bearer: return known(expr.type, instance.bearer);
    case Property::Source: {
      InstanceInfo info;
      if (instance.merges || (instance.choice == no_id && world_.inspect(instance.existing, info) != Status::Ok)) break;
      return known(expr.type, info.source);
    }
    case Property::Elapsed:
    case Property::Remaining: return {circuit_.unknown({0, infinity})};
  }
  return unknown(expr.type);
}

Model::Symbol Model::of_instance(const Expr& expr, const Scope& scope, Id fallback) {
  const auto read = [&](const PossibleInstance& instance) {
    return expr.node == Node::Field ? field(instance, expr.id) : property(instance, expr);
  };
  const Symbol subject = evaluate(expr[0], scope);
  if (subject.instance) return read(*subject.instance);
  if (subject.family == no_id || expr.type.is_reference()) return unknown(expr.type);
  if (fallback == no_id) ++doubts_;
  const auto make = [&](const PossibleInstance& instance, Term& term) {
    term.when = active(instance);
    term.amounts = {read(instance).gate};
  };
  const Id newest = gather(subject.entity, subject.family, {.way = TermList::Newest}, make, fallback);
  return {expr.type == bool_type ? admitted(newest, {.low = 0, .high = 1}) : newest};
}

Model::Symbol Model::in_force(const Expr& expr, const Scope& scope) {
  const Symbol entity = evaluate(expr[0], scope);
  if (!entity.is_entity()) return unknown(expr.type);
  const Id count = gather(entity.entity, expr.id, {},
                          [&](const PossibleInstance& instance, Term& term) { term.when = active(instance); });
  return {
      .gate = circuit_.operate(Op::Greater, count, circuit_.constant(0)), .entity = entity.entity, .family = expr.id};
}

// A term counts 1 while its instance is there, unless `make` changes it.
Id Model::gather(Value entity, Id family, TermList list, const TermMaker& make, Id fallback) {
  for (const Id effect : relevance_.building.effects) {
    if (relevance_.building.added[effect] && rules_.effects[effect].is_a(family)) return unknown(number_type).gate;
  }
  for (const PossibleInstance& instance : instances(entity)) {
    if (!rules_.effects[instance.effect].is_a(family)) continue;
    Term term{instance.choice, {circuit_.constant(1)}, presence(instance)};
    make(instance, term);
    if (!circuit_.is(term.when, 0)) list.terms.push_back(std::move(term));
  }
  return circuit_.list(std::move(list), fallback);
}

}  // namespace sw::search
