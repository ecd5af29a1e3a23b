#include "analysis/wording/printer.h"

#include <algorithm>

#include "analysis/wording/phrases.h"
#include "base/dice.h"
#include "base/text.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

std::string exact_number(double value) {
  for (int digits = 15;; ++digits) {
    std::string text = format_number(std::fabs(value), digits);
    if (digits == 17 || parse_decimal(text) == std::fabs(value)) return value < 0 ? "-" + text : text;
  }
}

bool is_set_literal(const Expr& expr) {
  if (expr.node != Node::Operate) return false;
  return expr.op == Op::SetOf || (expr.op == Op::Union && is_set_literal(expr[0]) && is_set_literal(expr[1]));
}

Grip operator_grip(Op op) {
  switch (op) {
    case Op::Not: return Grip::Not;
    case Op::Negate: return Grip::Negate;
    case Op::Power: return Grip::Power;
    case Op::Add:
    case Op::Subtract:
    case Op::AddDice:
    case Op::Union:
    case Op::Without: return Grip::Sum;
    case Op::Multiply:
    case Op::Divide: return Grip::Product;
    case Op::Equal:
    case Op::NotEqual:
    case Op::Less:
    case Op::LessEqual:
    case Op::Greater:
    case Op::GreaterEqual:
    case Op::Superset:
    case Op::Subset: return Grip::Compare;
        SW_CALLED_OPERATORS:
    case Op::Chosen:
    case Op::DiceOf:
    case Op::MakeDice:
    case Op::DicePart:
    case Op::SetOf: break;
  }
  return Grip::Whole;
}

Grip tighter(Grip grip) { return static_cast<Grip>(static_cast<int>(grip) + 1); }

// Whether a call leaves this parameter at its default.
bool is_left_out(const Expr& argument, const Parameter& parameter) {
  return parameter.initial && same_place(argument, *parameter.initial);
}

std::string_view property_name(Property property) {
  switch (property) {
    case Property::Stacks: return "stacks";
    case Property::Elapsed: return "elapsed";
    case Property::Remaining: return "remaining";
    case Property::Active: return "active";
    case Property::Source: return "source";
    case Property::Bearer: return "bearer";
    case Property::Effect: return "effect";
  }
  return {};
}

std::string_view query_name(Query query) {
  switch (query) {
    case Query::Count: return "count";
    case Query::Sum: return "sum";
    case Query::Min: return "min";
    case Query::Max: return "max";
    case Query::Newest: return "newest";
    case Query::Oldest: return "oldest";
    case Query::Product: return "product";
    case Query::Any: return "any";
    case Query::All: return "all";
    case Query::Highest: return "highest";
    case Query::Lowest: return "lowest";
    case Query::Pick: return "pick";
  }
  return {};
}

std::string_view draw_name(DrawKind draw) {
  switch (draw) {
    case DrawKind::Dice: return "dice";
    case DrawKind::KeepHighest: return "keep_highest";
    case DrawKind::KeepLowest: return "keep_lowest";
    case DrawKind::Exploding: return "explode";
    case DrawKind::Uniform: return "uniform";
    case DrawKind::Triangular: return "triangular";
    case DrawKind::Chance: return "chance";
    case DrawKind::Pick: return "pick";
  }
  return {};
}

// As the lexer reads it back.
std::string in_quotes(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '\n') out += '\\';
    out += c == '\n' ? 'n' : c;
  }
  return out + '"';
}

Grip constant_grip(const Expr& constant) {
  if (constant.id != no_id) return Grip::Whole;
  if (constant.type != dice_type)
    return constant.type == number_type && constant.value < 0 ? Grip::Negate : Grip::Whole;
  const std::string text = Dice::unpack(constant.value).text();
  return text.find_first_of(" -") == std::string::npos ? Grip::Whole : Grip::Sum;
}

// In an aura's formulas, variables with no name stand for `self` and `this`.
bool is_own(const Expr& expr) {
  return expr.node == Node::Self || expr.node == Node::This || (expr.node == Node::Local && expr.local->name.empty());
}

}  // namespace

Grip grip_of(const Expr& converted) {
  const Expr& expr = unconverted(converted);
  if (const std::optional<Shorthand> written = shorthand_of(expr))
    return written->form == Shorthand::List || written->form == Shorthand::Explode ? Grip::Whole : Grip::Compare;
  switch (expr.node) {
    case Node::Constant: return constant_grip(expr);
    case Node::Operate: return is_set_literal(expr) ? Grip::Whole : operator_grip(expr.op);
    case Node::And: return Grip::And;
    case Node::Or: return Grip::Or;
    case Node::Same:
    case Node::Is: return Grip::Compare;
    case Node::Exists: return grip_of(expr[0]);
    case Node::Create: return std::ranges::all_of(expr.operands, &Expr::derived) ? Grip::Whole : Grip::If;
    case Node::If:
    case Node::Apply:
    case Node::Emit: return Grip::If;
    case Node::Local:
    case Node::Incoming:
    case Node::Self:
    case Node::This:
    case Node::World:
    case Node::Now:
    case Node::Clamp:
    case Node::Lerp:
    case Node::Match:
    case Node::Call:
    case Node::Table:
    case Node::Let:
    case Node::Attribute:
    case Node::Listed:
    case Node::Member:
    case Node::Part:
    case Node::Field:
    case Node::Property:
    case Node::InForce:
    case Node::OrElse:
    case Node::Query:
    case Node::Draw:
    case Node::Outcome:
    case Node::Act:
    case Node::Mean: break;
  }
  return Grip::Whole;
}

std::string literal_text(const Expr& constant) {
  const std::string_view written = constant.place.text();
  const size_t start = written.starts_with('-') ? 1 : 0;
  const size_t end = written.find_first_not_of("0123456789._", start);
  if (end != start && end != std::string_view::npos) {
    const std::string_view unit = written.substr(end);
    const bool word = unit[0] == ' ' && unit.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 1) == std::string::npos;
    if (unit == "%" || word) return std::string(written);
  }
  return exact_number(constant.value);
}

bool has_implied_owner(const Expr& expr) { return is_own(expr[0]); }

std::string Printer::formula(const Expr& expr, Grip needed) {
  // A `dice` that is kept is written like one that is thrown.
  if (mode_ == Canonical && expr.type == dice_type) return join("kept(", bare(expr), ")");
  return grip_of(expr) < needed ? join("(", bare(expr), ")") : bare(expr);
}

std::string Printer::bare(const Expr& converted) {
  const Expr& expr = unconverted(converted);
  if (const std::optional<Shorthand> written = shorthand_of(expr)) return shorthand(*written);

  // Operands are printed one statement at a time, because the order of mentions must not depend on the compiler.
  const auto infix = [&](Grip left, std::string_view word, Grip right) {
    const std::string first = formula(expr[0], left);
    return join(first, " ", word, " ", formula(expr[1], right));
  };
  const auto call = [&](const std::string& callee) { return callee + arguments(expr); };
  const auto after = [&](const std::string& prefix, const Named& named) { return prefix + name(named); };

  switch (expr.node) {
    case Node::Constant: return constant(expr);
    case Node::Local:
      if (!is_own(expr)) return local(*expr.local);
      return bare({.node = expr.type.tag == Type::Instance ? Node::This : Node::Self});
    case Node::Incoming: return "value";
    case Node::Self: return self_.empty() ? "self" : self_;
    case Node::This: return this_.empty() ? "this" : this_;
    case Node::World: return "world";
    case Node::Now: return "now";
    case Node::Operate: return operation(expr);
    case Node::Clamp: return call("clamp");
    case Node::Lerp: return call("lerp");
    case Node::And: return infix(Grip::And, "and", Grip::Not);
    case Node::Or: return infix(Grip::Or, "or", Grip::And);
    case Node::Same: return infix(Grip::Sum, "==", Grip::Sum);
    case Node::If: {
      std::string out = "if " + formula(expr[0], Grip::Or);
      out += " then " + formula(expr[1], Grip::Or);
      return out += " else " + formula(expr[2]);
    }
    case Node::Match: {
      const std::string subject = formula(expr[0], Grip::Or);
      return join("match ", subject, " ", choices(expr, 1));
    }
    case Node::Call: return call(name(rules_.functions[expr.id]));
    case Node::Table: return call(name(rules_.tables[expr.id]));
    case Node::Let: return let_formula(expr);
    case Node::Attribute: return attribute(expr);
    case Node::Listed: return shorthand({Shorthand::InList, expr.operands[0], expr.operands[1], &expr});
    case Node::Act: return call(name(rules_.actions[expr.id]));
    case Node::Exists:
    case Node::OrElse: return bare(expr[0]);
    case Node::Is: {
      const std::string subject = formula(expr[0], Grip::Sum) + " is ";
      if (expr[0].type.tag != Type::Entity) return after(subject, rules_.effects[expr.id]);
      return after(subject, rules_.kinds[expr.id]);
    }
    case Node::Member: return member(expr);
    case Node::Part: return part(expr);
    case Node::Field: return after(owner(expr), rules_.fields[expr.id]);
    case Node::Property: return join(owner(expr), property_name(expr.property));
    case Node::InForce: return family(expr);
    case Node::Query: return query(expr);
    case Node::Draw: return draw(expr);
    case Node::Create: return creation(expr);
    case Node::Apply: {
      std::string out = "apply " + effect(expr);
      out += path("to", expr.operands[0]);
      // Without `by`, a copy keeps its source.
      const bool copies = expr.operands.size() > 2 && expr[2].type.tag == Type::Instance;
      if (copies && expr.operands[1]) return join(out, " by ", formula(expr[1], Grip::Whole));
      return out += path("by", expr.operands[1]);
    }
    case Node::Emit: {
      std::string out = after("emit ", rules_.events[expr.id]);
      out += named_arguments(expr, rules_.events[expr.id].parameters);
      return out += path("on", expr.operands[0]);
    }
    case Node::Outcome: {
      const std::string event = formula(expr[0], Grip::Whole) + ".";
      constexpr const char* die_parts[] = {"face", "rank", "alike"};
      if (expr[0].type.tag == Type::Die) return event + die_parts[expr.id];
      if (expr.id == no_id) return event + "cancelled";
      return event + (mode_ == Canonical ? join(expr.id) : rules_.events[expr[0].type.of].parameters[expr.id].name);
    }
    case Node::Mean: {
      std::string out = join(expr[0].type == bool_type ? "odds(" : "mean(", formula(expr[0]));
      if (expr.operands.size() > 1 && expr.operands[1]) out += ", trials = " + formula(expr[1]);
      return out + ")";
    }
  }
  return {};
}

std::string Printer::constant(const Expr& expr) {
  if (expr.id != no_id) return name(rules_.constants[expr.id]);
  return expr.type == number_type && mode_ != Canonical ? literal_text(expr) : value(expr.type, expr.value);
}

std::string Printer::value(Type type, Value constant) {
  if (type.tag == Type::Number) return exact_number(constant);
  if (type.is_choice() && constant == no_choice) return "none";
  if (type.tag == Type::Effect) return name(rules_.effects[static_cast<size_t>(constant)]);
  if (type.tag == Type::Text) return in_quotes(format_value(rules_, type, constant));
  if (type.tag == Type::Enum) return name(rules_.enums[type.of].members[static_cast<size_t>(constant)]);
  if (type.tag != Type::Set) return format_value(rules_, type, constant);
  std::vector<std::string> names;
  for (uint64_t mask = as_mask(constant); mask != 0; mask &= mask - 1) {
    names.push_back(name(rules_.enums[type.of].members[std::countr_zero(mask)]));
  }
  std::ranges::sort(names);
  return join("[", comma_list(names), "]");
}

std::string Printer::local(const Local& variable) {
  if (mode_ != Canonical) return variable.name;
  if (std::ranges::find(locals_, &variable) == locals_.end()) locals_.push_back(&variable);
  return join("$", std::ranges::find(locals_, &variable) - locals_.begin());
}

void Printer::declare(const std::vector<const Local*>& list) {
  for (const Local* variable : list) local(*variable);
}

std::string Printer::operation(const Expr& expr) {
  if (is_set_literal(expr)) return join("[", set_literal(expr), "]");
  if (expr.op == Op::DicePart) {
    constexpr const char* parts[] = {".low", ".high", ".mean", ".bonus"};
    // A dot straight after a literal would be read as a decimal point.
    const bool literal = expr[0].node == Node::Constant && expr[0].id == no_id;
    return (literal ? join("(", formula(expr[0]), ")") : formula(expr[0], Grip::Whole)) + parts[as_mask(expr[1].value)];
  }
  if (const Expr& right = unconverted(*expr.operands.back()); expr.op == Op::AddDice) {
    const std::string left = formula(expr[0], Grip::Sum);
    const bool negated = right.node == Node::Operate && right.op == Op::Negate;
    if (negated) return join(left, " - ", formula(right[0], Grip::Product));
    const std::string added = formula(right, Grip::Sum);
    const bool below_zero = right.node == Node::Constant && added.starts_with('-');
    return join(left, below_zero ? " - " : " + ", added.substr(below_zero ? 1 : 0));
  }
  const Grip grip = operator_grip(expr.op);
  if (grip == Grip::Whole) return join(spelling(expr.op), arguments(expr));
  if (expr.op == Op::Negate) return "-" + formula(expr[0], Grip::Power);
  if (expr.op == Op::Not && expr[0].node != Node::Same) return "not " + formula(expr[0], Grip::Not);
  if (expr.op == Op::Not) {
    const std::string left = formula(expr[0][0], Grip::Sum);
    return join(left, " != ", formula(expr[0][1], Grip::Sum));
  }
  const bool one_in_set = expr.op == Op::Subset && expr[0].node == Node::Operate && expr[0].op == Op::SetOf;
  const bool chains = grip == Grip::Sum || grip == Grip::Product;
  const std::string left = formula(one_in_set ? expr[0][0] : expr[0], chains ? grip : tighter(grip));
  const std::string_view sign = expr.op == Op::Multiply && mode_ == ForPeople ? "×" : spelling(expr.op);
  return join(left, " ", sign, " ", formula(expr[1], grip == Grip::Power ? grip : tighter(grip)));
}

std::string Printer::set_literal(const Expr& expr) {
  if (expr.op == Op::SetOf) return formula(expr[0]);
  const std::string first = set_literal(expr[0]);
  return join(first, ", ", set_literal(expr[1]));
}

// The pairs of a `match` or a `pick`. An operand left over is the `else`.
std::string Printer::choices(const Expr& expr, size_t first) {
  std::vector<std::string> arms;
  size_t i = first;
  for (; i + 1 < expr.operands.size(); i += 2) {
    std::vector<const Expr*> keys = {expr.operands[i]};
    const auto shares_result = [&] {
      return i + 3 < expr.operands.size() && expr.operands[i + 3] == expr.operands[i + 1];
    };
    while (mode_ != Canonical && expr.node == Node::Match && shares_result()) keys.push_back(expr.operands[i += 2]);
    const std::string key = keys.size() == 1 ? formula(expr[i]) : items(keys);
    arms.push_back(join(key, ": ", formula(expr[i + 1])));
  }
  // The members of an enum cannot overlap, so their order is only layout.
  if (mode_ == Canonical && expr.node == Node::Match && expr[0].type.is_choice()) std::ranges::sort(arms);
  if (i < expr.operands.size() && expr.operands[i]) arms.push_back("else: " + formula(expr[i]));
  return join("{ ", comma_list(arms), " }");
}

std::string Printer::owner(const Expr& expr) {
  if (!has_implied_owner(expr) || !self_.empty()) return formula(expr[0], Grip::Whole) + ".";
  // `this.level` and `self.level` were written to tell two names apart, which the reader needs too.
  const std::string_view word = expr[0].type.tag == Type::Instance ? "this." : "self.";
  return mode_ != Canonical && expr.place.text().starts_with(word) ? std::string(word) : "";
}

std::string Printer::member(const Expr& expr) {
  std::string out = owner(expr);
  const Member& read = rules_.members[expr.id];
  out += name(read);
  if (expr.operands.size() == 1) return out;
  const auto is_given = [&](const Parameter& parameter) {
    return !is_left_out(expr[static_cast<size_t>(&parameter - read.context.data()) + 1], parameter);
  };
  if (!read.stores_cells() || !std::ranges::all_of(read.context, is_given))
    return out + named_arguments(expr, read.context);
  return out + arguments(expr, 1);
}

std::string Printer::member_of(const Expr& entity, Id id) {
  return member({.node = Node::Member, .id = id, .operands = {&entity}});
}

std::string Printer::attribute(const Expr& expr) {
  const Expr& choice = unconverted(expr[0]);
  const bool of_enum = choice.type.tag == Type::Enum;
  const bool literal = of_enum && choice.node == Node::Constant && choice.id == no_id;
  std::string out = literal ? type(choice.type) + "." : "";
  out += formula(choice, Grip::Whole) + ".";
  return out += of_enum ? name(rules_.attributes[expr.id]) : name(rules_.fields[expr.id]);
}

std::string Printer::shorthand(const Shorthand& written) {
  switch (written.form) {
    case Shorthand::List: return member_of(*written.subject, list_named(rules_, written));
    case Shorthand::InList:
    case Shorthand::OneOf:
    case Shorthand::InSet: {
      const std::string item = formula(*written.other, Grip::Sum) + " in ";
      if (written.form == Shorthand::OneOf) return item + items(written.items);
      if (written.form == Shorthand::InSet) return item + formula(*written.subject, Grip::Sum);
      return item + member_of(*written.subject, list_named(rules_, written));
    }
    case Shorthand::Explode: break;
  }
  constexpr Value usual_times = 20;
  const std::string out =
      "explode(" + (written.subject ? formula(*written.subject) : value(dice_type, written.literal));
  const Expr& times = *written.other;
  if (times.node == Node::Constant && times.id == no_id && times.value == usual_times) return out + ")";
  return join(out, ", times = ", formula(times), ")");
}

std::string Printer::let_formula(const Expr& expr) {
  std::string out = "{ ";
  const Expr* rest = &expr;
  for (; rest == &expr || (rest->node == Node::Let && !rest->derived); rest = rest->operands[1])
    out += let(*rest->local, (*rest)[0]) + "; ";
  return join(out, formula(*rest), " }");
}

std::string Printer::items(const std::vector<const Expr*>& list) {
  std::vector<std::string> parts;
  parts.reserve(list.size());
  for (const Expr* item : list) parts.push_back(formula(*item));
  return join("[", comma_list(parts), "]");
}

std::string Printer::part(const Expr& expr) {
  const std::string whole = member(expr);
  switch (expr.part) {
    case Part::Base: return whole + ".base";
    case Part::PoolMin: return whole + ".min";
    case Part::PoolMax: return whole + ".max";
    case Part::Before:
    case Part::After: break;
  }

  const Id declarer = rules_.members[expr.id].kind;
  const Id reader = expr[0].type.of;
  const auto& steps = rules_.definition(rules_.is_a(reader, declarer) ? reader : declarer, expr.id).steps;
  const Id found = find_named(steps, expr.step);
  std::string step(expr.step);
  if (found != no_id) step = steps[found].layer == no_id ? name(steps[found]) : name(rules_.layers[steps[found].layer]);
  return join(whole, expr.part == Part::Before ? ".before(" : ".after(", step, ")");
}

std::string Printer::family(const Expr& expr) {
  const std::string prefix = owner(expr);
  return prefix + name(rules_.effects[expr.id]);
}

std::string Printer::source(const Expr& query) {
  switch (query.over) {
    case Over::Instances: return family(query);
    case Over::Members: return query.operands[0] ? formula(query[0], Grip::Whole) : name(rules_.enums[query.id]);
    case Over::Linked: return member_of(query[0], query.id);
    case Over::Entities: return "every " + name(rules_.kinds[query.id]);
    case Over::Effects: return "every effect " + name(rules_.effects[query.id]);
    case Over::Range: {
      const std::string low = formula(query[0], Grip::Whole);
      return join(low, "..", formula(query[3], Grip::Whole));
    }
    case Over::Throws: break;
  }
  const std::string count = formula(query[0]);
  return join("throw(", count, ", ", formula(query[3]), ")");
}

std::string Printer::query(const Expr& expr) {
  const Expr* where = expr.operands[1];
  const Expr* each = expr.operands[2];
  std::string out = join(query_name(expr.query), "(");
  if (where || each || (expr.query == Query::Pick && !expr.local->name.empty())) out += local(*expr.local) + " in ";
  out += source(expr);
  if (where) out += " where " + formula(*where);
  if (each) out += ": " + formula(*each);
  return out + ")";
}

std::string Printer::draw(const Expr& expr) {
  if (expr.draw == DrawKind::Pick) return "pick " + choices(expr, 0);
  const auto plain = [](const Expr* operand) {
    return operand->node == Node::Constant && operand->id == no_id && operand->value >= 0;
  };
  if (expr.draw == DrawKind::Dice && std::ranges::all_of(expr.operands, plain)) {
    return join(expr[0].value, "d", expr[1].value);
  }
  return join(draw_name(expr.draw), arguments(expr));
}

std::string Printer::creation(const Expr& expr) {
  std::string out = expr.preset == no_id ? name(rules_.kinds[expr.id]) : name(rules_.presets[expr.preset]);
  std::vector<std::string> list;
  for (const Assignment& argument : own_arguments(rules_, expr)) {
    list.push_back(member_name(argument.id));
    list.back() += " = " + formula(*argument.value);
  }
  auto lists = listed_entities(rules_, expr);
  if (expr.preset != no_id) {
    for (const auto& [id, given] : listed_entities(rules_, *rules_.presets[expr.preset].creation)) {
      if (lists[id] == given) lists.erase(id);
    }
  }
  for (const auto& [id, entities] : lists) {
    list.push_back(member_name(id));
    list.back() += " = " + items(entities);
  }
  out += list.empty() && expr.preset == no_id ? "()" : assignments(std::move(list));

  std::vector<std::string> effects;
  for (const Expr* apply : own_effects(rules_, expr)) effects.push_back(effect(*apply));
  if (effects.empty()) return out;
  return join(out, " with ", effects.size() == 1 ? effects[0] : join("[", comma_list(effects), "]"));
}

std::string Printer::effect(const Expr& apply) {
  const std::string head = apply.operands.size() > 2 ? formula(apply[2], Grip::Whole) : name(rules_.effects[apply.id]);
  std::vector<std::string> list;
  for (const Assignment& argument : apply.arguments) {
    list.push_back(argument.id == stacks_field ? "stacks" : name(rules_.fields[argument.id]));
    list.back() += " = " + formula(*argument.value);
  }
  return head + assignments(std::move(list));
}

std::string Printer::assignments(std::vector<std::string> pairs) {
  if (mode_ == Canonical) std::ranges::sort(pairs);
  return pairs.empty() ? "" : join("(", comma_list(pairs), ")");
}

std::string Printer::arguments(const Expr& expr, size_t first) {
  std::vector<std::string> list;
  list.reserve(expr.operands.size());
  for (const Expr* operand : std::span(expr.operands).subspan(first)) list.push_back(formula(*operand));
  return join("(", comma_list(list), ")");
}

// The operands after the first, for a context or an event. Defaults are left out, since they are told elsewhere.
std::string Printer::named_arguments(const Expr& expr, const std::vector<Parameter>& list) {
  std::vector<std::string> pairs;
  for (size_t i = 0; i < list.size(); ++i) {
    if (is_left_out(expr[i + 1], list[i])) continue;
    pairs.push_back(join(mode_ == Canonical ? join(i) : list[i].name, " = ", formula(expr[i + 1])));
  }
  return assignments(std::move(pairs));
}

}  // namespace sw
