// Each node of a formula in words.
#include <algorithm>
#include <bit>

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/reference/folding.h"
#include "report/reference/prose.h"
#include "report/values.h"
#include "rules/model/constants.h"

namespace sw {
namespace {

std::string as_words(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return name;
}

}  // namespace

Line Prose::code(const Expr& expr) const { return {{Printer(rules_, Printer::ForPeople).formula(expr), Span::Code}}; }

Line Prose::constant(const Expr& expr) const {
  if (expr.type != number_type || std::fabs(expr.value) >= infinite_) return value(expr.type, expr.value);
  const std::string text = is_literal(expr) ? literal_text(expr) : format_number(expr.value);
  return {text.find("e-") == std::string::npos ? text : brief_number(expr.value)};
}

Line Prose::call(const Span& callee, const Expr& expr) const {
  Line line = {callee};
  for (const Expr* operand : expr.operands) {
    line.emplace_back(line.size() == 1 ? "(" : ", ");
    extend(line, formula(*operand));
  }
  if (!expr.operands.empty()) line.emplace_back(")");
  return line;
}

bool Prose::needs_no_owner(const Expr& read) const {
  const Expr& owner = read[0];
  return has_implied_owner(read) || owner.node == Node::World || (is_borne_ && is_instance_of(*effect_, owner)) ||
         (owner.node == Node::Local && owner.local->name == "self");
}

Line Prose::owned(const Expr& expr, const Line& thing) const {
  if (needs_no_owner(expr)) return thing;
  Line lowered = thing;
  lowered[0].text = in_sentence(lowered[0].text);
  if (item_ && expr[0].local == item_) return say("its {}", lowered);
  return say("{}'s {}", formula(expr[0], Grip::Whole), lowered);
}

// A yes or no that is read by name, which may be any part of speech. Empty if the name can stand by itself.
Line Prose::trait(const Expr& expr, bool holds) const {
  if (expr.node == Node::OrElse) return trait(expr[0], holds);
  if (expr.type != bool_type || (expr.node != Node::Member && expr.node != Node::Field)) return {};
  if (!needs_no_owner(expr) && expr.operands.size() == 1) {
    const Line owner = formula(expr[0], Grip::Whole);
    const Span name =
        expr.node == Node::Field ? in_sentence(rules_.fields[expr.id]) : link_in_sentence(rules_.members[expr.id]);
    if (name.text.find(' ') != std::string::npos)
      return holds ? say("“{}” is true of {}", name, owner) : say("“{}” is false of {}", name, owner);
    return holds ? say("{} counts as “{}”", owner, name) : say("{} does not count as “{}”", owner, name);
  }
  const Line name = holds ? Line() : formula(expr);
  const bool is_phrase = &stood_for(expr) == &expr && plain_text(name).find(' ') != std::string::npos;
  return is_phrase ? say("“{}” is false", name) : Line();
}

Line Prose::member(const Expr& expr) const {
  const Member& read = rules_.members[expr.id];
  Line line = {pages_.contains(&read) && expr.node == Node::Member ? link(read) : link_in_sentence(read)};
  std::vector<Line> arguments;
  for (size_t i = 1; i < expr.operands.size(); ++i) {
    const Expr* usual = read.context[i - 1].initial;
    if (!usual || !same_place(expr[i], *usual)) arguments.push_back(formula(expr[i]));
  }
  if (!arguments.empty()) line = fill("{} ({})", {line, listed(arguments, Phrase{"{}, {}"})});
  line = owned(expr, line);
  if (expr.node == Node::Member) return line;
  switch (expr.part) {
    case Part::Base: return say("base {}", line);
    case Part::PoolMin: return say("minimum {}", line);
    case Part::PoolMax: return say("maximum {}", line);
    case Part::Before:
    case Part::After: break;
  }
  return code(expr);
}

Line Prose::property(const Expr& expr) const {
  switch (expr.property) {
    case Property::Stacks: return owned(expr, say("stacks"));
    case Property::Elapsed: return owned(expr, say("time elapsed"));
    case Property::Remaining: return owned(expr, say("time left"));
    case Property::Source: return owned(expr, say("source"));
    case Property::Bearer: return owned(expr, say("bearer"));
    case Property::Active:
    case Property::Effect: break;
  }
  return code(expr);
}

Line Prose::draw(const Expr& expr) const {
  if (expr.draw == DrawKind::Chance) return say("a chance of {}", formula(expr[0], Grip::Sum));
  if (!is_range_draw(expr)) return {code(expr)[0].text};
  const Line low = formula(expr[0], Grip::Sum);
  const Line high = formula(expr[1], Grip::Sum);
  return expr.draw == DrawKind::Uniform ? say("{} to {}, at even odds", low, high)
                                        : say("{} to {}, most often near the middle", low, high);
}

// What a query goes through. Empty if that has no words.
Line Prose::queried(const Expr& query) const {
  if (query.id == no_id) return {};
  if (query.over == Over::Entities) return {link_in_sentence(rules_.kinds[query.id])};
  if ((query.over != Over::Instances && query.over != Over::Linked) || !has_implied_owner(query)) return {};
  return query.over == Over::Instances ? Line{link(rules_.effects[query.id])}
                                       : say("one in {}", link(rules_.members[query.id]));
}

Line Prose::query(const Expr& expr) const {
  // With one query in another, "it" could be either's item.
  int queries = 0;
  walk(expr, [&](const Expr& part) { queries += part.node == Node::Query; });
  Line items = queries == 1 ? queried(expr) : Line();
  if (items.empty()) return code(expr);
  Prose inner = *this;
  inner.item_ = expr.local;
  const Expr* where = expr.operands[1];
  if (where) items = say("{} (where {})", items, inner.formula(*where));
  if (expr.query == Query::Count)
    return expr.over == Over::Instances ? say("the count of {}", items) : say("1 for each {}", items);
  if (!expr.operands[2]) return code(expr);
  const Expr& each = unconverted(expr[2]);
  const bool is_field = each.node == Node::Field && each[0].local == expr.local;
  const Line what = is_field ? Line{in_sentence(rules_.fields[each.id])} : inner.formula(each);
  switch (expr.query) {
    case Query::Sum:
      return is_field ? say("the total {} of each {}", what, items)
                      : say("the total, over each {}, of {}", items, what);
    case Query::Max:
      return is_field ? say("the highest {} of any {}", what, items)
                      : say("the highest, over each {}, of {}", items, what);
    case Query::Min:
      return is_field ? say("the lowest {} of any {}", what, items)
                      : say("the lowest, over each {}, of {}", items, what);
    case Query::Product: return say("the product, over each {}, of {}", items, inner.formula(each));
    case Query::Any: return say("for some {}, {}", items, inner.formula(each));
    case Query::All: return say("for each {}, {}", items, inner.formula(each));
    case Query::Count:
    case Query::Newest:
    case Query::Oldest:
    case Query::Highest:
    case Query::Lowest:
    case Query::Pick: break;
  }
  return code(expr);
}

std::vector<Line> Prose::formulas(const std::vector<const Expr*>& list) const {
  std::vector<Line> lines(list.size());
  std::ranges::transform(list, lines.begin(), [&](const Expr* item) { return formula(*item, Grip::Sum); });
  return lines;
}

// "by weather: 2 for Sun or Sand; 0.5 for Rain; otherwise 1"
Line Prose::match(const Expr& expr) const {
  Line arms;
  const auto add = [&](const Line& arm) { arms = arms.empty() ? arm : fill("{}; {}", {arms, arm}); };
  std::vector<const Expr*> keys;
  size_t i = 1;
  for (; i + 1 < expr.operands.size(); i += 2) {
    keys.push_back(expr.operands[i]);
    if (i + 3 < expr.operands.size() && expr.operands[i + 3] == expr.operands[i + 1]) continue;
    add(say("{} for {}", formula(expr[i + 1], Grip::Sum), any_of(formulas(keys))));
    keys.clear();
  }
  if (i < expr.operands.size() && expr.operands[i]) add(say("otherwise {}", formula(expr[i], Grip::Or)));
  return say("by {}: {}", formula(expr[0], Grip::Or), arms);
}

Line Prose::negation(const Expr& denied) const {
  if (denied.node == Node::Same || denied.node == Node::Is) {
    const Line what = denied.node == Node::Same            ? formula(denied[1], Grip::Sum)
                      : denied[0].type.tag == Type::Entity ? Line{link(rules_.kinds[denied.id])}
                                                           : Line{link(rules_.effects[denied.id])};
    return say("{} is not {}", formula(denied[0], Grip::Sum), what);
  }
  if (Line line = trait(denied, false); !line.empty()) return line;
  return say("not {}", formula(denied, Grip::Negate));
}

// No sign follows another, and a negative figure does not lead.
Line Prose::sum(const Expr& expr) const {
  const auto with_figure = [&](const Expr& rest, Value figure) {
    return fill(figure < 0 ? "{} - {}" : "{} + {}", {formula(rest, Grip::Sum), value(number_type, std::fabs(figure))});
  };
  const bool adds = expr.op == Op::Add;
  if (const Value right = certain_value(expr[1]).value_or(0); right < 0)
    return with_figure(expr[0], adds ? right : -right);
  if (const Value left = certain_value(expr[0]).value_or(0); left < 0 && adds) return with_figure(expr[1], left);
  Line right = formula(expr[1], Grip::Product);
  if (plain_text(right).starts_with('-')) right = fill("({})", {right});
  return fill(adds ? "{} + {}" : "{} - {}", {formula(expr[0], Grip::Sum), right});
}

Line Prose::membership(const Expr& item, const Expr& set) const {
  const bool is_one = item.node == Node::Operate && item.op == Op::SetOf;
  if (!is_one || set.node != Node::Constant)
    return say("{} has {}", formula(set, Grip::Sum), formula(is_one ? item[0] : item, Grip::Sum));
  std::vector<Line> choices;
  for (uint64_t mask = as_mask(set.value); mask != 0; mask &= mask - 1)
    choices.push_back(value({Type::Enum, set.type.of}, std::countr_zero(mask)));
  return say("{} is {}", formula(item[0], Grip::Sum), any_of(choices));
}

Line Prose::operation(const Expr& expr) const {
  const auto infix = [&](std::string_view pattern, Grip left = Grip::Sum, Grip right = Grip::Sum) {
    return fill(pattern, {formula(expr[0], left), formula(expr[1], right)});
  };
  const auto is_against_infinity = [&] { return fixed_value(expr[1]) == infinite_; };
  switch (expr.op) {
    case Op::Negate: return fill("-{}", {formula(expr[0], Grip::Power)});
    case Op::Not: return negation(unconverted(expr[0]));
    case Op::Add:
    case Op::Subtract: return sum(expr);
    case Op::Multiply: return infix("{} × {}", Grip::Product, Grip::Negate);
    case Op::Divide: return infix("{} / {}", Grip::Product, Grip::Negate);
    case Op::Power: return infix("{} ^ {}", Grip::Whole, Grip::Whole);
    case Op::Equal: return infix(rules_.say("{} is {}"));
    case Op::NotEqual: return infix(rules_.say("{} is not {}"));
    case Op::Less: return infix(is_against_infinity() ? rules_.say("{} is finite") : "{} < {}");
    case Op::LessEqual: return infix("{} ≤ {}");
    case Op::Greater: return infix("{} > {}");
    case Op::GreaterEqual: return infix(is_against_infinity() ? rules_.say("{} is infinite") : "{} ≥ {}");
    case Op::Subset: return membership(expr[0], expr[1]);
    case Op::Superset: return membership(expr[1], expr[0]);
    case Op::SetOf: return formula(expr[0]);
    case Op::Union:
    case Op::Without:
    case Op::Chosen:
    case Op::DiceOf:
    case Op::MakeDice:
    case Op::AddDice:
    case Op::DicePart:
      return code(expr);
    SW_CALLED_OPERATORS:
      break;
  }
  return call(std::string(spelling(expr.op)), expr);
}

// "Haste's rank is 2" says that there is a Haste.
Line Prose::conjunction(const Expr& expr) const {
  const bool is_presence =
      expr[0].node == Node::Exists && expr[0][0].node == Node::InForce && has_implied_owner(expr[0][0]);
  bool is_implied = false;
  if (is_presence && expr[1].node == Node::Operate && is_comparison(expr[1].op)) {
    walk(expr[1], [&](const Expr& part) {
      is_implied = is_implied || (part.node == Node::InForce && part.id == expr[0][0].id && has_implied_owner(part));
    });
  }
  const Line second = formula(expr[1], Grip::And);
  return is_implied ? second : say("{} and {}", formula(expr[0], Grip::And), second);
}

Line Prose::bare(const Expr& expr) const {
  if (const std::optional<Shorthand> written = shorthand_of(expr)) {
    if (written->form == Shorthand::OneOf)
      return say("{} is {}", formula(*written->other, Grip::Sum), any_of(formulas(written->items)));
    if (written->form != Shorthand::InSet) return code(expr);
    return membership({.node = Node::Operate, .op = Op::SetOf, .operands = {written->other}}, *written->subject);
  }
  if (Line line = trait(expr, true); !line.empty()) return line;
  switch (expr.node) {
    case Node::Constant: return constant(expr);
    case Node::Local:
      if (expr.local == item_) return say("it");
      return expr.local->name.empty() ? say("the bearer") : Line{as_words(expr.local->name)};
    case Node::Incoming: return say("the value so far");
    case Node::Self: return say("the bearer");
    case Node::Operate: return operation(expr);
    case Node::Clamp: return call("clamp", expr);
    case Node::Lerp: return call("lerp", expr);
    case Node::And: return conjunction(expr);
    case Node::Or: return say("{} or {}", formula(expr[0], Grip::Not), formula(expr[1], Grip::Not));
    case Node::Same: return say("{} is {}", formula(expr[0], Grip::Sum), formula(expr[1], Grip::Sum));
    case Node::If:
      if (unconverted(expr[2]).node == Node::If)
        return say("{} if {}; {}", formula(expr[1], Grip::Or), formula(expr[0], Grip::Or), formula(expr[2]));
      return say("{} if {}, otherwise {}", formula(expr[1], Grip::Or), formula(expr[0], Grip::Or), formula(expr[2]));
    case Node::Call: return call(in_sentence(rules_.functions[expr.id]), expr);
    case Node::Table: return call(link(rules_.tables[expr.id]), expr);
    case Node::Exists:
    case Node::OrElse: return formula(expr[0]);
    case Node::Is:
      return say("{} is {}", formula(expr[0], Grip::Sum),
                 expr[0].type.tag == Type::Entity ? link(rules_.kinds[expr.id]) : link(rules_.effects[expr.id]));
    case Node::Member:
    case Node::Part: return member(expr);
    case Node::Field: return owned(expr, {in_sentence(rules_.fields[expr.id])});
    case Node::Attribute:
      return say("{}'s {}", formula(expr[0], Grip::Whole),
                 expr[0].type.tag == Type::Enum ? in_sentence(rules_.attributes[expr.id])
                                                : in_sentence(rules_.fields[expr.id]));
    case Node::Property: return property(expr);
    case Node::InForce: return owned(expr, {link(rules_.effects[expr.id])});
    case Node::Draw: return draw(expr);
    case Node::Query: return query(expr);
    case Node::Match: return match(expr);
    case Node::Let:
      if (expr.local->name.empty()) break;
      return say("{}, where {} is {}", formula(expr[1]), as_words(expr.local->name), formula(expr[0], Grip::Or));
    case Node::Outcome:
    case Node::This:
    case Node::World:
    case Node::Now:
    case Node::Listed:
    case Node::Create:
    case Node::Apply:
    case Node::Emit:
    case Node::Act:
    case Node::Mean: break;
  }
  return code(expr);
}

}  // namespace sw
