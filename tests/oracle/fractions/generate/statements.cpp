// Statements, for handlers and actions.
#include "generate/maker.h"

namespace oracle {
namespace {

// A would-be instance is not on its bearer, so it cannot be removed.
bool is_would_be(const Path& path) { return path.formula.name == "coming" || path.formula.name == "new"; }

// In a handler, the bearer is the default.
Formula implied(const Formula& path) { return path.op == Op::Self ? Formula{Op::ImpliedSelf} : path; }

}  // namespace

Block Maker::block(Scope scope, int depth, int most) {
  Block made;
  for (int n = dice_.between(1, most); n > 0; --n) add_statement(made, scope, depth);
  return made;
}

void Maker::add_statement(Block& to, Scope& scope, int depth) {
  scope.may_fault = dice_.one_in(8);
  const int choice = dice_.between(0, 23);
  if (choice < 4 && depth > 0) {
    add_control(to, scope, depth - 1);
  } else if (choice < 11) {
    add_assignment(to, scope);
  } else if (choice < 13) {
    add_instance_change(to, scope);
  } else if (choice < 16) {
    add_apply(to, scope, depth);
  } else if (choice < 18) {
    add_emit(to, scope, depth);
  } else if (choice < 20) {
    add_removal(to, scope);
  } else if (choice < 21 && scope.may_cancel) {
    to.push_back({.act = Act::If, .operands = {condition(scope, 0)}, .body = {{Act::Cancel}}});
  } else {
    Variable made{fresh("local"), {}, true};
    Formula value = number(scope, 1);
    if (scope.actions > 0 && dice_.one_in(2)) {
      const int action = dice_.below(scope.actions);
      value = {Op::Call, {}, action, "", arguments(pack_.actions[action].parameters, scope)};
    } else if (dice_.one_in(scope.may_return ? 2 : 12)) {
      value = creation(scope, size_of(pack_.presets));
      made = {made.name, {Type::Entity, pack_.kind_made_by(value)}};
    }
    to.push_back({Act::Let, {value}, 0, made.name});
    scope.variables.push_back(made);
  }
}

void Maker::add_control(Block& to, Scope& scope, int depth) {
  switch (dice_.between(0, 7)) {
    case 0:
      to.push_back({.act = Act::Repeat, .operands = {bounded(scope, 0, 3)}, .body = block(scope, depth, 2)});
      return;
    case 1:
      to.push_back({.act = Act::While, .operands = {{Op::Chance, {hundredths(50)}}}, .body = block(scope, depth, 2)});
      return;
    case 2: to.push_back({.act = Act::Batch, .body = block(scope, depth)}); return;
    case 3: {
      const Statement leave =
          scope.may_return && !dice_.one_in(3) ? Statement{Act::Return, {number(scope, 0)}} : Statement{Act::Refuse};
      to.push_back(
          {.act = Act::If, .operands = {{Op::And, {condition(scope, 0), condition(scope, 0)}}}, .body = {leave}});
      return;
    }
    case 4:
    case 5: {
      const std::optional<Path> bearer = entity(scope);
      const std::optional<int> family = bearer ? family_on(bearer->of, scope) : std::nullopt;
      if (!family) break;
      const Formula found = query(dice_.among({Op::Newest, Op::Oldest}), *bearer, *family, scope);
      Scope inner = scope;
      if (dice_.one_in(2)) {
        inner.variables.push_back({found.name, {Type::Instance, *family}});
        add_guarded(to, *bearer, {{Act::For, found.operands, *family, found.name, {}, block(inner, depth, 2)}});
        return;
      }
      const std::string name = fresh("found");
      inner.variables.push_back({name, {Type::Instance, *family}});
      Block uses = block(inner, depth, 2);
      uses.insert(uses.begin(), {Act::Let, {found}, 0, name});
      add_guarded(to, *bearer, uses);
      return;
    }
    default: break;
  }
  to.push_back({.act = Act::If,
                .operands = {condition(scope, 1)},
                .body = block(scope, depth, 2),
                .otherwise = dice_.one_in(2) ? block(scope, depth, 1) : Block{}});
}

// Now and then the guard is left out, to see the fault.
void Maker::add_guarded(Block& to, const Path& path, Block statements) {
  if (path.guard && !dice_.one_in(10)) {
    to.push_back({.act = Act::If, .operands = {path.guard}, .body = std::move(statements)});
  } else {
    to.insert(to.end(), statements.begin(), statements.end());
  }
}

void Maker::add_assignment(Block& to, const Scope& scope) {
  const auto assignment = [&](const Formula& target, Type type, const std::optional<Range>& range) {
    Statement made{Act::Assign, {target, stored_value(type, range, scope)}, type.sort};
    const bool adds = type.sort == Type::Number || type.sort == Type::Set;
    if (adds && !dice_.one_in(3) && (!range || scope.may_fault)) made.change = change_for(Flat);
    return made;
  };
  const std::vector<int> variables =
      those(scope.variables.size(), [&](int i) { return scope.variables[i].assignable; });
  if (!variables.empty() && dice_.one_in(2)) {
    const Variable& target = scope.variables[dice_.among(variables)];
    to.push_back(assignment(variable(target.name), target.type, {}));
    return;
  }
  const Path path = dice_.among(entities(scope));
  std::vector<int> members =
      those(pack_.members.size(), [&](int i) { return pack_.has(path.of, i) && pack_.is_assignable(i); });
  if (path.of != world_kind) members.insert(members.end(), 2, before_pools_);
  const int member = dice_.among(members);
  const Member& of = pack_.members[member];
  Statement made = assignment({Op::Member, {implied(path.formula)}, member, of.name}, of.type, of.range);
  if (of.pool.whole) made.operands[1] = {Op::Floor, {made.operands[1]}};
  add_guarded(to, path, {made});
}

void Maker::add_instance_change(Block& to, const Scope& scope) {
  const std::optional<Path> path = instance(scope);
  if (!path) return add_assignment(to, scope);
  const int least = is_would_be(*path) ? 1 : 0;
  Statement made{Act::Assign, {{Op::Stacks, {path->formula}}, bounded(scope, least, 4)}};
  if (dice_.one_in(2)) {
    const std::vector<const Parameter*> parameters = pack_.parameters_of(path->of);
    const Parameter& of = *dice_.among(parameters);
    if (of.range) made.operands = {{Op::Field, {path->formula}, 0, of.name}, stored_value(of.type, of.range, scope)};
  } else if (pack_.clause(path->of, &Effect::lasts) || dice_.one_in(4)) {
    if (dice_.one_in(2)) made.operands[0].op = Op::Remaining;
  } else if (!is_would_be(*path)) {
    made.operands[1] = whole_number(1);
    made.change = change_for(Flat);
  }
  add_guarded(to, *path, {made});
}

std::vector<Formula> Maker::effect_arguments(int effect, const Scope& scope) {
  std::vector<Formula> made = arguments(pack_.parameters_of(effect), scope);
  if (dice_.one_in(6)) made.push_back({Op::Argument, {bounded(scope, 1, 5)}, 0, "stacks"});
  return made;
}

void Maker::add_apply(Block& to, const Scope& scope, int depth) {
  std::optional<Path> bearer = entity(scope);
  const std::vector<int> effects = those(dice_.one_in(6) ? pack_.effects.size() : scope.effects, [&](int effect) {
    return bearer && !pack_.effects[effect].is_abstract && pack_.is_a(bearer->of, pack_.effects[effect].bearer);
  });
  if (effects.empty()) return add_assignment(to, scope);
  const int effect = dice_.among(effects);
  Formula apply{Op::Apply, {implied(bearer->formula), {}}, effect, "", effect_arguments(effect, scope)};
  const std::optional<int> needed = pack_.clause(effect, &Effect::source);
  if (needed || dice_.one_in(2)) {
    const std::optional<Path> source = entity(scope, needed.value_or(root_kind));
    if (!source) return add_assignment(to, scope);
    apply.operands[1] = source->formula;
    if (source->guard) bearer->guard = bearer->guard ? Formula{Op::And, {bearer->guard, source->guard}} : source->guard;
  }
  if (dice_.one_in(3)) return add_guarded(to, *bearer, {{Act::Do, {apply}}});
  Scope inner = scope;
  inner.variables.push_back({fresh("applied"), {Type::Instance, effect}});
  Block statements{{Act::Let, {apply}, 0, inner.variables.back().name}};
  if (depth > 0 && dice_.one_in(2)) add_statement(statements, inner, depth - 1);
  add_guarded(to, *bearer, statements);
}

void Maker::add_emit(Block& to, const Scope& scope, int depth) {
  const std::optional<Path> target = entity(scope);
  const int events = dice_.one_in(6) ? size_of(pack_.events) : scope.events;
  if (!target || events == 0) return add_assignment(to, scope);
  const int event = dice_.below(events);
  const std::vector<Parameter>& parameters = pack_.events[event].parameters;
  const Formula emit{Op::Emit, {implied(target->formula)}, event, "", arguments(parameters, scope)};
  if (depth == 0 || dice_.one_in(2)) return add_guarded(to, *target, {{Act::Do, {emit}}});
  const std::string name = fresh("outcome");
  Scope inner = scope;
  inner.variables.push_back({name + ".cancelled", {Type::Bool}});
  inner.variables.push_back({name + "." + parameters[0].name, parameters[0].type});
  Block statements{{Act::Let, {emit}, 0, name}};
  add_statement(statements, inner, depth - 1);
  add_guarded(to, *target, statements);
}

void Maker::add_removal(Block& to, const Scope& scope) {
  if (std::optional<Path> path = instance(scope); path && !is_would_be(*path) && dice_.one_in(2)) {
    if (path->formula.op == Op::ImpliedThis) path->formula.op = Op::This;
    return add_guarded(to, *path, {{Act::Remove, {path->formula}}});
  }
  const std::optional<Path> bearer = entity(scope);
  if (!bearer) return;
  if (dice_.one_in(5)) return add_guarded(to, *bearer, {{Act::Destroy, {bearer->formula}}});
  const std::optional<int> family = family_on(bearer->of, scope);
  if (!family) return;
  const std::optional<Path> source = dice_.one_in(3) ? entity(scope) : std::nullopt;
  add_guarded(to, *bearer,
              {{Act::RemoveFamily, {implied(bearer->formula), source ? source->formula : Formula{}}, *family}});
}

// It may build on one of the first `presets`.
Formula Maker::creation(const Scope& scope, int presets) {
  Formula made{Op::Create, {}, sub_kind(root_kind)};
  made.name = pack_.kinds[made.number].name;
  if (presets > 0 && dice_.one_in(2)) made = {Op::Preset, {}, dice_.below(presets)};
  const int kind = pack_.kind_made_by(made);
  for (int member = 0; member < size_of(pack_.members); ++member) {
    if (!pack_.has(kind, member) || !pack_.is_assignable(member) || !dice_.one_in(5)) continue;
    const Member& of = pack_.members[member];
    const Formula value = stored_value(of.type, of.form == Member::Pool ? Range{0, 20} : of.range, scope);
    const int place = dice_.between(0, size_of(made.arguments));
    made.arguments.insert(made.arguments.begin() + place, {Op::Argument, {value}, member, of.name});
  }
  const std::vector<int> effects = those(pack_.effects.size(), [&](int effect) {
    const Effect& of = pack_.effects[effect];
    return !of.is_abstract && pack_.is_a(kind, of.bearer) && !pack_.clause(effect, &Effect::source);
  });
  for (int n = effects.empty() ? 0 : dice_.between(0, 2); n > 0; --n) {
    const int effect = dice_.among(effects);
    made.operands.push_back({Op::With, {}, effect, "", effect_arguments(effect, scope)});
  }
  return made;
}

}  // namespace oracle
