// Reads of an enum's fields, and of effects as values.
#include "generate/maker.h"

namespace oracle {

Formula Maker::element_field(Type type, const Scope& scope) {
  if (type.sort != Type::Number && type.sort != Type::Set) return {};
  Scope fixed = scope;
  fixed.draws = false;  // The guard must see the same element.
  Path path{leaf({Type::Element}, fixed)};
  if (path.formula.op == Op::Literal) path.formula.name.insert(0, "element.");
  // A constant read through `none` may be turned down at load.
  if (path.formula.op != Op::Literal && dice_.one_in(2)) {
    path.formula = {Op::ElementField, {path.formula}, 0, "next"};
    path.guard = {Op::IsSome, {path.formula}};
  }
  return guarded(path, {Op::ElementField, {path.formula}, 0, type.sort == Type::Set ? "foes" : "weight"}, type, scope);
}

Formula Maker::effect_constant(int family) {
  const std::vector<int> effects = pack_.applicable(family);
  if (effects.empty()) return constant(dice_, {Type::Effect});
  const int effect = dice_.among(effects);
  return {Op::Literal, {}, effect, "e" + std::to_string(effect)};
}

std::optional<Path> Maker::effect_value(const Scope& scope) {
  std::vector<Path> found;
  const auto add = [&](const Formula& formula, int family, const Formula& guard) {
    found.push_back({formula, family, both(guard, {Op::IsSome, {formula}})});
  };
  for (const Variable& each : scope.variables) {
    if (each.type.sort == Type::Effect) add(variable(each.name), each.type.of, {});
  }
  if (!found.empty() && !dice_.one_in(3)) return dice_.among(found);
  if (const std::optional<Path> path = instance(scope); path && path->formula.op != Op::ImpliedThis)
    add({Op::EffectOf, {path->formula}}, path->of, path->guard);
  for (int member = 0; member < scope.members; ++member) {
    const Member& of = pack_.members[member];
    const std::optional<Path> path = of.type.sort == Type::Effect ? entity(scope) : std::nullopt;
    if (path) add({Op::Member, {path->formula}, member, of.name}, of.type.of, path->guard);
  }
  return found.empty() ? std::nullopt : std::optional(dice_.among(found));
}

Formula Maker::effect_read(Type type, const Scope& scope) {
  const std::optional<Path> value = effect_value(scope);
  if (!value) return {};
  if (type.sort == Type::Bool) return both(value->guard, {Op::Equal, {value->formula, effect_constant(value->of)}});
  const Parameter& parameter = *dice_.among(pack_.parameters_of(value->of));
  if (!scope.may_fault || parameter.type.sort != type.sort) return {};
  return {Op::If, {value->guard, {Op::EffectField, {value->formula}, 0, parameter.name}, constant(dice_, type)}};
}

}  // namespace oracle
