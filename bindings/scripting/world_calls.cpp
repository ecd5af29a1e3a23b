// The methods of a world.
#include "scripting/calls.h"
#include "scripting/records.h"
#include "scripting/words.h"

namespace scripting {
namespace {

template <auto step>
Value plain(Session& s, Arguments) {
  return s.run(step);
}

// (kind or preset, inputs)
Value create(Session& s, Arguments a) {
  const sw_declaration& made = s.need({SW_KIND, SW_PRESET}, a[0]);
  const auto args = s.arguments(made, a[1]);
  sw_entity entity = 0;
  s.run(sw_create, made.id, args.data(), args.size(), &entity);
  return entity_or_nil(entity);
}

// (kind)
Value entities(Session& s, Arguments a) {
  const sw_id kind = a[0].is_nil() ? SW_ANY : s.need(SW_KIND, a[0]).id;
  return handles<Entity>([&](auto... out) { s.run(sw_list_entities, kind, out...); });
}

Value globals(Session& s, Arguments) { return entity_or_nil(sw_world_entity(s.world())); }

// (action or function, a list of its arguments, or of one record of them)
Value call(Session& s, Arguments a) {
  const sw_declaration& callee = s.need({SW_ACTION, SW_FUNCTION}, a[0]);
  const auto args = s.gathered_arguments(callee, a[1]);
  double result = 0;
  s.run(sw_call, callee.id, args.data(), args.size(), &result);
  return s.decode(callee, result);
}

// (effect, seed, arguments)
Value roll_arguments(Session& s, Arguments a) {
  const sw_declaration& effect = s.need(SW_EFFECT, a[0]);
  const uint64_t seed = s.whole(a[1], "the seed");
  const auto args = s.arguments(effect, a[2]);
  const sw_outcome* rolled = nullptr;
  if (!s.run(sw_roll_arguments, effect.id, args.data(), args.size(), seed, &rolled)) return {};
  return s.decode(rolled->args, rolled->count);
}

Value advance(Session& s, Arguments a) { return s.run(sw_advance, s.ticks(a[0])); }
Value now(Session& s, Arguments) { return to_units(sw_now(s.world())); }
Value reseed(Session& s, Arguments a) { return s.run(sw_reseed, s.whole(a[0], "the seed")); }

// A crowd, and the member that it shares.
struct Crowd {
  Crowd(Session& s, Arguments a) {
    const auto things = s.items(a[0], "the crowd");
    for (const Value& thing : things) entities.push_back(s.entity(thing, "each of the crowd"));
    values.resize(entities.size());
    if (!things.empty()) member = &s.part_of(things[0], a[1]);
  }

  std::vector<sw_entity> entities;
  std::vector<double> values;
  const sw_declaration* member = nullptr;
};

// (entities, member)
Value get_many(Session& s, Arguments a) {
  Crowd crowd(s, a);
  List values;
  if (crowd.member)
    s.run(sw_get_many, crowd.entities.data(), crowd.values.size(), crowd.member->id, crowd.values.data());
  for (const double value : crowd.values) values.push_back(s.decode(*crowd.member, value));
  return values;
}

// (entities, member, values)
Value set_many(Session& s, Arguments a) {
  Crowd crowd(s, a);
  const auto values = s.items(a[2], "the values");
  if (values.size() != crowd.values.size()) s.fail("there must be one value for each entity");
  if (s.failure || !crowd.member) return true;
  for (size_t i = 0; i < values.size(); ++i) crowd.values[i] = s.encode(*crowd.member, values[i]);
  return s.run(sw_set_many, crowd.entities.data(), values.size(), crowd.member->id, crowd.values.data());
}

// (member or event)
template <bool wanted>
Value subscribe(Session& s, Arguments a) {
  for (const sw_id id : s.subjects_named(a[0])) s.run(sw_subscribe, id, wanted);
  return true;
}

Value poll(Session& s, Arguments) {
  const sw_notice* notice = sw_poll(s.world());
  return notice ? record(s, *notice) : nil;
}

// (options)
Value begin_preview(Session& s, Arguments a) {
  s.allow_options(a[0], words::list("ignore_requirements"));
  const bool ignores = s.truth(a[0]["ignore_requirements"], "`ignore_requirements`");
  return s.run(sw_begin_preview) && (!ignores || s.run(sw_ignore_requirements));
}

Value hash(Session& s, Arguments) {
  uint64_t bits = 0;
  s.run(sw_hash, &bits);
  return hexadecimal(bits);
}

sw_snapshot* snapshot_in(Session& s, const Value& slot) {
  return s.snapshot(slot.is_nil() ? 0 : s.whole(slot, "the slot"));
}

Value snapshot(Session& s, Arguments a) { return s.run(sw_take_snapshot, snapshot_in(s, a[0])); }

Value restore(Session& s, Arguments a) {
  const sw_snapshot* held = snapshot_in(s, a[0]);
  if (sw_snapshot_size(held) == 0) s.fail("no snapshot has been taken in that slot");
  return s.run(sw_restore, held);
}

// (entity, or nil for all)
Value save(Session& s, Arguments a) {
  sw_string bytes{};
  a[0].is_nil() ? s.run(sw_save, &bytes) : s.run(sw_save_entity, s.entity(a[0], "what is saved"), &bytes);
  return Bytes{std::string(view(bytes))};
}

uint32_t load_flags(Session& s, const Value& options) {
  s.allow_options(options, words::load_flags);
  uint32_t flags = 0;
  for (size_t bit = 0; bit < words::load_flags.size(); ++bit) {
    const std::string_view name = words::load_flags[bit];
    if (s.truth(options[name], quote(name))) flags |= 1U << bit;
  }
  return flags;
}

// (bytes, options)
Value load(Session& s, Arguments a) {
  const sw_string bytes = lend(s.text(a[0], "a save"));
  return s.run(sw_load, bytes, load_flags(s, a[1]));
}

// (bytes, options)
Value load_entity(Session& s, Arguments a) {
  const sw_string bytes = lend(s.text(a[0], "a save"));
  sw_entity entity = 0;
  s.run(sw_load_entity, bytes, load_flags(s, a[1]), &entity);
  return entity_or_nil(entity);
}

// (rules, options)
Value reload(Session& s, Arguments a) {
  s.reload(a[0], load_flags(s, a[1]));
  return true;
}

Value misfits(Session& s, Arguments) {
  size_t count = 0;
  const sw_string* texts = sw_misfits(s.world(), &count);
  return List(texts, texts + count);
}

constexpr Call calls[] = {
    {"create", OfWorld, create, true},
    {"entities", OfWorld, entities},
    {"globals", OfWorld, globals},
    {"call", OfWorld, call, true},
    {"roll_arguments", OfWorld, roll_arguments},
    {"advance", OfWorld, advance, true},
    {"now", OfWorld, now},
    {"reseed", OfWorld, reseed},
    {"get_many", OfWorld, get_many},
    {"set_many", OfWorld, set_many, true},
    {"subscribe", OfWorld, subscribe<true>},
    {"unsubscribe", OfWorld, subscribe<false>},
    {"poll", OfWorld, poll},
    {"begin_batch", OfWorld, plain<sw_begin_batch>},
    {"end_batch", OfWorld, plain<sw_end_batch>, true},
    {"cancel_batch", OfWorld, plain<sw_cancel_batch>},
    {"begin_preview", OfWorld, begin_preview},
    {"end_preview", OfWorld, plain<sw_end_preview>},
    {"hash", OfWorld, hash},
    {"snapshot", OfWorld, snapshot},
    {"restore", OfWorld, restore, true},
    {"save", OfWorld, save},
    {"load", OfWorld, load},  // Its notices must wait until the script's objects have their new handles.
    {"load_entity", OfWorld, load_entity, true},
    {"reload", OfWorld, reload},
    {"misfits", OfWorld, misfits},
};

}  // namespace

std::span<const Call> world_calls() { return calls; }

}  // namespace scripting
