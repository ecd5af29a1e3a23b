#include "analysis/sweep/axis.h"

#include <algorithm>

#include "analysis/typed_text.h"
#include "base/text.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

constexpr size_t nowhere = std::string_view::npos;

std::vector<std::string> list_items(std::string_view text) {
  const bool bracketed = text.starts_with('[') && text.ends_with(']') && find_outside_brackets(text, ",") == nowhere;
  return split_list(bracketed ? text.substr(1, text.size() - 2) : text);
}

Point value_point(const Rules& rules, Type type, Value value) {
  const std::string text = format_value(rules, type, value);
  return {value, text, type.tag == Type::Enum ? rules.enums[type.of].members[as_mask(value)].title() : text};
}

// "Sword", or "Sword (level = 2)".
std::string title_with_arguments(const Named& named, const std::string& text) {
  const std::string rest = text.starts_with(named.name) ? without_margins(text.substr(named.name.size())) : "";
  return rest.empty() || rest == "()" ? named.title() : join(named.title(), " ", rest);
}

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

bool AxisReader::read(const std::string& values, Type expected, Axis& axis) {
  if (read_name(values, axis)) {
    if (!axis.points.empty()) return true;
    return problems_.wrong_call(
        join(quote(values), " has no ", axis.of == Axis::Entities ? "presets" : "members", " to run through"));
  }
  if (const size_t dots = find_outside_brackets(values, ".."); dots != nowhere) return read_range(values, dots, axis);
  const std::vector<std::string> items = list_items(values);
  if (items.empty()) {
    return problems_.wrong_call(join("--over ", axis.name, " has no values"), "write it as in 'level=1..30'");
  }
  return (expected.tag == Type::Error && read_effects(items, axis)) || read_formulas(items, expected, axis);
}

bool AxisReader::read_name(const std::string& name, Axis& axis) const {
  const Named* named = nullptr;
  if (const Id type = rules().find(Sort::Enum, name); type != no_id) {
    named = &rules().enums[type];
    axis.type = {Type::Enum, type};
    for (size_t i = 0; i < rules().enums[type].members.size(); ++i) {
      axis.points.push_back(value_point(rules(), axis.type, static_cast<Value>(i)));
    }
  } else if (const Id kind = rules().find(Sort::Kind, name); kind != no_id) {
    named = &rules().kinds[kind];
    axis.of = Axis::Entities;
    axis.type = {Type::Entity, kind};
    for (const Preset& preset : rules().presets) {
      if (!rules().is_a(preset.creation->id, kind)) continue;
      auto maker = compile_snippet(sandbox_.pack(), {.text = preset.name, .name = "--over"}).snippet;
      if (maker) axis.points.push_back({.text = preset.name, .title = preset.title(), .maker = std::move(maker)});
    }
  } else if (const Id family = rules().find(Sort::Effect, name); family != no_id) {
    named = &rules().effects[family];
    axis.of = Axis::Effects;
    axis.type = {Type::Instance, family};
    for (const Id id : rules().family_members(family)) {
      axis.points.push_back({.text = rules().effects[id].name, .title = rules().effects[id].title(), .effect = id});
    }
  }
  if (named) axis.title = named->title();
  return named != nullptr;
}

bool AxisReader::read_range(const std::string& text, size_t dots, Axis& axis) {
  const size_t word = find_outside_brackets(text, " step ", dots);
  const std::string ends[] = {text.substr(0, dots), text.substr(dots + 2, word == nowhere ? word : word - dots - 2),
                              word == nowhere ? "1" : text.substr(word + 6)};
  double numbers[3] = {};
  for (size_t i = 0; i < 3; ++i) {
    if (without_margins(ends[i]).empty()) {
      return problems_.wrong_call(join("the range ", quote(text), " needs both ends"), "write it as in 1..30");
    }
    const auto snippet = compile(ends[i], number_type);
    if (!snippet || !evaluate(*snippet, numbers[i])) return false;
  }
  const auto [low, high, step] = numbers;
  if (!(step > 0)) return problems_.wrong_call(join("the step of ", quote(text), " must be more than 0"));
  if (number::less(high, low)) {
    return problems_.wrong_call(join("the range ", quote(text), " is empty"), "write the lower end first");
  }
  axis.display.percent = without_margins(ends[1]).ends_with('%');
  if (axis.display.percent && word == nowhere) {
    return problems_.wrong_call(join("the range ", quote(text), " needs a step"), join("as in ", text, " step 10%"));
  }
  axis.type = number_type;
  axis.first = low;
  axis.step = step;
  axis.steps = number::floor(std::max(0.0, high - low) / step) + 1;
  return true;
}

bool AxisReader::read_domain(const Domain& domain, Axis& axis) {
  if (domain.type.tag == Type::Enum) return read_name(rules().enums[domain.type.of].name, axis);
  axis.type = domain.type;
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

bool AxisReader::read_effects(const std::vector<std::string>& items, Axis& axis) const {
  std::vector<Point> points;
  for (const std::string& item : items) {
    // Arguments may name other axes, so they are checked later, as part of WHO.
    const std::string name = without_margins(item.substr(0, item.find('(')));
    const Id id = rules().find(Sort::Effect, name);
    if (item == "none") {
      points.push_back({.text = item, .title = "None"});
    } else if (id == no_id || item.find(" with ") != nowhere) {
      return false;
    } else {
      for (const Id member : rules().effects[id].abstract ? rules().family_members(id) : std::vector{id}) {
        const Effect& effect = rules().effects[member];
        const std::string text = effect.name + item.substr(name.size());
        points.push_back({.text = text, .title = title_with_arguments(effect, text), .effect = member});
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

bool AxisReader::read_formulas(const std::vector<std::string>& items, Type expected, Axis& axis) {
  for (const std::string& item : items) {
    auto snippet = compile(item, expected.is_reference() ? Type{} : expected);
    if (!snippet) return false;
    const Type type = snippet->type;
    if (axis.points.empty()) axis.type = type;
    const bool entity = type.tag == Type::Entity && type.of != world_kind;
    if (type.tag != axis.type.tag ||
        (!entity && (type != axis.type || type.tag > Type::Set || type.tag == Type::Void))) {
      return problems_.wrong_call(join(quote(item), " is ", describe_type(rules(), type), ", which does not fit here"),
                                  "an axis runs through values, entities or effects of one sort");
    }
    if (entity) {
      while (!rules().is_a(type.of, axis.type.of)) axis.type.of = rules().kinds[axis.type.of].parent;
      axis.of = Axis::Entities;
      const Id preset = snippet->formula->preset;
      const std::string title = preset == no_id ? item : title_with_arguments(rules().presets[preset], item);
      axis.points.push_back({.text = item, .title = title, .maker = std::move(snippet)});
      continue;
    }
    Value value = 0;
    if (!evaluate(*snippet, value)) return false;
    axis.points.push_back(value_point(rules(), type, value));
    if (item.ends_with('%')) axis.points.back().title = item;
    axis.display.percent = item.ends_with('%');
    if (type.tag == Type::Number || type.tag == Type::Set || type.tag == Type::Enum) expected = type;
  }
  if (axis.of == Axis::Entities) axis.title = rules().kinds[axis.type.of].title();
  return true;
}

std::shared_ptr<Snippet> AxisReader::compile(const std::string& text, Type expected) {
  CompiledSnippet compiled = compile_snippet(sandbox_.pack(), {.text = text, .name = "--over", .expected = expected});
  if (!compiled.snippet) problems_.add(compiled.diagnostics);
  return compiled.snippet;
}

bool AxisReader::evaluate(const Snippet& snippet, Value& value) {
  return sandbox_.world().run(*snippet.entry, {}, value) == Status::Ok || problems_.add(sandbox_.world().error());
}

}  // namespace sw
