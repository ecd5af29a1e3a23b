#include <algorithm>

#include "model.h"

namespace oracle {
namespace {

struct ThroughNone {};

struct InForce {
  Change change;
  Exact written;
  int priority;

  [[nodiscard]] Exact amount() const {
    if (change == Change::Subtract || change == Change::Reduce) return -written;
    return change == Change::Divide ? 1 / written : written;
  }
};

Exact absolute(const Exact& x) { return greatest(x, -x); }

Exact changed(const Exact& value, Change change, const Exact& written) {
  switch (change) {
    case Change::Add: return value + written;
    case Change::Subtract: return value - written;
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

// Oldest first. Of overrides only the winner is given: the others wait their turn, and so cannot fault.
std::vector<InForce> modifiers_in(const Model& model, int who, int member, int layer, const Exact& incoming) {
  std::vector<std::pair<const Instance*, const Modifier*>> candidates;
  for (const Instance& instance : model.instances) {
    for (const Modifier& modifier : model.pack->effects[instance.effect].modifiers) {
      if (instance.bearer == who && modifier.member == member && modifier.layer == layer)
        candidates.emplace_back(&instance, &modifier);
    }
  }
  const bool overrides = model.pack->layers[layer].base == Override;
  if (overrides) {
    std::ranges::stable_sort(candidates, {}, [](const auto& candidate) { return candidate.second->priority; });
    std::ranges::reverse(candidates);
  }
  std::vector<InForce> found;
  for (const auto& [instance, modifier] : candidates) {
    if (modifier->phase.value_or(instance->phase) != instance->phase || !model.is_active(*instance)) continue;
    const Model::Place place{who, instance, true, incoming};
    try {
      if (modifier->when && !model.holds(*modifier->when, place)) continue;
      found.push_back({modifier->change, model.number(modifier->amount, place), modifier->priority});
    } catch (const ThroughNone&) {
      continue;
    }
    if (overrides) break;
  }
  return found;
}

Exact folded(const Model& model, const Layer& layer, const std::vector<InForce>& modifiers) {
  std::vector<Exact> amounts(modifiers.size());
  std::ranges::transform(modifiers, amounts.begin(), &InForce::amount);
  if (layer.strongest_first && layer.each) {
    const Exact nothing = layer.base == Factor ? 1 : 0;
    std::ranges::stable_sort(amounts, [&](const Exact& a, const Exact& b) {
      return compare_exactly(a, b) != 0 && compare_raw(absolute(a - nothing), absolute(b - nothing)) > 0;
    });
  }
  Exact total;
  for (int rank = 0; rank < std::ssize(amounts); ++rank) {
    const Exact counted =
        layer.each ? model.number(*layer.each, {.amount = amounts[rank], .rank = rank}) : amounts[rank];
    switch (layer.fold.value_or(layer.base == Factor ? Layer::Product : Layer::Sum)) {
      case Layer::Sum: total = total + counted; break;
      case Layer::Product: total = rank == 0 ? counted : total * counted; break;
      case Layer::Max: total = rank == 0 ? counted : greatest(total, counted); break;
      case Layer::Min: total = rank == 0 ? counted : least(total, counted); break;
    }
  }
  return total;
}

Exact through_layer(const Model& model, int who, int member, int index, Exact value) {
  std::vector<InForce> modifiers = modifiers_in(model, who, member, index, value);
  if (modifiers.empty()) return value;
  const Layer& layer = model.pack->layers[index];
  if (layer.base == Flat) return value + folded(model, layer, modifiers);
  if (layer.base == Percent) return value * (1 + folded(model, layer, modifiers));
  if (layer.base == Factor) return value * folded(model, layer, modifiers);

  // In each of these, whatever comes last wins.
  if (layer.base == Limits) {
    std::ranges::stable_sort(modifiers, {}, &InForce::change);
  } else {
    std::ranges::stable_sort(modifiers, {}, &InForce::priority);
  }
  for (const InForce& modifier : modifiers) value = changed(value, modifier.change, modifier.written);
  return value;
}

}  // namespace

Exact Model::read(int who, int member, std::optional<int> before_step) const {
  const Member& of = pack->members[member];
  Exact value = of.form == Member::Stat ? number(of.base, {who}) : creatures[who].stored[member];
  const auto unless_listed = [&](std::initializer_list<int> layers) {
    for (const int layer : layers) {
      if (std::ranges::count(of.steps, layer, &Step::layer) == 0)
        value = through_layer(*this, who, member, layer, value);
    }
  };
  unless_listed({Flat, Percent, Factor});
  for (int i = 0; i < std::ssize(of.steps); ++i) {
    if (before_step == i) return value;
    const Step& step = of.steps[i];
    const Place place{.self = who, .incoming = value};
    if (step.layer) {
      value = through_layer(*this, who, member, *step.layer, value);
    } else if (!step.when || holds(*step.when, place)) {
      value = changed(value, step.change, number(step.amount, place));
    }
  }
  unless_listed({Override, Limits});
  return value;
}

bool Model::is_active(const Instance& instance) const {
  const Effect& effect = pack->effects[instance.effect];
  if (effect.active_when && !holds(*effect.active_when, {instance.bearer, &instance})) return false;
  return !effect.only_strongest || std::ranges::none_of(instances, [&](const Instance& rival) {
    if (rival.effect != instance.effect || rival.bearer != instance.bearer) return false;
    return rival.parameter > instance.parameter || (rival.parameter == instance.parameter && &rival < &instance);
  });
}

Exact Model::number(const Formula& formula, const Place& place) const {
  const auto on = [&](int who) {
    if (exists(who)) return read(who, formula.number);
    if (place.in_modifier) throw ThroughNone{};
    throw Fault{};
  };
  const auto over_instances = [&](auto each) {
    int total = 0;
    for (const Instance& instance : instances) {
      if (instance.bearer == place.self && instance.effect == formula.number) total += each(instance);
    }
    return total;
  };
  switch (formula.op) {
    case Op::Constant: return Exact::hundredths(formula.number);
    case Op::Own: return on(place.self);
    case Op::Stored: return creatures[place.self].stored[formula.number];
    case Op::Before: return read(place.self, formula.number, formula.step);
    case Op::Ally: return on(creatures[place.self].ally);
    case Op::Source: return on(place.instance->source);
    case Op::Depth: return depth;
    case Op::Incoming: return place.incoming;
    case Op::Amount: return place.amount;
    case Op::Rank: return place.rank;
    case Op::Parameter: return place.instance->parameter;
    case Op::Stacks: return place.instance->stacks;
    case Op::Count: return over_instances([](const Instance&) { return 1; });
    case Op::SumOfParameters: return over_instances([](const Instance& instance) { return instance.parameter; });
    case Op::If: return number(formula.operands[holds(formula.operands[0], place) ? 1 : 2], place);
    default: break;
  }
  const Exact a = number(formula.operands[0], place);
  const Exact b = formula.operands.size() > 1 ? number(formula.operands[1], place) : 0;
  switch (formula.op) {
    case Op::Add: return a + b;
    case Op::Subtract: return a - b;
    case Op::Multiply: return a * b;
    case Op::Divide: return a / b;
    case Op::Square: return a * a;
    case Op::Min: return least(a, b);
    case Op::Max: return greatest(a, b);
    case Op::Abs: return absolute(a);
    case Op::Floor: return round_down(a);
    case Op::Ceil: return -round_down(-a);
    case Op::Round: return round_down(a + Exact::hundredths(50));
    case Op::Trunc: return compare_exactly(a, 0) < 0 ? -round_down(-a) : round_down(a);
    default: {
      const Exact multiple = b * round_down(a / b);
      compare(a, multiple + b);
      return compare(a, multiple) == 0 ? 0 : a - multiple;
    }
  }
}

bool Model::holds(const Formula& condition, const Place& place) const {
  const std::vector<Formula>& operands = condition.operands;
  switch (condition.op) {
    case Op::Alert: return creatures[place.self].alert;
    case Op::HasAlly: return exists(creatures[place.self].ally);
    case Op::InForce:
      return std::ranges::any_of(instances, [&](const Instance& instance) {
        return instance.bearer == place.self && instance.effect == condition.number && is_active(instance);
      });
    case Op::And: return holds(operands[0], place) && holds(operands[1], place);
    case Op::Or: return holds(operands[0], place) || holds(operands[1], place);
    case Op::Not: return !holds(operands[0], place);
    default: break;
  }
  const Exact left = number(operands[0], place);
  const int order = compare(left, number(operands[1], place));
  return condition.op == Op::Less ? order < 0 : condition.op == Op::AtMost ? order <= 0 : order == 0;
}

}  // namespace oracle
