// What a value becomes where another type is wanted.
#include "rules/check/checker.h"
#include "rules/model/describe.h"

namespace sw {

const Expr* Checker::convert(const Expr* expr, Type wanted) {
  const Type given = expr->type;
  if (given.tag == Type::Enum && given == wanted && given.optional && !wanted.optional)
    return derived(operate(Op::Chosen, wanted, expr->place, {expr}), expr->place);
  if (rules_.fits(given, wanted)) return expr;
  if (given.tag == Type::None && wanted.optional) return literal(wanted, no_choice, expr->place);
  if (const Expr* condition = wanted == bool_type ? as_condition(expr) : nullptr) return condition;
  if (wanted == number_type && (given == dice_type || given.tag == Type::Die)) return as_number(expr);
  if (wanted == dice_type && given == number_type && !(expr->does & does::draw))
    return dice_operation(Op::DiceOf, expr->place, {expr});
  const std::string text = expr->place.excerpt();
  std::string hint;
  if (wanted == bool_type && given == number_type) hint = join("compare it, as in `", text, " > 0`");
  if (wanted == number_type && given == bool_type) hint = join("write `if ", text, " then 1 else 0`");
  if (wanted.tag == Type::Set && given.tag == Type::Enum) hint = join("a set is written in brackets: `[", text, "]`");
  if (given.tag == Type::None && wanted.tag == Type::Enum) hint = "only what has the default `none` may hold it";
  if (given.tag == Type::Text) hint = "a text can only be compared; for a choice of words, use an `enum`";
  if (given.tag == Type::List) hint = join("go through it, as in `count(", text, ")`");
  if (wanted == dice_type && given == number_type) hint = "a `dice` is a sum such as `2d6 + 1`, or `dice(n, sides)`";
  if (wanted.tag == Type::Effect && given.tag == Type::Instance) hint = join("write `", text, ".effect`");
  if ((given.is_reference() || given.tag == Type::Effect) && rules_.fits(wanted, given)) {
    hint = join("test it first with `", text, " is ",
                wanted.tag == Type::Effect ? rules_.effects[wanted.of].name : type_name(rules_, wanted), "`");
  }
  return error(expr->place,
               join("expected ", describe_type(rules_, wanted), ", but ", quote(text),
                    given.tag == Type::Void ? " gives " : " is ", describe_type(rules_, given)),
               hint);
}

// Null if it cannot be one.
const Expr* Checker::as_condition(const Expr* expr) {
  const Place& place = expr->place;
  const auto above = [&](const Expr* value, Value floor) {
    return derived(operate(Op::Greater, bool_type, place, {value, literal(value->type, floor, place)}), place);
  };
  if (expr->type.is_reference()) return make(Node::Exists, bool_type, place, {expr});
  if (expr->type.optional) return above(expr, no_choice);
  if (expr->type.tag == Type::Die)
    return above(make(Node::Outcome, number_type, place, {expr}, static_cast<Id>(DiePart::Alike)), 0);
  if (expr->type.tag != Type::List) return nullptr;
  const Local* item = declare({}, {{Type::Entity, expr->type.of}}, place, false);
  return derived(make(Node::Exists, bool_type, place, {first_in(*expr, item, nullptr)}), place);
}

// Throws a `dice`, and takes a die's face. Anything else stays as it is.
const Expr* Checker::as_number(const Expr* expr) {
  if (expr->type == dice_type) return thrown(expr, nullptr, expr->place);
  if (expr->type.tag != Type::Die) return expr;
  return derived(make(Node::Outcome, number_type, expr->place, {expr}, static_cast<Id>(DiePart::Face)), expr->place);
}

}  // namespace sw
