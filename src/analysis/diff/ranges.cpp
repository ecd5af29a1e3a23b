#include "analysis/diff/ranges.h"

#include <algorithm>

#include "analysis/diff/moves.h"
#include "base/dice.h"
#include "base/text.h"

namespace sw {
namespace {

void add_point(Axis& axis, Value value, const std::string& text, const std::string& title) {
  Point& point = axis.points.emplace_back();
  point.value = value;
  point.text = text;
  point.title = title;
}

void add_choice(Variable& variable, Twins ids, const std::string& text, const std::string& title) {
  const auto value = [&](Id id) -> Value {
    if (variable.axis.type.tag == Type::Set) return id == no_id ? 0 : as_set(uint64_t{1} << id);
    return id == no_id ? no_choice : id;
  };
  add_point(variable.axis, value(ids[1]), text, title);
  variable.old_values.push_back(value(ids[0]));
}

}  // namespace

Variable steps_of(double low, double high, double step, bool complete) {
  Variable variable{.old_type = number_type};
  variable.axis.type = number_type;
  variable.axis.first = low;
  variable.axis.step = step;
  variable.axis.steps = number::floor((high - low) / step) + 1;
  variable.axis.complete = complete;
  return variable;
}

Variable some_numbers(std::vector<double> numbers) {
  Variable variable = steps_of(0, 0, 1, false);
  std::ranges::sort(numbers);
  for (const double number : numbers) {
    if (variable.axis.points.empty() || !same_figure(variable.axis.points.back().value, number))
      add_point(variable.axis, number, format_number(number), format_number(number, 12));
  }
  return variable;
}

Variable some_dice() {
  Variable variable{.old_type = dice_type};
  variable.axis.type = dice_type;
  variable.axis.complete = false;
  for (const Value dice : {Dice::of(1, 6), Dice::sum(Dice::sum(Dice::of(2, 8), Dice::of(1, 4)), Dice::of(3))})
    add_point(variable.axis, dice, Dice::unpack(dice).text(), Dice::unpack(dice).text());
  return variable;
}

std::optional<Variable> range_of(const Comparison& comparison, const std::array<Domain, 2>& domains,
                                 std::span<const double> telling) {
  const Type type = domains[1].type;
  if (domains[0].type.tag != type.tag) return std::nullopt;
  Variable variable{.old_type = domains[0].type};
  variable.axis.type = type;
  if (type == bool_type) {
    for (const char* word : {"false", "true"}) add_point(variable.axis, truth(word[0] == 't'), word, word);
    return variable;
  }
  const Rules& rules = comparison.after.rules;
  if (type.is_choice() || type.tag == Type::Set) {
    if (type.of == no_id) return std::nullopt;
    const bool of_effects = type.tag == Type::Effect;
    const bool set = type.tag == Type::Set;
    const Twins of = of_effects ? comparison.ids(rules.effects[type.of]) : comparison.ids(rules.enums[type.of]);
    if (of[0] != domains[0].type.of) return std::nullopt;
    variable.axis.complete = !set;
    if (set) add_choice(variable, neither, "[]", "none");
    for (const Id id : of_effects ? rules.family_members(type.of) : std::vector<Id>()) {
      const Twins ids = comparison.ids(rules.effects[id]);
      if (ids[0] != no_id && comparison.before.rules.is_plain_value(domains[0].type, ids[0]))
        add_choice(variable, ids, rules.effects[id].name, effect_title(rules.effects[id]));
    }
    for (const Named& member : of_effects ? std::span<const Named>() : rules.enums[type.of].members) {
      const Twins ids = comparison.ids(member);
      if (ids[0] != no_id) add_choice(variable, ids, set ? join("[", member.name, "]") : member.name, member.title());
    }
    if (type.optional && domains[0].type.optional) add_choice(variable, neither, "none", "none");
    return variable.old_values.empty() ? std::nullopt : std::optional(variable);
  }
  const bool whole = domains[0].whole || domains[1].whole;
  double low = std::max(domains[0].low, domains[1].low);
  if (whole) low = std::ceil(low);
  const double width = std::min(domains[0].high, domains[1].high) - low;
  if (type != number_type || !number::finite(width) || width <= 0) return std::nullopt;

  constexpr double most_whole_steps = 10'000;
  constexpr double parts = 20;
  if (whole && width <= most_whole_steps) return steps_of(low, low + width, 1, true);
  const double step = whole ? std::floor(width / parts) : width / parts;
  std::vector<double> numbers = {std::min(domains[0].high, domains[1].high)};
  for (int i = 0; i < parts; ++i) numbers.push_back(low + i * step);
  // In a wide range, the first steps matter most in proportion.
  for (int power = 0; std::pow(10, power) < step; power += 1 + power / 6) {
    for (const double times : {1, 2, 5}) numbers.push_back(low + times * std::pow(10, power));
  }
  for (double number : telling) {
    if (domains[0].admit(number) && domains[1].admit(number)) numbers.push_back(number);
  }
  return some_numbers(std::move(numbers));
}

void mark_usual(Variable& variable, Value usual) {
  const Axis& axis = variable.axis;
  if (axis.points.empty()) {
    const double index = std::round((usual - axis.first) / axis.step);
    if (index >= 0 && index < axis.steps) variable.usual = static_cast<uint32_t>(index);
  }
  for (uint32_t i = 0; i < axis.points.size(); ++i) {
    if (bits_of(axis.value(i)) == bits_of(usual) || (axis.type == number_type && same_figure(axis.value(i), usual)))
      variable.usual = i;
  }
}

}  // namespace sw
