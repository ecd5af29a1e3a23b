#include "report/bindings/interface.h"

#include <map>

#include "base/text.h"

namespace sw {
namespace {

std::string type_signature(const Rules& rules, Type type) {
  const auto of = [&](std::string_view word, const auto& list) {
    return type.of == no_id ? std::string(word) : join(word, " ", list[type.of].name);
  };
  switch (type.tag) {
    case Type::Number: return "number";
    case Type::Bool: return "bool";
    case Type::Enum: return of("enum", rules.enums) + (type.optional ? " or none" : "");
    case Type::Set: return of("set", rules.enums);
    case Type::List:
    case Type::Entity: return of("entity", rules.kinds);
    case Type::Instance: return of("instance", rules.effects);
    case Type::Dice: return "dice";
    case Type::Text: return "text";
    case Type::Effect: return of("effect", rules.effects);
    case Type::Error:
    case Type::Void:
    case Type::None:
    case Type::Event:
    case Type::Die: break;
  }
  return "none";
}

std::pair<Export::Role, std::string_view> role_and_word(Form form) {
  switch (form) {
    case Form::Input: return {Export::Stored, "input"};
    case Form::Stat: return {Export::Stat, "stat"};
    case Form::Roll: return {Export::Roll, "roll"};
    case Form::Pool: return {Export::Stored, "pool"};
    case Form::Link: return {Export::Stored, "link"};
    case Form::Slot: return {Export::Stat, "slot"};
    case Form::List: break;
  }
  return {Export::Many, "many"};
}

const Named& stacks_parameter() {
  static const Named stacks{.name = "stacks"};
  return stacks;
}

class InterfaceBuilder {
 public:
  explicit InterfaceBuilder(HostInterface& built) : built_(built), rules_(built.rules) {}

  void build() {
    add_kinds();
    add_group("presets", rules_.presets, [&](const Preset& preset) {
      const Id kind = preset.creation->id;
      return Export{&preset, Export::Preset, "of " + rules_.kinds[kind].name, {Type::Entity, kind}};
    });
    add_group("effects", std::span(rules_.effects).first(rules_.declared_effects()), [&](const Effect& effect) {
      return Export{.named = &effect,
                    .role = effect.abstract ? Export::Family : Export::Effect,
                    .signature = join(effect.abstract ? "abstract for " : "for ", rules_.kinds[effect.bearer].name),
                    .parameters = list_of(effect)};
    });
    add_group("events", rules_.events, [&](const Event& event) {
      const Id list = add_list(event.name + "_event", event.parameters);
      if (list != no_id) built_.parameter_lists[list].is_read = true;
      return typed(event, Export::Event, {Type::Void}, list);
    });
    add_group("actions", rules_.actions, [&](const Action& action) {
      if (action.scenario) return Export{};
      return typed(action, Export::Action, action.result, add_list(action.name + "_action", action.parameters));
    });
    add_group("functions", rules_.functions, [&](const Function& function) {
      const Id list = add_list(function.name + "_function", function.parameters);
      return typed(function, Export::Function, function.body->type, list);
    });
    add_group("constants", rules_.constants,
              [&](const Constant& constant) { return typed(constant, Export::Constant, constant.type); });
    add_group("layers", rules_.layers, [&](const Layer& layer) { return typed(layer, Export::Layer, {Type::Void}); });
    add_group("enums", rules_.enums, [&](const Enum& declared) {
      const auto id = static_cast<Id>(&declared - rules_.enums.data());
      return Export{&declared, Export::Enum, "none", {Type::Enum, id}, list_of(declared)};
    });
  }

 private:
  [[nodiscard]] Export typed(const Named& named, Export::Role role, Type type, Id parameters = no_id) const {
    return {&named, role, type_signature(rules_, type), type, parameters};
  }

  // `make` leaves one out by giving no name.
  template <typename List, typename Make>
  void add_group(std::string name, const List& declared, Make make) {
    ExportGroup group{std::move(name)};
    for (const auto& each : declared) {
      if (Export item = make(each); item.named) group.items.push_back(std::move(item));
    }
    if (!group.items.empty()) built_.groups.push_back(std::move(group));
  }

  void add_kinds() {
    for (const Kind& kind : rules_.kinds) {
      built_.kinds.push_back({&kind, kind.parent == no_id ? "" : "of " + rules_.kinds[kind.parent].name});
    }
    for (const Member& member : rules_.members) {
      // A look-up by name finds the other member, and never such a slot.
      if (member.form == Form::Slot && rules_.find_member(member.kind, member.name) != no_id) continue;
      const auto [role, word] = role_and_word(member.form);
      const std::string list = join(rules_.kinds[member.kind].name, "_", member.name, "_context");
      Export item = typed(member, role, member.type, add_list(list, member.context));
      item.signature = join(word, " ", item.signature);
      item.has_cells = member.cell_count > 0;
      built_.kinds[member.kind].members.push_back(std::move(item));
    }
  }

  Id add(ParameterList list) {
    if (list.parameters.empty()) return no_id;
    built_.parameter_lists.push_back(std::move(list));
    return static_cast<Id>(built_.parameter_lists.size() - 1);
  }

  Id add_list(std::string name, const std::vector<Parameter>& parameters) {
    ParameterList list{std::move(name)};
    for (const Parameter& parameter : parameters) {
      list.parameters.push_back(typed(parameter, Export::Parameter, parameter.local->domain.type));
      list.parameters.back().required = !parameter.initial;
    }
    return add(std::move(list));
  }

  Id list_of(const Enum& declared) {
    ParameterList list{.name = declared.name + "_enum", .is_given = false, .is_read = true};
    for (const Id id : declared.attributes) {
      list.parameters.push_back(typed(rules_.attributes[id], Export::Parameter, rules_.attributes[id].domain.type));
    }
    return add(std::move(list));
  }

  Id list_of(const Effect& effect) {
    std::vector<std::pair<Id, bool>> fields;
    fields.reserve(effect.parameters.size());
    for (const Id field : effect.parameters) fields.emplace_back(field, effect.binding(field)->required);
    const bool has_stacks = rules_.find_field(static_cast<Id>(&effect - rules_.effects.data()), "stacks") == no_id;
    const auto [known, is_new] = effect_lists_.try_emplace({fields, has_stacks}, no_id);
    if (!is_new) return known->second;

    ParameterList list{"plain_effect"};
    for (const auto& [id, required] : fields) {
      const Field& field = rules_.fields[id];
      list.name = rules_.effects[field.effect].name + "_effect";
      list.parameters.push_back(typed(field, Export::Parameter, field.domain.type));
      list.parameters.back().required = required;
    }
    if (has_stacks) list.parameters.push_back(typed(stacks_parameter(), Export::Parameter, number_type));
    return known->second = add(std::move(list));
  }

  HostInterface& built_;
  const Rules& rules_;
  std::map<std::pair<std::vector<std::pair<Id, bool>>, bool>, Id> effect_lists_;
};

}  // namespace

HostInterface::HostInterface(const Rules& declared) : rules(declared) { InterfaceBuilder(*this).build(); }

std::string position_signature(size_t position) { return join("at ", position); }

}  // namespace sw
