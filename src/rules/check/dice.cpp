// Dice as values: making them, asking about them, and throwing them.
#include <algorithm>

#include "base/limits.h"
#include "base/ranges.h"
#include "rules/check/checker.h"
#include "rules/model/describe.h"

namespace sw {

// Constants are worked out at once, so that what a `dice` cannot hold is an error of the load.
const Expr* Checker::dice_operation(Op op, const Place& place, std::vector<const Expr*> operands) {
  const auto is_known = [](const Expr* operand) {
    return operand->node == Node::Constant && operand->type.tag != Type::Error;
  };
  if (!ranges::all_of(operands, is_known)) return derived(operate(op, dice_type, place, std::move(operands)), place);
  const Value value = compute(op, operands[0]->value, operands.back()->value);
  return number::finite(value) ? literal(dice_type, value, place) : error(place, std::string(fault_reason(op, 0, 0)));
}

const Expr* Checker::dice_sum(const syntax::Expr& expr) {
  const Expr* left = infer(expr[0], dice_type);
  const Expr* right = infer(expr[1], dice_type);
  // In a sheet that is a range.
  if (expr.op == Op::Subtract && expr[0].shape == syntax::Shape::Number && expr[1].shape == syntax::Shape::Number &&
      left->type == number_type && right->type == number_type && left->value < right->value) {
    return error(expr.place,
                 join(quote(expr.place.excerpt()), " would be the fixed amount ", left->value - right->value),
                 join("for a range, write `1d", right->value - left->value + 1, left->value < 1 ? " - " : " + ",
                      std::fabs(left->value - 1), "`"));
  }
  if (left->type != dice_type && right->type != dice_type)
    return operate(expr.op, number_type, expr.place, {convert(left, number_type), convert(right, number_type)});
  if (expr.op == Op::Subtract && right->type == dice_type)
    return error(right->place, "a `dice` cannot take dice away", "only its bonus may be below 0");
  if (expr.op == Op::Subtract) {
    right = convert(right, number_type);
    const bool known = right->node == Node::Constant && right->type == number_type;
    right = known ? literal(number_type, -right->value, right->place)
                  : operate(Op::Negate, number_type, right->place, {right});
  }
  return dice_operation(Op::AddDice, expr.place, {convert(left, dice_type), convert(right, dice_type)});
}

const Expr* Checker::dice_part(const Expr* dice, Dice::Part part, const Place& place) {
  if (dice->node == Node::Constant && dice->id == no_id)
    return literal(number_type, Dice::unpack(dice->value).part(part), place);
  return derived(operate(Op::DicePart, number_type, place, {dice, literal(number_type, part, place)}), place);
}

// Each die explodes up to `times`, unless that is null.
const Expr* Checker::thrown(const Expr* dice, const Expr* times, const Place& place) {
  if (!(scope_.allowed & does::draw) && dice->node != Node::Constant && dice->type == dice_type) {
    return error(place,
                 join(quote(dice->place.excerpt()), " would be thrown here, and ", scope_.what, " cannot be random"),
                 join("read `", dice->place.excerpt(),
                      ".mean`, `.low` or `.high`; or to keep it unthrown, write the type `: dice`"));
  }
  if (!allow(does::draw, place)) return error(place);
  const auto total = [&](const Expr* value, const Expr* limit) {
    const Expr* sum = nullptr;
    const auto add_term = [&](const Expr* term) {
      sum = sum ? operate(Op::Add, number_type, place, {sum, term}) : term;
    };
    const auto is_zero = [](const Expr* part) { return part->node == Node::Constant && part->value == 0; };
    for (const auto& [count, sides] :
         {std::pair(Dice::FirstCount, Dice::FirstSides), std::pair(Dice::SecondCount, Dice::SecondSides)}) {
      Expr draw{.node = Node::Draw,
                .draw = limit ? DrawKind::Exploding : DrawKind::Dice,
                .does = does::draw,
                .type = number_type,
                .operands = {dice_part(value, count, place), dice_part(value, sides, place)},
                .place = place};
      if (limit) draw.operands.push_back(limit);
      if (!sum || !is_zero(draw.operands[0])) add_term(add(std::move(draw)));
    }
    if (const Expr* bonus = dice_part(value, Dice::Bonus, place); !is_zero(bonus)) add_term(bonus);
    return sum;
  };
  const Expr* result = with_value(dice, [&](const Expr* value) {
    return times ? with_value(times, [&](const Expr* limit) { return total(value, limit); }) : total(value, nullptr);
  });
  return derived(result, place);
}

const Expr* Checker::explode(const syntax::Expr& expr) {
  constexpr Value usual_times = 20;
  const Local dice{.domain = {dice_type}};
  const Local times{.domain = {number_type, true, 0, limits::explosions}};
  const Parameter parameters[] = {{{"dice"}, &dice},
                                  {{"times"}, &times, literal(number_type, usual_times, expr.place)}};
  std::vector<const Expr*> given;
  if (!arguments({"explode"}, parameters, expr, given) || given[0]->type != dice_type) return error(expr.place);
  return thrown(given[0], given[1], expr.place);
}

// Of a `dice`, or of a die of a `throw`.
const Expr* Checker::dice_dot(const Expr* subject, const syntax::Name& name, const Place& place) {
  static constexpr std::string_view of_dice[] = {"low", "high", "mean", "bonus"};
  static constexpr std::string_view of_die[] = {"face", "rank", "alike"};
  const bool is_dice = subject->type == dice_type;
  const auto words = is_dice ? std::span<const std::string_view>(of_dice) : of_die;
  const auto part = static_cast<Id>(ranges::find(words, name.text) - words.begin());
  if (part == words.size()) {
    Suggestion suggestion(name.text, diagnostics_.mentions);
    for (const std::string_view word : words) suggestion.offer(word);
    return error(name.place, join(describe_type(rules_, subject->type), " has no ", quote(name.text)),
                 join("it has ", list_names(words, "and")));
  }
  return is_dice ? derived(dice_part(subject, static_cast<Dice::Part>(part), place), place)
                 : make(Node::Outcome, number_type, place, {subject}, part);
}

}  // namespace sw
