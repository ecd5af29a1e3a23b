#include "report/character_sheet.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/text_table.h"
#include "report/values.h"

namespace sw {
namespace {

std::string member_text(const Rules& rules, const EntityNames& names, const MemberReading& reading) {
  const Member& member = rules.member(reading.member);
  if (!reading.value) return reading.fault ? "fault" : "-";
  if (reading.form == Form::List) return reading.linked.empty() ? "none" : join(reading.linked.size());
  if (!reading.linked.empty()) return names.of(reading.linked[0]);
  std::string text = brief_extent(rules, member.type, *reading.value, member.display);
  if (reading.form == Form::Slot) return join(brief_number(reading.used), " of ", text);
  if (reading.form != Form::Pool || reading.bounds.high == infinity) return text;
  return join(text, " / ", brief_value(rules, member.type, reading.bounds.high, member.display));
}

std::string member_remark(const Rules& rules, const EntityNames& names, const MemberReading& reading) {
  const Member& member = rules.member(reading.member);
  if (reading.fault) return reading.fault->message;
  if (reading.form == Form::List) {
    constexpr size_t most_named = 8;
    std::vector<std::string> items(reading.linked.size());
    std::ranges::transform(reading.linked, items.begin(), [&](Value entity) { return names.of(entity); });
    return and_list(items, most_named);
  }
  std::string remark;
  if (reading.base) remark = "base " + brief_value(rules, member.type, *reading.base, member.display);
  for (const Parameter& parameter : member.context) {
    if (!parameter.initial) {
      add_to_list(remark, "needs " + parameter.name);
    } else if (reading.value) {
      add_to_list(remark, join(parameter.name, " = ", parameter.initial->place.excerpt()));
    }
  }
  return remark;
}

void add_member_rows(TextTable& table, const Rules& rules, const EntityNames& names, const SheetEntry& entry) {
  const auto add = [&](std::string title, std::string name, const MemberReading& reading) {
    table.row({{std::move(title)},
               {member_text(rules, names, reading), reading.fault ? Ink::Bad : Ink::Accent},
               {std::move(name), Ink::Dim},
               {member_remark(rules, names, reading), reading.fault ? Ink::Bad : Ink::Dim}});
  };
  const Member& member = rules.members[entry.member];
  if (member.cell_count == 0) add(member.title(), member.name, entry);
  for (const MemberReading& cell : entry.cells)
    add(rules.member(cell.member).title(), rules.member(cell.member).name, cell);
  if (entry.other_cells == 0) return;
  const std::string title =
      join(member.title(), entry.cells.empty() ? " (all " : " (the other ", entry.other_cells, ")");
  if (entry.others) {
    add(title, member.name, *entry.others);
  } else {
    table.row({{title}, {}, {member.name, Ink::Dim}, {"each at its default", Ink::Dim}});
  }
}

Json member_value_json(const Rules& rules, const MemberReading& reading) {
  if (!reading.value) return nullptr;
  Json kinds = Json::array();
  for (const Id kind : reading.linked_kinds) kinds.push_back(rules.kinds[kind].name);
  if (reading.form == Form::List) return kinds;
  return kinds.empty() ? extent_json(rules, rules.member(reading.member).type, *reading.value) : kinds[0];
}

Json member_reading_json(const Rules& rules, const EntityNames& names, const MemberReading& reading) {
  const Member& member = rules.member(reading.member);
  Json object{{"name", member.name},
              {"label", member.title()},
              {"form", form_name(reading.form)},
              {"value", member_value_json(rules, reading)},
              {"text", member_text(rules, names, reading)}};
  if (reading.form == Form::List) {
    Json& items = object["items"] = Json::array();
    for (const Value entity : reading.linked) items.push_back(names.of(entity));
  }
  if (reading.base) object["base"] = value_json(rules, member.type, *reading.base);
  if (reading.form == Form::Pool && reading.value) {
    object["min"] = number_json(reading.bounds.low);
    object["max"] = number_json(reading.bounds.high);
  }
  if (reading.form == Form::Slot) object["used"] = number_json(reading.used);
  if (reading.fault) object["error"] = reading.fault->message;
  return object;
}

Json entry_json(const Rules& rules, const EntityNames& names, const SheetEntry& entry) {
  Json object = member_reading_json(rules, names, entry);
  if (rules.members[entry.member].cell_count == 0) return object;
  Json& cells = object["cells"] = Json::array();
  for (const MemberReading& cell : entry.cells) cells.push_back(member_reading_json(rules, names, cell));
  object["other_cells"] = entry.other_cells;
  if (entry.others) {
    Json& others = object["others"] = member_reading_json(rules, names, *entry.others);
    others.erase("name");
    others.erase("label");
  }
  return object;
}

}  // namespace

std::string phase_label(const Effect& effect, size_t phase) {
  const bool is_named = phase < effect.phases.size() && !effect.phases[phase].title().empty();
  return is_named ? effect.phases[phase].title() : join("phase ", phase + 1, " of ", effect.phases.size());
}

std::string effect_state(const Rules& rules, const EffectReading& effect, bool all_parameters) {
  const InstanceInfo& info = effect.info;
  const Effect& declared = rules.effects[info.effect];
  std::string state;
  for (const Argument& parameter : effect.parameters) {
    const Expr* initial = declared.binding(parameter.id)->formula;
    if (!all_parameters && initial && initial->node == Node::Constant && initial->value == parameter.value) continue;
    const Field& field = rules.fields[parameter.id];
    add_to_list(state, join(field.name, " = ", brief_value(rules, field.domain.type, parameter.value, field.display)));
  }
  if (info.stacks != 1 || declared.formula(ClauseKind::StacksUpTo))
    add_to_list(state, counted(static_cast<size_t>(info.stacks), "stack"));
  if (!declared.phases.empty()) add_to_list(state, phase_label(declared, static_cast<size_t>(info.phase)));
  add_to_list(state, time_left(rules, info.remaining));
  if (!info.active) add_to_list(state, "not active");
  return state;
}

std::string character_text(const Rules& rules, const Character& character, const EntityNames& names,
                           std::string_view title, const Style& style) {
  std::string out = style.paint(Ink::Bold, title);
  if (character.time > 0) out += style.paint(Ink::Dim, "  after " + format_duration(rules, to_units(character.time)));
  out += "\n";

  constexpr std::array<std::pair<Form, std::string_view>, 6> sections{{{Form::Input, "Inputs"},
                                                                       {Form::Pool, "Pools"},
                                                                       {Form::Stat, "Stats"},
                                                                       {Form::Roll, "Rolls"},
                                                                       {Form::Link, "Links"},
                                                                       {Form::Slot, "Slots"}}};
  TextTable members("lr", 2);
  for (const auto& [form, heading] : sections) {
    bool started = false;
    for (const SheetEntry& entry : character.members) {
      if ((entry.form == Form::List ? Form::Link : entry.form) != form) continue;
      if (!std::exchange(started, true)) members.line("\n" + style.paint(Ink::Bold, heading));
      add_member_rows(members, rules, names, entry);
    }
  }

  TextTable effects("", 2);
  if (!character.effects.empty()) effects.line("\n" + style.paint(Ink::Bold, "Effects"));
  for (const EffectReading& effect : character.effects) {
    const Effect& declared = rules.effects[effect.info.effect];
    std::string state = effect_state(rules, effect, effect.parameters.size() <= 3);
    if (effect.source_kind != no_id && bits_of(effect.info.source) != bits_of(effect.info.bearer)) {
      add_to_list(state, "from " + names.of(effect.info.source));
    }
    const Ink ink = effect.info.active ? Ink::Plain : Ink::Dim;
    effects.row({{declared.title(), ink}, {declared.name, Ink::Dim}, {state, ink}});
  }
  return out + members.render(style) + effects.render(style);
}

Json stats_json(const Rules& rules, const Character& character) {
  Json stats = Json::object();
  // Names are unique, and searching for each would make a large sheet slow.
  const auto add = [&](const MemberReading& reading) {
    stats.get_ref<Json::object_t&>().emplace_back(rules.member(reading.member).name, member_value_json(rules, reading));
  };
  for (const SheetEntry& entry : character.members) {
    if (entry.form == Form::Link || entry.form == Form::List || entry.form == Form::Slot) continue;
    if (!rules.members[entry.member].stores_cells()) add(entry);
    std::ranges::for_each(entry.cells, add);
  }
  return stats;
}

Json effect_json(const Rules& rules, const EffectReading& effect) {
  const InstanceInfo& info = effect.info;
  const Effect& declared = rules.effects[info.effect];
  Json parameters = Json::object();
  for (const Argument& parameter : effect.parameters) {
    const Field& field = rules.fields[parameter.id];
    parameters[field.name] = value_json(rules, field.domain.type, parameter.value);
  }
  return {{"name", declared.name},
          {"label", declared.title()},
          {"parameters", parameters},
          {"stacks", info.stacks},
          {"elapsed", time_json(info.elapsed)},
          {"remaining", time_json(info.remaining)},
          {"phase", declared.phases.empty() ? Json() : Json(phase_label(declared, static_cast<size_t>(info.phase)))},
          {"active", info.active},
          {"given", effect.given},
          {"source", effect.source_kind == no_id ? Json() : Json(rules.kinds[effect.source_kind].name)}};
}

void add_character(Json& object, const Rules& rules, const Character& character, const EntityNames& names) {
  object["kind"] = rules.kinds[character.kind].name;
  object["time"] = time_json(character.time);
  object["stats"] = stats_json(rules, character);
  Json& members = object["members"] = Json::array();
  for (const SheetEntry& entry : character.members) members.push_back(entry_json(rules, names, entry));
  Json& effects = object["effects"] = Json::array();
  for (const EffectReading& effect : character.effects) effects.push_back(effect_json(rules, effect));
}

}  // namespace sw
