// The leaves of formulas: paths to entities and instances, and what is read through them.
#include "generate/maker.h"

namespace oracle {
namespace {

Path uncertain(const Formula& formula, int of) { return {formula, of, {Op::Exists, {formula}}}; }

}  // namespace

// The world is among them, though it is no value of the type `entity`.
std::vector<Path> Maker::entities(const Scope& scope) {
  std::vector<Path> found{{{Op::World}, world_kind}};
  if (scope.kind) found.insert(found.end(), 3, {{Op::Self}, *scope.kind});
  if (scope.effect)
    found.push_back(uncertain({Op::Source}, pack_.clause(*scope.effect, &Effect::source).value_or(root_kind)));
  for (const Variable& each : scope.variables) {
    if (each.type.sort == Type::Entity) found.insert(found.end(), 2, uncertain(variable(each.name), each.type.of));
    if (each.type.sort == Type::Instance && dice_.one_in(2)) {
      Path path = uncertain({dice_.among({Op::BearerOf, Op::SourceOf}), {variable(each.name)}}, root_kind);
      path.guard = both({Op::Exists, {variable(each.name)}}, path.guard);
      found.push_back(path);
    }
  }
  for (int hops = 0; hops < 2; ++hops) {
    const Path from = dice_.among(found);
    for (int link = 0; link < scope.members; ++link) {
      const Member& of = pack_.members[link];
      if (of.form != Member::Link || !pack_.has(from.of, link)) continue;
      Path path = uncertain({Op::Member, {from.formula}, link, of.name}, of.type.of);
      path.guard = both(from.guard, path.guard);
      found.push_back(path);
    }
  }
  return found;
}

std::optional<Path> Maker::entity(const Scope& scope, int kind) {
  std::vector<Path> found = entities(scope);
  std::erase_if(found, [&](const Path& path) { return !pack_.is_a(path.of, kind); });
  return found.empty() ? std::nullopt : std::optional(dice_.among(found));
}

std::optional<Path> Maker::instance(const Scope& scope) {
  std::vector<Path> found;
  if (scope.effect && scope.reads_parameters)
    found.push_back({{dice_.among({Op::This, Op::ImpliedThis})}, *scope.effect});
  for (const Variable& each : scope.variables) {
    if (each.type.sort == Type::Instance) found.insert(found.end(), 2, uncertain(variable(each.name), each.type.of));
  }
  return found.empty() ? std::nullopt : std::optional(dice_.among(found));
}

// A family whose activity and live formulas hang only on members that the scope may read.
std::optional<int> Maker::family_on(int kind, const Scope& scope) {
  const std::vector<int> found = those(pack_.effects.size(), [&](int effect) {
    return levels_[effect] < scope.members && pack_.is_a(kind, pack_.effects[effect].bearer);
  });
  return found.empty() ? std::nullopt : std::optional(dice_.among(found));
}

Formula Maker::guarded(const Path& path, Formula read, Type type, const Scope& scope) {
  if (read.op != Op::InList && read.operands[0].op == Op::Self && !dice_.one_in(8))
    read.operands[0].op = Op::ImpliedSelf;
  if (!path.guard || ((scope.may_fault || scope.through_none) && dice_.one_in(2))) return read;
  return {Op::If, {path.guard, read, constant(dice_, type)}};
}

Formula Maker::leaf(Type type, Scope scope) {
  if (++scope.nesting > 2) return constant(dice_, type);
  const std::vector<int> variables =
      those(scope.variables.size(), [&](int i) { return scope.variables[i].type.sort == type.sort; });
  if (!variables.empty() && dice_.one_in(3)) return variable(scope.variables[dice_.among(variables)].name);
  if (dice_.one_in(3)) {
    if (Formula read = instance_read(type, scope)) return read;
  }
  if (dice_.one_in(type.sort == Type::Bool ? 3 : 12)) {
    if (Formula read = family_read(type, scope)) return read;
  }
  if (type.sort <= Type::Bool && dice_.one_in(6)) {
    if (Formula read = dice_.one_in(6) ? effect_read(type, scope) : query_read(type, scope)) return read;
  }
  if (dice_.one_in(16)) {
    if (Formula read = element_field(type, scope)) return read;
  }
  if (type.sort == Type::Number && scope.in_statement && dice_.one_in(30)) return {Op::Now};
  return type.sort == Type::Number && dice_.one_in(3) ? constant(dice_, type) : member_read(type, scope);
}

// Now and then a number may lie outside its range, to see the fault.
std::vector<Formula> Maker::index_for(int member, const Scope& scope) {
  std::vector<Formula> made = arguments(pack_.members[member].context, scope);
  for (Formula& argument : made) {
    Formula& index = argument.operands[0];
    if (pack_.is_indexed(member) && index.op == Op::Clamp && scope.may_fault && dice_.one_in(4))
      index = {Op::Add, {index, {Op::Sign, {{Op::Stored, {{Op::World}}, trace_member, "trace"}}}}};
  }
  return made;
}

Formula Maker::member_read(Type type, const Scope& scope, std::optional<Path> from) {
  const Path path = from ? *from : dice_.among(entities(scope));
  const Op start = path.formula.op;
  const bool narrows = (start == Op::Self || start == Op::Source) && dice_.one_in(6);
  const int kind = narrows ? sub_kind(path.of) : path.of;
  const std::vector<int> readable = those(scope.members, [&](int member) {
    const Member& of = pack_.members[member];
    return member != trace_member && of.type.sort == type.sort && pack_.has(kind, member) &&
           (of.form != Member::Roll || scope.draws) &&
           (member < safe_members_ || scope.may_fault || of.form == Member::Roll);
  });
  if (readable.empty()) return constant(dice_, type);
  const int member = dice_.among(readable);
  const Member& of = pack_.members[member];
  Formula read{Op::Member, {path.formula}, member, of.name};
  read.arguments = index_for(member, scope);
  if (kind != path.of) return {Op::If, {{Op::Is, {path.formula}, kind}, read, constant(dice_, type)}};
  if (of.form == Member::Pool) {
    if (of.pool.top && dice_.one_in(4)) read.op = Op::Top;
  } else if (of.form == Member::Input && pack_.is_assignable(member) && dice_.one_in(8)) {
    read.op = Op::Stored;
  } else if (of.context.empty() && dice_.one_in(8)) {
    read = {
        dice_.among({Op::Before, Op::After}), {read}, 0, dice_.among(pack_.steps_with_standard_layers(member)).name};
  }
  return guarded(path, read, type, scope);
}

// The parameters and live formulas that all of a family have.
std::vector<std::string> Maker::fields(int family, Type type) {
  std::vector<std::string> found;
  for (const int ancestor : pack_.effects[family].lineage) {
    for (const Parameter& parameter : pack_.effects[ancestor].parameters) {
      if (parameter.type.sort == type.sort) found.push_back(parameter.name);
    }
    for (const LiveFormula& live : pack_.effects[ancestor].live) {
      if (type.sort == Type::Number) found.push_back(live.name);
    }
  }
  return found;
}

Formula Maker::instance_read(Type type, const Scope& scope) {
  const std::optional<Path> path = instance(scope);
  if (!path) return {};
  Formula read{Op::Field, {path->formula}};
  const std::vector<std::string> names = fields(path->of, type);
  if (type.sort == Type::Bool && levels_[path->of] < scope.members) {
    read.op = Op::Active;
  } else if (type.sort == Type::Number && scope.members > safe_members_ && dice_.one_in(6)) {
    read.op = scope.may_fault && dice_.one_in(2) ? Op::Remaining : Op::Elapsed;
  } else if (type.sort == Type::Number && (names.empty() || dice_.one_in(3))) {
    read.op = Op::Stacks;
  } else if (!names.empty()) {
    read.name = dice_.among(names);
  } else {
    return {};
  }
  return guarded(*path, read, type, scope);
}

Formula Maker::family_read(Type type, const Scope& scope) {
  const std::optional<Path> path = entity(scope);
  const std::optional<int> family = path ? family_on(path->of, scope) : std::nullopt;
  if (!family) return {};
  const Formula in_force{Op::InForce, {path->formula}, *family};
  if (type.sort == Type::Bool) return guarded(*path, in_force, type, scope);
  const std::vector<std::string> names = fields(*family, type);
  if (!names.empty() && dice_.one_in(2)) {
    Path borne = *path;
    borne.guard = both(path->guard, in_force);
    Scope strict = scope;
    strict.through_none = false;
    return guarded(borne, {Op::FieldInForce, {path->formula}, *family, dice_.among(names)}, type, strict);
  }
  if (type.sort != Type::Number) return {};
  return guarded(*path, {Op::StacksInForce, {path->formula}, *family}, type, scope);
}

}  // namespace oracle
