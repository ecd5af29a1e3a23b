// What a name means: bare, or after a dot.
#include <algorithm>

#include "base/limits.h"
#include "base/ranges.h"
#include "rules/check/checker.h"
#include "rules/model/constants.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

constexpr std::string_view property_names[] = {"stacks", "elapsed", "remaining", "active",
                                               "source", "bearer",  "effect"};

std::optional<Property> find_property(std::string_view name) {
  const auto* found = std::find(std::begin(property_names), std::end(property_names), name);
  if (found == std::end(property_names)) return std::nullopt;
  return static_cast<Property>(found - std::begin(property_names));
}

std::string_view sort_name(Sort sort) {
  constexpr std::string_view names[] = {"enum",     "kind",  "effect", "preset", "constant",
                                        "function", "table", "action", "event",  "layer"};
  return names[static_cast<int>(sort)];
}

bool same_path(const Expr& a, const Expr& b) {
  if (a.node != b.node || a.id != b.id || a.local != b.local || a.property != b.property) return false;
  if (a.node == Node::Local || a.node == Node::Self || a.node == Node::This || a.node == Node::World) return true;
  const bool step =
      a.node == Node::Member || a.node == Node::Field || a.node == Node::Property || a.node == Node::InForce;
  return step && a.operands.size() == 1 && b.operands.size() == 1 && same_path(a[0], b[0]);
}

void consider_members(const Rules& rules, Id kind, Suggestion& suggestion, bool slots = false) {
  for (; kind != no_id; kind = rules.kinds[kind].parent) {
    for (const auto& member : slots ? rules.kinds[kind].slots : rules.kinds[kind].members)
      suggestion.consider(member.first);
  }
}

std::span<const std::pair<Id, Id>> enums_with(const Rules& rules, std::string_view member) {
  const auto found = rules.enum_member_names.find(member);
  if (found == rules.enum_member_names.end()) return {};
  return found->second;
}

// The first kind that declares such a member, for a hint.
const Kind* kind_with(const Rules& rules, std::string_view name) {
  const auto found = std::find_if(rules.kinds.begin(), rules.kinds.end(),
                                  [&](const Kind& kind) { return kind.members.contains(name); });
  return found == rules.kinds.end() ? nullptr : &*found;
}

}  // namespace

Id Checker::find(Sort sort, const syntax::Name& name) {
  const Id id = rules_.find(sort, name.text);
  if (id != no_id || diagnostics_.full()) return id;
  Suggestion suggestion(name.text);
  for (const auto& [known, symbol] : rules_.name_space(sort)) {
    if (symbol.sort == sort) suggestion.consider(known);
  }
  if (sort == Sort::Effect && (find_local(name.text) || kind_with(rules_, name.text) ||
                               (scope_.effect != no_id && rules_.find_field(scope_.effect, name.text) != no_id))) {
    error(name.place, join(quote(name.text), " is not the name of an effect"),
          "here an effect is named; only `apply` takes one that a formula gives");
    return no_id;
  }
  const bool gone = std::find(rules_.removed.begin(), rules_.removed.end(), name.text) != rules_.removed.end();
  error(name.place, join("there is no ", sort_name(sort), " named ", quote(name.text)),
        gone ? "a revision, variant or mod removed it" : suggestion.hint());
  return no_id;
}

Id Checker::find_member(Id kind, const syntax::Name& name, bool slot) {
  const Id id = rules_.find_member(kind, name.text, slot);
  if (id != no_id || diagnostics_.full()) return id;
  Suggestion suggestion(name.text);
  consider_members(rules_, kind, suggestion, slot);
  std::string hint = suggestion.hint(slot ? join("declare it with `slot ", name.text, " holds 1`") : "");
  if (const Kind* other = slot ? nullptr : kind_with(rules_, name.text)) {
    hint = other == rules_.kinds.data() ? join("the world has: read it as `world.", name.text, "`")
                                        : join(quote(other->name), " has; test with `is ", other->name,
                                               "`, or write the effect `for ", other->name, "`");
  } else if (std::find(rules_.removed.begin(), rules_.removed.end(), name.text) != rules_.removed.end()) {
    hint = "a revision, variant or mod removed it";
  }
  error(name.place,
        join(quote(rules_.kinds[kind].name), " has no ", slot ? "slot" : "member", " named ", quote(name.text)), hint);
  return no_id;
}

Id Checker::find_field(Id effect, const syntax::Argument& argument, size_t position) {
  const Effect& of = rules_.effects[effect];
  if (!argument.name) {
    if (!is_steady(of, position, argument.value->place)) return no_id;
    if (position < of.parameters.size()) return of.parameters[position];
    error(argument.value->place,
          join(quote(of.name), " takes ", of.parameters.size(), " argument", of.parameters.size() == 1 ? "" : "s"));
    return no_id;
  }
  if (argument.column) {
    return column_meaning(*argument.column, of, "parameter", [&] {
      Candidates fields;
      for (const Binding& binding : of.bindings) fields.emplace_back(&rules_.fields[binding.field], binding.field);
      return fields;
    });
  }
  const Id id = rules_.find_field(effect, argument.name.text);
  if (id != no_id) return id;
  Suggestion suggestion(argument.name.text);
  std::vector<std::string_view> names;
  for (const Id parameter : of.parameters) suggestion.consider(names.emplace_back(rules_.fields[parameter].name));
  error(argument.name.place, join(quote(of.name), " has no parameter named ", quote(argument.name.text)),
        suggestion.hint(names.empty() ? "it has no parameters" : join("it has ", list_names(names, "and"))));
  return no_id;
}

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

const Expr* Checker::name(const syntax::Expr& expr, Type hint, bool called) {
  const syntax::Name& word = expr.name;
  if (const Expr* refused = name_upset_by_change(word)) return refused;
  if (const Expr* choice = hint.tag == Type::Enum ? enum_member(hint.of, word) : nullptr) {
    // The enum's member wins unless the name also stands for something nearer of that very type.
    Diagnostics ignored;
    Checker trial(rules_, tree_, ignored, pending_, scope_);
    trial.locals_ = locals_;
    const Expr* other = trial.near_name(word, true);
    if (!other || other->type != hint) return choice;
  }
  if (const Expr* chosen = hint.tag == Type::Effect ? effect_value(word) : nullptr) return chosen;
  if (const Expr* found = near_name(word, called)) return found;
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
  if (const Local* local = find_local(name.text)) return variable(local, name.place);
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
    if (!require(Need::Constant, id, name.place))
      return error(name.place, join(quote(name.text), " is defined by itself"));
    const Constant& found = rules_.constants[id];
    return add({.type = found.type, .id = id, .value = found.value, .place = name.place});
  }
  const Id effect = rules_.find(Sort::Effect, name.text);
  if (effect != no_id && scope_.self != no_id) return family(self(name.place), effect, name.place);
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
  if (choice || name.text != "now") return choice;
  if (!allow(does::read_now, name.place)) return error(name.place);
  return add({.node = Node::Now, .does = does::read_now, .type = number_type, .place = name.place});
}

const Expr* Checker::unknown_name(const syntax::Name& name, Type hint) {
  if (diagnostics_.full()) return error(name.place);
  Suggestion suggestion(name.text);
  const auto was_so = [&](const Named& named) { return named.was(name.text); };
  if (const auto renamed = ranges::find_if(rules_.members, was_so); renamed != rules_.members.end())
    return error(name.place, join("unknown name ", quote(name.text)), join("it is now ", quote(renamed->name)));
  if (hint.tag == Type::Enum) {
    std::vector<std::string_view> names;
    for (const Named& choice : rules_.enums[hint.of].members) suggestion.consider(names.emplace_back(choice.name));
    return error(name.place, join(quote(name.text), " is not a member of ", quote(rules_.enums[hint.of].name)),
                 suggestion.hint(join("choose ", list_names(names))));
  }
  const Kind* owner = kind_with(rules_, name.text);
  if (owner && scope_.self != no_id) {
    find_member(self_kind(), name);
    return error(name.place);
  }
  if (owner || rules_.find(Sort::Effect, name.text) != no_id) {
    return error(name.place, join(quote(name.text), " belongs to an entity, and nothing here says whose"),
                 join("name the entity, as in `", owner == rules_.kinds.data() ? "world" : "who", ".", name.text, "`"));
  }
  if (rules_.call_names.contains(name.text)) {
    return error(name.place, join(quote(name.text), " must be called"), join("write `", name.text, "(...)`"));
  }
  for (const Local* local : locals_) suggestion.consider(local->name);
  for (const Parameter& parameter : scope_.context) suggestion.consider(parameter.name);
  for (const auto& known : rules_.value_names) suggestion.consider(known.first);
  for (const auto& known : rules_.type_names) suggestion.consider(known.first);
  for (const std::string_view known : {"true", "false", "none", "self", "source", "world"}) suggestion.consider(known);
  consider_members(rules_, scope_.self, suggestion);
  if (scope_.effect != no_id) {
    for (const Binding& binding : rules_.effects[scope_.effect].bindings)
      suggestion.consider(rules_.fields[binding.field].name);
    for (const std::string_view known : std::span(property_names).first(6)) suggestion.consider(known);
  }
  std::string advice = suggestion.hint();
  const bool die =
      name.text.size() > 1 && name.text[0] == 'd' && name.text.find_first_not_of("0123456789", 1) == std::string::npos;
  if (die) advice = join("one die is written `1", name.text, "`");
  if (name.text == "target" && scope_.incoming)
    advice = "to read the target, name it: `for m in party.members { m.attack += m.level }`";
  if (scope_.in_layer && suggestion.hint().empty()) {
    std::vector<std::string_view> names{"value"};
    for (const Local* local : locals_) names.push_back(local->name);
    advice = join("besides constants, this line can read ", list_names(names, "and"));
  }
  if (name.text == "value") advice = "`value` is what enters a step or layer, and has no meaning elsewhere";
  if (std::find(rules_.removed.begin(), rules_.removed.end(), name.text) != rules_.removed.end()) {
    advice = "a revision, variant or mod removed it";
  }
  return error(name.place, join("unknown name ", quote(name.text)), advice);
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
    if (const Id id = find_named(scope_.context, expr.name.text); id != no_id)
      return variable(scope_.context[id].local, expr.place);
    if (!scope_.context.empty())
      return error(expr.name.place, join("there is no parameter named ", quote(expr.name.text)));
  }
  if (const Id of = rules_.find(Sort::Enum, first); of != no_id) {
    if (const Expr* choice = enum_member(of, {expr.name.text, expr.place})) return choice;
    const bool is_only_enum = !find_local(first) && find_named(scope_.context, first) == no_id &&
                              !kind_with(rules_, first) && !rules_.value_names.contains(first) &&
                              !rules_.enum_member_names.contains(first) &&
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
  if (const Id effect = rules_.find(Sort::Effect, name.text); effect != no_id) return family(entity, effect, place);
  if (rules_.find_member(entity->type.of, name.text) == no_id && !kind_with(rules_, name.text) &&
      !diagnostics_.full()) {
    Suggestion suggestion(name.text);
    consider_members(rules_, entity->type.of, suggestion);
    for (const Effect& effect : rules_.effects) suggestion.consider(effect.name);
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
    return error(place);
  }
  const Expr* read = nullptr;
  std::optional<Value> fallback;
  if (field != no_id) {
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
    Suggestion suggestion(name.text);
    std::vector<std::string_view> names;
    for (const Id other : rules_.enums[of].attributes)
      suggestion.consider(names.emplace_back(rules_.attributes[other].name));
    return error(name.place, join(quote(rules_.enums[of].name), " has no field named ", quote(name.text)),
                 suggestion.hint(join("it has ", list_names(names, "and"))));
  }
  require(Need::Attribute, id, place);
  require(Need::EnumValue, id, place, known ? static_cast<Id>(choice->value) : no_id);
  return make(Node::Attribute, rules_.attributes[id].domain.type, place, {choice}, id);
}

const Expr* Checker::outcome_dot(const Expr* outcome, const syntax::Name& name, const Place& place) {
  const Event& event = rules_.events[outcome->type.of];
  const Id id = find_named(event.parameters, name.text);
  if (id != no_id) return make(Node::Outcome, event.parameters[id].local->domain.type, place, {outcome}, id);
  if (name.text == "cancelled") return make(Node::Outcome, bool_type, place, {outcome});
  Suggestion suggestion(name.text);
  suggestion.consider("cancelled");
  for (const Parameter& parameter : event.parameters) suggestion.consider(parameter.name);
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
    return error(name.place, join(quote(of.name), " has no ", quote(name.text)),
                 pool ? "a pool has `.max` and `.min`" : "a stat has `.base`, `.before(step)` and `.after(step)`");
  }
  return add(std::move(out));
}

}  // namespace sw
