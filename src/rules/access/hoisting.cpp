#include "rules/access/hoisting.h"

#include <algorithm>

#include "rules/model/constants.h"

namespace sw {
namespace {

constexpr uint32_t largest_column_formula = 300;

// Of its own entity, or of the world, which is the same for every lane.
bool is_direct_read(const Expr& expr) {
  const bool cached = expr.node == Node::Member || (expr.node == Node::Part && is_bound(expr.part));
  return cached && expr.operands.size() == 1 && (expr[0].node == Node::Self || expr[0].node == Node::World);
}

bool is_arithmetic(const Rules& rules, const Expr& expr);

// Whether column code can do this node, given its operands.
bool has_column_form(const Rules& rules, const Expr& expr) {
  if (expr.type.is_reference()) return false;
  switch (expr.node) {
    case Node::Constant:
    case Node::Local:
    case Node::Incoming:
    case Node::Operate:
    case Node::Clamp:
    case Node::Lerp:
    case Node::And:
    case Node::Or:
    case Node::If:
    case Node::Match: return true;
    case Node::Table: return rules.tables[expr.id].is_plain();
    case Node::Call: break;
    case Node::Self:
    case Node::Let:
    case Node::Attribute:
    case Node::Listed:
    case Node::This:
    case Node::World:
    case Node::Now:
    case Node::Exists:
    case Node::Same:
    case Node::Is:
    case Node::Member:
    case Node::Part:
    case Node::Field:
    case Node::Property:
    case Node::InForce:
    case Node::OrElse:
    case Node::Query:
    case Node::Draw:
    case Node::Create:
    case Node::Apply:
    case Node::Emit:
    case Node::Outcome:
    case Node::Act:
    case Node::Mean: return is_direct_read(expr);
  }
  const Function& function = rules.functions[expr.id];
  const auto is_free = [](const Parameter& parameter) {
    return !parameter.local->domain.restricts() && !parameter.local->domain.type.is_reference();
  };
  return std::all_of(function.parameters.begin(), function.parameters.end(), is_free) &&
         is_arithmetic(rules, *function.body);
}

bool is_arithmetic(const Rules& rules, const Expr& expr) {
  const auto is_arithmetic_too = [&](const Expr* operand) { return !operand || is_arithmetic(rules, *operand); };
  return has_column_form(rules, expr) &&
         (is_direct_read(expr) || std::all_of(expr.operands.begin(), expr.operands.end(), is_arithmetic_too));
}

// False if some part can be neither done in columns nor set aside.
bool split(const Rules& rules, const Expr* formula, std::vector<const Expr*>& hoisted_reads) {
  if (!formula) return true;
  if (formula->size > largest_column_formula) return false;
  if (is_arithmetic(rules, *formula)) return true;
  bool reads_incoming = false;
  bool reads_members = false;
  walk(*formula, [&](const Expr& part) {
    reads_incoming |= part.node == Node::Incoming;
    reads_members |= is_direct_read(part);
  });
  // As much as possible is set aside in one piece, short of tying it to members that may change more often.
  if (!has_column_form(rules, *formula) || (!reads_incoming && !reads_members)) {
    hoisted_reads.push_back(formula);
    return !reads_incoming;
  }
  return std::all_of(formula->operands.begin(), formula->operands.end(),
                     [&](const Expr* operand) { return split(rules, operand, hoisted_reads); });
}

}  // namespace

void find_list_reads(const Rules& rules, Definition& definition) {
  const Member& member = rules.members[definition.member];
  const auto is_required = [](const Parameter& parameter) { return !parameter.initial; };
  std::vector<const Expr*>& found = definition.hoisted_reads;
  bool columnar = (definition.form == Form::Input || (definition.form == Form::Stat && !definition.domain.whole)) &&
                  !member.type.is_reference() && !member.stores_cells() &&
                  std::none_of(member.context.begin(), member.context.end(), is_required) &&
                  split(rules, definition.base, found);
  for (const Step& step : definition.steps)
    columnar = columnar && split(rules, step.when, found) && split(rules, step.amount, found);
  definition.columnar = columnar;
  if (!columnar) found.clear();
}

}  // namespace sw
