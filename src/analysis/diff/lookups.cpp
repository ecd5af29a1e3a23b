#include "analysis/diff/lookups.h"

#include "analysis/diff/ranges.h"
#include "analysis/wording/phrases.h"
#include "base/text.h"

namespace sw {
namespace {

Subjects all_subjects(const Setting& setting, const Named& named) {
  if (setting.sides.ids(named)[0] == no_id) return {};
  return setting.subjects(named, neither, [](const Fact&) { return true; });
}

void probe_constant(Setting& setting, const Constant& constant, std::vector<Probe>& probes) {
  const Twins ids = setting.sides.ids(constant);
  if (!setting.claims.is_loose(ids[1])) return;
  const Constant& before = setting.rules(0).constants[ids[0]];
  probes.push_back(
      titled(Scene(setting, {}, nullptr).finish({before.name, constant.name}), constant, {before.type, constant.type}));
}

void probe_function(Setting& setting, const Function& function, std::vector<Probe>& probes) {
  const Subjects subjects = all_subjects(setting, function);
  if (subjects.empty()) return;
  const std::array pair = {&setting.rules(0).functions[setting.sides.ids(function)[0]], &function};
  Scene scene(setting, subjects, nullptr);
  const Both arguments = scene.arguments(function, {&pair[0]->parameters, &function.parameters});
  scene.sweep({accesses_of(setting.rules(0), *pair[0]->body), accesses_of(setting.rules(1), *function.body)});
  Probe probe = scene.finish(in_both([&](int side) { return pair[side]->name + arguments[side]; }));
  probe.rewritten = true;
  probe.measure.chance = setting.chances.contains(&function);
  probes.push_back(titled(std::move(probe), function, {pair[0]->body->type, function.body->type}));
}

void add_keys(const Table& table, const Curve& curve, size_t depth, bool halves, std::set<double>& keys) {
  for (size_t i = 0; i < curve.keys.size(); ++i) {
    if (depth > 0) add_keys(table, table.inner[static_cast<size_t>(curve.values[i])], depth - 1, halves, keys);
    if (depth == 0) keys.insert(curve.keys[i]);
    if (depth == 0 && halves && i > 0) keys.insert((curve.keys[i - 1] + curve.keys[i]) / 2);
  }
}

// Between and beyond the keys of both, nothing happens that does not show at one of them, or half-way to the next.
std::optional<Variable> key_values(const Setting& setting, const std::array<const Table*, 2>& pair, size_t position) {
  const auto domain = [&](int side) {
    return pair[side]->parameters.empty() ? Domain{number_type} : pair[side]->parameters[position].local->domain;
  };
  if (domain(0).type != number_type || domain(1).type != number_type)
    return range_of(setting.sides, {domain(0), domain(1)});
  std::set<double> keys;
  add_keys(*pair[0], *pair[0], position, false, keys);
  add_keys(*pair[1], *pair[1], position, pair[0]->linear != pair[1]->linear, keys);
  Variable variable{.old_type = number_type};
  variable.axis.type = number_type;
  for (double key : keys) {
    if (domain(1).whole) key = std::ceil(key);
    if (variable.axis.points.empty() || variable.axis.points.back().value != key)
      variable.axis.points.push_back({key, format_number(key), format_number(key)});
  }
  return variable;
}

void probe_table(Setting& setting, const Table& table, std::vector<Probe>& probes) {
  const Subjects subjects = all_subjects(setting, table);
  if (subjects.empty()) return;
  const std::array pair = {&setting.rules(0).tables[setting.sides.ids(table)[0]], &table};
  const size_t count = std::max<size_t>(table.parameters.size(), 1);
  if (count != std::max<size_t>(pair[0]->parameters.size(), 1)) return;
  std::vector<Variable> variables;
  std::vector<std::string> names;
  for (size_t i = 0; i < count; ++i) {
    std::optional<Variable> values = key_values(setting, pair, i);
    if (!values) return;
    values->axis.name = table.parameters.empty() ? "key" : table.parameters[i].name;
    values->axis.title = table.parameters.empty() ? "key" : table.parameters[i].title();
    variables.push_back(std::move(*values));
    names.push_back(join("_", i));
  }
  Probe probe = Scene(setting, subjects, nullptr).finish(in_both([&](int side) {
    return join(pair[side]->name, "(", comma_list(names), ")");
  }));
  probe.variables = std::move(variables);
  probe.looks_up = true;
  probes.push_back(titled(std::move(probe), table, {number_type, number_type}));
}

void probe_attribute(Setting& setting, const Attribute& field, std::vector<Probe>& probes) {
  const Subjects subjects = all_subjects(setting, field);
  if (subjects.empty()) return;
  const Attribute& before = setting.rules(0).attributes[setting.sides.ids(field)[0]];
  std::optional<Variable> members = range_of(setting.sides, {{{{Type::Enum, before.of}}, {{Type::Enum, field.of}}}});
  if (!members) return;
  const Enum& owner = setting.rules(1).enums[field.of];
  members->axis.name = owner.name;
  members->axis.title = owner.title();
  Probe probe = Scene(setting, subjects, nullptr).finish({"_0." + before.name, "_0." + field.name});
  probe.variables = {std::move(*members)};
  probe.looks_up = true;
  probe.measure.who = owner.name;
  probe.measure.display = field.display;
  probe.measure.hidden = owner.display.hidden;
  probes.push_back(titled(std::move(probe), field, {before.domain.type, field.domain.type}));
}

}  // namespace

void probe_lookups(Setting& setting, std::vector<Probe>& probes) {
  const Rules& rules = setting.rules(1);
  for (const Constant& constant : rules.constants) probe_constant(setting, constant, probes);
  for (const Function& function : rules.functions) probe_function(setting, function, probes);
  for (const Table& table : rules.tables) probe_table(setting, table, probes);
  for (const Attribute& field : rules.attributes) probe_attribute(setting, field, probes);
}

}  // namespace sw
