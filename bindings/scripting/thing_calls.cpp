// The methods of entities and instances. The first argument is the thing itself, and comments give the others.
#include <cmath>

#include "scripting/calls.h"
#include "scripting/records.h"
#include "scripting/words.h"

namespace scripting {
namespace {

sw_entity source_or(Session& s, const Value& source, sw_entity otherwise) {
  return source.is_nil() ? otherwise : s.entity(source, "the source");
}

double read(Session& s, Arguments a, const sw_declaration& part) {
  double value = 0;
  if (a[2].is_nil()) {
    s.run(sw_get, s.handle(a[0]), part.id, &value);
  } else {
    const auto args = s.arguments(part, a[2]);
    s.run(sw_get_with, s.handle(a[0]), part.id, args.data(), args.size(), &value);
  }
  return value;
}

// (name, context)
Value get(Session& s, Arguments a) {
  const sw_declaration& part = s.part_of(a[0], a[1]);
  if (part.form != SW_MANY) return s.decode(part, read(s, a, part));
  return handles<Entity>([&](auto... out) { s.run(sw_list_linked, s.handle(a[0]), part.id, out...); });
}

// (name, context)
Value shown(Session& s, Arguments a) {
  const sw_declaration& part = s.part_of(a[0], a[1]);
  return s.format(part, read(s, a, part));
}

// (name, value)
Value set(Session& s, Arguments a) {
  const sw_declaration& part = s.part_of(a[0], a[1]);
  return s.run(sw_set, s.handle(a[0]), part.id, s.encode(part, a[2]));
}

// (name)
Value has(Session& s, Arguments a) {
  const sw_id owner = s.owner_of(a[0]);
  return owner && s.find(a[0].as<Instance>() ? SW_PARAMETER : SW_MEMBER, s.text(a[1], "the name"), owner);
}

Value exists(Session& s, Arguments a) { return sw_exists(s.world(), s.handle(a[0])); }
Value kind(Session& s, Arguments a) { return s.name_of(s.owner_of(a[0])); }

Value user_data(Session& s, Arguments a) {
  uint64_t data = 0;
  s.run(sw_get_user_data, s.handle(a[0]), &data);
  return static_cast<int64_t>(data);
}

Value set_user_data(Session& s, Arguments a) {
  return s.run(sw_set_user_data, s.handle(a[0]), s.whole(a[1], "user data"));
}

template <auto step>
Value on_itself(Session& s, Arguments a) {
  return s.run(step, s.handle(a[0]));
}

// (member)
template <auto step>
Value on_member(Session& s, Arguments a) {
  return s.run(step, s.handle(a[0]), s.part_of(a[0], a[1]).id);
}

// (list, entity)
template <auto step>
Value on_list(Session& s, Arguments a) {
  const sw_id list = s.part_of(a[0], a[1]).id;
  return s.run(step, s.handle(a[0]), list, s.entity(a[2], "what is linked"));
}

// (input)
Value base(Session& s, Arguments a) {
  const sw_declaration& member = s.part_of(a[0], a[1]);
  double value = 0;
  s.run(sw_get_base, s.handle(a[0]), member.id, &value);
  return s.decode(member, value);
}

// (pool)
Value bounds(Session& s, Arguments a) {
  sw_range range{};
  s.run(sw_get_bounds, s.handle(a[0]), s.part_of(a[0], a[1]).id, &range.low, &range.high);
  return Record{{"low", range.low}, {"high", range.high}};
}

// (roll, context)
Value roll(Session& s, Arguments a) {
  const sw_declaration& member = s.part_of(a[0], a[1]);
  const auto args = s.arguments(member, a[2]);
  double value = 0;
  s.run(sw_roll, s.handle(a[0]), member.id, args.data(), args.size(), &value);
  return s.decode(member, value);
}

// The first line also has the whole tree as text.
Value tree(Session& s, const sw_line* top) {
  if (s.failure) return {};
  Value whole = record(s, *top);
  std::get<Record>(whole).push_back(
      {"report", written([&](char* out, size_t room) { return sw_print(top, out, room); })});
  return whole;
}

// (member, context, depth)
Value explain(Session& s, Arguments a) {
  const sw_declaration& member = s.part_of(a[0], a[1]);
  const auto args = s.arguments(member, a[2]);
  const auto depth = static_cast<int32_t>(a[3].is_nil() ? 1 : s.whole(a[3], "the depth"));
  const sw_line* top = nullptr;
  s.run(sw_explain, s.handle(a[0]), member.id, args.data(), args.size(), depth, &top);
  return tree(s, top);
}

// (effect, arguments, source) for an entity, and nothing for an instance.
Value tooltip(Session& s, Arguments a) {
  const sw_declaration& effect = a[0].as<Instance>() ? s.describe(0) : s.need(SW_EFFECT, a[1]);
  const auto args = s.arguments(effect, a[2]);
  const sw_line* top = nullptr;
  s.run(sw_tooltip, s.handle(a[0]), effect.id, args.data(), args.size(), source_or(s, a[3], 0), &top);
  return tree(s, top);
}

// (effect, arguments, source)
Value apply(Session& s, Arguments a) {
  const sw_declaration& effect = s.need(SW_EFFECT, a[1]);
  const auto args = s.arguments(effect, a[2]);
  sw_instance instance = 0;
  s.run(sw_apply, s.handle(a[0]), effect.id, args.data(), args.size(), source_or(s, a[3], 0), &instance);
  return instance_or_nil(instance);
}

// (modifiers, source)
Value add_modifiers(Session& s, Arguments a) {
  std::vector<sw_modifier> modifiers;
  for (const Value& given : s.items(a[1], "the modifiers")) {
    s.allow_options(given, words::list("member", "operator", "amount", "label", "layer", "priority", "context"));
    const sw_declaration& member = s.part_of(a[0], given["member"]);
    const Value& layer = given["layer"];
    modifiers.push_back(
        {.member = member.id,
         .op = static_cast<sw_operator>(s.choice(given["operator"], words::operators, "an operator")),
         .amount = s.encode(member, given["amount"]),
         .label = lend(given["label"].is_nil() ? "" : s.text(given["label"], "a label")),
         .layer = layer.is_nil() ? SW_STANDARD_LAYER : s.need(SW_LAYER, layer).id,
         .priority = static_cast<int32_t>(given["priority"].is_nil() ? 0 : s.whole(given["priority"], "a priority"))});
    for (const sw_arg& limit : s.arguments(member, given["context"]))
      modifiers.push_back({.member = limit.id, .op = SW_WHEN, .amount = limit.value});
  }
  sw_instance instance = 0;
  s.run(sw_add_modifiers, s.handle(a[0]), modifiers.data(), modifiers.size(), source_or(s, a[2], 0), &instance);
  return instance_or_nil(instance);
}

// (family, source)
Value remove_all(Session& s, Arguments a) {
  // With neither, a slip would strip the entity of all that it has.
  const sw_id family = a[1].is_nil() && !a[2].is_nil() ? SW_ANY : s.need(SW_EFFECT, a[1]).id;
  size_t removed = 0;
  s.run(sw_remove_all, s.handle(a[0]), family, source_or(s, a[2], SW_ANY), &removed);
  return static_cast<int64_t>(removed);
}

// (family)
Value effects(Session& s, Arguments a) {
  const sw_id family = a[1].is_nil() ? SW_ANY : s.need(SW_EFFECT, a[1]).id;
  return handles<Instance>([&](auto... out) { s.run(sw_list_instances, s.handle(a[0]), family, out...); });
}

// (event, arguments)
Value emit(Session& s, Arguments a) {
  const sw_declaration& event = s.need(SW_EVENT, a[1]);
  const auto args = s.arguments(event, a[2]);
  const sw_outcome* outcome = nullptr;
  return s.run(sw_emit, s.handle(a[0]), event.id, args.data(), args.size(), &outcome) ? record(s, *outcome) : nil;
}

Value inspect(Session& s, Arguments a) {
  const sw_instance_info* info = nullptr;
  return s.run(sw_inspect, s.handle(a[0]), &info) ? record(s, *info) : nil;
}

// (time, or infinity)
Value set_remaining(Session& s, Arguments a) {
  return s.run(sw_set_remaining, s.handle(a[0]), s.number(a[1], "a time") == HUGE_VAL ? SW_NEVER : s.ticks(a[1]));
}

constexpr unsigned of_both = OfEntity | OfInstance;

constexpr Call calls[] = {
    {"get", of_both, get},
    {"shown", of_both, shown},
    {"set", of_both, set, true},
    {"has", of_both, has},
    {"exists", of_both, exists},
    {"user_data", of_both, user_data},
    {"set_user_data", of_both, set_user_data},
    {"tooltip", of_both, tooltip},
    {"kind_name", OfEntity, kind},
    {"destroy", OfEntity, on_itself<sw_destroy>, true},
    {"watch", OfEntity, on_member<sw_watch>},
    {"unwatch", OfEntity, on_member<sw_unwatch>},
    {"link", OfEntity, on_list<sw_link>, true},
    {"unlink", OfEntity, on_list<sw_unlink>, true},
    {"base", OfEntity, base},
    {"bounds", OfEntity, bounds},
    {"roll", OfEntity, roll},
    {"explain", OfEntity, explain},
    {"apply", OfEntity, apply, true},
    {"add_modifiers", OfEntity, add_modifiers, true},
    {"remove_all", OfEntity, remove_all, true},
    {"effects", OfEntity, effects},
    {"emit", OfEntity, emit, true},
    {"inspect", OfInstance, inspect},
    {"set_remaining", OfInstance, set_remaining, true},
    {"remove", OfInstance, on_itself<sw_remove>, true},
};

}  // namespace

std::span<const Call> thing_calls() { return calls; }

}  // namespace scripting
