// What each formula gives.
#include "model/model.h"

namespace oracle {
namespace {

Exact looked_up(const Table& table, const Exact& x) {
  ran(table.linear ? Feature::LinearTable : Feature::StepsTable);
  const auto key = [&](size_t row) { return Exact::hundredths(table.rows[row].first); };
  const auto entry = [&](size_t row) { return Exact::hundredths(table.rows[row].second); };
  size_t row = 0;
  while (row + 1 < table.rows.size() && compare(x, key(row + 1)) >= 0) ++row;
  if (!table.linear || row + 1 == table.rows.size() || compare(x, key(0)) < 0) return entry(row);
  return entry(row) + (entry(row + 1) - entry(row)) * (x - key(row)) / (key(row + 1) - key(row));
}

const Formula& field_of_element(const Pack& pack, int which, const std::string& name) {
  if (which == no_member) throw ThroughNone{};
  const std::vector<Formula>& given = pack.element_arguments[which];
  const auto own = std::ranges::find(given, name, &Formula::name);
  return own != given.end() ? *own : std::ranges::find(pack.element_fields, name, &Parameter::name)->preset;
}

Exact remainder_of(const Exact& a, const Exact& b) {
  const Exact multiple = b * round_down(a / b);
  compare(a, multiple + b);
  return compare(a, multiple) == 0 ? 0 : a - multiple;
}

Exact round_to_even(const Exact& x) {
  const Exact up = round_nearest(x);
  const bool is_half = compare(up - x, Exact::hundredths(50)) == 0;
  return is_half ? 2 * round_down(up / 2) : up;
}

}  // namespace

Exact checked_whole(const Exact& value) {
  Exact whole = round_down(value);
  if (compare(value, whole) != 0) throw Fault{};
  return whole;
}

Exact checked(const std::optional<Range>& range, const Exact& value) {
  if (!range) return value;
  ran(Feature::Range);
  if (compare(value, range->low) < 0 || compare(value, range->high) > 0) throw Fault{};
  return checked_whole(value);
}

bool Model::exists(int id) const {
  if (entities.contains(id)) return !entities.at(id).gone;
  return instances.contains(id) && !instances.at(id).gone;
}

// A handler can still reach its own instance and bearer once they are gone.
int Model::reached(const Formula& path, int id) const {
  const bool is_own =
      path.op == Op::This || path.op == Op::ImpliedThis || path.op == Op::Self || path.op == Op::ImpliedSelf;
  if (!is_own && !exists(id)) throw ThroughNone{};
  return id;
}

bool Model::holds_unless_through_none(const Formula& condition, Place place) {
  try {
    return holds(condition, place);
  } catch (const ThroughNone&) {
    return false;
  }
}

Values Model::arguments(const Formula& call, Place& place) {
  Values given;
  for (const Formula& argument : call.arguments) given[argument.name] = value(argument, place);
  return given;
}

Values Model::with_defaults(const std::vector<Parameter>& parameters, Values given) {
  Place nowhere;
  for (const Parameter& parameter : parameters) {
    if (!given.contains(parameter.name)) given[parameter.name] = value(parameter.preset, nowhere);
    given[parameter.name] = checked(parameter.range, given[parameter.name]);
  }
  return given;
}

// The outcomes are the engine's own, so what is checked is which draws are made, and in what order.
Exact Model::draw(sw::DrawKind kind, const std::vector<Exact>& arguments) {
  std::vector<double> numbers(arguments.size());
  std::ranges::transform(arguments, numbers.begin(), &Exact::approximate);
  sw::Draw distribution;
  if (!sw::make_draw(kind, numbers, distribution).empty()) throw Fault{};
  return static_cast<int>(generator_.sample(distribution));
}

int Model::next_draw() const {
  sw::Generator copy = generator_;
  return static_cast<int>(copy.sample({.kind = sw::DrawKind::Uniform, .high = next_draw_top}));
}

Exact Model::value(const Formula& formula, Place& place) {
  ran(formula.op);
  const std::vector<Formula>& operands = formula.operands;
  const auto operand = [&](int i) { return value(operands[i], place); };
  const auto whole = [&](int i) { return operand(i).whole(); };
  const auto subject = [&] { return reach(operands[0], place); };
  const auto all = [&] {
    std::vector<Exact> each;
    each.reserve(operands.size());
    for (const Formula& one : operands) each.push_back(value(one, place));
    return each;
  };
  // Operands are worked out from left to right.
  const auto both = [&](auto combine) -> Exact {
    const Exact left = operand(0);
    return combine(left, operand(1));
  };
  const auto order = [&] { return both([](const Exact& a, const Exact& b) { return compare(a, b); }).whole(); };
  const auto bits = [&](auto combine) {
    return both([&](const Exact& a, const Exact& b) { return combine(a.whole(), b.whole()); });
  };
  const auto seconds = [](Ticks ticks) { return Exact::ratio(ticks, ticks_per_second); };

  switch (formula.op) {
    case Op::Absent: return none;
    case Op::Number: return Exact::hundredths(formula.number);
    case Op::Literal: return formula.number;
    case Op::Variable:
      if (place.variables.contains(formula.name)) return place.variables[formula.name];
      if (place.occasion && place.occasion->parameters.contains(formula.name))
        return place.occasion->parameters[formula.name];
      return field(place.instance, formula.name);
    case Op::Argument:
    case Op::Positional: return operand(0);
    case Op::Now: return seconds(now);

    case Op::Self:
    case Op::ImpliedSelf: return place.self;
    case Op::This:
    case Op::ImpliedThis: return place.instance;
    case Op::Source: return instances.at(place.instance).source;
    case Op::World: return the_world;
    case Op::Member: {
      const int who = whole(0);
      Values context = arguments(formula, place);
      return read(reached(operands[0], who), formula.number, std::move(context));
    }
    case Op::Stored:
    case Op::Top: {
      const int who = subject();
      const Cell cell = cells_named(formula, place)[0];
      return formula.op == Op::Stored ? stored(who, cell) : bound(who, cell, pack->members[cell.member].pool.top);
    }
    case Op::Before:
    case Op::After: return read(reach(operands[0].operands[0], place), operands[0].number, {}, &formula);

    case Op::Field: return field(subject(), formula.name);
    case Op::Stacks: return instances.at(subject()).stacks;
    case Op::Elapsed: return seconds(instances.at(subject()).elapsed);
    case Op::Remaining:
      if (const std::optional<Ticks> left = instances.at(subject()).ends) return seconds(*left);
      throw Fault{};
    case Op::Active: return is_active(subject());
    case Op::BearerOf: return instances.at(subject()).bearer;
    case Op::SourceOf: return instances.at(subject()).source;
    case Op::InForce: return newest_in_force(subject(), formula.number) != none;
    case Op::FieldInForce: return field_in_force(subject(), formula.number, formula.name);
    case Op::StacksInForce: {
      const int newest = newest_in_force(subject(), formula.number);
      return newest == none ? 0 : instances.at(newest).stacks;
    }
    case Op::EffectOf: return instances.at(subject()).effect;
    case Op::EffectField: return constant_field(whole(0), formula.name);
    case Op::ElementField: return value(field_of_element(*pack, whole(0), formula.name), place);

    case Op::CountAll: return size_of(items(operands[0], place));
    case Op::Count:
    case Op::Sum:
    case Op::Product:
    case Op::Least:
    case Op::Greatest:
    case Op::Any:
    case Op::All:
    case Op::Newest:
    case Op::Oldest:
    case Op::Highest:
    case Op::Lowest:
    case Op::PickItem: return query(formula, place);
    case Op::Let: place.variables[formula.name] = operand(0); return operand(1);

    case Op::Add: return both(std::plus{});
    case Op::Subtract: return both(std::minus{});
    case Op::Multiply: return both(std::multiplies{});
    case Op::Divide: return both(std::divides{});
    case Op::Negate: return -operand(0);
    case Op::Square: {
      const Exact x = operand(0);
      return x * x;
    }
    case Op::Min: return both([](const Exact& a, const Exact& b) { return least(a, b); });
    case Op::Max: return both([](const Exact& a, const Exact& b) { return greatest(a, b); });
    case Op::Clamp: {
      const std::vector<Exact> x = all();
      return least(greatest(x[0], x[1]), x[2]);
    }
    case Op::Lerp: {
      const std::vector<Exact> x = all();
      return x[0] + (x[1] - x[0]) * x[2];
    }
    case Op::Mod: return both(remainder_of);
    case Op::Abs: return absolute(operand(0));
    case Op::Sign: return compare(operand(0), 0);
    case Op::Floor: return round_down(operand(0));
    case Op::Ceil: return -round_down(-operand(0));
    case Op::Round: return round_nearest(operand(0));
    case Op::RoundEven: return round_to_even(operand(0));
    case Op::Trunc: {
      const Exact x = operand(0);
      return compare_exactly(x, 0) < 0 ? -round_down(-x) : round_down(x);
    }
    case Op::If: return operand(whole(0) ? 1 : 2);
    case Op::Match: return operand(1 + whole(0));
    case Op::MatchSeveral: return operand(whole(0) == 1 ? 2 : 1);
    case Op::KeyedTable:
      return both([&](const Exact& which, const Exact& x) {
        const Table& table = pack->chart.by_element[which.whole()];
        return table.rows.empty() ? Exact::hundredths(pack->chart.otherwise) : looked_up(table, x);
      });
    case Op::Table: return looked_up(pack->tables[formula.number], operand(0));
    case Op::Function: {
      const Function& function = pack->functions[formula.number];
      Place inside{.variables = with_defaults(function.parameters, arguments(formula, place))};
      return value(function.formula, inside);
    }

    case Op::Less: return order() < 0;
    case Op::AtMost: return order() <= 0;
    case Op::Greater: return order() > 0;
    case Op::AtLeast: return order() >= 0;
    case Op::Equal: return order() == 0;
    case Op::Unequal: return order() != 0;
    case Op::And: return whole(0) && whole(1);
    case Op::Or: return whole(0) || whole(1);
    case Op::Not: return !whole(0);
    case Op::Exists: return exists(whole(0));
    case Op::IsSome: return whole(0) != no_member;
    case Op::HoldsAny: return !items(operands[0], place).empty();
    case Op::InList: {
      const int item = whole(0);
      return std::ranges::count(items(operands[1], place), item) > 0;
    }
    case Op::Same: return bits([&](int a, int b) { return reference(a) == reference(b); });
    case Op::Is: {
      const int who = whole(0);
      return exists(who) && pack->is_a(entities.at(who).kind, formula.number);
    }
    case Op::In: return bits([](int element, int set) { return set >> element & 1; });
    case Op::AllIn: return bits([](int some, int set) { return (some & ~set) == 0; });
    case Op::Union: return bits(std::bit_or{});
    case Op::Difference: return bits([](int set, int some) { return set & ~some; });

    case Op::DiceLiteral:
    case Op::Dice: return draw(sw::DrawKind::Dice, all());
    case Op::KeepHighest: return draw(sw::DrawKind::KeepHighest, all());
    case Op::KeepLowest: return draw(sw::DrawKind::KeepLowest, all());
    case Op::Uniform: return draw(sw::DrawKind::Uniform, all());
    case Op::Triangular: return draw(sw::DrawKind::Triangular, all());
    case Op::Chance: return draw(sw::DrawKind::Chance, all());
    case Op::Pick: return operand(2 * draw(sw::DrawKind::Pick, {operand(1), operand(3), operand(5)}).whole());

    case Op::Apply:
    case Op::ApplyValue:
    case Op::ApplyCopy: {
      const Applied applied = apply(formula, place);
      if (applied.refused) ran(Situation::RefusalTaken);
      return applied.instance;
    }
    case Op::Call: return call(formula.number, arguments(formula, place));
    case Op::Create:
    case Op::Preset: return create(formula, place);
    case Op::Family:
    case Op::Elements:
    case Op::ElementsOf:
    case Op::Span:
    case Op::List:
    case Op::EveryEntity:
    case Op::EveryEffect:
    case Op::Listed:
    case Op::Emit:
    case Op::With: break;  // Each is carried out by what holds it.
  }
  std::abort();
}

}  // namespace oracle
