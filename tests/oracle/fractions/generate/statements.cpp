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
  const int choice = dice_.between(0, 26);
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
  } else if (choice == 24) {
    add_list_change(to, scope);
  } else if (choice > 24 && (scope.may_return || dice_.one_in(4))) {
    add_indirect_apply(to, scope);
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
  switch (dice_.between(0, 9)) {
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
    case 5:
    case 6:
    case 7: return add_loop(to, scope, depth);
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
  std::vector<int> members = those(pack_.members.size(), [&](int i) {
    return pack_.has(path.of, i) && pack_.is_assignable(i) && pack_.members[i].form != Member::List;
  });
  if (path.of != world_kind) members.insert(members.end(), 2, before_pools_);
  const int member = dice_.among(members);
  const Member& of = pack_.members[member];
  Statement made = assignment({Op::Member, {implied(path.formula)}, member, of.name}, of.type, of.range);
  if (pack_.has_default_cell(member) || !dice_.one_in(4)) made.operands[0].arguments = index_for(member, scope);
  if (of.pool.whole) made.operands[1] = {Op::Floor, {made.operands[1]}};
  add_guarded(to, path, {made});
}

Formula Maker::listed(int kind, const Scope& scope) {
  Formula made{Op::Listed};
  for (int n = dice_.between(0, 3); n > 0; --n) {
    const Formula item = formula({Type::Entity, kind}, scope, 0);
    if (item.op != Op::Literal) made.operands.push_back(item);
  }
  return made;
}

void Maker::add_list_change(Block& to, const Scope& scope) {
  const std::optional<Path> path = list(scope, true);
  if (!path) return;
  const Change change = dice_.among({Change::Add, Change::Add, Change::Add, Change::Subtract, Change::Set});
  const Formula items = change == Change::Set ? listed(path->of, scope) : formula({Type::Entity, path->of}, scope, 0);
  add_guarded(to, *path, {{.act = Act::ChangeList, .operands = {path->formula, items}, .change = change}});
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
    bearer->guard = both(bearer->guard, source->guard);
  }
  if (dice_.one_in(3)) return add_guarded(to, *bearer, {{Act::Do, {apply}}});
  Scope inner = scope;
  inner.variables.push_back({fresh("applied"), {Type::Instance, effect}});
  Block statements{{Act::Let, {apply}, 0, inner.variables.back().name}};
  if (depth > 0 && dice_.one_in(2)) add_statement(statements, inner, depth - 1);
  add_guarded(to, *bearer, statements);
}

// Of an effect as a value, or of a copy of an instance.
void Maker::add_indirect_apply(Block& to, const Scope& scope) {
  const bool copies = dice_.one_in(2);
  std::optional<Path> what = copies ? instance(scope) : effect_value(scope);
  if (copies && (!what || is_would_be(*what))) {
    const std::optional<Path> from = entity(scope);
    const std::optional<int> family = from ? family_on(from->of, scope) : std::nullopt;
    if (!family || from->guard.op == Op::And) return;
    const Formula original = variable(fresh("original"));
    const Formula newest{Op::Newest, {{Op::Family, {from->formula}, *family}, {}, {}}, 0, fresh("each")};
    const Formula found =
        from->guard ? Formula{Op::If, {from->guard, newest, constant(dice_, {Type::Instance})}} : newest;
    to.push_back({Act::Let, {found}, 0, original.name});
    what = {original, *family, {Op::Exists, {original}}};
  }
  const std::optional<Path> bearer = what ? entity(scope, pack_.effects[what->of].bearer) : std::nullopt;
  if (!bearer) return;
  if (what->formula.op == Op::ImpliedThis) what->formula.op = Op::This;
  Formula apply{copies ? Op::ApplyCopy : Op::ApplyValue, {implied(bearer->formula), {}, what->formula}};
  what->guard = both(what->guard, bearer->guard);
  const std::optional<int> needed = pack_.clause(what->of, &Effect::source);
  if ((needed && !copies) || dice_.one_in(2)) {
    const std::optional<Path> source = entity(scope, needed.value_or(root_kind));
    if (!source) return;
    apply.operands[1] = source->formula;
    what->guard = both(what->guard, source->guard);
  }
  for (const Parameter* parameter : pack_.parameters_of(what->of)) {
    if (!copies && parameter->range && dice_.one_in(2))
      apply.arguments.push_back({Op::Argument, {stored_value({}, parameter->range, scope)}, 0, parameter->name});
  }
  add_guarded(to, *what, {{dice_.one_in(3) ? Act::Do : Act::Let, {apply}, 0, fresh("applied")}});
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

void Maker::add_initial_value(Formula& creation, int member, const Scope& scope) {
  const Member& of = pack_.members[member];
  const std::optional<Range> range = of.form == Member::Pool ? Range{0, 20} : of.range;
  const auto add = [&](const Formula& value, const std::vector<Formula>& index) {
    const int place = dice_.between(0, size_of(creation.arguments));
    creation.arguments.insert(creation.arguments.begin() + place, {Op::Argument, {value}, member, of.name, index});
  };
  if (of.context.empty())
    return add(of.form == Member::List ? listed(of.type.of, scope) : stored_value(of.type, range, scope), {});
  if (!pack_.has_default_cell(member) && dice_.one_in(2)) add(constant(dice_, of.type, range), {});
  const Cell cell = dice_.among(pack_.cells_of(member));
  if (!dice_.one_in(4)) add(constant(dice_, of.type, range), pack_.index_of(cell));
}

// It may build on one of the first `presets`.
Formula Maker::creation(const Scope& scope, int presets) {
  Formula made{Op::Create, {}, sub_kind(root_kind)};
  made.name = pack_.kinds[made.number].name;
  if (presets > 0 && dice_.one_in(2)) made = {Op::Preset, {}, dice_.below(presets)};
  const int kind = pack_.kind_made_by(made);
  for (int member = 0; member < size_of(pack_.members); ++member) {
    if (pack_.has(kind, member) && pack_.is_assignable(member) && dice_.one_in(5))
      add_initial_value(made, member, scope);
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
