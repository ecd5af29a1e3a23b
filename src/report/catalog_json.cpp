#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "analysis/wording/phrases.h"
#include "report/catalog.h"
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
    if (std::find(names.begin(), names.end(), list[id].name) == names.end()) names.push_back(list[id].name);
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
  return object;
}

Json parameters_json(const Rules& rules, const std::vector<Parameter>& parameters) {
  Json list = Json::array();
  for (const Parameter& parameter : parameters) {
    list.push_back(parameter_json(rules, parameter, parameter.local->domain, parameter.initial));
  }
  return list;
}

Json declared_member_json(const Rules& rules, const Definition& definition) {
  const Member& member = rules.members[definition.member];
  Json object = named_json(member);
  if (definition.place.source) add_location(object, Location(definition.place));
  Domain domain = definition.domain;
  domain.type = member.type;
  add_domain(object, rules, domain);
  object["form"] = form_name(definition.form);
  object["kind"] = rules.kinds[member.kind].name;
  if (definition.form == Form::Input && is_constant(definition.base)) {
    object["default"] = value_json(rules, member.type, definition.base->value);
  }
  object["formula"] = written_json(definition.base);
  object["percent"] = member.display.percent;
  object["decimals"] = member.display.decimals < 0 ? Json() : Json(member.display.decimals);
  object["context"] = parameters_json(rules, member.context);
  Json steps = Json::array();
  for (const Step& step : definition.steps) {
    steps.push_back({{"name", step.name}, {"label", step.title()}, {"layer", step.layer != no_id}});
  }
  object["steps"] = std::move(steps);
  return object;
}

Json kinds_json(const Rules& rules, const CatalogFilter& filter) {
  Json kinds = Json::array();
  for (const Kind& kind : rules.kinds) {
    Json members = Json::array();
    for (const Definition* definition : kind.definitions) {
      if (filter.keeps_within(kind, rules.members[definition->member])) {
        members.push_back(declared_member_json(rules, *definition));
      }
    }
    if (members.empty() && !filter.keeps(kind)) continue;
    kinds.push_back(named_json(kind));
    kinds.back()["parent"] = name_json(rules.kinds, kind.parent);
    kinds.back()["members"] = std::move(members);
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
  object["parents"] = names_json(rules.effects, effect.parents);
  object["families"] = names_json(rules.effects, effect.families);
  object["uses"] = names_json(rules.members, slots);
  object["modifies"] = names_json(rules.members, modified);
  object["lasts"] = describe_lasting(rules, effect);
  object["max_stacks"] = written_json(effect.formula(ClauseKind::StacksUpTo));
  object["again"] = again[static_cast<size_t>(effect.again)];
  object["parameters"] = std::move(parameters);
}

void add_preset_details(Json& object, const Rules& rules, const Expr& creation) {
  Json inputs = Json::object();
  for (const Assignment& argument : creation.arguments) {
    const Member& member = rules.members[argument.id];
    if (is_constant(argument.value)) inputs[member.name] = value_json(rules, member.type, argument.value->value);
  }
  Json effects = Json::array();
  for (const Expr* application : creation.operands) effects.push_back(rules.effects[application->id].name);
  object["kind"] = rules.kinds[creation.id].name;
  object["inputs"] = std::move(inputs);
  object["effects"] = std::move(effects);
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
  const auto keep_all = [](const Named&) { return true; };
  const auto no_details = [](Json&, const Named&) {};

  add_catalog_heading(object, pack, filter);
  object["clock"] = rules.counts_turns ? "turns" : "seconds";
  Json& files = object["files"] = Json::array();
  for (const Source& source : pack.sources) files.push_back(source.name());
  object["enums"] = items_json(rules.enums, keeps, [&](Json& item, const Enum& declared) {
    item["members"] = items_json(declared.members, keep_all, no_details);
  });
  object["constants"] = items_json(rules.constants, keeps, [&](Json& item, const Constant& constant) {
    add_domain(item, rules, {constant.type});
    item["value"] = value_json(rules, constant.type, constant.value);
  });
  object["tables"] = items_json(rules.tables, keeps, no_details);
  object["layers"] = items_json(rules.layers, keeps, no_details);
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
      rules.presets,
      [&](const Preset& preset) { return filter.keeps_within(rules.kinds[preset.creation->id], preset); },
      [&](Json& item, const Preset& preset) { add_preset_details(item, rules, *preset.creation); });
  object["kinds"] = kinds_json(rules, filter);
  object["effects"] = items_json(
      rules.effects, [&](const Effect& effect) { return filter.keeps_effect(rules, effect); },
      [&](Json& item, const Effect& effect) { add_effect_details(item, rules, effect); });
}

}  // namespace sw
