// The part of SweepPlanner that reads each axis, and finds what it sets.
#include <algorithm>
#include "analysis/sweep/planner.h"
#include "analysis/typed_text.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

bool is_path(std::string_view text) {
  const bool starts_well = !text.empty() && (text[0] < '0' || text[0] > '9');
  return starts_well && std::ranges::all_of(text, [](char c) { return is_name_character(c) || c == '.'; });
}

std::string title_of(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return capitalized(std::move(name));
}

}  // namespace

// An axis whose values speak for themselves is read now, so that WHO and `let` can use it. The others must wait
// until it is known whose input they are.
bool SweepPlanner::add_axis(const std::string& text) {
  Axis& axis = sweep_.axes.emplace_back();
  Role& role = roles_.emplace_back();
  const size_t equals = find_outside_brackets(text, "=");
  axis.named = equals != std::string::npos;
  axis.name = without_margins(text.substr(0, equals));
  role.values = axis.named ? without_margins(text.substr(equals + 1)) : axis.name;
  if (axis.name.empty() || (axis.named && !is_path(axis.name))) {
    return problems_.wrong_call(join("--over ", quote(text), " does not start with a name"),
                                "write it as in 'level=1..30' or 'foe=enemy'");
  }
  if (std::ranges::count(sweep_.axes, axis.name, &Axis::name) > 1) {
    return problems_.wrong_call(join("--over names ", quote(axis.name), " twice"));
  }
  Problems put_off;
  Axis attempt = axis;
  if (axis.named && AxisReader(sandbox_, put_off).read(role.values, {}, attempt)) {
    axis = std::move(attempt);
    finish_reading(sweep_.axes.size() - 1);
  }
  return true;
}

void SweepPlanner::finish_reading(size_t index) {
  Axis& axis = sweep_.axes[index];
  Role& role = roles_[index];
  role.read = true;
  if (!is_path(axis.name)) axis.name = axis.of == Axis::Effects ? "effect" : "who";
  if (axis.title.empty()) axis.title = title_of(axis.name.substr(axis.name.find('.') + 1));
  if (axis.of == Axis::Effects) role.does = Role::Worn;
  if (axis.name == "self" && axis.of == Axis::Entities) role.does = Role::Self;
  if (role.does == Role::Worn || role.does == Role::Self) return;

  role.variable = bind(axis.name.find('.') == std::string::npos ? axis.name : join("swept_", index), axis.type);
  if (axis.of != Axis::Entities) return;
  Task& task = sweep_.tasks_.emplace_back(Task{{index}, {}, role.variable});
  for (const Point& point : axis.points) task.snippets.push_back(point.maker);
  // It is made before whatever may use it, and after the world's inputs are set.
  std::rotate(sweep_.tasks_.begin(), sweep_.tasks_.end() - 1, sweep_.tasks_.end());
}

bool SweepPlanner::settle_axes() {
  for (size_t i = 0; i < roles_.size(); ++i) {
    if (!find_target(i) || (!roles_[i].read && !read_late(i))) return false;
    Axis& axis = sweep_.axes[i];
    const Role& role = roles_[i];
    sweep_.axis_variables_.push_back(role.variable);
    if ((role.does == Role::Worn || role.does == Role::Self) && !who_) {
      return problems_.wrong_call(join("--over ", axis.name, " needs a WHO"));
    }
    if (role.member == no_id) continue;
    const Member& member = rules_.members[role.member];
    const auto sets_it = [&](const Role& other) { return other.does == role.does && other.member == role.member; };
    if (role.does != Role::Assignment && std::ranges::count_if(roles_, sets_it) > 1) {
      return problems_.wrong_call(join("--over names ", quote(member.name), " twice"));
    }
    axis.title = member.title();
    axis.display.percent = axis.display.percent || member.display.percent;
    if (!check_fit(axis, role)) return false;
  }
  return true;
}

// Finds the stored member that an axis sets, if there is one.
bool SweepPlanner::find_target(size_t index) {
  const Axis& axis = sweep_.axes[index];
  Role& role = roles_[index];
  if (role.does != Role::Variable) return true;
  const size_t dot = axis.name.find('.');
  const std::string owner = dot == std::string::npos ? "" : axis.name.substr(0, dot);
  const std::string name = axis.name.substr(dot + 1);

  std::vector<std::pair<Id, Role::Does>> owners;
  if (who_ && (owner.empty() || owner == "self")) owners.emplace_back(sweep_.who_kind, Role::Input);
  if (owner.empty() || owner == "world") owners.emplace_back(world_kind, Role::WorldInput);
  for (const auto& [known, type] : sweep_.variables_) {
    if (known == owner && type.tag == Type::Entity) owners.emplace_back(type.of, Role::Assignment);
  }
  if (!owner.empty()) role.does = Role::Assignment;
  for (const auto& [kind, does] : owners) {
    const Id member = rules_.find_member(kind, name);
    if (member == no_id) continue;
    if (!rules_.definition(kind, member).stored()) {
      if (role.read && is_used(role)) return true;  // WHO takes it as an argument.
      return problems_.wrong_call(join(quote(name), " is worked out by the rules, so it cannot be an axis"),
                                  "run through an input that it depends on");
    }
    role.does = does;
    role.member = member;
    role.domain = rules_.definition(kind, member).domain;
    break;
  }
  return true;
}

bool SweepPlanner::read_late(size_t index) {
  Axis& axis = sweep_.axes[index];
  Role& role = roles_[index];
  AxisReader reader(sandbox_, problems_);
  const bool is_input = role.member != no_id;
  if (!axis.named && !is_input && is_path(axis.name) && !names_values(axis.name)) return unknown_axis(axis);
  const bool read = is_input && !axis.named ? reader.read_domain(role.domain, axis)
                                            : reader.read(role.values, is_input ? role.domain.type : Type{}, axis);
  if (!read) return false;
  if (!axis.named && !is_path(axis.name) && axis.of == Axis::Values) {
    return problems_.wrong_call(join("--over ", quote(axis.name), " does not say what takes these values"),
                                join("write a name first, as in 'level=", axis.name, "'"));
  }
  // Unnamed presets of WHO's own kind stand in for it.
  if (!axis.named && axis.of == Axis::Entities && who_ && rules_.is_a(axis.type.of, sweep_.who_kind)) {
    role.does = Role::Self;
  }
  finish_reading(index);
  return true;
}

bool SweepPlanner::names_values(const std::string& name) const {
  const auto is = [&](Sort sort) { return rules_.find(sort, name) != no_id; };
  return is(Sort::Enum) || is(Sort::Kind) || is(Sort::Effect) || is(Sort::Preset);
}

std::string SweepPlanner::nearest_input(const std::string& name, std::string_view otherwise) const {
  Suggestion suggestion(name);
  for (const Id kind : {sweep_.who_kind, world_kind}) {
    if (kind == no_id) continue;
    for (const Definition* definition : rules_.kinds[kind].definitions) {
      if (definition->stored()) suggestion.consider(rules_.members[definition->member].name);
    }
  }
  for (const Kind& kind : rules_.kinds) suggestion.consider(kind.name);
  for (const Effect& effect : rules_.effects) suggestion.consider(effect.name);
  return suggestion.hint(otherwise);
}

bool SweepPlanner::unknown_axis(const Axis& axis) {
  return problems_.wrong_call(join("there is no input, enum, kind or family ", quote(axis.name), " to run through"),
                              nearest_input(axis.name, "give values, as in 'level=1..30'"));
}

bool SweepPlanner::check_fit(const Axis& axis, const Role& role) {
  const Domain& domain = role.domain;
  if (axis.of != Axis::Values) return true;
  if (axis.type.tag != domain.type.tag || (axis.type.tag == Type::Enum && axis.type != domain.type)) {
    return problems_.wrong_call(
        join(quote(axis.name), " holds ", describe_type(rules_, domain.type), ", but ", quote(axis.point(0).text),
             " is ", describe_type(rules_, axis.type)),
        domain.type.tag == Type::Set ? "each set has brackets of its own, as in [[a], [a, b]]" : "");
  }
  if (axis.type != number_type) return true;
  // A range fits if its first two values and its last do.
  const auto count = static_cast<size_t>(std::min(axis.size(), Sweep::most_cells));
  for (size_t i = 0; i < count && axis.size() <= Sweep::most_cells; ++i) {
    if (axis.points.empty() && i == 2) i = count - 1;
    Value value = axis.value(i);
    if (!domain.admit(value)) return problems_.wrong_call(describe_misfit(axis.name, domain, value));
  }
  return true;
}

bool SweepPlanner::is_used(const Role& role) const { return role.variable < used_.size() && used_[role.variable]; }

bool SweepPlanner::check_axes_are_used() {
  for (size_t i = 0; i < roles_.size(); ++i) {
    if (roles_[i].does != Role::Variable || is_used(roles_[i]) || sweep_.columns.empty()) continue;
    const std::string& name = sweep_.axes[i].name;
    return problems_.wrong_call(join(quote(name), " is no input, and no formula uses it"),
                                nearest_input(name, "use it in WHO or in a column"));
  }
  return true;
}

}  // namespace sw
