#include "analysis/sweep/axis.h"

#include <algorithm>
#include <set>

#include "analysis/precision.h"
#include "base/text.h"
#include "rules/model/describe.h"
#include "syntax/columns.h"
#include "syntax/spelling.h"

namespace sw {
namespace {

Point value_point(const Rules& rules, Type type, Value value) {
  const std::string text = format_value(rules, type, value);
  return {value, text, type.is_choice() ? choice_title(rules, type, value) : text};
}

// The members of a family, without those that are `not shown`, unless it is so itself.
std::vector<Id> shown_members(const Rules& rules, Id family) {
  std::vector<Id> members = rules.family_members(family);
  if (!rules.effects[family].display.hidden)
    std::erase_if(members, [&](Id member) { return rules.effects[member].display.hidden; });
  return members;
}

bool can_be_swept(Type type) {
  constexpr Type::Tag tags[] = {Type::Number, Type::Bool, Type::Enum, Type::Set, Type::Dice, Type::Effect};
  return std::ranges::count(tags, type.tag) > 0;
}

// "Sword", or "Sword (level = 2)".
std::string title_with_arguments(const Named& named, Who who) {
  who.head = {"", who.head.arguments};
  const std::string rest = who.text();
  return join(named.title(), rest.starts_with('(') ? " " : "", rest);
}

bool is_percentage(const syntax::Expr& item) { return item.place.text().ends_with('%'); }

// The narrowest family that all the effects belong to, or no_id.
Id common_family(const Rules& rules, const std::vector<Point>& points) {
  const auto some = std::ranges::find_if(points, [](const Point& point) { return point.effect != no_id; });
  Id best = no_id;
  for (const Id family : rules.effects[some->effect].families) {
    const auto belongs = [&](const Point& p) { return p.effect == no_id || rules.effects[p.effect].is_a(family); };
    if (std::ranges::all_of(points, belongs) && (best == no_id || rules.effects[family].is_a(best))) best = family;
  }
  return best;
}

}  // namespace

std::string choice_title(const Rules& rules, Type type, Value value) {
  if (value == no_choice) return rules.say("None");
  return type.tag == Type::Enum ? rules.enums[type.of].members[as_mask(value)].title()
                                : rules.effects[as_mask(value)].title();
}

std::vector<Id> rivals_of(const Rules& rules, const Axis& axis) {
  std::set<Id> listed;
  std::set<Id> slots;
  for (const Point& point : axis.points) {
    if (point.effect == no_id) continue;
    listed.insert(point.effect);
    for (const Clause& clause : rules.effects[point.effect].all(ClauseKind::Uses)) slots.insert(clause.subject);
  }
  std::vector<Id> rivals;
  for (Id id = 0; id < rules.effects.size(); ++id) {
    const Effect& effect = rules.effects[id];
    const auto is_shared = [&](const Clause& clause) { return slots.contains(clause.subject); };
    const bool is_kin = listed.contains(id) || (axis.type.tag == Type::Instance && effect.is_a(axis.type.of));
    if (!effect.abstract && (is_kin || std::ranges::any_of(effect.all(ClauseKind::Uses), is_shared)))
      rivals.push_back(id);
  }
  return rivals;
}

Value Axis::value(size_t index) const {
  if (!points.empty()) return points[index].value;
  const double exact = first + static_cast<double>(index) * step;
  if (exact == std::floor(exact)) return tidy(exact);
  // Three steps of 0.1 are meant to give 0.3, and three from -0.3 to give 0.
  if (std::fabs(exact) < step * 1e-9) return 0;
  return std::copysign(parse_decimal(format_number(std::fabs(exact), 14)).value_or(exact), exact);
}

Point Axis::point(size_t index) const {
  if (!points.empty()) return points[index];
  const Value at = value(index);
  return {at, format_number(at), display.percent ? format_number(at * 100) + "%" : format_number(at)};
}

bool AxisReader::read(const syntax::Axis& written, Type expected, Axis& axis) {
  if (written.range) return read_range(written, axis);
  if (written.items.empty()) {
    return problems_.wrong_call(join("--over ", axis.name, " has no values"), "write it as in 'level=1..30'");
  }
  const bool every = written.items[0]->shape == syntax::Shape::Every;
  if (every && written.items.size() > 1)
    return problems_.wrong_call("`every effect` gives all the values of its axis",
                                "leave the others out, or list each");
  const std::string_view name = every ? written.items[0]->name.text : written.values.text();
  const Id family = every || expected.tag == Type::Effect ? rules().find(Sort::Effect, name) : no_id;
  if (every && family == no_id) return problems_.wrong_call(join("there is no effect ", quote(name)));
  if (family != no_id) add_effect_values(family, axis);
  if (family != no_id || read_name(name, axis)) {
    return !axis.points.empty() ||
           problems_.wrong_call(
               join(quote(name), " has no ", axis.of == Axis::Entities ? "presets" : "members", " to run through"));
  }
  return (expected.tag == Type::Error && read_effects(written.items, axis)) ||
         read_formulas(written.items, expected, axis);
}

void AxisReader::add_effect_values(Id family, Axis& axis) const {
  axis.type = effect_type(family);
  axis.title = rules().effects[family].title();
  for (const Id effect : shown_members(rules(), family)) axis.points.push_back(value_point(rules(), axis.type, effect));
}

bool AxisReader::read_name(std::string_view name, Axis& axis) const {
  const Named* named = nullptr;
  if (const Id type = rules().find(Sort::Enum, name); type != no_id) {
    named = &rules().enums[type];
    axis.type = {Type::Enum, type};
    for (size_t i = 0; i < rules().enums[type].members.size(); ++i) {
      if (!rules().enums[type].members[i].display.hidden)
        axis.points.push_back(value_point(rules(), axis.type, static_cast<Value>(i)));
    }
  } else if (const Id kind = rules().find(Sort::Kind, name); kind != no_id) {
    named = &rules().kinds[kind];
    axis.of = Axis::Entities;
    axis.type = {Type::Entity, kind};
    for (const Preset& preset : rules().presets) {
      const bool hidden = preset.display.hidden || rules().kinds[preset.creation->id].display.hidden;
      if (rules().is_a(preset.creation->id, kind) && (!hidden || named->display.hidden))
        axis.points.push_back({.text = preset.name, .title = preset.title()});
    }
  } else if (const Id family = rules().find(Sort::Effect, name); family != no_id) {
    named = &rules().effects[family];
    axis.of = Axis::Effects;
    axis.type = {Type::Instance, family};
    for (const Id id : shown_members(rules(), family)) {
      axis.points.push_back({.text = rules().effects[id].name, .title = rules().effects[id].title(), .effect = id});
    }
  }
  if (named) axis.title = named->title();
  return named != nullptr;
}

bool AxisReader::read_range(const syntax::Axis& written, Axis& axis) {
  const std::string text = written.values.excerpt();
  if (written.items.size() < 2) {
    return problems_.wrong_call(join("the range ", quote(text), " needs both ends"), "write it as in 1..30");
  }
  double numbers[3] = {0, 0, 1};
  for (size_t i = 0; i < written.items.size(); ++i) {
    const auto snippet = compile(*written.items[i], number_type);
    if (!snippet || !evaluate(*snippet, numbers[i])) return false;
  }
  const auto [low, high, step] = numbers;
  if (!(step > 0)) return problems_.wrong_call(join("the step of ", quote(text), " must be more than 0"));
  if (high < low && !is_same_figure(high, low)) {
    return problems_.wrong_call(join("the range ", quote(text), " is empty"), "write the lower end first");
  }
  axis.display.percent = is_percentage(*written.items[1]);
  if (axis.display.percent && written.items.size() == 2) {
    return problems_.wrong_call(join("the range ", quote(text), " needs a step"), join("as in ", text, " step 10%"));
  }
  axis.type = number_type;
  axis.first = low;
  axis.step = step;
  axis.steps = number::floor(std::max(0.0, high - low) / step) + 1;
  return true;
}

bool AxisReader::read_domain(const Domain& domain, Axis& axis) {
  if (domain.type.optional) axis.points.push_back(value_point(rules(), domain.type, no_choice));
  if (domain.type.tag == Type::Enum) read_name(rules().enums[domain.type.of].name, axis);
  if (domain.type.tag == Type::Effect && domain.type.of != no_id) add_effect_values(domain.type.of, axis);
  axis.type = domain.type;
  if (!axis.points.empty()) return true;
  if (domain.type == bool_type) {
    axis.points = {value_point(rules(), bool_type, 0), value_point(rules(), bool_type, 1)};
    return true;
  }
  if (domain.type != number_type || !number::finite(domain.high - domain.low)) {
    return problems_.wrong_call(join(quote(axis.name), " has no range of its own to run through"),
                                join("give its values, as in --over '", axis.name, "=1..10'"));
  }
  constexpr double parts = 10;
  axis.first = domain.whole ? number::ceil(domain.low) : domain.low;
  axis.complete = domain.whole || domain.low == domain.high;
  axis.step = axis.complete ? 1 : (domain.high - domain.low) / parts;
  axis.steps = axis.complete ? number::floor(domain.high - axis.first) + 1 : parts + 1;
  return true;
}

bool AxisReader::read_effects(const Items& items, Axis& axis) const {
  std::vector<Point> points;
  for (const syntax::Expr* item : items) {
    // Arguments may name other axes, so they are checked later, as part of WHO.
    CallText call = CallText::of(*item);
    const Id id = rules().find(Sort::Effect, call.callee);
    if (item->shape == syntax::Shape::None) {
      points.push_back({.text = "none", .title = rules().say("None")});
    } else if (id == no_id) {
      return false;
    } else {
      for (const Id member : rules().effects[id].abstract ? shown_members(rules(), id) : std::vector{id}) {
        call.callee = rules().effects[member].name;
        points.push_back(
            {.text = call.text(), .title = title_with_arguments(rules().effects[member], {call}), .effect = member});
      }
    }
  }
  if (std::ranges::all_of(points, [](const Point& point) { return point.effect == no_id; })) return false;
  axis.of = Axis::Effects;
  axis.points = std::move(points);
  const Id family = common_family(rules(), axis.points);
  if (family != no_id) axis.type = {Type::Instance, family};
  axis.title = family == no_id ? "Effect" : rules().effects[family].title();
  return true;
}

bool AxisReader::read_formulas(const Items& items, Type expected, Axis& axis) {
  for (const syntax::Expr* written : items) {
    const std::string item = written->place.excerpt();
    // As in a sheet, `3-7` is a range and no subtraction.
    if (const auto dice = expected == dice_type ? syntax::dice_in(syntax::lower_case(item)) : std::nullopt) {
      if (!number::finite(*dice)) return problems_.wrong_call(join(quote(item), " does not fit in a `dice`"));
      axis.type = dice_type;
      axis.points.push_back(value_point(rules(), dice_type, *dice));
      continue;
    }
    const auto snippet = compile(*written, expected.is_reference() ? Type{} : expected);
    if (!snippet) return false;
    const Type type = expected.is_choice() ? expected : snippet->type;
    if (axis.points.empty()) axis.type = type;
    const bool entity = type.tag == Type::Entity && type.of != world_kind;
    if (type.tag != axis.type.tag || (!entity && (type != axis.type || !can_be_swept(type)))) {
      return problems_.wrong_call(join(quote(item), " is ", describe_type(rules(), type), ", which does not fit here"),
                                  "an axis runs through values, entities or effects of one sort");
    }
    if (entity) {
      while (!rules().is_a(type.of, axis.type.of)) axis.type.of = rules().kinds[axis.type.of].parent;
      axis.of = Axis::Entities;
      const Id preset = snippet->formula->preset;
      const std::string title =
          preset == no_id ? item : title_with_arguments(rules().presets[preset], Who::of(*written));
      axis.points.push_back({.text = item, .title = title});
      continue;
    }
    Value value = 0;
    if (!evaluate(*snippet, value)) return false;
    axis.points.push_back(value_point(rules(), type, value));
    if (is_percentage(*written)) axis.points.back().title = item;
    axis.display.percent = is_percentage(*written);
    if (type.tag == Type::Number || type.tag == Type::Set || type.tag == Type::Enum) expected = type;
  }
  if (axis.of == Axis::Entities) axis.title = rules().kinds[axis.type.of].title();
  return true;
}

std::shared_ptr<Snippet> AxisReader::compile(const syntax::Expr& item, Type expected) {
  const CompiledSnippet compiled = compile_snippet(session_.pack(), {.expected = expected, .written = &item});
  problems_.add(compiled.diagnostics);
  return compiled.snippet;
}

bool AxisReader::evaluate(const Snippet& snippet, Value& value) {
  World& world = session_.world();
  const Bookmark before = world.state.open();
  const Status status = world.run(*snippet.entry, {}, value);
  const bool drew = session_.has_drawn();
  world.state.roll_back(before);
  if (!drew) return session_.check(status, problems_);
  return problems_.error("the values of an axis cannot be left to chance", "list them, or give a range",
                         snippet.formula->place);
}

}  // namespace sw
