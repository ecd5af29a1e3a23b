// Modifiers and auras, for an effect or a kind, and the paths by which they reach other entities.
#include "generate/maker.h"

namespace oracle {

Path Maker::path_root(const Scope& scope) {
  if (dice_.one_in(6)) return {{Op::World}, world_kind};
  if (scope.effect && dice_.one_in(4))
    return {{Op::Source}, pack_.clause(*scope.effect, &Effect::source).value_or(root_kind)};
  return {{Op::ImpliedSelf}, *scope.kind};
}

Path Maker::extended(Path path, int hops, bool ends_in_list) {
  for (; hops > 0; --hops) {
    const std::vector<int> ways = those(first_modifiable, [&](int member) {
      const Member::Form form = pack_.members[member].form;
      return pack_.has(path.of, member) &&
             (form == Member::List || (form == Member::Link && !(ends_in_list && hops == 1)));
    });
    if (ways.empty()) break;
    const int member = dice_.among(ways);
    const Member& of = pack_.members[member];
    path = {{of.form == Member::List ? Op::List : Op::Member, {path.formula}, member, of.name}, of.type.of};
  }
  return path;
}

// It modifies none of the members that `bearer` may read.
void Maker::add_modifier(Body& to, Scope bearer) {
  Modifier made;
  Path path{made.path, *bearer.kind};
  std::vector<Variable> items;
  if (dice_.one_in(bearer.effect ? 3 : 1) && !dice_.one_in(6)) {
    path = path_root(bearer);
    for (int n = dice_.among({0, 0, 1, 1, 2}); n > 0; --n) {
      const Path through = extended(path, dice_.one_in(4) ? 2 : 1, true);
      if (through.formula.op != Op::List) break;
      items.push_back({fresh("each"), {Type::Entity, through.of}});
      made.loops.push_back({items.back().name, through.formula});
      path = {variable(items.back().name), through.of};
    }
    path = extended(path, path.formula.op == Op::ImpliedSelf ? dice_.between(1, 2) : dice_.among({0, 0, 1}));
    made.path = path.formula;
  }
  const std::vector<int> targets = those(pack_.members.size(), [&](int member) {
    const Member& of = pack_.members[member];
    return member >= bearer.members && pack_.has(path.of, member) && of.form != Member::Pool &&
           of.type.sort != Type::Effect;
  });
  if (targets.empty()) return;
  made.member = dice_.among(targets);
  const Member& target = pack_.members[made.member];
  switch (target.type.sort) {
    case Type::Number:
      made.layer = dice_.among({Flat, Flat, Percent, Percent, Factor, Factor, Override, Limits});
      break;
    case Type::Set: made.layer = dice_.among({Flat, Flat, Override}); break;
    default: made.layer = Override;
  }
  for (const Step& step : target.steps) {
    if (step.layer && !dice_.one_in(3)) made.layer = *step.layer;
  }
  const Layer& layer = pack_.layers[made.layer];
  Scope scope = lenient(bearer);
  scope.members = made.member;
  for (const Parameter& parameter : target.context) {
    if (!dice_.one_in(2)) continue;
    const bool is_first = &parameter == target.context.data();
    const Formula given =
        parameter.preset && dice_.one_in(3) ? parameter.preset : stored_value(parameter.type, parameter.range, scope);
    made.arguments.push_back({is_first && dice_.one_in(2) ? Op::Positional : Op::Argument, {given}, 0, parameter.name});
  }
  scope.may_fault = made.member >= safe_members_;
  scope.add(target.context);
  for (size_t i = 0; i < items.size(); ++i) {
    scope.variables.push_back(items[i]);
    if (dice_.one_in(3)) made.loops[i].where = test(items[i], scope);
  }
  scope.draws = target.form == Member::Roll;
  if (layer.base != Sequence) scope.variables.push_back({"value", target.type});
  made.change = change_for(layer.base, target.type);
  made.amount = amount(made.change, target.type, scope);
  if (items.size() > 1 && made.change == Change::Add && target.type.sort == Type::Number)
    made.amount = measure(items[0], scope);
  // Scaling could take a divisor below 1 down to 0.
  if (made.change == Change::Divide && !scope.may_fault) made.amount = hundredths(dice_.among({200, 300, 150, 110}));
  if (dice_.one_in(3)) made.when = condition(scope, 1);
  if (layer.base == Override || layer.base == Sequence || layer.order == Layer::Priority)
    made.priority = dice_.between(0, 2);
  const auto& phases = bearer.effect ? pack_.effects[*bearer.effect].phases : std::nullopt;
  if (phases && !dice_.one_in(3)) made.phase = dice_.below(phases->size());
  // In a kind's body, that would be taken for a slip.
  if (bearer.effect || made.path.op != Op::ImpliedSelf || made.change != Change::Set) to.modifiers.push_back(made);
}

// An effect gives only those before it, and reads nothing that they modify, so that settling mostly ends.
void Maker::add_aura(Body& to, Scope bearer) {
  Path path = path_root(bearer);
  path = extended(path, path.formula.op == Op::Source ? dice_.between(0, 1) : dice_.among({1, 1, 2}));
  const std::vector<int> effects = those(bearer.effect.value_or(size_of(pack_.effects)), [&](int effect) {
    return !pack_.effects[effect].is_abstract && pack_.is_a(path.of, pack_.effects[effect].bearer) &&
           pack_.is_a(*bearer.kind, pack_.clause(effect, &Effect::source).value_or(root_kind));
  });
  if (effects.empty()) return;
  Aura made{.effect = dice_.among(effects), .path = path.formula};
  const Variable target{"target", {Type::Entity, path.of}};
  bearer.members = dice_.one_in(4) ? safe_members_ : levels_[made.effect];
  bearer.variables.push_back(target);
  made.arguments = arguments(pack_.parameters_of(made.effect), bearer);
  // Few of those ever change, so the rest are given something that does.
  for (const Parameter* parameter : pack_.parameters_of(made.effect)) {
    if (!parameter->range || std::ranges::count(made.arguments, parameter->name, &Formula::name) > 0) continue;
    const Formula moving{Op::Floor, {dice_.one_in(2) ? measure(target, bearer) : member_read({}, bearer)}};
    made.arguments.push_back({Op::Argument, {{Op::Mod, {moving, whole_number(6)}}}, 0, parameter->name});
  }
  if (dice_.one_in(2)) made.where = test(target, lenient(bearer));
  to.auras.push_back(made);
}

}  // namespace oracle
