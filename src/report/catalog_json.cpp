#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "analysis/setup/written_out.h"
#include "analysis/wording/phrases.h"
#include "analysis/wording/printer.h"
#include "report/catalog.h"
#include "report/shown.h"
#include "report/values.h"

namespace sw {
namespace {

bool is_constant(const Expr* expr) { return expr && expr->node == Node::Constant; }

Json written_json(const Expr* expr) { return expr ? Json(expr->place.excerpt()) : Json(); }

template <typename List>
Json name_json(const List& list, Id id) {
  return id == no_id ? Json() : Json(list[id].name);
}

template <typename List>
Json names_json(const List& list, const std::vector<Id>& ids) {
  Json names = Json::array();
  for (const Id id : ids) {
    if (!list[id].display.hidden && std::find(names.begin(), names.end(), list[id].name) == names.end())
      names.push_back(list[id].name);
  }
  return names;
}

// `add_details` adds to the JSON of each item that is kept.
template <typename List, typename Keeps, typename AddDetails>
Json items_json(const List& list, const Keeps& keeps, const AddDetails& add_details) {
  Json items = Json::array();
  for (const auto& item : list) {
    if (!keeps(item)) continue;
    items.push_back(named_json(item));
    add_details(items.back(), item);
  }
  return items;
}

Json parameter_json(const Rules& rules, const Named& named, const Domain& domain, const Expr* initial) {
  Json object = named_json(named);
  add_domain(object, rules, domain);
  if (is_constant(initial)) object["default"] = value_json(rules, domain.type, initial->value);
  object["formula"] = written_json(initial);
  object["required"] = initial == nullptr;
  object["percent"] = named.display.percent;
  return object;
}

Json parameters_json(const Rules& rules, const std::vector<Parameter>& parameters) {
  Json list = Json::array();
  for (const Parameter& parameter : parameters) {
    list.push_back(parameter_json(rules, parameter, parameter.local->domain, parameter.initial));
  }
  return list;
}

Json declared_member_json(const Rules& rules, Id kind, const Definition& definition) {
  const Member& member = rules.members[definition.member];
  Json object = named_json(member);
  if (definition.place.source) add_location(object, Location(definition.place));
  Domain domain = definition.domain;
  domain.type = member.type;
  add_domain(object, rules, domain);
  object["form"] = form_name(definition.form);
  object["kind"] = rules.kinds[shown_owner(rules, kind, member)].name;
  if (definition.form == Form::Input && is_constant(definition.base)) {
    object["default"] = value_json(rules, member.type, definition.base->value);
  }
  for (const auto& [cell, value] : cells_set_apart(rules, definition))
    object["cell_defaults"][rules.member(cell).name] = value_json(rules, member.type, value);
  object["formula"] = written_json(definition.base);
  object["percent"] = member.display.percent;
  object["decimals"] = member.display.decimals < 0 ? Json() : Json(member.display.decimals);
  object["lower_is_better"] = member.display.lower_is_better;
  object["cell_count"] = member.cell_count;
  if (member.form == Form::List) object["by"] = name_json(rules.members, member.reverses);
  object["context"] = parameters_json(rules, member.context);
  Json steps = Json::array();
  for (const Step& step : definition.steps) {
    steps.push_back({{"name", step.name}, {"label", step.title()}, {"layer", step.layer != no_id}});
  }
  object["steps"] = std::move(steps);
  return object;
}

// Adds to `modifiers` and `gives`.
void add_deeds_json(Json& object, const Rules& rules, const Effect& effect) {
  for (const Modifier* modifier : shown_modifiers(rules, effect)) {
    object["modifiers"].push_back({{"member", rules.members[modifier->member].name},
                                   {"path", modifier->path ? Json(Printer(rules).route(*modifier->path)) : Json()},
                                   {"text", Printer(rules).modifier(*modifier)}});
  }
  for (const Aura* aura : shown_auras(rules, effect)) {
    object["gives"].push_back({{"effect", rules.effects[aura->given].name},
                               {"path", Printer(rules).route(aura->path)},
                               {"text", Printer(rules).aura(*aura)}});
  }
}

Json kinds_json(const Rules& rules, const CatalogFilter& filter) {
  Json kinds = Json::array();
  for (Id id = 0; id < rules.kinds.size(); ++id) {
    const Kind& kind = rules.kinds[id];
    if (kind.display.hidden) continue;
    Json members = Json::array();
    for (const Definition* definition : kind.definitions) {
      if (filter.keeps_within(kind, rules.members[definition->member])) {
        members.push_back(declared_member_json(rules, id, *definition));
      }
    }
    if (members.empty() && !filter.keeps(kind)) continue;
    kinds.push_back(named_json(kind));
    kinds.back()["parent"] = name_json(rules.kinds, shown_parent(rules, id));
    Json& ancestors = kinds.back()["ancestors"] = Json::array();
    for (Id above = kind.parent; above != no_id; above = rules.kinds[above].parent)
      ancestors.push_back(rules.kinds[above].name);
    kinds.back()["members"] = std::move(members);
    for (const char* key : {"modifiers", "gives"}) kinds.back()[key] = Json::array();
    for (const Expr* body : kind.innate) add_deeds_json(kinds.back(), rules, rules.effects[body->id]);
  }
  return kinds;
}

void add_effect_details(Json& object, const Rules& rules, const Effect& effect) {
  constexpr std::array<std::string_view, 6> again{"refresh", "restart", "extend", "ignore", "separate", "handler"};
  Json parameters = Json::array();
  for (const Id field : effect.parameters) {
    parameters.push_back(
        parameter_json(rules, rules.fields[field], rules.fields[field].domain, effect.binding(field)->formula));
  }
  std::vector<Id> slots;
  std::vector<Id> modified;
  slots.reserve(effect.all(ClauseKind::Uses).size());
  modified.reserve(effect.modifiers.size());
  for (const Clause& use : effect.all(ClauseKind::Uses)) slots.push_back(use.subject);
  for (const Modifier* modifier : effect.modifiers) modified.push_back(modifier->member);

  object["abstract"] = effect.abstract;
  object["bearer"] = name_json(rules.kinds, effect.bearer);
  object["source"] = name_json(rules.kinds, effect.source);
  object["parents"] = names_json(rules.effects, shown_parents(rules, effect));
  object["families"] = names_json(rules.effects, effect.families);
  object["uses"] = names_json(rules.members, slots);
  object["modifies"] = names_json(rules.members, modified);
  object["lasts"] = describe_lasting(rules, effect);
  object["max_stacks"] = written_json(effect.formula(ClauseKind::StacksUpTo));
  object["again"] = again[static_cast<size_t>(effect.again)];
  object["max_copies"] = written_json(most_copies(effect));
  object["replaces"] = describe_clauses(rules, effect, ClauseKind::Replaces);
  object["pace"] = describe_clauses(rules, effect, ClauseKind::Pace);
  object["scaled_by"] = describe_clauses(rules, effect, ClauseKind::ScaledBy);
  object["parameters"] = std::move(parameters);
  for (const char* key : {"modifiers", "gives"}) object[key] = Json::array();
  add_deeds_json(object, rules, effect);
}

void add_enum_details(Json& object, const Rules& rules, const Enum& declared) {
  const std::vector<const Attribute*> shown = shown_fields(rules, declared);
  Json& fields = object["fields"] = Json::array();
  for (const Attribute* field : shown) {
    add_domain(fields.emplace_back(named_json(*field)), rules, field->domain);
    fields.back()["percent"] = field->display.percent;
  }
  Json& members = object["members"] = Json::array();
  for (size_t i = 0; i < declared.members.size(); ++i) {
    if (declared.members[i].display.hidden) continue;
    Json& values = members.emplace_back(named_json(declared.members[i]))["values"] = Json::object();
    for (const Attribute* field : shown) values[field->name] = value_json(rules, field->domain.type, field->values[i]);
  }
}

void add_preset_details(Json& object, const Rules& rules, const Expr& creation) {
  Json inputs = Json::object();
  for (const Assignment& argument : creation.arguments) {
    const Member& member = rules.member(argument.id);
    if (is_constant(argument.value) && !member.display.hidden)
      inputs[member.name] = value_json(rules, member.type, argument.value->value);
  }
  const Who whole = written_out(rules, creation);
  Json links = Json::object();
  for (const auto& [name, value] : whole.head.arguments) {
    const Id id = rules.find_member(creation.id, name);
    if (id == no_id || rules.members[id].display.hidden) continue;
    if (rules.members[id].form == Form::Link || rules.members[id].form == Form::List) links[name] = value;
  }
  Json effects = Json::array();
  Json calls = Json::array();
  const std::vector<const Expr*> worn = worn_by(rules, creation);
  for (size_t i = 0; i < worn.size(); ++i) {
    const Effect& effect = rules.effects[worn[i]->id];
    if (!is_shown(rules, effect)) continue;
    effects.push_back(effect.name);
    calls.push_back(effect_call_json(rules, whole.effects[i]));
  }
  object["kind"] = rules.kinds[creation.id].name;
  object["inputs"] = std::move(inputs);
  object["links"] = std::move(links);
  object["effects"] = std::move(effects);
  object["calls"] = std::move(calls);
}

}  // namespace

void add_catalog_heading(Json& object, const Pack& pack, const CatalogFilter& filter) {
  const auto keeps = [&](const Named& named) { return filter.keeps(named); };
  object["name"] = pack.rules.name;
  object["title"] = pack.rules.title;
  object["doc"] = pack.rules.doc;
  object["revisions"] = items_json(pack.revisions, keeps, [](Json& item, const Revision& revision) {
    item["date"] = revision.date;
    item["applied"] = revision.applied;
  });
  object["variants"] =
      items_json(pack.variants, keeps, [](Json& item, const Variant& variant) { item["applied"] = variant.applied; });
}

void add_catalog(Json& object, const Pack& pack, const CatalogFilter& filter) {
  const Rules& rules = pack.rules;
  const auto keeps = [&](const Named& named) { return filter.keeps(named); };

  add_catalog_heading(object, pack, filter);
  object["clock"] = rules.counts_turns ? "turns" : "seconds";
  Json& files = object["files"] = Json::array();
  for (const Source& source : pack.sources) files.push_back(source.name());
  object["enums"] = items_json(
      rules.enums, [&](const Enum& declared) { return filter.keeps_enum(rules, declared); },
      [&](Json& item, const Enum& declared) { add_enum_details(item, rules, declared); });
  object["constants"] = items_json(rules.constants, keeps, [&](Json& item, const Constant& constant) {
    add_domain(item, rules, {constant.type});
    item["value"] = value_json(rules, constant.type, constant.value);
  });
  object["tables"] = items_json(rules.tables, keeps, [&](Json& item, const Table& table) {
    item["parameters"] = parameters_json(rules, table.parameters);
    item["linear"] = table.linear;
  });
  object["layers"] = items_json(rules.layers, keeps, [&](Json& item, const Layer& layer) {
    item["base"] = layer_base_name(layer.base);
    item["lines"] = Printer(rules).layer_lines(layer);
  });
  object["functions"] = items_json(rules.functions, keeps, [&](Json& item, const Function& function) {
    add_domain(item, rules, {function.body->type});
    item["parameters"] = parameters_json(rules, function.parameters);
  });
  object["events"] = items_json(rules.events, keeps, [&](Json& item, const Event& event) {
    item["parameters"] = parameters_json(rules, event.parameters);
  });
  object["actions"] = items_json(rules.actions, keeps, [&](Json& item, const Action& action) {
    add_domain(item, rules, {action.result});
    item["scenario"] = action.scenario;
    item["parameters"] = parameters_json(rules, action.parameters);
  });
  object["presets"] = items_json(
      rules.presets, [&](const Preset& preset) { return filter.keeps_preset(rules, preset); },
      [&](Json& item, const Preset& preset) { add_preset_details(item, rules, *preset.creation); });
  object["kinds"] = kinds_json(rules, filter);
  object["effects"] = items_json(
      rules.effects, [&](const Effect& effect) { return filter.keeps_effect(rules, effect); },
      [&](Json& item, const Effect& effect) { add_effect_details(item, rules, effect); });
}

}  // namespace sw
