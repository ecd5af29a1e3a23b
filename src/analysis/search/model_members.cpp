// The model's view of members: their bases, steps and layers.
#include <utility>

#include "analysis/search/model.h"

namespace sw::search {

namespace {

// Past this, `each` is worked out once for all ranks together.
constexpr size_t most_ranked_amounts = 50'000;

bool mentions(const Expr& expr, const Local* local) {
  return (expr.node == Node::Local && expr.local == local) ||
         std::any_of(expr.operands.begin(), expr.operands.end(),
                     [&](const Expr* operand) { return operand && mentions(*operand, local); });
}

size_t most_in_force(const std::vector<Term>& terms, size_t picks) {
  std::map<Id, size_t> counts;
  for (const Term& term : terms) ++counts[term.choice];
  size_t per_choice = 0;
  for (const auto& [choice, count] : counts) per_choice = std::max(per_choice, choice == no_id ? 0 : count);
  return std::clamp<size_t>(counts[no_id] + picks * per_choice, 1, terms.size());
}

TermList::Way way_of(Fold fold) {
  switch (fold) {
    case Fold::Product: return TermList::Product;
    case Fold::Max: return TermList::Max;
    case Fold::Min: return TermList::Min;
    case Fold::Sum: break;
  }
  return TermList::Sum;
}

}  // namespace

bool reads_rank(const Layer& layer) { return layer.each && mentions(*layer.each, layer.rank); }

Id Model::room(Id slot) {
  const Definition& definition = rules_.definition(problem_.kind, slot);
  return through(self_, definition, {}, definition.steps.size());
}

Id Model::slot_use(const PossibleInstance& instance, const Clause& use) {
  return condition(use.formula, {self_, &instance});
}

Id Model::amount(const PossibleInstance& instance, const Modifier& modifier) {
  return signed_gate(modifier.change, gate(*modifier.amount, {self_, &instance}));
}

Id Model::signed_gate(Change change, Id written) {
  if (change == Change::Subtract || change == Change::Reduce) return circuit_.operate(Op::Negate, written);
  return change == Change::Divide ? circuit_.operate(Op::Divide, circuit_.constant(1), written) : written;
}

Model::Symbol Model::member(const Expr& expr, const Scope& scope) {
  const Symbol owner = evaluate(expr[0], scope);
  const Member& member = rules_.members[expr.id];
  if (!owner.is_entity() || !rules_.is_a(world_.kind_of(owner.entity), member.kind)) return unknown(expr.type);
  const Definition& definition = rules_.definition(world_.kind_of(owner.entity), expr.id);
  const bool part = expr.node == Node::Part;
  if (definition.form == Form::Link || (definition.form == Form::Input && part && expr.part == Part::Base))
    return stored(owner.entity, definition);
  if (definition.form == Form::Slot || expr.type.is_reference()) return unknown(expr.type);

  Context context;
  for (size_t i = 0; i < member.context.size(); ++i) {
    const Parameter& parameter = member.context[i];
    const Expr* argument = i + 1 < expr.operands.size() ? expr.operands[i + 1] : parameter.initial;
    if (!argument) return unknown(expr.type);
    context.push_back(evaluate(*argument, scope));
    context.back().gate = admitted(context.back().gate, parameter.local->domain);
  }

  const size_t steps = part && !is_bound(expr.part) ? definition.stop_for(expr) : definition.steps.size();
  if (steps == no_id) return unknown(expr.type);

  // A stat that reads through `none` faults, so what happens inside it casts no doubt on a modifier that reads it.
  const size_t doubts = doubts_;
  ++calls_;
  const Id result = definition.form == Form::Pool ? pool(definition, expr, {owner.entity})
                                                  : through(owner.entity, definition, context, steps);
  --calls_;
  doubts_ = doubts;
  return {part || definition.stored() ? result : admitted(result, definition.domain)};
}

Model::Symbol Model::stored(Value entity, const Definition& definition) {
  const Domain& domain = definition.domain;
  Value value = 0;
  if (relevance_.building.written_members[definition.member] ||
      world_.get_base(entity, definition.member, value) != Status::Ok)
    return domain.type == number_type ? Symbol{circuit_.unknown({domain.low, domain.high})} : unknown(domain.type);
  for (Id share = 0; share < problem_.shares.size(); ++share) {
    if (problem_.shares[share].member == definition.member && bits_of(entity) == bits_of(self_))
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
  Scope scope{.self = entity};
  for (size_t i = 0; i < context.size(); ++i) {
    const Symbol& argument = context[i];
    key.insert(key.end(), {argument.gate, bits_of(argument.entity), argument.family,
                           static_cast<uint64_t>(reinterpret_cast<uintptr_t>(argument.instance))});
    scope.locals.emplace_back(member.context[i].local, argument);
  }
  const auto [entry, fresh] = members_.try_emplace(key, no_id);
  if (!fresh) return entry->second == no_id ? unknown(member.type).gate : entry->second;

  Id value = definition.form == Form::Input ? stored(entity, definition).gate : gate(*definition.base, scope);
  for (size_t i = 0; i < steps; ++i) {
    scope.incoming = value;
    const Step& next = definition.steps[i];
    value = next.layer == no_id ? step(next, member.type, scope) : layer(definition.member, next.layer, scope);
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
  const Id changed = type.tag == Type::Set && step.change != Change::Set
                         ? circuit_.operate(operator_of(step.change, true), scope.incoming, amount)
                         : circuit_.change(step.change, scope.incoming, amount);
  return circuit_.choose(when, changed, scope.incoming);
}

Model::Modifiers Model::modifiers(Id member, Id layer, const Scope& scope) {
  Modifiers found;
  const auto belongs = [&](const Modifier* modifier) { return modifier->member == member && modifier->layer == layer; };
  for (const Id effect : relevance_.building.effects) {
    const std::vector<const Modifier*>& all = rules_.effects[effect].modifiers;
    found.complete &= !relevance_.building.added[effect] || std::none_of(all.begin(), all.end(), belongs);
  }
  if (!found.complete) return found;

  Scope inner = scope;
  for (const PossibleInstance& instance : instances(scope.self)) {
    const int phase = instance.choice == no_id ? world_.state.instance(index_of(instance.existing)).phase : 0;
    inner.instance = &instance;
    for (const Modifier* modifier : rules_.effects[instance.effect].modifiers) {
      if (!belongs(modifier) || (modifier->phase != any_phase && modifier->phase != phase && !instance.uncertain))
        continue;
      const Id in_force = active(instance);
      const size_t doubts = doubts_;
      Id when = both(in_force, condition(modifier->when, inner));
      if (circuit_.is(when, 0)) continue;
      const Id amount = gate(*modifier->amount, inner);
      if (doubts_ != doubts) when = both(when, circuit_.unknown(any_truth));
      found.terms.push_back({instance.choice, {amount}, when, modifier->priority, modifier->change});
      found.placed &= !instance.merges;
    }
  }
  return found;
}

Id Model::layer(Id member, Id layer_id, const Scope& scope) {
  const Layer& layer = rules_.layers[layer_id];
  const Type type = rules_.members[member].type;
  Modifiers found = modifiers(member, layer_id, scope);
  if (found.complete && found.terms.empty()) return scope.incoming;
  const bool odd = (!has_total(layer.base) && (layer.each || layer.strongest_first)) ||
                   (type.tag == Type::Set && layer.base != LayerBase::Override);
  if (!found.complete || odd) return unknown(type).gate;
  const auto total = [&](Change how) {
    return circuit_.change(how, scope.incoming, folded(layer, std::move(found), scope));
  };
  switch (layer.base) {
    case LayerBase::Flat: return total(Change::Add);
    case LayerBase::Percent: return total(Change::Increase);
    case LayerBase::Factor: return total(Change::Multiply);
    case LayerBase::Override:
      return circuit_.list({.way = TermList::Newest, .terms = std::move(found.terms)}, scope.incoming);
    case LayerBase::Limits: return limited(std::move(found.terms), scope.incoming);
    case LayerBase::Sequence:
      if (found.placed) return sequenced(found.terms, scope.incoming);
      break;
  }
  return unknown(type).gate;
}

Id Model::limited(std::vector<Term> terms, Id value) {
  TermList floors{.way = TermList::Max, .empty = -infinity};
  TermList ceilings{.way = TermList::Min, .empty = infinity};
  for (Term& term : terms) (term.change == Change::AtLeast ? floors : ceilings).terms.push_back(std::move(term));
  if (!floors.terms.empty()) value = circuit_.operate(Op::Max, value, circuit_.list(std::move(floors)));
  if (!ceilings.terms.empty()) value = circuit_.operate(Op::Min, value, circuit_.list(std::move(ceilings)));
  return value;
}

Id Model::sequenced(const std::vector<Term>& terms, Id value) {
  std::map<int, TermList> by_priority;
  for (const Term& term : terms) by_priority[term.priority].terms.push_back(term);
  for (auto& [priority, list] : by_priority) {
    list.way = TermList::Sequence;
    value = circuit_.list(std::move(list), value);
  }
  return value;
}

Id Model::folded(const Layer& layer, Modifiers found, const Scope& scope) {
  TermList list{
      .way = way_of(layer.fold), .empty = layer.base == LayerBase::Factor ? 1.0 : 0.0, .terms = std::move(found.terms)};
  for (Term& term : list.terms) term.amounts[0] = signed_gate(term.change, term.amounts[0]);

  if (layer.each) {
    const size_t ranks = most_in_force(list.terms, problem_.at_most);
    const bool exact = reads_rank(layer) && found.placed && ranks * list.terms.size() <= most_ranked_amounts;
    if (exact) list.ranking = layer.strongest_first ? TermList::Strongest : TermList::Applied;
    if (list.ranking == TermList::Strongest) find_tiers(list);

    Scope inner = scope;
    inner.locals.resize(inner.locals.size() + 2);
    const size_t doubts = doubts_;
    for (Term& term : list.terms) {
      inner.locals.end()[-2] = {layer.amount, {term.amounts[0]}};
      term.amounts.resize(exact ? ranks : 1);
      for (size_t rank = 0; rank < term.amounts.size(); ++rank) {
        const Id given = exact ? circuit_.constant(static_cast<double>(rank)) : circuit_.unknown({0, ranks - 1.0});
        inner.locals.back() = {layer.rank, {given}};
        term.amounts[rank] = gate(*layer.each, inner);
      }
    }
    doubts_ = doubts;
  }

  return circuit_.list(std::move(list));
}

// Only constant amounts have a known place.
void Model::find_tiers(TermList& list) const {
  std::map<double, std::vector<Id>, std::greater<>> by_strength;
  for (Id i = 0; i < list.terms.size(); ++i) {
    const Id amount = list.terms[i].amounts[0];
    if (circuit_.is_constant(amount)) by_strength[std::fabs(circuit_.value(amount) - list.empty)].push_back(i);
  }
  for (auto& [strength, tier] : by_strength) list.tiers.push_back(std::move(tier));
}

}  // namespace sw::search
