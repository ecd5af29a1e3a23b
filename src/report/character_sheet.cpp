#include "report/character_sheet.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "analysis/wording/phrases.h"
#include "base/text.h"
#include "report/formats/document.h"
#include "report/text_table.h"
#include "report/values.h"

namespace sw {
namespace {

std::string member_text(const Voice& voice, const EntityNames& names, const MemberReading& reading) {
  const Rules& rules = voice.rules;
  const Member& member = rules.member(reading.member);
  if (!reading.value) return reading.fault ? rules.say("fault") : "-";
  if (reading.form == Form::List) return reading.linked.empty() ? rules.say("none") : join(reading.linked.size());
  if (!reading.linked.empty()) return names.of(reading.linked[0]);
  std::string text = voice.value(member.type, *reading.value, member.display);
  if (reading.form == Form::Slot) text = rules.say("{} of {}", brief_number(reading.used), text);
  if (const Value top = reading.bounds.high; reading.form == Form::Pool && top != infinity)
    text += " / " + voice.value(member.type, {top, top}, member.display);
  return voice.marked(std::move(text), voice.is_for_page() && voice.grounds().under_member(reading.member).is_assumed);
}

std::string member_remark(const Voice& voice, const EntityNames& names, const MemberReading& reading) {
  const Rules& rules = voice.rules;
  const Member& member = rules.member(reading.member);
  if (reading.fault) return reading.fault->message;
  if (reading.form == Form::List) {
    constexpr size_t most_named = 8;
    std::vector<std::string> items(reading.linked.size());
    std::ranges::transform(reading.linked, items.begin(), [&](Value entity) { return names.of(entity); });
    return and_list(items, most_named);
  }
  std::string remark;
  if (reading.base)
    remark = rules.say("base {}", voice.value(member.type, {*reading.base, *reading.base}, member.display));
  for (const Parameter& parameter : member.context) {
    if (!parameter.initial) {
      add_to_list(remark, rules.say("needs {}", voice.name(parameter)));
    } else if (reading.value) {
      add_to_list(remark, voice.setting(parameter, voice.formula(*parameter.initial)));
    }
  }
  return remark;
}

struct SheetRow {
  std::string title;
  std::string value;
  std::string name;
  std::string remark;
  bool stands_out = false;  // A member that faults, or an effect that is not active.
};

struct SheetSection {
  std::string heading;
  std::vector<SheetRow> rows;
};

void add_member_rows(std::vector<SheetRow>& rows, const Voice& voice, const EntityNames& names,
                     const SheetEntry& entry) {
  const Rules& rules = voice.rules;
  const auto add = [&](std::string title, std::string name, const MemberReading& reading) {
    rows.push_back({std::move(title), member_text(voice, names, reading), std::move(name),
                    member_remark(voice, names, reading), reading.fault.has_value()});
  };
  const Member& member = rules.members[entry.member];
  if (member.cell_count == 0) add(member.title(), member.name, entry);
  for (const MemberReading& cell : entry.cells)
    add(rules.member(cell.member).title(), rules.member(cell.member).name, cell);
  if (entry.other_cells == 0) return;
  const std::string title = entry.cells.empty() ? rules.say("{} (all {})", member.title(), entry.other_cells)
                                                : rules.say("{} (the other {})", member.title(), entry.other_cells);
  if (entry.others) {
    add(title, member.name, *entry.others);
  } else {
    rows.push_back({title, {}, member.name, rules.say("each at its default")});
  }
}

std::vector<SheetSection> member_sections(const Voice& voice, const Character& character, const EntityNames& names) {
  constexpr std::array<std::pair<Form, Phrase>, 6> forms{{{Form::Input, Phrase{"Inputs"}},
                                                          {Form::Pool, Phrase{"Pools"}},
                                                          {Form::Stat, Phrase{"Stats"}},
                                                          {Form::Roll, Phrase{"Rolls"}},
                                                          {Form::Link, Phrase{"Links"}},
                                                          {Form::Slot, Phrase{"Slots"}}}};
  std::vector<SheetSection> sections;
  for (const auto& [form, heading] : forms) {
    SheetSection section{voice.rules.say(heading)};
    for (const SheetEntry& entry : character.members) {
      if ((entry.form == Form::List ? Form::Link : entry.form) == form)
        add_member_rows(section.rows, voice, names, entry);
    }
    if (!section.rows.empty()) sections.push_back(std::move(section));
  }
  return sections;
}

std::vector<SheetRow> effect_rows(const Voice& voice, const Character& character, const EntityNames& names) {
  const Rules& rules = voice.rules;
  std::vector<SheetRow> rows;
  for (const EffectReading& effect : character.effects) {
    const Effect& declared = rules.effects[effect.info.effect];
    std::string state = effect_state(voice, effect, effect.parameters.size() <= 3);
    if (effect.source_kind != no_id && bits_of(effect.info.source) != bits_of(effect.info.bearer))
      add_to_list(state, rules.say("from {}", names.of(effect.info.source)));
    rows.push_back({declared.title(), {}, declared.name, std::move(state), !effect.info.active});
  }
  return rows;
}

std::string sheet_text(const Rules& rules, const std::vector<SheetSection>& sections,
                       const std::vector<SheetRow>& borne, const Style& style) {
  TextTable members("lr", 2);
  for (const SheetSection& section : sections) {
    members.line("\n" + style.paint(Ink::Bold, section.heading));
    for (const SheetRow& row : section.rows) {
      members.row({{row.title},
                   {row.value, row.stands_out ? Ink::Bad : Ink::Accent},
                   {row.name, Ink::Dim},
                   {row.remark, row.stands_out ? Ink::Bad : Ink::Dim}});
    }
  }
  TextTable effects("", 2);
  if (!borne.empty()) effects.line("\n" + style.paint(Ink::Bold, rules.say("Effects")));
  for (const SheetRow& row : borne) {
    const Ink ink = row.stands_out ? Ink::Dim : Ink::Plain;
    effects.row({{row.title, ink}, {row.name, Ink::Dim}, {row.remark, ink}});
  }
  return members.render(style) + effects.render(style);
}

// One table, without the names that only the rules use.
Document sheet_document(const Rules& rules, const std::vector<SheetSection>& sections,
                        const std::vector<SheetRow>& borne, std::string caption) {
  Document page;
  Rows rows = {{{rules.say("Stat")}, {rules.say("Value")}, {rules.say("Notes")}}};
  for (const SheetSection& section : sections) {
    for (const SheetRow& row : section.rows) rows.push_back({{row.title}, {row.value}, {row.remark}});
  }
  drop_empty_columns(rows);
  if (rows.size() > 1) page.grid(std::move(rows), "lr", {std::move(caption)});
  rows = {{{rules.say("Effect")}, {rules.say("Notes")}}};
  for (const SheetRow& row : borne) rows.push_back({{row.title}, {row.remark}});
  drop_empty_columns(rows);
  if (rows.size() > 1) page.grid(std::move(rows));
  return page;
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
              {"text", member_text(Voice(rules), names, reading)}};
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

std::string phase_label(const Rules& rules, const Effect& effect, size_t phase) {
  const bool is_named = phase < effect.phases.size() && !effect.phases[phase].title().empty();
  return is_named ? effect.phases[phase].title() : rules.say("phase {} of {}", phase + 1, effect.phases.size());
}

std::string effect_state(const Voice& voice, const EffectReading& effect, bool all_parameters) {
  const Rules& rules = voice.rules;
  const InstanceInfo& info = effect.info;
  const Effect& declared = rules.effects[info.effect];
  std::string state;
  for (const Argument& parameter : effect.parameters) {
    const Expr* initial = declared.binding(parameter.id)->formula;
    if (!all_parameters && initial && initial->node == Node::Constant && initial->value == parameter.value) continue;
    const Field& field = rules.fields[parameter.id];
    const std::string value = voice.value(field.domain.type, {parameter.value, parameter.value}, field.display);
    const bool is_assumed = voice.is_for_page() && voice.grounds().under_field(parameter.id).is_assumed;
    add_to_list(state, voice.setting(field, voice.marked(value, is_assumed)));
  }
  if (info.stacks != 1 || declared.formula(ClauseKind::StacksUpTo))
    add_to_list(state, rules.say_counted("{} stack", "{} stacks", info.stacks));
  if (!declared.phases.empty()) add_to_list(state, phase_label(rules, declared, static_cast<size_t>(info.phase)));
  const bool is_time_assumed =
      voice.is_for_page() && info.remaining != never && voice.grounds().under_duration(info.effect).is_assumed;
  add_to_list(state, voice.marked(time_left(rules, info.remaining), is_time_assumed));
  if (!info.active) add_to_list(state, rules.say("not active"));
  return state;
}

std::string render_character(const Voice& voice, const Character& character, const EntityNames& names,
                             std::string_view title, std::string_view format, const Style& style) {
  const Rules& rules = voice.rules;
  const std::vector<SheetSection> sections = member_sections(voice, character, names);
  const std::vector<SheetRow> borne = effect_rows(voice, character, names);
  const std::string after =
      character.time > 0 ? rules.say("after {}", format_duration(rules, to_units(character.time))) : "";
  if (format != "text") {
    const std::string caption = join(title, after.empty() ? "" : ", ", after);
    return render_document(sheet_document(rules, sections, borne, caption), format, style);
  }
  return join(style.paint(Ink::Bold, title), style.paint(Ink::Dim, after.empty() ? "" : "  " + after), "\n",
              sheet_text(rules, sections, borne, style));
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
  return {
      {"name", declared.name},
      {"label", declared.title()},
      {"parameters", parameters},
      {"stacks", info.stacks},
      {"elapsed", time_json(info.elapsed)},
      {"remaining", time_json(info.remaining)},
      {"phase", declared.phases.empty() ? Json() : Json(phase_label(rules, declared, static_cast<size_t>(info.phase)))},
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
