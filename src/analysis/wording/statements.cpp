// The part of Printer that deals with statements.
#include "analysis/wording/phrases.h"
#include "analysis/wording/printer.h"
#include "base/text.h"

namespace sw {
namespace {

std::string indented(std::string_view lines) {
  std::string out = "  ";
  for (const char c : lines) out += c == '\n' ? "\n  " : std::string(1, c);
  return out;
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

std::string Printer::let(const Local& variable, const Expr& first) {
  const Domain& of = variable.domain;
  // Its value says the rest, unless it would be thrown, or is `none` or an effect's name.
  const bool typed = of.restricts() || of.type == dice_type || first.type.tag == Type::None ||
                     (first.node == Node::Constant && (of.type.tag == Type::Effect || first.value == no_choice) &&
                      of.type.is_choice());
  std::string out = "let " + local(variable);
  if (typed) out += ": " + domain(of);
  return out += " = " + formula(first);
}

std::string Printer::whole_change(const Stmt& stmt) {
  const WholeAssignment written = whole_assignment(rules_, stmt);
  if (written.member == no_id) return "batch { }";
  const std::string target = member_of(*written.holder, written.member);
  const bool is_list = rules_.members[written.member].form == Form::List;
  const bool bracketed = is_list && (written.change == Change::Set || written.items.size() != 1);
  return join(target, " ", spelling(written.change), " ",
              bracketed ? items(written.items) : formula(*written.items[0]));
}

std::string Printer::statement(const Stmt& stmt) {
  const auto with_value = [&](const std::string& start) { return start + formula(*stmt.value); };
  const auto with_body = [&](const std::string& start) { return start + braces(stmt.body); };

  switch (stmt.verb) {
    case Verb::Let: return let(*stmt.local, *stmt.value);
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
      out += source(over);
      if (over.operands[1]) out += " where " + formula(over[1]);
      if (over.operands[2]) out += " order by " + formula(over[2]);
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
    case Verb::Batch: return stmt.derived ? whole_change(stmt) : with_body("batch");
    case Verb::Wait: return "wait " + duration(*stmt.value);
    case Verb::Expect: {
      if (expects_range(stmt))
        return join("expect ", formula((*stmt.value)[0]), " in ", formula((*stmt.value)[1]), "..",
                    formula(*stmt.target));
      const std::string out = with_value("expect ");
      return stmt.target ? join(out, " within ", formula(*stmt.target)) : out;
    }
    case Verb::ExpectRefused: return "expect refused " + block(stmt.body);
  }
  return {};
}

}  // namespace sw
