#include "analysis/diff/outfits.h"

#include <algorithm>

#include "analysis/wording/phrases.h"
#include "base/text.h"

namespace sw {
namespace {

using ArgumentLists = std::array<std::vector<std::string>, 2>;

// The top of its range, or else the most that either pack gives it.
std::optional<double> strongest_value(const Setting& setting, Twins field) {
  const auto declared = [&](int side) -> const Field& { return setting.rules(side).fields[field[side]]; };
  if (declared(0).domain.type != number_type || declared(1).domain.type != number_type) return std::nullopt;
  const double top = std::min(declared(0).domain.high, declared(1).domain.high);
  if (number::finite(top)) return top;
  std::optional<double> most;
  for (const int side : {0, 1}) {
    for (const double value : setting.usage[side].passed(declared(side))) most = std::max(most.value_or(value), value);
  }
  return most;
}

ArgumentLists strongest_arguments(const Setting& setting, Twins effect) {
  const auto declared = [&](int side) -> const Effect& { return setting.rules(side).effects[effect[side]]; };
  ArgumentLists lists;
  for (const Id id : declared(1).parameters) {
    const Field& field = setting.rules(1).fields[id];
    const Twins ids = setting.sides.ids(field);
    if (std::ranges::count(declared(0).parameters, ids[0]) == 0) continue;
    std::optional<double> value = strongest_value(setting, ids);
    if (!value && declared(1).binding(id)->required && field.domain.type == number_type)
      value = std::max(field.domain.low, 10.0);
    for (int side = 0; side < 2 && value; ++side)
      lists[side].push_back(join(setting.rules(side).fields[ids[side]].name, " = ", format_number(*value)));
  }
  const double stacks = std::min(setting.usage[0].most_stacks(declared(0)), setting.usage[1].most_stacks(declared(1)));
  for (int side = 0; side < 2 && stacks > 1; ++side) lists[side].push_back(join("stacks = ", format_number(stacks)));
  return lists;
}

// One call that lacks an argument would keep the whole probe from compiling.
bool gives_required(const Rules& rules, const Effect& effect, const std::vector<std::string>& arguments) {
  return std::ranges::all_of(effect.bindings, [&](const Binding& binding) {
    const auto names_it = [&](const std::string& text) {
      return text.starts_with(rules.fields[binding.field].name + " = ");
    };
    return !binding.required || std::ranges::any_of(arguments, names_it);
  });
}

}  // namespace

void add_outfits(const Setting& setting, const Scene::Actor& actor, Id effect, std::vector<Outfit>& outfits) {
  const Twins ids = setting.sides.ids(setting.rules(1).effects[effect]);
  if (ids[0] == no_id) return;
  const auto declared = [&](int side) -> const Effect& { return setting.rules(side).effects[ids[side]]; };
  const auto add = [&](const ArgumentLists& lists) {
    Outfit outfit;
    for (const int side : {0, 1}) {
      const Rules& rules = setting.rules(side);
      const Effect& worn = declared(side);
      if (worn.abstract || !rules.is_a(actor.specimen.kind[side], worn.bearer)) return;
      if (!gives_required(rules, worn, lists[side])) return;
      const std::string arguments = lists[side].empty() ? "" : join("(", comma_list(lists[side]), ")");
      std::string& statement = outfit.statement[side] = join("apply ", worn.name, arguments, " to ", actor.name);
      if (worn.source != no_id) statement += join(" by ", rules.kinds[worn.source].name, "()");
      outfit.title = join(actor.title, actor.title.empty() ? "" : " with ", effect_title(worn),
                          worn.display.hidden ? "" : arguments);
    }
    outfits.push_back(std::move(outfit));
  };
  add({});
  const ArgumentLists strongest = strongest_arguments(setting, ids);
  if (!strongest[1].empty()) add(strongest);
}

Probe with_outfits(const Probe& plain) {
  Probe probe = plain;
  const std::string choice = join("_", probe.variables.size());
  Axis& axis = probe.variables.emplace_back(Variable{.old_type = number_type, .usual = 0}).axis;
  axis.name = axis.title = "effect";
  axis.of = Axis::Entities;
  axis.type = number_type;
  axis.complete = false;
  axis.points.push_back({0, "none", "no other effect"});
  Both lines;
  for (const Outfit& outfit : plain.outfits) {
    for (const int side : {0, 1})
      lines[side] += join("if ", choice, " == ", axis.points.size(), " { ", outfit.statement[side], " }\n");
    axis.points.push_back({static_cast<double>(axis.points.size()), outfit.title, outfit.title});
  }
  for (const int side : {0, 1}) probe.script[side].insert(probe.entities_end[side], lines[side]);
  probe.outfitted = true;
  probe.whole = probe.rewritten = false;
  return probe;
}

}  // namespace sw
