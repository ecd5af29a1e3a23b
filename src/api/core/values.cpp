// Reading and writing members and parameters.
#include "api/core/host_world.h"

namespace sw::api {
namespace {

constexpr std::string_view member_or_field = "a member, or a parameter of an effect";

// The parameter of an effect that `id` names, or null.
const Catalog::Item* find_field(const sw_world& world, sw_id id) {
  const Id index = world.catalog().index(SW_PARAMETER, id);
  return index <= world.core->rules().fields.size() ? &world.catalog().at(SW_PARAMETER, index) : nullptr;
}

sw_status deliver(sw_world* world, Status status, const Value& found, double* value) {
  give(value, status == Status::Ok ? to_host(found) : 0);
  return world->finish(status);
}

[[gnu::noinline]] sw_status get_in_full(sw_world* world, sw_handle handle, sw_id id, double* value) {
  const StandardFloatMode mode;
  give(value, 0);
  SW_CHECK(usable(world));
  Value found = 0;
  if (const Id member = world->catalog().index(SW_MEMBER, id); member != no_id)
    return deliver(world, world->core->get_uncached(from_handle(handle), member, found), found, value);
  const Catalog::Item* field = find_field(*world, id);
  if (!field) return world->fail_for_id(id, member_or_field);
  if (field->position != stacks_field) {
    return deliver(world, world->core->get_field(from_handle(handle), field->position, found), found, value);
  }
  InstanceInfo info;
  const Status status = world->core->inspect(from_handle(handle), info);
  return deliver(world, status, info.stacks, value);
}

[[gnu::noinline]] sw_status get_afresh(sw_world* world, const Entity& of, size_t member, double* value) {
  const StandardFloatMode mode;
  if (world->core->get_bare_input(of, member, *value)) return SW_OK;
  return get_in_full(world, of.handle, world->catalog().id(SW_MEMBER, static_cast<Id>(member)), value);
}

sw_status set_linked(sw_world* world, sw_entity entity, sw_id link, sw_entity other, bool present) {
  const StandardFloatMode mode;
  Id index = no_id;
  SW_CHECK(resolve(world, SW_MEMBER, link, "a `many` link", index));
  return world->finish(world->core->set_linked(from_handle(entity), index, from_handle(other), present));
}

using ContextRead = Status (World::*)(Value, Id, std::span<const Argument>, Value&);

sw_status read_in_context(sw_world* world, ContextRead read, sw_entity entity, sw_id id, const sw_arg* args,
                          size_t count, double* value) {
  const StandardFloatMode mode;
  give(value, 0);
  Id member = no_id;
  SW_CHECK(resolve(world, SW_MEMBER, id, "a member", member));
  SW_CHECK(world->take_arguments(id, args, count));
  Value found = 0;
  return deliver(world, (*world->core.*read)(from_handle(entity), member, world->taken(), found), found, value);
}

}  // namespace
}  // namespace sw::api

sw_status sw_get(sw_world* world, sw_handle handle, sw_id id, double* value) {
  const sw::Id member = world && value ? world->members.find(id) : sw::no_id;
  if (member == sw::no_id) [[unlikely]]
    return sw::api::get_in_full(world, handle, id, value);
  const sw::Entity* const of = world->core->plain_holder(handle, member);
  if (!of) [[unlikely]]
    return sw::api::get_in_full(world, handle, id, value);
  return world->core->get_cached(*of, member, *value) ? SW_OK : sw::api::get_afresh(world, *of, member, value);
}

sw_status sw_set(sw_world* world, sw_handle handle, sw_id id, double value) {
  const sw::StandardFloatMode mode;
  SW_CHECK(sw::api::usable(world));
  if (const sw::Id member = world->catalog().index(SW_MEMBER, id); member != sw::no_id) [[likely]] {
    SW_CHECK(world->to_core(world->catalog().at(SW_MEMBER, member), value));
    return world->finish(world->core->set(sw::from_handle(handle), member, value));
  }
  const sw::api::Catalog::Item* field = sw::api::find_field(*world, id);
  if (!field) return world->fail_for_id(id, sw::api::member_or_field);
  SW_CHECK(world->to_core(*field, value));
  return world->finish(world->core->set_field(sw::from_handle(handle), field->position, value));
}

sw_status sw_get_many(sw_world* world, const sw_entity* entities, size_t count, sw_id member, double* values) {
  const sw::StandardFloatMode mode;
  sw::Id index = sw::no_id;
  SW_CHECK(sw::api::resolve(world, SW_MEMBER, member, "a member", index));
  if (count == 0) return SW_OK;
  if (!entities || !values) return world->fail_for_null(entities ? "the values" : "the entities");
  SW_CHECK(world->finish(world->core->get_many({entities, count}, index, values)));
  if (world->catalog().at(SW_MEMBER, index).type.is_reference()) {
    std::transform(values, values + count, values, sw::api::to_host);
  }
  return SW_OK;
}

sw_status sw_set_many(sw_world* world, const sw_entity* entities, size_t count, sw_id member, const double* values) {
  const sw::StandardFloatMode mode;
  sw::Id index = sw::no_id;
  SW_CHECK(sw::api::resolve(world, SW_MEMBER, member, "a member", index));
  if (count == 0) return SW_OK;
  if (!entities || !values) return world->fail_for_null(entities ? "the values" : "the entities");
  if (const sw::api::Catalog::Item& target = world->catalog().at(SW_MEMBER, index); target.type.is_reference()) {
    if (!world->values.resize(count)) return world->fail_for_memory();
    std::copy_n(values, count, world->values.begin());
    for (double& value : world->values) SW_CHECK(world->to_core(target, value));
    values = world->values.begin();
  }
  return world->finish(world->core->set_many({entities, count}, index, values));
}

sw_status sw_get_with(sw_world* world, sw_entity entity, sw_id member, const sw_arg* args, size_t count,
                      double* value) {
  return sw::api::read_in_context(world, &sw::World::get_in_context, entity, member, args, count, value);
}

sw_status sw_roll(sw_world* world, sw_entity entity, sw_id member, const sw_arg* args, size_t count, double* value) {
  return sw::api::read_in_context(world, &sw::World::roll, entity, member, args, count, value);
}

sw_status sw_get_base(sw_world* world, sw_entity entity, sw_id member, double* value) {
  const sw::StandardFloatMode mode;
  sw::api::give(value, 0);
  sw::Id index = sw::no_id;
  SW_CHECK(sw::api::resolve(world, SW_MEMBER, member, "a member", index));
  sw::Value found = 0;
  return sw::api::deliver(world, world->core->get_base(sw::from_handle(entity), index, found), found, value);
}

sw_status sw_get_bounds(sw_world* world, sw_entity entity, sw_id pool, double* low, double* high) {
  const sw::StandardFloatMode mode;
  sw::api::give(low, 0);
  sw::api::give(high, 0);
  sw::Id index = sw::no_id;
  SW_CHECK(sw::api::resolve(world, SW_MEMBER, pool, "a pool", index));
  sw::Value bottom = 0;
  sw::Value top = 0;
  SW_CHECK(world->finish(world->core->get_bounds(sw::from_handle(entity), index, bottom, top)));
  sw::api::give(low, bottom);
  sw::api::give(high, top);
  return SW_OK;
}

sw_status sw_list_linked(sw_world* world, sw_entity entity, sw_id link, sw_entity* entities, size_t capacity,
                         size_t* count) {
  sw::api::give(count, 0);
  sw::Id index = sw::no_id;
  SW_CHECK(sw::api::resolve(world, SW_MEMBER, link, "a `many` link", index));
  if (!entities && capacity > 0) return world->fail_for_null("the entities");
  SW_CHECK(world->finish(world->core->list_linked(sw::from_handle(entity), index, world->entities)));
  for (size_t i = 0; i < world->entities.size() && i < capacity; ++i) entities[i] = sw::to_handle(world->entities[i]);
  sw::api::give(count, world->entities.size());
  return SW_OK;
}

sw_status sw_link(sw_world* world, sw_entity entity, sw_id link, sw_entity other) {
  return sw::api::set_linked(world, entity, link, other, true);
}

sw_status sw_unlink(sw_world* world, sw_entity entity, sw_id link, sw_entity other) {
  return sw::api::set_linked(world, entity, link, other, false);
}

double sw_pack_dice(const sw_dice* dice) {
  const sw::StandardFloatMode mode;
  double packed = dice ? sw::Dice::of(dice->bonus) : sw::nothing;
  for (int i = 0; i < 2 && sw::number::finite(packed); ++i) {
    const double term = dice->count[i] == 0 ? 0 : sw::Dice::of(dice->count[i], dice->sides[i]);
    packed = sw::number::finite(term) ? sw::Dice::sum(packed, term) : term;
  }
  return sw::number::finite(packed) ? packed : -1;
}

bool sw_unpack_dice(double value, sw_dice* dice) {
  const bool sound = sw::Dice::is_packed(value);
  const auto [terms, bonus] = sw::Dice::unpack(sound ? value : 0);
  if (dice) *dice = {{terms[0].count, terms[1].count}, {terms[0].sides, terms[1].sides}, bonus};
  return sound;
}
