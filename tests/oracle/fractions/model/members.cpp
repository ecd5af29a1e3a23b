// A member's value: its base, through its steps and layers.
#include "model/model.h"

namespace oracle {

struct Model::InForce {
  Change change;
  Exact written;

  [[nodiscard]] Exact amount() const {
    if (change == Change::Subtract || change == Change::Reduce) return -written;
    return change == Change::Divide ? 1 / written : written;
  }
};

Exact changed(Type type, const Exact& value, Change change, const Exact& written) {
  const bool is_set = type.sort == Type::Set;
  switch (change) {
    case Change::Add: return is_set ? value.whole() | written.whole() : value + written;
    case Change::Subtract: return is_set ? value.whole() & ~written.whole() : value - written;
    case Change::Increase: return value * (1 + written);
    case Change::Reduce: return value * (1 - written);
    case Change::Multiply: return value * written;
    case Change::Divide: return value / written;
    case Change::Set: return written;
    case Change::AtLeast: return greatest(value, written);
    case Change::AtMost: return least(value, written);
  }
  return value;
}

// By rising priority, then oldest first; within an instance, a parent's come before a child's, and a phase's last. Of
// overrides only the winner is given: the others wait their turn, and so cannot fault or draw.
std::vector<Model::InForce> Model::modifiers_in(int who, int member, int layer, const Values& variables) {
  std::vector<std::pair<int, const Modifier*>> candidates;
  for (const int id : instances_on(who)) {
    const Instance& instance = instances.at(id);
    for (const int ancestor : pack->effects[instance.effect].lineage) {
      for (const Modifier& modifier : pack->effects[ancestor].modifiers) {
        if (modifier.member == member && modifier.layer == layer &&
            modifier.phase.value_or(instance.phase) == instance.phase)
          candidates.emplace_back(id, &modifier);
      }
    }
  }
  const bool overrides = pack->layers[layer].base == Override;
  std::ranges::stable_sort(candidates, {}, [](const auto& candidate) {
    return std::tuple(candidate.second->priority, candidate.first, candidate.second->phase);
  });
  if (overrides) std::ranges::reverse(candidates);
  std::vector<InForce> found;
  for (const auto& [id, modifier] : candidates) {
    if (!is_active(id)) continue;
    Place place{who, id, variables};
    try {
      if (modifier->when && !holds(modifier->when, place)) continue;
      found.push_back({modifier->change, value(modifier->amount, place)});
    } catch (const ThroughNone&) {
      ran(Situation::ModifierThroughNone);
      continue;
    }
    if (overrides) break;
  }
  return found;
}

Exact Model::folded(const Layer& layer, const std::vector<InForce>& modifiers) {
  std::vector<Exact> amounts(modifiers.size());
  std::ranges::transform(modifiers, amounts.begin(), &InForce::amount);
  if (layer.strongest_first && layer.each) {
    ran(Feature::OrderStrongest);
    const Exact nothing = layer.base == Factor ? 1 : 0;
    std::ranges::stable_sort(amounts, [&](const Exact& a, const Exact& b) {
      return compare_exactly(a, b) != 0 && compare_raw(absolute(a - nothing), absolute(b - nothing)) > 0;
    });
  }
  if (layer.each) ran(Feature::Each);
  if (layer.fold) ran(Feature::Fold);
  Exact total;
  for (int rank = 0; rank < size_of(amounts); ++rank) {
    Place place{.variables = {{"amount", amounts[rank]}, {"rank", rank}}};
    const Exact counted = layer.each ? value(layer.each, place) : amounts[rank];
    switch (layer.fold.value_or(layer.base == Factor ? Layer::Product : Layer::Sum)) {
      case Layer::Sum: total = total + counted; break;
      case Layer::Product: total = rank == 0 ? counted : total * counted; break;
      case Layer::Max: total = rank == 0 ? counted : greatest(total, counted); break;
      case Layer::Min: total = rank == 0 ? counted : least(total, counted); break;
    }
  }
  return total;
}

Exact Model::through_layer(int who, int member, int layer, const Values& variables) {
  Exact amount = variables.at("value");
  std::vector<InForce> modifiers = modifiers_in(who, member, layer, variables);
  if (modifiers.empty()) return amount;
  const Layer& of = pack->layers[layer];
  const Type type = pack->members[member].type;
  ran(feature_from(Feature::FlatLayer, of.base));
  if (type.sort == Type::Set) ran(Feature::SetModifier);
  switch (of.base) {
    case Flat:
      if (type.sort != Type::Set) return amount + folded(of, modifiers);
      [[fallthrough]];
    case Limits: std::ranges::stable_sort(modifiers, {}, &InForce::change); break;
    case Percent: return amount * (1 + folded(of, modifiers));
    case Factor: return amount * folded(of, modifiers);
    case Override:
    case Sequence: break;
  }
  // Whatever comes last wins, as `at most` does over `at least`, and taking from a set over adding to it.
  for (const InForce& modifier : modifiers) amount = changed(type, amount, modifier.change, modifier.written);
  return amount;
}

Exact Model::stored(int who, int member) { return entities.at(who).stored.at(member); }

Exact Model::read(int who, int member, Values context, const Formula* part_way) {
  const Member& of = pack->members[member];
  ran(feature_from(Feature::Input, of.form));
  if (of.kind == world_kind) ran(Feature::WorldMember);
  if (of.form == Member::Link) return reference(stored(who, member).whole());
  if (of.form == Member::Pool) return stored(who, member);
  if (!context.empty()) ran(Feature::Context);
  if (of.in_pipeline && !of.steps.empty()) ran(Feature::Pipeline);

  const Formula* base = of.form == Member::Input ? nullptr : &of.base;
  std::vector<Step> steps = pack->steps_with_standard_layers(member);
  for (const Alteration& change : of.alterations) {
    if (!pack->is_a(entities.at(who).kind, change.kind) || change.how == Alteration::NewDefault) continue;
    if (change.how == Alteration::Replacement) {
      ran(Feature::Replacement);
      base = &change.base;
    } else {
      ran(Feature::InsertedStep);
      steps.insert(std::ranges::find(steps, change.beside, &Step::name) + (change.how == Alteration::StepAfter),
                   change.step);
    }
  }

  Place place{who, none, with_defaults(of.context, std::move(context))};
  Exact& amount = place.variables["value"];
  const auto stops = [&](Op side, const Step& step) {
    return part_way && part_way->op == side && part_way->name == step.name;
  };
  try {
    amount = base ? value(*base, place) : stored(who, member);
    for (const Step& step : steps) {
      if (stops(Op::Before, step)) break;
      if (step.layer) {
        amount = through_layer(who, member, *step.layer, place.variables);
      } else if (!step.when || holds(step.when, place)) {
        ran(Feature::Step);
        amount = changed(of.type, amount, step.change, value(step.amount, place));
      }
      if (stops(Op::After, step)) break;
    }
  } catch (const ThroughNone&) {
    throw Fault{};  // The member has failed, even for a modifier that reads it.
  }
  return amount;
}

void Model::store(int who, int member, const Exact& amount) {
  const Member& of = pack->members[member];
  if (of.form != Member::Pool) {
    entities.at(who).stored[member] = checked(of.range, amount);
    return;
  }
  fit(who, member);
  const Exact clamped = within_bounds(who, member, amount);
  entities.at(who).stored[member] = of.pool.whole ? checked_whole(clamped) : clamped;
}

}  // namespace oracle
