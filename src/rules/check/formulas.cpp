// Operators, conditions and conversions.
#include <algorithm>

#include "base/limits.h"
#include "base/ranges.h"
#include "rules/check/checker.h"
#include "rules/model/constants.h"
#include "rules/model/describe.h"
#include "syntax/parse.h"

namespace sw {

using syntax::Shape;

const Expr* Checker::add(Expr expr) {
  const auto include = [&](const Expr* part, uint32_t extra_depth) {
    if (!part) return;
    expr.does |= part->does;
    expr.size += part->size;
    expr.depth = std::max(expr.depth, static_cast<uint16_t>(part->depth + extra_depth));
    expr.size = std::min(expr.size, limits::formula_size + 1);
    if (part->type.tag == Type::Error) expr.type = {};
  };
  for (const Expr* operand : expr.operands) include(operand, 1);
  for (const Assignment& argument : expr.arguments) include(argument.value, 1);
  if (expr.node == Node::Call) include(rules_.functions[expr.id].body, 2);
  if (expr.type.tag == Type::Error) return error(expr.place);
  if (expr.size > limits::formula_size || expr.depth > limits::tree_depth + 2) {
    const bool large = expr.size > limits::formula_size;
    return error(expr.place,
                 join("with its functions written out, this formula is past the limit of ",
                      large ? limits::formula_size : limits::tree_depth, large ? " operations" : " operations deep"),
                 "make a part of it a stat, which is computed once");
  }
  const bool borrows = expr.node == Node::Call || expr.node == Node::Act || expr.node == Node::Emit;
  if (borrows && !write_out(expr.size, expr.place)) return error(expr.place);
  return narrowed(&tree_.exprs.emplace_back(std::move(expr)));
}

const Expr* Checker::make(Node node, Type type, const Place& place, std::vector<const Expr*> operands, Id id) {
  return add({.node = node, .type = type, .id = id, .operands = std::move(operands), .place = place});
}

const Expr* Checker::literal(Type type, Value value, const Place& place) {
  return add({.type = type, .value = value, .place = place});
}

const Expr* Checker::operate(Op op, Type type, const Place& place, std::vector<const Expr*> operands) {
  return add({.node = Node::Operate, .op = op, .type = type, .operands = std::move(operands), .place = place});
}

const Expr* Checker::error(const Place& place, std::string message, std::string hint) {
  if (!message.empty()) diagnostics_.error(place, std::move(message), std::move(hint));
  return &tree_.exprs.emplace_back(Expr{.type = unknown_type, .place = place});
}

bool Checker::require(Need need, Id id, const Place& place, Id detail) {
  return !pending_ || pending_->require(need, id, detail, place);
}

// A short formula can stand for a large one, which later passes go through once for each use.
bool Checker::write_out(size_t nodes, const Place& place) {
  const bool was_within = tree_.written_out <= limits::load_steps;
  if (was_within) tree_.written_out += nodes;
  if (was_within && tree_.written_out > limits::load_steps)
    error(place, join("writing out functions and presets is past the limit of ", limits::load_steps, " steps"));
  return tree_.written_out <= limits::load_steps;
}

bool Checker::allow(uint8_t does, const Place& place) {
  const unsigned missing = does & ~scope_.allowed;
  if (missing == 0) return true;
  const std::string text = quote(place.excerpt());
  if (missing & does::write) {
    error(place, join(text, " changes the world, which ", scope_.what, " cannot do"),
          scope_.what == "a query"
              ? "do that before it, with `let`, or write a `for`"
              : "entities are made and actions are called in handlers, actions, scenarios and tests");
  } else if (missing & does::wait) {
    error(place, join(text, " lets time pass, which ", scope_.what, " cannot do"),
          "only a `scenario` or a `test` may wait");
  } else if (missing & does::explore) {
    error(place, join(scope_.what, " cannot ask for odds"),
          "`odds` and `mean` are for tests, scenarios and tool formulas");
  } else if (missing & does::survey) {
    error(place, join(scope_.what, " cannot go through all entities"),
          "`every` is for statements; for a stat, keep the entities in a `many` link");
  } else if (missing & does::draw) {
    const bool keeps = scope_.what == "a constant" || scope_.what == "an input" || scope_.what == "a field";
    error(place, join(text, " is random, which ", scope_.what, " cannot be"),
          keeps ? "to keep dice unthrown, write the type `: dice`, and a plain sum such as `2d6 + 1`"
                : "random numbers belong in a `roll`, a parameter's default, a duration or a statement");
  } else {
    error(place, join(scope_.what, " cannot read `now`"),
          "`now` is for statements; an effect has `elapsed` and `remaining`");
  }
  return false;
}

const Expr* Checker::infer(const syntax::Expr& expr, Type hint) {
  const Expr* checked = raw(expr, hint);
  // A family's name is a condition, except where its instance is asked for.
  if (checked->node != Node::InForce || hint.tag == Type::Instance) return checked;
  return make(Node::Exists, bool_type, expr.place, {checked});
}

const Expr* Checker::check(const syntax::Expr& expr, Type wanted) { return convert(infer(expr, wanted), wanted); }

const Expr* Checker::value(const syntax::Expr& expr, Type wanted) {
  return wanted.tag == Type::Error ? storable(infer(expr, wanted)) : check(expr, wanted);
}

const Expr* Checker::storable(const Expr* expr) {
  const Place& place = expr->place;
  if (expr->type.tag == Type::List) {
    return error(place, join(quote(place.excerpt()), " is a list, which cannot be kept or passed on"),
                 "use the entity that has it, or go through it with a query or `for`");
  }
  if (expr->type.tag != Type::Void && expr->type.tag != Type::Event) return as_number(expr);
  return error(place, join(quote(place.excerpt()), " gives no value to use here"));
}

const Expr* Checker::constant(const syntax::Expr& expr, Type wanted, std::string_view what) {
  const Expr* checked = value(expr, wanted);
  if (checked->node == Node::Constant) return checked;
  const std::optional<Value> folded = constant_value(rules_, *checked, &diagnostics_, what);
  return folded ? literal(checked->type, *folded, expr.place) : error(expr.place);
}

const Expr* Checker::raw(const syntax::Expr& expr, Type hint) {
  switch (expr.shape) {
    case Shape::Error: return error(expr.place);
    case Shape::Number: return literal(number_type, expr.number, expr.place);
    case Shape::Bool: return literal(bool_type, expr.number, expr.place);
    case Shape::None: return literal({Type::None}, none, expr.place);
    case Shape::Name: return name(expr, hint);
    case Shape::Operate: return operation(expr, hint);
    case Shape::And:
    case Shape::Or: return logic(expr);
    case Shape::In: return membership(expr);
    case Shape::Is: return kind_test(expr);
    case Shape::If: return conditional(expr, hint);
    case Shape::Match: return match(expr, hint);
    case Shape::Pick: return pick(expr, hint);
    case Shape::Dice:
      if (hint != dice_type) return built_in(expr);
      return dice_operation(Op::MakeDice, expr.place, {check(expr[0], number_type), check(expr[1], number_type)});
    case Shape::Let: return let_formula(expr, hint);
    case Shape::Text: return text(expr);
    case Shape::Cell: return sheet_cell(expr, hint);
    case Shape::Range:
    case Shape::Every:
      return error(expr.place, join(quote(expr.place.excerpt()), " is something to go through, and not a value"),
                   join("write `count(", expr.place.excerpt(), ")`, or `for x in ", expr.place.excerpt(), " { }`"));
    case Shape::Unit: return duration(expr);
    case Shape::List: return set_literal(expr, hint);
    case Shape::Call: return call(expr, hint);
    case Shape::Dot: return dot(expr);
    case Shape::With: return creation(expr);
    case Shape::Query: return query(expr.name, expr.variable, expr[0], expr.items[1], expr.items[2], expr.place);
    case Shape::Apply: return apply(expr);
    case Shape::Emit: return emit(expr);
    case Shape::Self:
    case Shape::This:
    case Shape::Source:
    case Shape::World: break;
  }
  return keyword(expr);
}

// Checks first whichever side can say what type the other should have.
std::pair<const Expr*, const Expr*> Checker::pair(const syntax::Expr& left, const syntax::Expr& right, Type hint) {
  if (hint.tag == Type::Error && needs_hint(left) && !needs_hint(right)) {
    const Expr* second = value(right);
    return {as_number(infer(left, second->type)), second};
  }
  const Expr* first = as_number(infer(left, hint));
  return {first, as_number(infer(right, first->type))};
}

const Expr* Checker::operation(const syntax::Expr& expr, Type hint) {
  if (expr.op == Op::Equal || expr.op == Op::NotEqual) return equality(expr);
  if (expr.op == Op::Not) return operate(Op::Not, bool_type, expr.place, {check(expr[0], bool_type)});
  if (expr.op == Op::Negate) {
    if (expr[0].shape == Shape::Number) return literal(number_type, tidy(-expr[0].number), expr.place);
    return operate(Op::Negate, number_type, expr.place, {check(expr[0], number_type)});
  }
  const bool additive = expr.op == Op::Add || expr.op == Op::Subtract;
  if (additive && hint == dice_type) return dice_sum(expr);
  const auto [left, right] = pair(expr[0], expr[1], additive ? hint : number_type);
  const Type type = additive && left->type.tag == Type::Set ? left->type : number_type;
  if (left->type.tag == Type::Error) return left;
  const Op op = type.tag != Type::Set ? expr.op : (expr.op == Op::Add ? Op::Union : Op::Without);
  return operate(op, is_comparison(op) ? bool_type : type, expr.place, {convert(left, type), convert(right, type)});
}

const Expr* Checker::equality(const syntax::Expr& expr) {
  auto [left, right] = pair(expr[0], expr[1], {});
  // In `armor == none`, the family stands for its instance.
  if (left->node == Node::Exists && right->type.is_reference()) left = left->operands[0];
  if (right->node == Node::Exists && left->type.is_reference()) right = right->operands[0];
  if (left->type.tag == Type::None && right->type.optional) left = convert(left, right->type);
  if (right->type.tag == Type::None && left->type.optional) right = convert(right, left->type);
  const Type a = left->type;
  const Type b = right->type;
  if (a.is_reference() && b.is_reference() && (a.tag == b.tag || a.tag == Type::None || b.tag == Type::None)) {
    const Expr* same = make(Node::Same, bool_type, expr.place, {left, right});
    return expr.op == Op::Equal ? same : operate(Op::Not, bool_type, expr.place, {same});
  }
  if (a.tag == Type::Error || b.tag == Type::Error) return error(expr.place);
  const bool is_named = left->node == Node::Constant || right->node == Node::Constant;
  const bool effects =
      a.tag == Type::Effect && b.tag == Type::Effect && (!is_named || rules_.fits(a, b) || rules_.fits(b, a));
  if ((a != b && !effects) || a.tag == Type::Void || a.tag == Type::Event || a.tag == Type::List) {
    return error(expr.place, join("cannot compare ", describe_type(rules_, a), " with ", describe_type(rules_, b)));
  }
  return operate(expr.op, bool_type, expr.place, {left, right});
}

const Expr* Checker::logic(const syntax::Expr& expr) {
  const bool both = expr.shape == Shape::And;
  const Expr* left = check(expr[0], bool_type);
  const size_t known = facts_.size();
  learn(*left, both);
  const Expr* right = check(expr[1], bool_type);
  facts_.resize(known);
  return make(both ? Node::And : Node::Or, bool_type, expr.place, {left, right});
}

const Expr* Checker::membership(const syntax::Expr& expr) {
  const bool typed_by_item = expr[1].shape == Shape::List && !needs_hint(expr[0]);
  const Expr* part = typed_by_item ? value(expr[0]) : nullptr;
  // A list that is written out needs no set, so its enum may be of any size.
  const auto is_large = [&](Id of) { return rules_.enums[of].members.size() > limits::set_members; };
  const auto owners = rules_.enum_member_names.find(expr[0].name.text);
  if (!part && expr[0].shape == Shape::Name && expr[1].shape == Shape::List) {
    if (owners == rules_.enum_member_names.end()) part = infer(expr[0], effect_type(no_id));
    if (!part && ranges::all_of(owners->second, is_large, &std::pair<Id, Id>::first)) part = infer(expr[0]);
  }
  if (part && part->type.is_choice() && (part->type.tag == Type::Effect || is_large(part->type.of))) {
    const Expr* found = with_value(part, [&](const Expr* choice) {
      return both(choice->type.optional ? as_condition(choice) : nullptr, is_among(choice, expr[1].items));
    });
    return derived(found, expr.place);
  }
  if (part && part->type.tag != Type::Enum && part->type.tag != Type::Set) {
    return convert(part, part->type.tag == Type::Error ? Type{} : set_literal(expr[1], {})->type);
  }
  const Expr* set = infer(expr[1], part ? Type{Type::Set, part->type.of} : Type{});
  if (set->type.tag == Type::Error) return set;
  if (set->type.tag == Type::List) return holds(*set, check(expr[0], {Type::Entity, root_kind}), expr.place);
  if (set->type.tag != Type::Set) {
    return error(set->place, join("`in` looks in a set or a list, but this is ", describe_type(rules_, set->type)));
  }
  const Type element{Type::Enum, set->type.of};
  if (!part) part = infer(expr[0], expr[0].shape == Shape::Name ? element : set->type);
  if (part->type == element && part->type.optional) {
    const Expr* found = with_value(part, [&](const Expr* choice) {
      const Expr* single = operate(Op::SetOf, set->type, choice->place, {choice});
      return both(as_condition(choice), operate(Op::Subset, bool_type, expr.place, {single, set}));
    });
    return derived(found, expr.place);
  }
  if (part->type.tag != Type::Set) part = operate(Op::SetOf, set->type, part->place, {convert(part, element)});
  return operate(Op::Subset, bool_type, expr.place, {convert(part, set->type), set});
}

const Expr* Checker::is_among(const Expr* choice, std::span<const syntax::Expr* const> items) {
  if (items.empty()) return literal(bool_type, 0, choice->place);
  const Type type = choice->type.tag == Type::Effect ? effect_type(no_id) : Type{Type::Enum, choice->type.of, true};
  if (items.size() == 1) return operate(Op::Equal, bool_type, items[0]->place, {choice, check(*items[0], type)});
  const Expr* in_first_half = is_among(choice, items.first(items.size() / 2));
  return make(Node::Or, bool_type, choice->place, {in_first_half, is_among(choice, items.subspan(items.size() / 2))});
}

const Expr* Checker::kind_test(const syntax::Expr& expr) {
  const Expr* subject = raw(expr[0], {});
  if (subject->type.tag == Type::Error) return subject;
  if (subject->type.tag != Type::Entity && subject->type.tag != Type::Instance && subject->type.tag != Type::Effect) {
    return error(subject->place,
                 join("`is` tests an entity or an instance, but this is ", describe_type(rules_, subject->type)),
                 "to compare values, write `==`");
  }
  const Id id = find(subject->type.tag == Type::Entity ? Sort::Kind : Sort::Effect, expr.name);
  return id == no_id ? error(expr.place) : make(Node::Is, bool_type, expr.place, {subject}, id);
}

const Expr* Checker::set_literal(const syntax::Expr& expr, Type hint) {
  if (hint == unknown_type) return error(expr.place);
  Type element = hint.tag == Type::Set || hint.tag == Type::Enum ? Type{Type::Enum, hint.of, true} : Type{};
  uint64_t fixed = 0;
  std::vector<const Expr*> live;
  for (const syntax::Expr* item : expr.items) {
    const Expr* checked = check(*item, element);
    if (checked->type.tag == Type::Error) return checked;
    if (checked->type.tag != Type::Enum) {
      return error(item->place,
                   join("a set holds members of an enum, but this is ", describe_type(rules_, checked->type)));
    }
    element = {Type::Enum, checked->type.of, true};
    if (checked->node != Node::Constant) live.push_back(checked);
    if (checked->node == Node::Constant && checked->value != no_choice)
      fixed |= uint64_t{1} << (as_mask(checked->value) % 64);
  }
  if (element.tag == Type::Error) {
    return error(expr.place, "nothing says what this empty set would hold",
                 "give it a type, as in `tags: set of element = []`");
  }
  if (rules_.enums[element.of].members.size() > limits::set_members) {
    return error(expr.place, join("a set's enum is limited to ", limits::set_members, " members"));
  }
  const Type type{Type::Set, element.of};
  const Expr* set = literal(type, as_set(fixed), expr.place);
  for (const Expr* item : live)
    set = operate(Op::Union, type, expr.place, {set, operate(Op::SetOf, type, item->place, {item})});
  return set;
}

const Expr* Checker::duration(const syntax::Expr& expr) {
  const double seconds = syntax::unit_seconds(expr.name.text);
  const Expr* count = check(expr[0], number_type);
  if ((seconds == 0) != rules_.counts_turns) {
    return error(expr.name.place,
                 join("this pack's clock counts ", rules_.counts_turns ? "turns" : "seconds", ", so ",
                      quote(expr.name.text), " has no meaning"),
                 rules_.counts_turns ? "write the duration in turns" : "a pack that counts turns says `clock turns`");
  }
  // A thousandth is not exact in binary, so milliseconds divide.
  const Op op = seconds > 0 && seconds < 1 ? Op::Divide : Op::Multiply;
  const double scale = op == Op::Divide ? 1000 : number::max(seconds, 1);
  if (expr[0].shape == Shape::Number && number::finite(compute(op, expr[0].number, scale))) {
    return literal(number_type, compute(op, expr[0].number, scale), expr.place);
  }
  if (scale == 1) return count;
  return operate(op, number_type, expr.place, {count, literal(number_type, scale, expr.name.place)});
}

// One of several results, which widens `common` so that it holds them all.
const Expr* Checker::branch(const syntax::Expr& expr, Type hint, Type& common) {
  const bool first = common.tag == Type::Error;
  const Expr* result = infer(expr, first || common.tag == Type::None || hint.tag == Type::Effect ? hint : common);
  if (const Expr* condition = hint == bool_type ? as_condition(result) : nullptr) result = condition;
  result = hint == dice_type && result->type == number_type ? convert(result, hint) : result;
  if (hint != dice_type) result = as_number(result);
  const Type type = result->type;
  if (type.tag == Type::Void || type.tag == Type::Event || type.tag == Type::List)
    return error(expr.place, "this gives no value to choose");
  if (type.tag == Type::Error) return result;
  const bool optional = type.optional || common.optional || type.tag == Type::None || common.tag == Type::None;
  if (first || rules_.fits(common, type) || (common.tag == Type::None && type.is_choice())) common = type;
  common.optional = optional && common.is_choice();
  if (type.tag == Type::Entity && common.tag == Type::Entity) {
    while (!rules_.fits(type, common) && rules_.kinds[common.of].parent != no_id)
      common.of = rules_.kinds[common.of].parent;
  }
  if ((type.tag == Type::Instance || type.tag == Type::Effect) && common.tag == type.tag) {
    while (!rules_.fits(type, common) && !rules_.effects[common.of].parents.empty())
      common.of = rules_.effects[common.of].parents[0];
  }
  return convert(result, common);
}

// A `none` that came before the results that say what it is none of.
void Checker::unify(std::span<const Expr*> results, size_t step, Type type) {
  for (size_t i = 0; i < results.size(); i += step) {
    if (results[i] && results[i]->type.tag == Type::None) results[i] = convert(results[i], type);
  }
}

const Expr* Checker::let_formula(const syntax::Expr& expr, Type hint) {
  Domain kept = expr.type ? domain(*expr.type) : Domain{};
  kept.type.optional = kept.type.is_choice();
  const Expr* first = local_value(expr[0], expr.variable, kept);
  const Local* local = declare(expr.variable.text, kept, expr.variable.place, false);
  show(local);
  const Expr* body = infer(expr[1], hint);
  locals_.pop_back();
  if (body->type.tag == Type::List || body->type.tag == Type::Event || body->type.tag == Type::Void)
    return error(body->place, join(quote(body->place.excerpt()), " gives no value to use here"));
  if (body->type.tag == Type::Die) body = as_number(body);
  return add({.node = Node::Let, .type = body->type, .local = local, .operands = {first, body}, .place = expr.place});
}

const Expr* Checker::text(const syntax::Expr& expr) {
  const auto in_pack = rules_.tree.text_numbers.find(expr.name.text);
  if (in_pack != rules_.tree.text_numbers.end()) return literal({Type::Text}, in_pack->second, expr.place);
  const size_t next = tree_.texts.size() + (&tree_ == &rules_.tree ? 0 : rules_.tree.texts.size());
  const auto [known, fresh] = tree_.text_numbers.try_emplace(std::string(expr.name.text), static_cast<Id>(next));
  if (fresh) tree_.texts.push_back(known->first);
  return literal({Type::Text}, known->second, expr.place);
}

// Either may be null.
const Expr* Checker::both(const Expr* first, const Expr* second) {
  if (!first || !second) return first ? first : second;
  return make(Node::And, bool_type, second->place, {first, second});
}

const Expr* Checker::bound(const Local* local, const Expr* value, const Expr* body) {
  return add({.node = Node::Let,
              .derived = true,
              .type = body->type,
              .local = local,
              .operands = {value, body},
              .place = body->place});
}

const Expr* Checker::derived(const Expr* expr, const Place& place) {
  Expr& copy = tree_.exprs.emplace_back(*expr);
  copy.derived = true;
  copy.place = place;
  return &copy;
}

const Expr* Checker::conditional(const syntax::Expr& expr, Type hint) {
  std::vector<const Expr*> operands{check(expr[0], bool_type), nullptr, nullptr};
  const bool else_first = hint.tag == Type::Error && needs_hint(expr[1]);
  Type type;
  for (const bool holds : {!else_first, else_first}) {
    const size_t known = facts_.size();
    learn(*operands[0], holds);
    operands[holds ? 1 : 2] = branch(expr[holds ? 1 : 2], hint, type);
    facts_.resize(known);
  }
  unify(std::span(operands).subspan(1), 1, type);
  return make(Node::If, type, expr.place, std::move(operands));
}

const Expr* Checker::match(const syntax::Expr& expr, Type hint) {
  const Expr* subject = value(expr[0]);
  const Type over = subject->type;
  if (over.tag == Type::Error) return subject;
  if (over.is_reference())
    return error(subject->place, "`match` cannot choose by an entity", "write `if x is hero then ...`");
  std::vector<const Expr*> operands{subject};
  std::vector<Value> seen;
  const Expr* otherwise = nullptr;
  Type type;
  for (size_t i = 1; i < expr.items.size(); i += 2) {
    if (otherwise) return error(expr[i + 1].place, "this line comes after `else`, so it is never used");
    if (!expr.items[i]) {
      otherwise = branch(expr[i + 1], hint, type);
      continue;
    }
    const bool several = over.is_choice() && expr[i].shape == Shape::List;
    const Expr* result = nullptr;
    for (const syntax::Expr* written : several ? expr[i].items : std::vector{expr.items[i]}) {
      const Expr* key = constant(*written, over, "what a `match` line is for");
      if (key->type.tag == Type::Error) return key;
      const auto position = std::lower_bound(seen.begin(), seen.end(), key->value);
      if (position != seen.end() && *position == key->value)
        return error(key->place, "this `match` already has a line for this");
      seen.insert(position, key->value);
      result = result ? result : branch(expr[i + 1], hint, type);
      operands.insert(operands.end(), {key, result});
    }
    if (!result) return error(expr[i].place, "this line is for nothing", "write `[fire, water]: 2`");
  }
  const size_t choices = over.tag == Type::Enum ? rules_.enums[over.of].members.size() : (over == bool_type ? 2 : 0);
  for (size_t i = 0; i < choices && !otherwise; ++i) {
    if (std::binary_search(seen.begin(), seen.end(), static_cast<Value>(i))) continue;
    return error(expr.place,
                 join("this `match` has no line for ", quote(format_value(rules_, over, static_cast<Value>(i)))),
                 "add one, or end with `else: ...`");
  }
  if (expr.items.size() == 1) return error(expr.place, "this `match` has no lines");
  operands.push_back(otherwise);
  unify(std::span(operands).subspan(2, operands.size() - 2), 2, type);
  unify({&operands.back(), 1}, 1, type);
  return make(Node::Match, type, expr.place, std::move(operands));
}

const Expr* Checker::pick(const syntax::Expr& expr, Type hint) {
  if (expr.items.empty())
    return error(expr.place, "this `pick` has nothing to pick from", "write `pick { 1: 70, 2: 30 }`");
  Expr out{.node = Node::Draw, .draw = DrawKind::Pick, .does = does::draw, .place = expr.place};
  for (size_t i = 0; i < expr.items.size(); i += 2) {
    out.operands.push_back(branch(expr[i], hint, out.type));
    out.operands.push_back(check(expr[i + 1], number_type));
  }
  unify(out.operands, 2, out.type);
  return allow(does::draw, expr.place) ? add(std::move(out)) : error(expr.place);
}

void Checker::guarded(const syntax::Expr* when, const syntax::Expr& amount, Type type, const Expr*& checked_when,
                      const Expr*& checked_amount) {
  if (when) {
    checked_when = check(*when, bool_type);
    learn(*checked_when, true);
  }
  checked_amount = check(amount, type);
  facts_.clear();
}

const Expr* Checker::or_one(const Expr* when, const Expr* factor) {
  const Place place = factor->place.to(when->place);
  return derived(make(Node::If, number_type, place, {when, factor, literal(number_type, 1, place)}), place);
}

void Checker::warn_of_bare_share(std::string_view target, Change change, const syntax::Expr& amount) {
  const bool by_share = change == Change::Increase || change == Change::Reduce;
  if (!by_share || amount.shape != Shape::Number || amount.percent || amount.number < 5) return;
  const std::string_view figure = amount.place.text();
  diagnostics_.warning(
      amount.place,
      join("this changes ", target.empty() ? "the value" : quote(target), " by ", amount.number * 100, "%"),
      join("write `", figure, "%`, or `", target, target.empty() ? "" : " ",
           change == Change::Increase ? "+= " : "-= ", figure, "`"));
}

}  // namespace sw
