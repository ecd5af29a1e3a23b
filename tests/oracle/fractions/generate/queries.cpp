// Sources, and the queries and loops over them.
#include "generate/maker.h"

namespace oracle {
namespace {

// Holds unless a query gave `none`.
Formula was_found(const Variable& item) {
  if (item.type.sort == Type::Number) return truth_value(true);
  return {item.type.sort == Type::Entity || item.type.sort == Type::Instance ? Op::Exists : Op::IsSome,
          {variable(item.name)}};
}

}  // namespace

// Its `of` is the kind of the items.
std::optional<Path> Maker::list(const Scope& scope, bool stored) {
  Path from = dice_.among(entities(scope));
  const std::vector<int> lists = those(scope.members, [&](int member) {
    const Member& of = pack_.members[member];
    return of.form == Member::List && pack_.has(from.of, member) && !(stored && of.by);
  });
  if (lists.empty()) return std::nullopt;
  const int member = dice_.among(lists);
  if (from.formula.op == Op::Self && !dice_.one_in(8)) from.formula.op = Op::ImpliedSelf;
  const Member& of = pack_.members[member];
  return Path{{Op::List, {from.formula}, member, of.name}, of.type.of, from.guard};
}

std::optional<Source> Maker::source(const Scope& scope) {
  switch (dice_.between(0, 11)) {
    case 0: return Source{{{Op::Elements}}, {Type::Element}};
    case 1: {
      const Formula set = leaf({Type::Set}, scope);
      if (set.op == Op::Literal) break;
      return Source{{{Op::ElementsOf, {set}}}, {Type::Element}};
    }
    case 2: return Source{{{Op::Span, {bounded(scope, -1, 2), bounded(scope, 0, 3)}}}, {}};
    case 3: {
      const int family = dice_.below(pack_.effects.size());
      return Source{{{Op::EveryEffect, {}, family}}, {Type::Effect, family}};
    }
    case 4:
      if (scope.in_statement) {
        const int kind = some_kind();
        return Source{{{Op::EveryEntity, {}, kind, pack_.kinds[kind].name}}, {Type::Entity, kind}};
      }
      [[fallthrough]];
    case 5:
    case 6:
    case 7:
      if (const std::optional<Path> path = list(scope)) return Source{*path, {Type::Entity, path->of}};
      break;
    default: break;
  }
  std::optional<Path> bearer = entity(scope);
  const std::optional<int> family = bearer ? family_on(bearer->of, scope) : std::nullopt;
  if (!family) return std::nullopt;
  if (bearer->formula.op == Op::Self && !dice_.one_in(8)) bearer->formula.op = Op::ImpliedSelf;
  bearer->formula = {Op::Family, {bearer->formula}, *family};
  return Source{*bearer, {Type::Instance, *family}};
}

// A number that mostly hangs on the item.
Formula Maker::measure(const Variable& item, const Scope& scope) {
  if (dice_.one_in(6)) return number(scope, 0);
  const Formula named = variable(item.name);
  switch (item.type.sort) {
    case Type::Element: return {Op::ElementField, {named}, 0, "weight"};
    case Type::Entity: return member_read({}, scope, Path{named, item.type.of, was_found(item)});
    case Type::Instance: return instance_read({}, scope);
    case Type::Effect:
      return {Op::If, {{Op::Equal, {named, effect_constant(item.type.of)}}, constant(dice_, {}), constant(dice_, {})}};
    default: return {Op::Mod, {named, whole_number(dice_.between(2, 5))}};
  }
}

Formula Maker::test(const Variable& item, const Scope& scope) {
  if (dice_.one_in(3)) return condition(scope, 0);
  return {dice_.among({Op::Less, Op::Greater, Op::Unequal}), {measure(item, scope), whole_number(dice_.between(0, 6))}};
}

Formula Maker::query(Op op, const Source& from, Scope scope) {
  if (op == Op::CountAll) return {op, {from.path.formula}};
  const Variable item{fresh("each"), from.item};
  scope.variables.push_back(item);
  // How far these look, and so what they draw or trip over, is not said.
  if (op == Op::Newest || op == Op::Oldest) scope.draws = scope.may_fault = scope.through_none = false;
  Formula where = dice_.one_in(2) ? test(item, scope) : Formula{};
  Formula term;
  if (op == Op::All || (op == Op::Any && (!where || dice_.one_in(2)))) {
    term = test(item, scope);
  } else if (op == Op::Highest || op == Op::Lowest || (op == Op::PickItem && dice_.one_in(2))) {
    term = {Op::Floor, {measure(item, scope)}};
    if (op == Op::PickItem) term = {Op::Clamp, {term, whole_number(0), whole_number(3)}};
  } else if (op >= Op::Sum && op <= Op::Greatest) {
    term = measure(item, scope);
  }
  return {op, {from.path.formula, where, term}, 0, item.name};
}

// A query that gives an item. A number cannot be `none`, so where that must not fault there is always one to give.
Formula Maker::choice(const Source& from, const Scope& scope) {
  const Op op =
      scope.draws && dice_.one_in(3) ? Op::PickItem : dice_.among({Op::Newest, Op::Oldest, Op::Highest, Op::Lowest});
  Formula made = query(op, from, scope);
  if (from.item.sort == Type::Number && !scope.may_fault) {
    made.operands[0].operands[0] = whole_number(-1);
    made.operands[1] = {};
    if (op == Op::PickItem) made.operands[2] = {};
  }
  return made;
}

Formula Maker::query_read(Type type, const Scope& scope) {
  const std::optional<Source> from = source(scope);
  if (!from) return {};
  const Formula& items = from->path.formula;
  Formula read;
  if (type.sort == Type::Bool && items.op == Op::List && !dice_.one_in(3)) {
    const Formula item = formula(from->item, scope, 0);
    read =
        item.op == Op::Literal || dice_.one_in(3) ? Formula{Op::HoldsAny, {items}} : Formula{Op::InList, {item, items}};
  } else if (type.sort == Type::Bool) {
    read = query(dice_.among({Op::Any, Op::All}), *from, scope);
  } else if (dice_.one_in(4)) {
    const Variable found{fresh("found"), from->item};
    Scope inner = scope;
    inner.variables.push_back(found);
    const Formula use{Op::If, {was_found(found), measure(found, inner), constant(dice_, type)}};
    read = {Op::Let, {choice(*from, scope), use}, 0, found.name};
  } else {
    read = query(dice_.among({Op::CountAll, Op::Count, Op::Sum, Op::Sum, Op::Product, Op::Least, Op::Greatest}), *from,
                 scope);
  }
  return guarded(from->path, read, type, scope);
}

void Maker::add_loop(Block& to, const Scope& scope, int depth) {
  const std::optional<Source> from = source(scope);
  if (!from) return add_assignment(to, scope);
  const Variable item{fresh("each"), from->item};
  Scope inner = scope;
  inner.variables.push_back(item);
  Block body = block(inner, depth, 2);
  if (dice_.one_in(3)) {
    const Statement find{Act::Let, {choice(*from, scope)}, 0, item.name};
    return add_guarded(to, from->path, {find, {.act = Act::If, .operands = {was_found(item)}, .body = body}});
  }
  // The trace shows the order of the items.
  const Formula mark{Op::Mod, {{Op::Floor, {measure(item, inner)}}, whole_number(31)}};
  body.insert(body.begin(), {Act::Trace, {mark}});
  inner.draws = false;
  const Formula where = dice_.one_in(2) ? test(item, inner) : Formula{};
  const Formula key = dice_.one_in(2) ? Formula{Op::Floor, {measure(item, inner)}} : Formula{};
  add_guarded(to, from->path, {{Act::For, {from->path.formula, where, key}, 0, item.name, {}, body}});
}

}  // namespace oracle
