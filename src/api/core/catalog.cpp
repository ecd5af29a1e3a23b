#include "api/core/catalog.h"

#include "base/digest.h"
#include "base/number.h"

namespace sw::api {

void Catalog::fill(const Pack& pack) {
  rules_ = &pack.rules;
  // An effect's parameters come first, so that their positions are the core's field ids.
  add_effects();
  add_entities();
  add_calls();
  add_values();
  for (const Layer& layer : rules_->layers) add(SW_LAYER, layer);
  for (const Revision& revision : pack.revisions) add(SW_REVISION, revision).about.value = truth(revision.applied);
  for (const Variant& variant : pack.variants) add(SW_VARIANT, variant).about.value = truth(variant.applied);
  // An id rests on its owner's.
  for (const sw_sort sort : {SW_KIND, SW_PRESET, SW_EFFECT, SW_EVENT, SW_ACTION, SW_FUNCTION, SW_LAYER, SW_ENUM,
                             SW_REVISION, SW_VARIANT, SW_MEMBER, SW_PARAMETER, SW_CONSTANT, SW_PHASE})
    assign_ids(sort);
  for (std::vector<Item>& items : items_) {
    for (Item& named : items) {
      for (sw_id* other : {&named.about.owner, &named.about.type_of, &named.about.indexed}) *other = resolved(*other);
    }
  }
}

Catalog::Item& Catalog::add(sw_sort sort, const Named& named, sw_id owner) {
  const sw_id own_id = pending(sort, count(sort));
  Item& added = items_[sort].emplace_back();
  added.named = &named;
  sw_declaration& about = added.about;
  about.id = own_id;
  about.owner = owner;
  about.sort = sort;
  about.name = lend(named.name);
  about.label = lend(named.label.empty() ? titles_.emplace_back(named.title()) : named.label);
  about.doc = lend(named.doc);
  const Source* source = named.place.source;
  about.file = source ? lend(source->name()) : empty_string;
  about.line = source ? source->line_at(named.place.begin) : 0;
  about.is_hidden = named.display.hidden;
  about.lower_is_better = named.display.lower_is_better;
  added.display = named.display;
  about.low = -infinity;
  about.high = infinity;
  return added;
}

void Catalog::set_type(Item& typed, const Domain& domain) const {
  typed.type = domain.type;
  sw_declaration& about = typed.about;
  about.whole = domain.whole;
  about.is_optional = domain.type.optional;
  about.low = domain.low;
  about.high = domain.high;
  const auto is = [&](sw_type type, sw_sort of) {
    about.type = type;
    about.type_of = pending(of, domain.type.of);
  };
  switch (domain.type.tag) {
    case Type::Number: about.type = SW_TYPE_NUMBER; break;
    case Type::Bool: about.type = SW_TYPE_BOOL; break;
    case Type::Enum: is(SW_TYPE_ENUM, SW_ENUM); break;
    case Type::Set: is(SW_TYPE_SET, SW_ENUM); break;
    case Type::Dice: about.type = SW_TYPE_DICE; break;
    case Type::Text: about.type = SW_TYPE_TEXT; break;
    case Type::Effect: is(SW_TYPE_EFFECT, SW_EFFECT); break;
    case Type::List:
    case Type::Entity: is(SW_TYPE_ENTITY, SW_KIND); break;
    case Type::Instance: is(SW_TYPE_INSTANCE, SW_EFFECT); break;
    case Type::Error:
    case Type::Void:
    case Type::None:
    case Type::Die:
    case Type::Event: about.type = SW_TYPE_NONE; break;
  }
}

void Catalog::add_parameters(Item& owner, const std::vector<Parameter>& parameters) {
  owner.first_part = count(SW_PARAMETER);
  for (const Parameter& parameter : parameters) {
    Item& added = add(SW_PARAMETER, parameter, owner.about.id);
    added.position = owner.part_count++;
    set_type(added, parameter.local->domain);
  }
}

void Catalog::add_effects() {
  for (const Field& field : rules_->fields) {
    Item& added = add(SW_PARAMETER, field, pending(SW_EFFECT, field.effect));
    added.position = count(SW_PARAMETER) - 1;
    added.is_internal = field.effect >= rules_->declared_effects();
    set_type(added, field.domain);
  }
  stacks_.name = "stacks";
  Item& stacks = add(SW_PARAMETER, stacks_);
  stacks.position = stacks_field;
  set_type(stacks, {number_type, true, 0, infinity});

  for (const Effect& effect : std::span(rules_->effects).first(rules_->declared_effects())) {
    Item& added = add(SW_EFFECT, effect, effect.parents.empty() ? 0 : pending(SW_EFFECT, effect.parents.front()));
    added.about.is_abstract = effect.abstract;
    added.about.value = count(SW_EFFECT) - 1;
    added.about.type_of = pending(SW_KIND, effect.bearer);
    added.first_part = count(SW_PHASE);
    for (const Phase& phase : effect.phases) add(SW_PHASE, phase, added.about.id).about.value = added.part_count++;
  }
}

void Catalog::add_entities() {
  for (const Kind& kind : rules_->kinds) add(SW_KIND, kind, pending(SW_KIND, kind.parent));
  for (const Preset& preset : rules_->presets) add(SW_PRESET, preset, pending(SW_KIND, preset.creation->id));
  while (count(SW_MEMBER) < rules_->members.size() + rules_->cells.size()) {
    const Member& member = rules_->member(count(SW_MEMBER));
    Domain domain = rules_->definition(member.kind, count(SW_MEMBER)).domain;
    domain.type = member.type;
    Item& added = add(SW_MEMBER, member, pending(SW_KIND, member.kind));
    static_assert(static_cast<int>(Form::Input) + 1 == SW_INPUT && static_cast<int>(Form::List) + 1 == SW_MANY);
    added.about.form = static_cast<sw_form>(member.form) + 1;
    added.about.indexed = pending(SW_MEMBER, member.indexed);
    set_type(added, domain);
    add_parameters(added, member.context);
  }
}

void Catalog::add_calls() {
  for (const Event& event : rules_->events) add_parameters(add(SW_EVENT, event), event.parameters);
  for (const Action& action : rules_->actions) {
    Item& added = add(SW_ACTION, action);
    added.about.is_abstract = action.scenario;
    set_type(added, {action.result});
    add_parameters(added, action.parameters);
  }
  for (const Function& function : rules_->functions) {
    Item& added = add(SW_FUNCTION, function);
    set_type(added, {function.body->type});
    add_parameters(added, function.parameters);
  }
}

void Catalog::add_values() {
  for (const Constant& constant : rules_->constants) {
    Item& added = add(SW_CONSTANT, constant);
    added.about.value = constant.value;
    set_type(added, {constant.type});
  }
  for (const Enum& enumeration : rules_->enums) {
    const Type type{Type::Enum, count(SW_ENUM)};
    Item& owner = add(SW_ENUM, enumeration);
    owner.first_part = count(SW_CONSTANT);
    owner.position = count(SW_PARAMETER);
    for (const Id attribute : enumeration.attributes) {
      Item& added = add(SW_PARAMETER, rules_->attributes[attribute], owner.about.id);
      added.position = attribute;
      set_type(added, rules_->attributes[attribute].domain);
    }
    for (const Named& member : enumeration.members) {
      Item& added = add(SW_CONSTANT, member, owner.about.id);
      added.about.value = owner.part_count++;
      set_type(added, {type});
    }
  }
}

sw_id Catalog::resolved(sw_id pending_id) const {
  return id(static_cast<sw_sort>(pending_id >> sort_shift), static_cast<Id>(pending_id));
}

sw_id Catalog::hash_name(const Item& named, std::string_view name) const {
  const sw_declaration& about = named.about;
  // The owner of these is only a parent, which may change.
  const bool stands_alone = about.sort == SW_KIND || about.sort == SW_PRESET || about.sort == SW_EFFECT;
  Digest digest;
  digest.add(stands_alone ? 0 : resolved(about.indexed ? about.indexed : about.owner));
  digest.add(named.is_internal ? named.position + 2 : about.form == SW_SLOT);
  digest.add_text(about.indexed ? name.substr(name.find('(')) : name);
  return static_cast<sw_id>(about.sort) << sort_shift | digest.finish() >> (64 - sort_shift);
}

// A declaration answers to the id of each name that it has had, and is known by the oldest that no other has taken.
void Catalog::assign_ids(sw_sort sort) {
  size_t names = 0;
  for (const Item& named : items_[sort])
    names += 1 + named.named->former_names.size() + named.named->saved_names.size();
  std::vector<IdTable::Slot>& slots = slots_[sort];
  slots.resize(std::bit_ceil(3 * names));
  const IdTable& table = tables_[sort] = {slots.data(), slots.size() - 1};
  const auto claim = [&](Item& named, sw_id wanted) {
    IdTable::Slot& slot = slots[table.slot_of(wanted)];
    if (slot.index != no_id) return false;
    slot = {named.about.id = wanted, static_cast<Id>(&named - items_[sort].data())};
    return true;
  };
  const auto assign = [&](bool cells) {
    for (Item& named : items_[sort]) {
      if ((named.about.indexed != 0) != cells) continue;
      for (std::string name = named.named->name; !claim(named, hash_name(named, name));) name += '?';
    }
  };
  assign(false);
  for (Item& named : items_[sort]) {
    for (const std::vector<std::string>* older : {&named.named->former_names, &named.named->saved_names}) {
      for (auto name = older->rbegin(); name != older->rend() && !named.about.indexed; ++name)
        claim(named, hash_name(named, *name));
    }
  }
  assign(true);
}

}  // namespace sw::api
