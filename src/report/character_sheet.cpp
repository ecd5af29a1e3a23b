#include "report/character_sheet.h"

#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/text_table.h"
#include "report/values.h"

namespace sw {
namespace {

std::string member_text(const Rules& rules, const MemberReading& reading) {
  const Member& member = rules.members[reading.member];
  if (!reading.value) return reading.fault ? "fault" : "-";
  if (reading.linked_kind != no_id) return rules.kinds[reading.linked_kind].name;
  std::string text = brief_extent(rules, member.type, *reading.value, member.display);
  if (reading.form == Form::Slot) return join(brief_number(reading.used), " of ", text);
  if (reading.form != Form::Pool || reading.bounds.high == infinity) return text;
  return join(text, " / ", brief_value(rules, member.type, reading.bounds.high, member.display));
}

std::string member_remark(const Rules& rules, const MemberReading& reading) {
  const Member& member = rules.members[reading.member];
  if (reading.fault) return reading.fault->message;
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

Json member_value_json(const Rules& rules, const MemberReading& reading) {
  if (reading.linked_kind != no_id) return rules.kinds[reading.linked_kind].name;
  return reading.value ? extent_json(rules, rules.members[reading.member].type, *reading.value) : Json();
}

Json member_reading_json(const Rules& rules, const MemberReading& reading) {
  const Member& member = rules.members[reading.member];
  Json object{{"name", member.name},
              {"label", member.title()},
              {"form", form_name(reading.form)},
              {"value", member_value_json(rules, reading)},
              {"text", member_text(rules, reading)}};
  if (reading.base) object["base"] = value_json(rules, member.type, *reading.base);
  if (reading.form == Form::Pool && reading.value) {
    object["min"] = number_json(reading.bounds.low);
    object["max"] = number_json(reading.bounds.high);
  }
  if (reading.form == Form::Slot) object["used"] = number_json(reading.used);
  if (reading.fault) object["error"] = reading.fault->message;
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
    add_to_list(state, join(field.name, " = ", brief_value(rules, field.domain.type, parameter.value)));
  }
  if (info.stacks != 1 || declared.formula(ClauseKind::StacksUpTo))
    add_to_list(state, counted(static_cast<size_t>(info.stacks), "stack"));
  if (!declared.phases.empty()) add_to_list(state, phase_label(declared, static_cast<size_t>(info.phase)));
  add_to_list(state, time_left(rules, info.remaining));
  if (!info.active) add_to_list(state, "not active");
  return state;
}

std::string character_text(const Rules& rules, const Character& character, std::string_view title, const Style& style) {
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
    for (const MemberReading& reading : character.members) {
      if (reading.form != form) continue;
      if (!std::exchange(started, true)) members.line("\n" + style.paint(Ink::Bold, heading));
      const Member& member = rules.members[reading.member];
      members.row({{member.title()},
                   {member_text(rules, reading), reading.fault ? Ink::Bad : Ink::Accent},
                   {member.name, Ink::Dim},
                   {member_remark(rules, reading), reading.fault ? Ink::Bad : Ink::Dim}});
    }
  }

  TextTable effects("", 2);
  if (!character.effects.empty()) effects.line("\n" + style.paint(Ink::Bold, "Effects"));
  for (const EffectReading& effect : character.effects) {
    const Effect& declared = rules.effects[effect.info.effect];
    std::string state = effect_state(rules, effect, effect.parameters.size() <= 3);
    if (effect.source_kind != no_id && bits_of(effect.info.source) != bits_of(effect.info.bearer)) {
      add_to_list(state, "from " + rules.kinds[effect.source_kind].name);
    }
    const Ink ink = effect.info.active ? Ink::Plain : Ink::Dim;
    effects.row({{declared.title(), ink}, {declared.name, Ink::Dim}, {state, ink}});
  }
  return out + members.render(style) + effects.render(style);
}

Json stats_json(const Rules& rules, const Character& character) {
  Json stats = Json::object();
  for (const MemberReading& reading : character.members) {
    if (reading.form == Form::Link || reading.form == Form::Slot) continue;
    // Names are unique, and searching for each would make a large sheet slow.
    stats.get_ref<Json::object_t&>().emplace_back(rules.members[reading.member].name,
                                                  member_value_json(rules, reading));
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
          {"source", effect.source_kind == no_id ? Json() : Json(rules.kinds[effect.source_kind].name)}};
}

void add_character(Json& object, const Rules& rules, const Character& character) {
  object["kind"] = rules.kinds[character.kind].name;
  object["time"] = time_json(character.time);
  object["stats"] = stats_json(rules, character);
  Json& members = object["members"] = Json::array();
  for (const MemberReading& reading : character.members) members.push_back(member_reading_json(rules, reading));
  Json& effects = object["effects"] = Json::array();
  for (const EffectReading& effect : character.effects) effects.push_back(effect_json(rules, effect));
}

}  // namespace sw
