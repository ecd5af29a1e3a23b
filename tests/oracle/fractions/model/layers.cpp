// Which modifiers are in force on a member, and what a layer makes of them.
#include "model/model.h"

namespace oracle {
namespace {

Exact scaled(Change change, const Exact& written, const Exact& scale) {
  const bool is_factor = change == Change::Multiply || change == Change::Divide;
  return is_factor && compare(scale, 1) != 0 ? greatest(0, 1 + (written - 1) * scale) : written * scale;
}

Exact combined(Layer::Fold fold, const Exact& total, const Exact& amount) {
  switch (fold) {
    case Layer::Sum: return total + amount;
    case Layer::Product: return total * amount;
    case Layer::Max: return greatest(total, amount);
    case Layer::Min: return least(total, amount);
  }
  return total;
}

}  // namespace

struct Model::InForce {
  Change change;
  Exact written;
  int effect = no_member;

  [[nodiscard]] Exact amount() const {
    if (change == Change::Subtract || change == Change::Reduce) return -written;
    return change == Change::Divide ? 1 / written : written;
  }
};

// In the whole world. By rising priority, then oldest first; within an owner, a parent's come before a child's, and a
// phase's last.
std::vector<Model::Candidate> Model::modifiers_of(int member) const {
  std::vector<Candidate> found;
  for (const int id : owners()) {
    for (const Body* body : bodies_of(id)) {
      for (const Modifier& modifier : body->modifiers) {
        if (modifier.member == member && (!modifier.phase || modifier.phase == instances.at(id).phase))
          found.push_back({id, &modifier});
      }
    }
  }
  std::ranges::stable_sort(found, {}, [](const Candidate& candidate) {
    return std::tuple(candidate.modifier->priority, candidate.owner, candidate.modifier->phase);
  });
  return found;
}

std::optional<Model::InForce> Model::in_force(const Candidate& candidate, int who, const Values& variables) {
  const Modifier& modifier = *candidate.modifier;
  Place place = place_of(candidate.owner);
  place.variables = variables;
  const std::vector<Values> ways = routes(modifier, who, place);
  if (ways.empty() || (place.instance != none && !is_active(place.instance))) return std::nullopt;
  const auto passes = [&](const Values& route) {
    place.variables = route;
    const auto is_met = [&](const Formula& condition) {
      return !condition || holds_unless_through_none(condition, place);
    };
    return std::ranges::all_of(modifier.loops, is_met, &Loop::where) && is_met(modifier.when);
  };
  InForce made{modifier.change};
  try {
    for (const Formula& argument : modifier.arguments) {
      if (compare(value(argument, place), variables.at(argument.name)) != 0) return std::nullopt;
    }
    if (std::ranges::none_of(ways, passes)) return std::nullopt;
    made.written = value(modifier.amount, place);
    if (place.instance != none) {
      made.effect = instances.at(place.instance).effect;
      const Formula& scale = pack->clause(made.effect, &Effect::scaled_by);
      if (scale && made.change < Change::Set && pack->members[modifier.member].type.sort == Type::Number) {
        ran(Feature::ScaledBy);
        made.written = scaled(made.change, made.written, value(scale, place));
      }
    }
  } catch (const ThroughNone&) {
    ran(Situation::ModifierThroughNone);
    return std::nullopt;
  }
  if (place.instance == none) ran(Feature::KindModifier);
  if (!modifier.arguments.empty()) ran(Feature::ModifierArguments);
  if (!modifier.loops.empty()) ran(modifier.loops.size() > 1 ? Feature::NestedFor : Feature::ForModifier);
  if (modifier.path.op != Op::ImpliedSelf) ran(Feature::PathModifier);
  if (modifier.path.op != Op::ImpliedSelf && who == place.self) ran(Situation::PathBackToBearer);
  if (ways.size() > 1) ran(Situation::SeveralRoutes);
  return made;
}

Exact Model::folded(const Layer& layer, std::vector<InForce> modifiers, const Exact& entering) {
  const Exact nothing = layer.base == Factor ? 1 : 0;
  if (layer.order == Layer::Strongest && (layer.each || layer.fold_formula)) {
    ran(Feature::OrderStrongest);
    std::ranges::stable_sort(
        modifiers,
        [&](const Exact& a, const Exact& b) {
          return compare_exactly(a, b) != 0 && compare_raw(absolute(a - nothing), absolute(b - nothing)) > 0;
        },
        &InForce::amount);
  }
  if (layer.order == Layer::Priority) ran(Feature::OrderPriority);
  if (layer.group_by) ran(Feature::GroupBy);
  if (layer.each) ran(Feature::Each);
  if (layer.fold) ran(Feature::Fold);
  if (layer.fold_formula) ran(Feature::FoldFormula);
  if (layer.result) ran(Feature::LayerResult);

  Place place{.variables = {{"value", entering}, {"total", nothing}}};
  Exact& total = place.variables["total"];
  Exact& amount = place.variables["amount"];
  const Layer::Fold fold = layer.fold.value_or(layer.base == Factor ? Layer::Product : Layer::Sum);
  std::map<int, int> group_sizes;
  for (const InForce& modifier : modifiers) {
    amount = modifier.amount();
    place.variables["effect"] = modifier.effect;
    place.variables["rank"] = group_sizes[value(layer.group_by, place).whole()]++;
    if (layer.each) amount = value(layer.each, place);
    total = layer.fold_formula              ? value(layer.fold_formula, place)
            : &modifier == modifiers.data() ? amount
                                            : combined(fold, total, amount);
  }
  if (layer.result) return value(layer.result, place);
  return layer.base == Flat ? entering + total : entering * (layer.base == Percent ? 1 + total : total);
}

Exact Model::through_layer(int who, int layer, std::vector<Candidate> candidates, const Values& variables) {
  const Layer& of = pack->layers[layer];
  if (of.base == Override) std::ranges::reverse(candidates);
  std::vector<InForce> modifiers;
  for (const Candidate& candidate : candidates) {
    if (candidate.modifier->layer != layer) continue;
    if (const std::optional<InForce> found = in_force(candidate, who, variables)) modifiers.push_back(*found);
    // The other overrides wait their turn, and so cannot fault or draw.
    if (of.base == Override && !modifiers.empty()) break;
  }
  Exact amount = variables.at("value");
  if (modifiers.empty()) return amount;
  const Type type = pack->members[candidates[0].modifier->member].type;
  ran(feature_from(Feature::FlatLayer, of.base));
  if (type.sort == Type::Set) ran(Feature::SetModifier);
  if (of.base <= Factor && type.sort != Type::Set) return folded(of, modifiers, amount);
  // Whatever comes last wins, as `at most` does over `at least`, and taking from a set over adding to it.
  if (of.base != Sequence) std::ranges::stable_sort(modifiers, {}, &InForce::change);
  for (const InForce& modifier : modifiers) amount = changed(type, amount, modifier.change, modifier.written);
  return amount;
}

}  // namespace oracle
