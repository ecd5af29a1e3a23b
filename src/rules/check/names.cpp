// What a name means: bare, or after a dot.
#include <algorithm>

#include "base/limits.h"
#include "base/ranges.h"
#include "rules/check/checker.h"
#include "rules/model/constants.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

std::optional<Property> find_property(std::string_view name) {
  const auto* found = std::find(std::begin(property_names), std::end(property_names), name);
  if (found == std::end(property_names)) return std::nullopt;
  return static_cast<Property>(found - std::begin(property_names));
}

bool same_path(const Expr& a, const Expr& b) {
  if (a.node != b.node || a.id != b.id || a.local != b.local || a.property != b.property) return false;
  if (a.node == Node::Local || a.node == Node::Self || a.node == Node::This || a.node == Node::World) return true;
  const bool step =
      a.node == Node::Member || a.node == Node::Field || a.node == Node::Property || a.node == Node::InForce;
  return step && a.operands.size() == 1 && b.operands.size() == 1 && same_path(a[0], b[0]);
}

std::span<const std::pair<Id, Id>> enums_with(const Rules& rules, std::string_view member) {
  const auto found = rules.enum_member_names.find(member);
  if (found == rules.enum_member_names.end()) return {};
  return found->second;
}

}  // namespace

const Local* Checker::find_local(std::string_view name) const {
  const auto found =
      std::find_if(locals_.rbegin(), locals_.rend(), [&](const Local* local) { return local->name == name; });
  return found == locals_.rend() ? nullptr : *found;
}

// Whether a formula is an enum's member, an effect or a list, whose type the other side of an operator should give.
bool Checker::needs_hint(const syntax::Expr& expr) const {
  if (expr.shape == syntax::Shape::List) return true;
  if (expr.shape != syntax::Shape::Name) return false;
  return rules_.enum_member_names.contains(expr.name.text) || rules_.find(Sort::Effect, expr.name.text) != no_id;
}

void Checker::learn(const Expr& condition, bool holds) {
  if (condition.node == Node::Operate && condition.op == Op::Not) learn(condition[0], !holds);
  if (condition.node == (holds ? Node::And : Node::Or)) {
    learn(condition[0], holds);
    learn(condition[1], holds);
  }
  if (condition.node != Node::Is || !holds) return;
  const Type type{condition[0].type.tag, condition.id, condition[0].type.optional};
  if (rules_.fits(condition[0].type, type)) return;
  if (facts_.size() < limits::variables) return facts_.push_back({condition.operands[0], type});
  error(condition.place, join("this is past the limit of ", limits::variables, " `is` tests in force at once"));
}

const Expr* Checker::narrowed(const Expr* expr) {
  for (auto fact = facts_.rbegin();
       fact != facts_.rend() && (expr->type.is_reference() || expr->type.tag == Type::Effect); ++fact) {
    if (!same_path(*fact->path, *expr)) continue;
    Expr& narrow = tree_.exprs.emplace_back(*expr);
    narrow.type = fact->type;
    return &narrow;
  }
  return expr;
}

Id Checker::self_kind() const {
  Id kind = scope_.self;
  for (const Fact& fact : facts_) {
    if (fact.path->node == Node::Self || (scope_.self_variable && fact.path->local == scope_.self_variable))
      kind = fact.type.of;
  }
  return kind;
}

const Expr* Checker::self(const Place& place) {
  if (scope_.self_variable) return variable(scope_.self_variable, place);
  if (scope_.self != no_id) return make(Node::Self, {Type::Entity, scope_.self}, place);
  return error(place, join(scope_.what, " belongs to no entity, so it has no `self`"),
               "pass the entity in, as in `who: entity`");
}

const Expr* Checker::this_instance(const Place& place) {
  if (scope_.this_variable) return variable(scope_.this_variable, place);
  return make(Node::This, {Type::Instance, scope_.effect}, place);
}

// Null if the name is no effect's, or a variable hides it.
const Expr* Checker::effect_value(const syntax::Name& name) {
  const bool hidden = find_local(name.text) || find_named(scope_.context, name.text) != no_id ||
                      (scope_.effect != no_id && rules_.find_field(scope_.effect, name.text) != no_id);
  const Id id = hidden ? no_id : rules_.find(Sort::Effect, name.text);
  if (id == no_id) return nullptr;
  mention(name, rules_.effects[id]);
  if (!rules_.effects[id].abstract) return literal(effect_type(id), id, name.place);
  return error(name.place, join(quote(name.text), " is abstract, so it is no value itself"),
               join("name one of its children; to test for the family, write `x is ", name.text, "`"));
}

const Expr* Checker::variable(const Local* local, const Place& place) {
  return add({.node = Node::Local, .type = local->domain.type, .local = local, .place = place});
}

const Expr* Checker::keyword(const syntax::Expr& expr) {
  if (expr.shape == syntax::Shape::Self) return self(expr.place);
  if (expr.shape == syntax::Shape::World) return make(Node::World, {Type::Entity, world_kind}, expr.place);
  if (scope_.effect == no_id)
    return error(expr.place, join(quote(expr.name.text), " has a meaning only inside an effect"));
  const Expr* instance = this_instance(expr.place);
  return expr.shape == syntax::Shape::This ? instance : instance_dot(instance, expr.name, expr.place);
}

const Expr* Checker::enum_member(Id of, const syntax::Name& name) {
  const auto owners = enums_with(rules_, name.text);
  const auto found = std::lower_bound(owners.begin(), owners.end(), std::pair(of, Id{0}));
  return found == owners.end() || found->first != of ? nullptr : literal({Type::Enum, of}, found->second, name.place);
}

// `choice` is a constant of an enum or an effect, or else null.
const Expr* Checker::mentioned(const Place& place, const Expr* choice) const {
  if (!choice || !choice->type.is_choice()) return choice;
  const auto position = static_cast<size_t>(choice->value);
  const bool is_effect = choice->type.tag == Type::Effect;
  diagnostics_.mention(
      place, is_effect ? rules_.effects[position].place : rules_.enums[choice->type.of].members[position].place);
  return choice;
}

const Expr* Checker::name(const syntax::Expr& expr, Type hint, bool called) {
  const syntax::Name& word = expr.name;
  if (const Expr* refused = name_upset_by_change(word)) return refused;
  if (const Expr* choice = hint.tag == Type::Enum ? enum_member(hint.of, word) : nullptr) {
    // The enum's member wins unless the name also stands for something nearer of that very type.
    Diagnostics ignored;
    Checker trial(rules_, tree_, ignored, pending_, scope_);
    trial.locals_ = locals_;
    const Expr* other = trial.near_name(word, true);
    if (!other || other->type != hint) return mentioned(word.place, choice);
  }
  if (const Expr* chosen = hint.tag == Type::Effect ? effect_value(word) : nullptr) return chosen;
  if (const Expr* found = near_name(word, called)) return found;
  if (hint == unknown_type && needs_hint(expr)) return error(word.place);
  if (const Expr* found = global_name(word)) return found;
  return unknown_name(word, hint);
}

// An error if a `remove` uncovered another meaning of this bare name, or a `rename` covered one. Otherwise null.
const Expr* Checker::name_upset_by_change(const syntax::Name& name) {
  const std::string_view word = name.text;
  if (find_local(word)) return nullptr;
  const Id in_context = find_named(scope_.context, word);
  const Id field = scope_.effect == no_id ? no_id : rules_.find_field(scope_.effect, word);
  if (in_context != no_id || field != no_id) {
    const Named& parameter =
        field != no_id ? static_cast<const Named&>(rules_.fields[field]) : scope_.context[in_context];
    const bool covers = rules_.value_names.contains(word) || rules_.enum_member_names.contains(word) || word == "now" ||
                        (word == "value" && scope_.incoming) ||
                        (scope_.effect != no_id && find_property(word) && word != "effect");
    if (!covers || !parameter.was_renamed_to(word)) return nullptr;
    return error(name.place, join(quote(word), " has two meanings here, since a parameter was renamed to it"),
                 "give the parameter another name");
  }
  if (scope_.self != no_id && rules_.find_member(self_kind(), word) != no_id) return nullptr;
  if (tree_.written_out > limits::load_steps) return nullptr;
  const Named* loser = nullptr;
  size_t looked_at = 0;
  const auto look_in = [&](const Named& owner) {
    looked_at += 1 + owner.lost_names.size();
    if (ranges::find(owner.lost_names, word) != owner.lost_names.end()) loser = &owner;
  };
  if (scope_.context_owner) look_in(*scope_.context_owner);
  if (scope_.effect != no_id) {
    for (const Id family : rules_.effects[scope_.effect].families) look_in(rules_.effects[family]);
  }
  if (!write_out(looked_at, name.place)) return error(name.place);
  if (!loser) return nullptr;
  return error(name.place, join(quote(word), " was removed from ", quote(loser->name), ", but is still read here"),
               "remove or replace this formula too");
}

// A local, a parameter or one of the bearer's members. Null if the name is none of those.
const Expr* Checker::near_name(const syntax::Name& name, bool called) {
  if (const Local* local = find_local(name.text)) {
    // One such as `old` or `amount` is written nowhere.
    if (local->place.text() == local->name) diagnostics_.mention(name.place, local->place);
    return local->presets ? preset_in_turn(*local, name.place) : variable(local, name.place);
  }
  const Id parameter = find_named(scope_.context, name.text);
  const bool in_context = parameter != no_id;
  const bool in_effect =
      scope_.effect != no_id && (rules_.find_field(scope_.effect, name.text) != no_id ||
                                 find_property(name.text).value_or(Property::Source) < Property::Source);
  const Id id = scope_.self == no_id ? no_id : rules_.find_member(self_kind(), name.text);
  const bool incoming = scope_.incoming && name.text == "value" && !in_context && !in_effect;
  if (in_context + in_effect + (id != no_id) + incoming > 1) {
    std::vector<std::string> ways;
    if (in_effect) ways.push_back(join("`this.", name.text, "` for the effect's"));
    if (in_context) ways.push_back(join("`event.", name.text, "` for the parameter"));
    if (id != no_id) ways.push_back(join("`self.", name.text, "` for the member"));
    if (incoming) ways.emplace_back("rename the member to read what enters the step");
    return error(name.place, join(quote(name.text), " has two meanings here"),
                 join("write ", ways[0], ", or ", ways[1]));
  }
  if (in_context) mention(name, scope_.context[parameter]);
  if (id != no_id) mention(name, rules_.members[id]);
  if (in_context) return variable(scope_.context[parameter].local, name.place);
  if (in_effect) return instance_dot(this_instance(name.place), name, name.place);
  if (incoming) return make(Node::Incoming, *scope_.incoming, name.place);
  return id == no_id ? nullptr : member(self(name.place), id, name.place, called);
}

const Expr* Checker::global_name(const syntax::Name& name) {
  const auto global = rules_.value_names.find(name.text);
  if (global != rules_.value_names.end() && rules_.named(global->second).was_renamed_to(name.text) &&
      (name.text == "now" || rules_.find(Sort::Kind, name.text) != no_id)) {
    return error(name.place,
                 join(quote(name.text), " has two meanings here, since ",
                      quote(rules_.named(global->second).place.text()), " was renamed to it"),
                 "choose another new name");
  }
  if (const Id id = rules_.find(Sort::Constant, name.text); id != no_id) {
    mention(name, rules_.constants[id]);
    if (!require(Need::Constant, id, name.place))
      return error(name.place, join(quote(name.text), " is defined by itself"));
    const Constant& found = rules_.constants[id];
    return add({.type = found.type, .id = id, .value = found.value, .place = name.place});
  }
  const Id effect = rules_.find(Sort::Effect, name.text);
  if (effect != no_id && scope_.self != no_id) return family(self(name.place), find(Sort::Effect, name), name.place);
  if (rules_.find(Sort::Preset, name.text) != no_id || rules_.find(Sort::Kind, name.text) != no_id) {
    return creation({.shape = syntax::Shape::Name, .name = name, .place = name.place});
  }
  const Expr* choice = nullptr;
  for (const auto& [id, position] : enums_with(rules_, name.text)) {
    if (choice && choice->type.of != id) {
      return error(name.place,
                   join(quote(name.text), " is a member of both ", quote(type_name(rules_, choice->type)), " and ",
                        quote(rules_.enums[id].name)),
                   join("write `", rules_.enums[id].name, ".", name.text, "`"));
    }
    choice = enum_member(id, name);
  }
  if (choice || name.text != "now") return mentioned(name.place, choice);
  if (!allow(does::read_now, name.place)) return error(name.place);
  return add({.node = Node::Now, .does = does::read_now, .type = number_type, .place = name.place});
}

const Expr* Checker::member(const Expr* entity, Id id, const Place& place, bool called) {
  require(Need::Member, id, place);
  const Member& found = rules_.members[id];
  for (const Parameter& parameter : found.context) {
    if (parameter.initial || called) continue;
    return error(place, join(quote(found.name), " needs a value for ", quote(parameter.name)),
                 join("write `", found.name, "(", parameter.name, " = ...)`"));
  }
  const uint8_t draws = found.form == Form::Roll ? does::draw : 0;
  if (!allow(draws, place)) return error(place);
  Expr out{.node = Node::Member, .does = draws, .type = found.type, .id = id, .operands = {entity}, .place = place};
  for (size_t i = 0; found.stores_cells() && !called && i < found.context.size(); ++i)
    out.operands.push_back(found.context[i].initial);
  return add(std::move(out));
}

const Expr* Checker::family(const Expr* entity, Id effect, const Place& place) {
  return make(Node::InForce, {Type::Instance, effect}, place, {entity}, effect);
}

const Expr* Checker::dot(const syntax::Expr& expr, bool called) {
  const std::string_view first = expr[0].shape == syntax::Shape::Name ? expr[0].name.text : "";
  if (first == "event" && !find_local(first)) {
    if (const Id id = find_named(scope_.context, expr.name.text); id != no_id) {
      mention(expr.name, scope_.context[id]);
      return variable(scope_.context[id].local, expr.place);
    }
    Suggestion suggestion(expr.name.text, diagnostics_.mentions);
    for (const Parameter& parameter : scope_.context) suggestion.consider(parameter.name, &parameter.place);
    if (!scope_.context.empty())
      return error(expr.name.place, join("there is no parameter named ", quote(expr.name.text)), suggestion.hint());
  }
  if (const Id of = rules_.find(Sort::Enum, first); of != no_id) {
    if (const Expr* choice = enum_member(of, {expr.name.text, expr.place})) {
      mention(expr[0].name, rules_.enums[of]);
      return mentioned(expr.name.place, choice);
    }
    Suggestion suggestion(expr.name.text, diagnostics_.mentions);
    for (const Named& choice : rules_.enums[of].members) suggestion.offer(choice.name, &choice.place);
    if (suggestion.is_at_cursor() && !kind_with(first) && !find_local(first)) return error(expr.place);
    const bool is_only_enum = !find_local(first) && find_named(scope_.context, first) == no_id && !kind_with(first) &&
                              !rules_.value_names.contains(first) && !rules_.enum_member_names.contains(first) &&
                              (scope_.effect == no_id || rules_.find_field(scope_.effect, first) == no_id);
    if (is_only_enum && rules_.find_attribute(of, expr.name.text) != no_id)
      return error(
          expr.place, "this does not say which member's field it is",
          join("write `", first, ".", rules_.enums[of].members.empty() ? "MEMBER" : rules_.enums[of].members[0].name,
               ".", expr.name.text, "`"));
    if (is_only_enum) return unknown_name(expr.name, {Type::Enum, of});
  }
  const std::string_view word = expr.name.text;
  const bool may_be_dice = word == "low" || word == "high" || word == "mean" || word == "bonus";
  // Outside an entity an effect's name has no instance to stand for.
  const Id effect = scope_.self == no_id ? rules_.find(Sort::Effect, first) : no_id;
  const bool names_effect =
      effect != no_id && !rules_.effects[effect].abstract && rules_.find_field(effect, word) != no_id;
  const Expr* subject = names_effect ? effect_value(expr[0].name) : nullptr;
  if (!subject) subject = raw(expr[0], may_be_dice ? dice_type : Type{});
  const bool is_part = subject->node == Node::Member && word == "base";
  switch (subject->type.tag) {
    case Type::Enum:
      if (rules_.find_attribute(subject->type.of, word) == no_id &&
          (is_part || rules_.enums[subject->type.of].attributes.empty()))
        break;
      return choice_dot(subject, expr.name, expr.place);
    case Type::Effect:
      if (is_part) break;
      return choice_dot(subject, expr.name, expr.place);
    case Type::Dice:
    case Type::Die:
      if (is_part) break;
      return dice_dot(subject, expr.name, expr.place);
    case Type::List:
      return error(expr.name.place, join(quote(subject->place.excerpt()), " is a list, and has no ", quote(word)),
                   join("go through it with a query, as in `sum(x in ", subject->place.excerpt(),
                        ": ...)`, and read `x.", word, "` there"));
    case Type::Error: return subject;
    case Type::Entity: return entity_dot(subject, expr.name, expr.place, called);
    case Type::Instance: return instance_dot(subject, expr.name, expr.place);
    case Type::Event: return outcome_dot(subject, expr.name, expr.place);
    case Type::Void:
    case Type::Number:
    case Type::Bool:
    case Type::Text:
    case Type::Set:
    case Type::None: break;
  }
  if (subject->node == Node::Member) return member_part(*subject, expr.name, expr.place);
  return error(expr.name.place, join(quote(subject->place.excerpt()), " is ", describe_type(rules_, subject->type),
                                     ", and has no ", quote(expr.name.text)));
}

const Expr* Checker::entity_dot(const Expr* entity, const syntax::Name& name, const Place& place, bool called) {
  if (rules_.find(Sort::Effect, name.text) != no_id) return family(entity, find(Sort::Effect, name), place);
  if (rules_.find_member(entity->type.of, name.text) == no_id && !kind_with(name.text) && !diagnostics_.full()) {
    Suggestion suggestion(name.text, diagnostics_.mentions);
    consider_members(entity->type.of, suggestion);
    for (const Effect& effect : rules_.effects) {
      if (rules_.is_a(entity->type.of, effect.bearer) || rules_.is_a(effect.bearer, entity->type.of))
        suggestion.consider(effect.name, &effect.place);
    }
    if (const std::string hint = suggestion.hint(); !hint.empty()) {
      return error(name.place, join(quote(type_name(rules_, entity->type)), " has no member named ", quote(name.text)),
                   hint);
    }
  }
  const Id id = find_member(entity->type.of, name);
  return id == no_id ? error(place) : member(entity, id, place, called);
}

const Expr* Checker::instance_dot(const Expr* instance, const syntax::Name& name, const Place& place) {
  const Id effect = instance->type.of;
  const Id field = rules_.find_field(effect, name.text);
  const std::optional<Property> property = find_property(name.text);
  if (field == no_id && !property) {
    find_field(effect, {name}, 0);
    Suggestion suggestion(name.text, diagnostics_.mentions);
    for (const Binding& binding : rules_.effects[effect].bindings)
      suggestion.offer(rules_.fields[binding.field].name, &rules_.fields[binding.field].place);
    for (const std::string_view known : property_names) suggestion.offer(known);
    return error(place);
  }
  const Expr* read = nullptr;
  std::optional<Value> fallback;
  if (field != no_id) {
    mention(name, rules_.fields[field]);
    require(Need::Field, field, place);
    read = make(Node::Field, rules_.fields[field].domain.type, place, {instance}, field);
    const Binding& binding = *rules_.effects[effect].binding(field);
    if (instance->node == Node::InForce && binding.stored && require(Need::Binding, effect, place, field) &&
        binding.formula && write_out(binding.formula->size, place)) {
      fallback = constant_value(rules_, *binding.formula);
    }
  } else {
    const Effect& of = rules_.effects[effect];
    const Type types[] = {number_type,
                          number_type,
                          number_type,
                          bool_type,
                          {Type::Entity, of.source == no_id ? root_kind : of.source},
                          {Type::Entity, of.bearer},
                          effect_type(effect)};
    read = add({.node = Node::Property,
                .property = *property,
                .type = types[static_cast<int>(*property)],
                .operands = {instance},
                .place = place});
    if (property == Property::Stacks || property == Property::Active) fallback = 0;
    if (property == Property::Effect) fallback = no_choice;
  }
  if (instance->node != Node::InForce || !fallback) return read;
  return add({.node = Node::OrElse, .type = read->type, .value = *fallback, .operands = {read}, .place = place});
}

// A field of an enum's member, or a constant parameter of an effect.
const Expr* Checker::choice_dot(const Expr* choice, const syntax::Name& name, const Place& place) {
  const Id of = choice->type.of;
  const bool known = choice->node == Node::Constant && choice->value != no_choice;
  if (choice->type.tag == Type::Effect) {
    if (of == no_id)
      return error(name.place, "this may be any effect", "test it first, as in `effect is spell and ...`");
    const Id field = find_field(of, {name}, 0);
    if (field == no_id) return error(place);
    require(Need::Field, field, place);
    for (const Id effect : pending_ ? rules_.family_members(of) : std::vector<Id>{}) {
      if (effect != scope_.effect && write_out(1, place)) require(Need::Binding, effect, place, field);
    }
    return make(Node::Attribute, rules_.fields[field].domain.type, place, {choice}, field);
  }
  const Id id = rules_.find_attribute(of, name.text);
  if (id == no_id) {
    Suggestion suggestion(name.text, diagnostics_.mentions);
    std::vector<std::string_view> names;
    for (const Id other : rules_.enums[of].attributes)
      suggestion.consider(names.emplace_back(rules_.attributes[other].name), &rules_.attributes[other].place);
    return error(name.place, join(quote(rules_.enums[of].name), " has no field named ", quote(name.text)),
                 suggestion.hint(join("it has ", list_names(names, "and"))));
  }
  mention(name, rules_.attributes[id]);
  require(Need::Attribute, id, place);
  require(Need::EnumValue, id, place, known ? static_cast<Id>(choice->value) : no_id);
  return make(Node::Attribute, rules_.attributes[id].domain.type, place, {choice}, id);
}

const Expr* Checker::outcome_dot(const Expr* outcome, const syntax::Name& name, const Place& place) {
  const Event& event = rules_.events[outcome->type.of];
  const Id id = find_named(event.parameters, name.text);
  if (id != no_id) mention(name, event.parameters[id]);
  if (id != no_id) return make(Node::Outcome, event.parameters[id].local->domain.type, place, {outcome}, id);
  if (name.text == "cancelled") return make(Node::Outcome, bool_type, place, {outcome});
  Suggestion suggestion(name.text, diagnostics_.mentions);
  suggestion.consider("cancelled");
  for (const Parameter& parameter : event.parameters) suggestion.consider(parameter.name, &parameter.place);
  return error(name.place, join(quote(event.name), " has no parameter named ", quote(name.text)), suggestion.hint());
}

const Expr* Checker::member_part(const Expr& member, const syntax::Name& name, const Place& place) {
  const Member& of = rules_.members[member.id];
  const bool pool = of.form == Form::Pool;
  Expr out = member;
  out.node = Node::Part;
  out.place = place;
  if (pool && (name.text == "max" || name.text == "min")) {
    out.part = name.text == "max" ? Part::PoolMax : Part::PoolMin;
    if (out.part == Part::PoolMax && !rules_.definition(member[0].type.of, member.id).has_top) {
      return error(place, join(quote(of.name), " has no top"));
    }
  } else if (pool || name.text != "base") {
    Suggestion suggestion(name.text, diagnostics_.mentions);
    for (const std::string_view word : pool ? std::vector{"max", "min"} : std::vector{"base", "before", "after"})
      suggestion.offer(word);
    return error(name.place, join(quote(of.name), " has no ", quote(name.text)),
                 pool ? "a pool has `.max` and `.min`" : "a stat has `.base`, `.before(step)` and `.after(step)`");
  }
  return add(std::move(out));
}

}  // namespace sw
