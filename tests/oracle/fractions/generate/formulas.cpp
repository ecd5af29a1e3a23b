// Formulas of each type: operators, calls and draws. What they read is in reads.cpp.
#include "generate/maker.h"

namespace oracle {

Formula constant(Dice& dice, Type type, const std::optional<Range>& range) {
  switch (type.sort) {
    case Type::Number: return range ? whole_number(dice.between(range->low, range->high)) : hundredths(dice.figure());
    case Type::Bool: return truth_value(dice.one_in(2));
    case Type::Element: return element(dice.below(element_count));
    case Type::Effect: return {Op::Literal, {}, no_member, "none"};
    case Type::Set: {
      const int bits = dice.below(1 << element_count);
      std::string names;
      for (int element = 0; element < element_count; ++element) {
        if (bits >> element & 1) names += (names.empty() ? "" : ", ") + std::string(elements[element]);
      }
      return {Op::Literal, {}, bits, "[" + names + "]"};
    }
    case Type::Entity:
    case Type::Instance: break;
  }
  return {Op::Literal, {}, 0, "none"};
}

Formula Maker::formula(Type type, const Scope& scope, int depth) {
  switch (type.sort) {
    case Type::Number: return number(scope, depth);
    case Type::Bool: return condition(scope, depth);
    case Type::Set: return set(scope, depth);
    case Type::Element:
      if (depth > 0 && dice_.one_in(3)) return {Op::If, {condition(scope, 0), leaf(type, scope), leaf(type, scope)}};
      return leaf(type, scope);
    case Type::Effect: {
      const std::optional<Path> value = effect_value(scope);
      if (!value || !pack_.in_family(value->of, type.of)) return effect_constant(type.of);
      return {Op::If, {value->guard, value->formula, constant(dice_, type)}};
    }
    case Type::Entity:
    case Type::Instance: break;
  }
  const std::optional<Path> path = entity(scope, type.of);
  if (!path || dice_.one_in(10)) return constant(dice_, type);
  // The last step of a path may give none, but no earlier one.
  if (path->guard.op == Op::And) return {Op::If, {path->guard, path->formula, constant(dice_, type)}};
  return path->formula;
}

Formula Maker::number(const Scope& scope, int depth) {
  if (scope.draws && dice_.one_in(8)) return draw(scope);
  if (depth == 0 || dice_.one_in(4)) return leaf({}, scope);
  const auto part = [&] { return number(scope, depth - 1); };
  switch (dice_.between(0, 13)) {
    case 0: return {Op::If, {condition(scope, depth - 1), part(), part()}};
    case 1: return {dice_.among({Op::Divide, Op::Divide, Op::Mod}), {part(), divisor(scope)}};
    case 2: return {dice_.among({Op::Min, Op::Max, Op::Multiply}), {part(), part()}};
    case 3: return {Op::Multiply, {part(), hundredths(dice_.figure())}};
    case 4: return {dice_.among({Op::Floor, Op::Ceil, Op::Round, Op::RoundEven, Op::Trunc}), {part()}};
    case 5: return {dice_.among({Op::Floor, Op::Round, Op::Abs, Op::Square, Op::Sign, Op::Negate}), {part()}};
    case 6:
      if (dice_.one_in(2)) return {Op::KeyedTable, {leaf({Type::Element}, scope), part()}};
      return {Op::Table, {part()}, dice_.below(pack_.tables.size())};
    case 7: return dice_.one_in(2) ? bounded(scope, 0, 9) : Formula{Op::Lerp, {part(), part(), hundredths(25)}};
    case 8: {
      const Formula subject = leaf({Type::Element}, scope);
      if (subject.op == Op::Literal) return part();
      if (dice_.one_in(2)) return {Op::MatchSeveral, {subject, part(), part()}};
      return {Op::Match, {subject, part(), part(), part()}};
    }
    case 9: {
      const std::vector<int> callable = those(needs_.size(), [&](int function) {
        return needs_[function].members <= scope.members && (scope.draws || !needs_[function].draws);
      });
      if (callable.empty()) return part();
      const int function = dice_.among(callable);
      return {Op::Function, {}, function, "", arguments(pack_.functions[function].parameters, scope)};
    }
    default: return {dice_.among({Op::Add, Op::Add, Op::Subtract}), {part(), part()}};
  }
}

Formula Maker::condition(const Scope& scope, int depth) {
  if (depth > 0 && dice_.one_in(4)) {
    if (dice_.one_in(3)) return {Op::Not, {condition(scope, depth - 1)}};
    return {dice_.among({Op::And, Op::Or}), {condition(scope, depth - 1), condition(scope, depth - 1)}};
  }
  if (scope.draws && dice_.one_in(5)) return {Op::Chance, {{Op::Divide, {bounded(scope, -1, 5), whole_number(4)}}}};
  switch (dice_.between(0, 9)) {
    case 0:
    case 1: return leaf({Type::Bool}, scope);
    case 2: {
      // A constant alone does not say which enum it is of.
      const Formula tags = leaf({Type::Set}, scope);
      if (tags.op == Op::Literal) break;
      if (dice_.one_in(2)) return {Op::In, {leaf({Type::Element}, scope), tags}};
      return {Op::AllIn, {set(scope, 0), tags}};
    }
    case 3: {
      const Type type{dice_.among({Type::Element, Type::Set})};
      const Formula left = leaf(type, scope);
      if (left.op == Op::Literal) break;
      return {dice_.among({Op::Equal, Op::Unequal}), {left, leaf(type, scope)}};
    }
    case 4: {
      const std::optional<Path> path = entity(scope);
      if (!path) break;
      if (path->guard.op == Op::And) return path->guard;
      if (dice_.one_in(2)) return {Op::Same, {path->formula, formula({Type::Entity}, scope, 0)}};
      const int kind = sub_kind(path->of);
      return kind == path->of ? Formula{Op::Exists, {path->formula}} : Formula{Op::Is, {path->formula}, kind};
    }
    default: break;
  }
  return {dice_.among({Op::Less, Op::Less, Op::AtMost, Op::Greater, Op::Greater, Op::AtLeast, Op::Equal, Op::Unequal}),
          {number(scope, depth), leaf({}, scope)}};
}

Formula Maker::set(const Scope& scope, int depth) {
  Formula first = leaf({Type::Set}, scope);
  if (depth == 0 || first.op == Op::Literal || dice_.one_in(3)) return first;
  return {dice_.among({Op::Union, Op::Difference}), {first, set(scope, depth - 1)}};
}

// A whole number.
Formula Maker::bounded(const Scope& scope, int low, int high) {
  if (dice_.one_in(2)) return whole_number(dice_.between(low, high));
  return {Op::Clamp, {{Op::Floor, {leaf({}, scope)}}, whole_number(low), whole_number(high)}};
}

Formula Maker::divisor(const Scope& scope) {
  if (scope.may_fault && dice_.one_in(2)) {
    const Formula read = member_read({}, scope);
    if (read.op != Op::Number) return read;
  }
  return hundredths(dice_.among({200, 300, 400, 150, 700, -500, 10, 110}));
}

Formula Maker::draw(const Scope& scope) {
  const auto between = [&](int low, int high) { return bounded(scope, low, high); };
  switch (dice_.between(0, 4)) {
    case 0: return {Op::Dice, {between(0, 3), between(1, 6)}};
    case 1: return {dice_.among({Op::KeepHighest, Op::KeepLowest}), {between(1, 2), between(2, 4), between(2, 6)}};
    case 2: return {dice_.among({Op::Uniform, Op::Triangular}), {between(-2, 2), between(2, 8)}};
    case 3:
      return {Op::Pick,
              {leaf({}, scope), between(1, 5), leaf({}, scope), between(0, 3), leaf({}, scope), between(0, 3)}};
    default: return {Op::DiceLiteral, {whole_number(dice_.between(1, 3)), whole_number(dice_.between(2, 8))}};
  }
}

Formula Maker::stored_value(Type type, const std::optional<Range>& range, const Scope& scope) {
  return range ? bounded(scope, range->low, range->high) : formula(type, scope, dice_.between(0, 1));
}

// The first few go by position, and the others by name in any order. Some are left to their defaults.
std::vector<Formula> Maker::arguments(const std::vector<const Parameter*>& parameters, const Scope& scope) {
  std::vector<Formula> made;
  int by_position = 0;
  for (int i = 0; i < size_of(parameters); ++i) {
    const Parameter& of = *parameters[i];
    if (of.preset && dice_.one_in(2)) continue;
    const bool positional = by_position == i && dice_.one_in(2);
    const int place = positional ? by_position++ : dice_.between(by_position, size_of(made));
    const Formula value = stored_value(of.type, of.range, scope);
    made.insert(made.begin() + place, {positional ? Op::Positional : Op::Argument, {value}, 0, of.name});
  }
  return made;
}

std::vector<Formula> Maker::arguments(const std::vector<Parameter>& parameters, const Scope& scope) {
  std::vector<const Parameter*> each(parameters.size());
  std::ranges::transform(parameters, each.begin(), [](const Parameter& parameter) { return &parameter; });
  return arguments(each, scope);
}

}  // namespace oracle
