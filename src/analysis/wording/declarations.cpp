// The part of Printer that deals with the pieces of declarations.
#include <algorithm>
#include <utility>

#include "analysis/wording/phrases.h"
#include "analysis/wording/printer.h"
#include "base/text.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

// Whether a unit of time is written in a formula, or in a constant that it names.
bool has_unit(const Rules& rules, const Expr& expr) {
  if (expr.node == Node::Constant) {
    const Expr& written = expr.id == no_id ? expr : *rules.constants[expr.id].formula;
    return written.node == Node::Constant && literal_text(written).find(' ') != std::string::npos;
  }
  return expr.node == Node::Operate &&
         std::ranges::any_of(expr.operands, [&](const Expr* operand) { return has_unit(rules, *operand); });
}

std::string root_word(const Path& way) {
  return way.root == Path::Source ? "source" : way.root == Path::World ? "world" : "";
}

}  // namespace

std::string Printer::change(Change how, const Expr& amount) {
  const bool plain = amount.node == Node::Constant && amount.id == no_id && amount.type == number_type;
  if (plain && (how == Change::Add || how == Change::Subtract)) {
    const std::string digits = formula(amount).substr(amount.value < 0 ? 1 : 0);
    return (signed_amount(how, amount.value) < 0 ? "-" : "+") + digits;
  }
  switch (how) {
    case Change::Add: return "+ " + formula(amount, Grip::Sum);
    case Change::Subtract: return "- " + formula(amount, Grip::Product);
    case Change::Multiply: return "× " + formula(amount, Grip::Product);
    case Change::Divide: return "/ " + formula(amount, Grip::Negate);
    case Change::Set: return "set to " + formula(amount);
    case Change::Increase:
    case Change::Reduce:
    case Change::AtLeast:
    case Change::AtMost: break;
  }
  return join(spelling(how), " ", formula(amount));
}

std::string Printer::duration(const Expr& expr) {
  const bool plain = expr.node == Node::Constant && expr.id == no_id;
  if (mode_ == Canonical) return formula(expr);
  if (plain) return written_duration(rules_, expr.value);
  if (has_unit(rules_, expr)) return formula(expr);
  return formula(expr, Grip::Whole) + (rules_.counts_turns ? " turns" : " seconds");
}

std::string Printer::type(Type of) {
  if (of.of == no_id) return type_name(rules_, of);
  switch (of.tag) {
    case Type::Enum: return name(rules_.enums[of.of]);
    case Type::Set: return "set of " + name(rules_.enums[of.of]);
    case Type::Entity: return name(rules_.kinds[of.of]);
    case Type::Instance: return name(rules_.effects[of.of]);
    case Type::Effect: return "effect " + name(rules_.effects[of.of]);
    case Type::List: return "many " + name(rules_.kinds[of.of]);
    case Type::Dice:
    case Type::Text:
    case Type::Die:
    case Type::Error:
    case Type::Void:
    case Type::Number:
    case Type::Bool:
    case Type::None:
    case Type::Event: break;
  }
  return type_name(rules_, of);
}

std::string Printer::domain(const Domain& of) {
  const auto bound = [&](double end) { return number::finite(end) ? value(number_type, end) : ""; };
  const std::string sort = of.whole ? "int" : type(of.type);
  return of.low == -infinity && of.high == infinity ? sort : join(sort, " in ", bound(of.low), "..", bound(of.high));
}

std::string Printer::parameters(const std::vector<Parameter>& list) {
  std::vector<std::string> parts;
  for (const Parameter& parameter : list) {
    const Domain& of = parameter.local->domain;
    std::string text = local(*parameter.local);
    if (of.restricts() || of.type != number_type) text += ": " + domain(of);
    if (parameter.initial) text += " = " + formula(*parameter.initial);
    parts.push_back(std::move(text));
  }
  return join("(", comma_list(parts), ")");
}

std::string Printer::heading(const Handler& handler) {
  switch (handler.trigger) {
    case Trigger::Start: return "on start";
    case Trigger::Expire: return "on expire";
    case Trigger::End: return "on end";
    case Trigger::Again: return "on again";
    case Trigger::Every: return "every " + duration(*handler.formula);
    case Trigger::Event: return "on " + name(rules_.events[handler.subject]);
    case Trigger::Applying: {
      const std::string variable = local(*handler.parameters[0]);
      return join("on applying(", variable, ": ", name(rules_.effects[handler.subject]), ")");
    }
    case Trigger::Whenever: return "whenever " + formula(*handler.formula);
    case Trigger::Change: return "on change " + formula(*handler.formula);
  }
  return {};
}

// From stop `from`, which is called `start`, to stop `to`.
std::string Printer::links(const Path& way, std::string start, size_t from, size_t to) {
  for (const Path::Hop& hop : std::span(way.hops).subspan(from, to - from))
    start += join(start.empty() ? "" : ".", name(rules_.members[hop.link]));
  return start.empty() ? "self" : start;
}

std::string Printer::route(const Path& way) { return links(way, root_word(way), 0, way.hops.size()); }

Printer::ModifierWords Printer::modifier_words(const Modifier& modifier) {
  const WrittenModifier written = written_modifier(rules_, modifier);
  const Member& member = rules_.members[modifier.member];
  ModifierWords out;
  if (modifier.path) {
    std::string start = root_word(*modifier.path);
    size_t from = 0;
    for (size_t i = 0; i < written.stops.size(); ++i) {
      const auto& [variable, where] = written.stops[i];
      if (!variable) continue;
      const std::string source = links(*modifier.path, start, std::exchange(from, i), i);
      start = local(*variable);
      out.loops.push_back(join("for ", start, " in ", source));
      if (where) out.loops.back() += " where " + formula(*where);
    }
    out.owner = links(*modifier.path, start, from, modifier.path->hops.size());
  }
  std::vector<std::string> index;
  bool by_name = false;
  for (size_t i = 0; i < written.address.size(); ++i) {
    by_name = by_name || !written.address[i];
    if (!written.address[i]) continue;
    const std::string parameter = mode_ == Canonical ? join(i) : member.context[i].name;
    index.push_back(join(by_name ? parameter + " = " : "", formula(*written.address[i])));
  }
  if (!index.empty()) out.index = join("(", comma_list(index), ")");
  out.target = join(out.owner, out.owner.empty() ? "" : ".", name(member), out.index);
  return out;
}

std::string Printer::modifier(const Modifier& entry) {
  const WrittenModifier written = written_modifier(rules_, entry);
  const ModifierWords words = modifier_words(entry);
  std::string out = join(words.target, " ", spelling(entry.change), " ", formula(*written.amount));
  if (entry.layer != default_layer(entry.change)) out += " into " + name(rules_.layers[entry.layer]);
  if (entry.priority != 0) out += join(" priority ", entry.priority);
  // A `where` tells the rest of the line what kind its variable is, so it cannot come last.
  std::vector<std::string> loops = words.loops;
  const bool in_loop = !written.stops.empty() && written.stops.back().variable;
  if (written.when) (in_loop ? loops.back() : out) += (in_loop ? " where " : " when ") + formula(*written.when);
  for (size_t i = loops.size(); i-- > 0;) out = join(loops[i], " { ", out, " }");
  return out;
}

std::string Printer::aura(const Aura& entry) {
  const WrittenAura written = written_aura(rules_, entry);
  std::string out = "gives " + effect(*written.application);
  out += " to " + route(entry.path);
  return written.where ? join(out, " where ", formula(*written.where)) : out;
}

std::vector<std::string> Printer::layer_lines(const Layer& layer) {
  std::vector<std::string> lines;
  if (layer.group) lines.push_back("group by " + formula(*layer.group));
  if (layer.strongest_first || layer.by_priority) lines.push_back(join("order ", order_name(layer)));
  if (layer.each) lines.push_back("each " + formula(*layer.each));
  if (layer.fold_formula) {
    lines.push_back("fold " + formula(*layer.fold_formula));
  } else if (layer.fold != (layer.base == LayerBase::Factor ? Fold::Product : Fold::Sum)) {
    lines.push_back(join("fold ", fold_name(layer.fold)));
  }
  if (layer.result) lines.push_back("result " + formula(*layer.result));
  return lines;
}

std::string Printer::member_name(Id id) {
  const Member& cell = rules_.member(id);
  if (cell.indexed == no_id) return name(cell);
  const Member& whole = rules_.members[cell.indexed];
  const std::string head = name(whole);
  std::vector<std::string> index;
  index.reserve(cell.arguments.size());
  for (size_t i = 0; i < cell.arguments.size(); ++i)
    index.push_back(value(whole.context[i].local->domain.type, cell.arguments[i]));
  return join(head, "(", comma_list(index), ")");
}

}  // namespace sw
