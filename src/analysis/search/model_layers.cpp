// The model's view of layers, and of the modifiers that may go into them.
#include <utility>

#include "analysis/search/model.h"
#include "rules/model/constants.h"

namespace sw::search {

namespace {

// Past this, `each` is worked out once for all ranks together.
constexpr size_t most_ranked_amounts = 50'000;

// The change that takes a modifier back out of its layer's total, if there is one.
std::optional<Change> undoing_of(const Modifier& modifier, double amount) {
  if (modifier.layer >= standard_layers || modifier.amount->type != number_type) return std::nullopt;
  switch (modifier.change) {
    case Change::Add: return Change::Subtract;
    case Change::Subtract: return Change::Add;
    case Change::Increase: return Change::Reduce;
    case Change::Reduce: return Change::Increase;
    case Change::Multiply: return amount > 0 ? std::optional(Change::Divide) : std::nullopt;
    case Change::Divide: return amount > 0 ? std::optional(Change::Multiply) : std::nullopt;
    case Change::Set:
    case Change::AtLeast:
    case Change::AtMost: break;
  }
  return std::nullopt;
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

bool mentions(const Expr* formula, const Local* local) {
  bool found = false;
  if (formula) walk(*formula, [&](const Expr& part) { found |= part.node == Node::Local && part.local == local; });
  return found;
}

Id Model::amount(const PossibleInstance& instance, const Modifier& modifier) {
  return signed_gate(modifier.change, scaled(instance, modifier, gate(*modifier.amount, {self_, &instance})));
}

Id Model::scaled(const PossibleInstance& instance, const Modifier& modifier, Id written) {
  if (!is_scalable(modifier.change, rules_.members[modifier.member].type)) return written;
  const Id one = circuit_.constant(1);
  Id scale = one;
  for (const Clause& clause : rules_.effects[instance.effect].all(ClauseKind::ScaledBy)) {
    const Id factor = admitted(gate(*clause.formula, {instance.bearer, &instance}), {.low = 0});
    scale = circuit_.operate(Op::Multiply, scale, factor);
  }
  if (scale == one) return written;
  if (modifier.change != Change::Multiply && modifier.change != Change::Divide)
    return circuit_.operate(Op::Multiply, written, scale);
  const Id distance = circuit_.operate(Op::Multiply, circuit_.operate(Op::Subtract, written, one), scale);
  const Id factor = circuit_.operate(Op::Max, circuit_.operate(Op::Add, one, distance), circuit_.constant(0));
  if (circuit_.is_constant(scale)) return factor;
  // A scale of exactly 1 leaves even a factor below 0 alone.
  return circuit_.choose(circuit_.operate(Op::Equal, scale, one), circuit_.either(written, factor), factor);
}

Id Model::signed_gate(Change change, Id written) {
  if (change == Change::Subtract || change == Change::Reduce) return circuit_.operate(Op::Negate, written);
  return change == Change::Divide ? circuit_.operate(Op::Divide, circuit_.constant(1), written) : written;
}

bool Model::reaches(const PossibleInstance& instance, const Path& path, Value target) {
  const Value source = instance.choice == no_id ? world_.state.instance(index_of(instance.existing)).source : none;
  std::vector<Value> stop{std::array{instance.bearer, source, world_.world_entity()}[path.root]};
  const auto keep = [&](Id kind) {
    std::erase_if(stop, [&](Value at) { return !world_.exists(at) || !rules_.is_a(world_.kind_of(at), kind); });
    std::ranges::sort(stop, {}, bits_of);
    stop.erase(std::ranges::unique(stop, {}, bits_of).begin(), stop.end());
  };
  keep(path.root_kind);
  for (const Path::Hop& hop : path.hops) {
    for (const Value from : std::exchange(stop, {}))
      std::ranges::copy(linked(from, hop.link), std::back_inserter(stop));
    keep(hop.kind);
  }
  return std::ranges::count(stop, bits_of(target), bits_of) > 0;
}

// `scope` is the target's.
void Model::add_term(const PossibleInstance& instance, const Modifier& modifier, const Scope& scope, Modifiers& found) {
  const int phase = instance.choice == no_id ? world_.state.instance(index_of(instance.existing)).phase : 0;
  if (modifier.phase != any_phase && modifier.phase != phase && !instance.uncertain) return;
  if (modifier.path && !reaches(instance, *modifier.path, scope.self)) return;
  Scope inner{instance.bearer, &instance, scope.incoming, scope.locals};
  if (modifier.path) inner.locals.emplace_back(modifier.target, known({Type::Entity}, scope.self));
  const Id in_force = active(instance);
  const size_t doubts = doubts_;
  const Id asked = condition(modifier.when, inner);
  Id when = both(in_force, asked);
  if (circuit_.is(when, 0)) return;
  const Id amount = scaled(instance, modifier, gate(*modifier.amount, inner));
  // What a choice takes away with the effect that it replaces is set against what it brings, so that the two are not
  // both counted while it is open.
  const bool is_plain = !instance.uncertain && !rules_.effects[instance.effect].may_be_inactive() &&
                        circuit_.is(asked, 1) && circuit_.is_constant(amount) && doubts_ == doubts;
  const std::optional<Change> undoing =
      is_plain && instance.replaced_once ? undoing_of(modifier, circuit_.value(amount)) : std::nullopt;
  if (undoing) {
    when = asked;
    for (const Id choice : instance.replaced_by) found.terms.push_back({choice, {amount}, when, 0, *undoing});
  }
  if (doubts_ != doubts) {
    const Id reads_on = circuit_.unknown(any_truth);
    when = both(when, sees_a_draw(inner) || circuit_.gates[amount].random() ? circuit_.entangled(reads_on) : reads_on);
  }
  found.terms.push_back({instance.choice, {amount}, when, modifier.priority, modifier.change, instance.effect});
  found.placed &= !instance.merges;
}

Model::Modifiers Model::modifiers(Id member, Id layer, const Scope& scope) {
  const Activity& building = relevance_.building;
  const auto belongs = [&](const Modifier* modifier) { return modifier->member == member && modifier->layer == layer; };
  Modifiers found;
  bool from_afar = false;
  for (const Id id : building.effects) {
    const Effect& effect = rules_.effects[id];
    found.complete &= !building.added[id] || std::ranges::none_of(effect.modifiers, belongs);
    for (const Modifier* modifier : effect.far_modifiers) {
      if (!belongs(modifier)) continue;
      from_afar = true;
      // Applying an effect again may give it another source.
      const bool rooted = modifier->path->root != Path::Source || !building.chosen[id];
      found.complete &= !building.added[id] && !building.creates && !building.destroys && rooted &&
                        std::ranges::all_of(modifier->path->hops,
                                            [&](const Path::Hop& hop) { return relevance_.is_fixed(hop.link); });
    }
  }
  if (!found.complete) return found;

  std::vector<const PossibleInstance*> givers;
  for (const Value bearer : from_afar ? all_entities(world_) : std::vector{scope.self}) {
    for (const PossibleInstance& instance : instances(bearer)) givers.push_back(&instance);
  }
  std::ranges::sort(givers, {}, [&](const PossibleInstance* of) {
    return std::pair(of->choice, of->choice == no_id ? world_.state.instance(index_of(of->existing)).age : 0);
  });
  for (const PossibleInstance* instance : givers) {
    const Effect& effect = rules_.effects[instance->effect];
    const size_t before = found.terms.size();
    for (const Modifier* modifier : effect.modifiers) {
      if (belongs(modifier) && bits_of(instance->bearer) == bits_of(scope.self))
        add_term(*instance, *modifier, scope, found);
    }
    const size_t near = found.terms.size();
    for (const Modifier* modifier : effect.far_modifiers) {
      if (belongs(modifier)) add_term(*instance, *modifier, scope, found);
    }
    // The order of an instance's near and far modifiers among each other is left open.
    const Layer& into = rules_.layers[layer];
    const bool is_blind = has_total(into.base) && !reads_rank(into) && !into.fold_formula;
    found.complete &= is_blind || near == before || near == found.terms.size();
  }
  std::ranges::stable_sort(found.terms, {}, &Term::choice);
  return found;
}

Id Model::layer(Id member, Id layer_id, const Scope& scope) {
  const Layer& layer = rules_.layers[layer_id];
  const Type type = rules_.members[member].type;
  Modifiers found = modifiers(member, layer_id, scope);
  if (found.complete && found.terms.empty()) return scope.incoming;
  const bool odd = (!has_total(layer.base) && (layer.each || layer.strongest_first)) ||
                   (type != number_type && layer.base != LayerBase::Override);
  if (!found.complete || odd) return unknown(type).gate;
  const auto total = [&](Change how) { return totalled(layer, how, std::move(found), scope); };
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

// It faults where it reads through `none`, so it casts no doubt.
Id Model::layer_formula(const Layer& layer, const Expr& formula, const Term& term, Id rank, const Scope& scope) {
  const Scope inner{
      .self = scope.self,
      .incoming = scope.incoming,
      .locals = {
          {layer.amount, {term.amounts[0]}}, {layer.rank, {rank}}, {layer.effect, {circuit_.constant(term.effect)}}}};
  const size_t doubts = doubts_;
  const Id result = gate(formula, inner);
  doubts_ = doubts;
  return result;
}

Id Model::totalled(const Layer& layer, Change how, Modifiers found, const Scope& scope) {
  TermList count;
  for (Term& term : found.terms) {
    term.amounts[0] = signed_gate(term.change, term.amounts[0]);
    count.terms.push_back({term.choice, {circuit_.constant(1)}, term.when});
    found.placed &= term.priority == found.terms[0].priority;
  }
  const Id total = layer.fold_formula ? circuit_.unknown() : grouped(layer, std::move(found), scope);
  if (!layer.result) return circuit_.change(how, scope.incoming, total);
  const Id result = gate(*layer.result, {scope.self, nullptr, scope.incoming, {{layer.total, {total}}}});
  const Id has_any = circuit_.operate(Op::Greater, circuit_.list(std::move(count)), circuit_.constant(0));
  return circuit_.choose(has_any, result, scope.incoming);
}

// Where each modifier's group is known, each group is ranked by itself.
Id Model::grouped(const Layer& layer, Modifiers found, const Scope& scope) {
  if (!layer.group || !reads_rank(layer)) return folded(layer, std::move(found), scope);
  const bool adds = layer.fold == Fold::Sum && layer.base != LayerBase::Factor;
  bool separable = adds || (layer.fold == Fold::Product && layer.base == LayerBase::Factor);
  std::map<Id, Modifiers> groups;
  for (const Term& term : found.terms) {
    const Id group = layer_formula(layer, *layer.group, term, circuit_.constant(0), scope);
    separable &= circuit_.is_constant(group) && !layer.group->type.is_reference();
    groups[group].terms.push_back(term);
    groups[group].placed = found.placed;
  }
  found.placed = false;
  if (!separable) return folded(layer, std::move(found), scope);
  Id total = circuit_.constant(adds ? 0 : 1);
  Id size = circuit_.constant(0);
  for (auto& [group, members] : groups) {
    const Id part = folded(layer, std::move(members), scope);
    total = circuit_.operate(adds ? Op::Add : Op::Multiply, total, part);
    size = circuit_.operate(Op::Add, size, circuit_.operate(Op::Abs, part));
  }
  // The engine takes the groups' amounts in turns, which rounds differently.
  constexpr double noise = 0x1p-44;
  const Id error = circuit_.operate(Op::Multiply, adds ? size : total, circuit_.unknown({-noise, noise}));
  return groups.size() > 1 ? circuit_.operate(Op::Add, total, error) : total;
}

Id Model::folded(const Layer& layer, Modifiers found, const Scope& scope) {
  TermList list{
      .way = way_of(layer.fold), .empty = layer.base == LayerBase::Factor ? 1.0 : 0.0, .terms = std::move(found.terms)};
  if (layer.each) {
    const size_t ranks = most_in_force(list.terms, problem_.at_most);
    const bool exact = reads_rank(layer) && found.placed && ranks * list.terms.size() <= most_ranked_amounts;
    if (exact) list.ranking = layer.strongest_first ? TermList::Strongest : TermList::Applied;
    if (list.ranking == TermList::Strongest) find_tiers(list);

    const auto is_drawn = [&](const Term& term) {
      return circuit_.gates[term.amounts[0]].random() || circuit_.gates[term.when].random();
    };
    const auto any_rank = [&, drawn = std::ranges::any_of(list.terms, is_drawn)] {
      const Id rank = circuit_.unknown({0, ranks - 1.0});
      return drawn ? circuit_.entangled(rank) : rank;
    };
    for (Term& term : list.terms) {
      std::vector<Id> amounts(exact ? ranks : 1);
      for (size_t rank = 0; rank < amounts.size(); ++rank) {
        const Id given = exact ? circuit_.constant(static_cast<double>(rank)) : any_rank();
        amounts[rank] = layer_formula(layer, *layer.each, term, given, scope);
      }
      term.amounts = std::move(amounts);
    }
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
