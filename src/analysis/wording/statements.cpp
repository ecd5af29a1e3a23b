// The part of Printer that deals with statements and with the pieces of declarations.
#include <algorithm>

#include "analysis/wording/phrases.h"
#include "analysis/wording/printer.h"
#include "base/text.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

std::string indented(std::string_view lines) {
  std::string out = "  ";
  for (const char c : lines) out += c == '\n' ? "\n  " : std::string(1, c);
  return out;
}

// Whether a unit of time is written in a formula, or in a constant that it names.
bool has_unit(const Rules& rules, const Expr& expr) {
  if (expr.node == Node::Constant) {
    const Expr& written = expr.id == no_id ? expr : *rules.constants[expr.id].formula;
    return written.node == Node::Constant && literal_text(written).find(' ') != std::string::npos;
  }
  return expr.node == Node::Operate &&
         std::ranges::any_of(expr.operands, [&](const Expr* operand) { return has_unit(rules, *operand); });
}

}  // namespace

std::string Printer::block(const Block& body) {
  std::string out;
  for (const Stmt* stmt : body) out += join(out.empty() ? "" : "\n", statement(*stmt));
  return out;
}

std::string Printer::braces(const Block& body) {
  if (body.empty()) return " { }";
  const std::string inside = block(body);
  const bool simple = body.size() == 1 && body[0]->body.empty() && body[0]->otherwise.empty();
  return simple ? join(" { ", inside, " }") : join(" {\n", indented(inside), "\n}");
}

// " to target", or nothing where the bearer is meant anyway.
std::string Printer::path(std::string_view word, const Expr* entity) {
  if (!entity || entity->node == Node::Self) return "";
  return join(" ", word, " ", formula(*entity, Grip::Whole));
}

std::string Printer::statement(const Stmt& stmt) {
  const auto with_value = [&](const std::string& start) { return start + formula(*stmt.value); };
  const auto with_body = [&](const std::string& start) { return start + braces(stmt.body); };

  switch (stmt.verb) {
    case Verb::Let: return with_value(join("let ", local(*stmt.local), " = "));
    case Verb::Assign: return with_value(join(formula(*stmt.target), " ", spelling(stmt.change), " "));
    case Verb::Do: return with_value("");
    case Verb::If: {
      std::string out = with_body(with_value("if "));
      if (stmt.otherwise.empty()) return out;
      const bool chained = stmt.otherwise.size() == 1 && stmt.otherwise[0]->verb == Verb::If;
      return out + (chained ? " else " + block(stmt.otherwise) : " else" + braces(stmt.otherwise));
    }
    case Verb::While: return with_body(with_value("while "));
    case Verb::Repeat: return with_body(with_value("repeat "));
    case Verb::For: {
      const Expr& over = *stmt.value;
      std::string out = join("for ", local(*over.local), " in ");
      out += family(over);
      if (over.operands.size() > 1 && over.operands[1]) out += " where " + formula(over[1]);
      return with_body(out);
    }
    case Verb::Return: return stmt.value ? with_value("return ") : "return";
    // The reason is wording, not a rule.
    case Verb::Refuse: return mode_ == Canonical ? "refuse" : join("refuse \"", stmt.text, "\"");
    case Verb::Cancel: return "cancel";
    case Verb::Remove: return with_value("remove ");
    case Verb::RemoveFamily: {
      std::string out = "remove " + name(rules_.effects[stmt.family]);
      out += path("from", stmt.target);
      return stmt.value ? with_value(out + " by ") : out;
    }
    case Verb::Destroy: return with_value("destroy ");
    case Verb::Batch: return with_body("batch");
    case Verb::Wait: return "wait " + duration(*stmt.value);
    case Verb::Expect: {
      const std::string out = with_value("expect ");
      return stmt.target ? join(out, " within ", formula(*stmt.target)) : out;
    }
    case Verb::ExpectRefused: return "expect refused " + block(stmt.body);
  }
  return {};
}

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
  if (plain) return format_duration(rules_, expr.value);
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

}  // namespace sw
