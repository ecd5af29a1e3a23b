// Making, listing and destroying entities.
#include "api/core/host_world.h"

sw_entity sw_world_entity(const sw_world* world) {
  return sw::api::usable(world) == SW_OK ? sw::to_handle(world->core->world_entity()) : 0;
}

sw_status sw_create(sw_world* world, sw_id kind_or_preset, const sw_arg* args, size_t count, sw_entity* entity) {
  const sw::StandardFloatMode mode;
  sw::api::give(entity, 0);
  SW_CHECK(sw::api::usable(world));
  const sw::Id kind = world->catalog().index(SW_KIND, kind_or_preset);
  const sw::Id preset = world->catalog().index(SW_PRESET, kind_or_preset);
  if (kind == sw::no_id && preset == sw::no_id) return world->fail_for_id(kind_or_preset, "a kind or a preset");
  SW_CHECK(world->take_arguments(kind_or_preset, args, count));
  sw::Value made = sw::none;
  SW_CHECK(world->finish(kind != sw::no_id ? world->core->create(kind, world->taken(), made)
                                           : world->core->create_preset(preset, world->taken(), made)));
  sw::api::give(entity, sw::to_handle(made));
  return SW_OK;
}

sw_status sw_destroy(sw_world* world, sw_entity entity) {
  const sw::StandardFloatMode mode;
  SW_CHECK(sw::api::usable(world));
  return world->finish(world->core->destroy(sw::from_handle(entity)));
}

bool sw_exists(const sw_world* world, sw_handle handle) {
  return sw::api::usable(world) == SW_OK && world->core->exists(sw::from_handle(handle));
}

sw_id sw_kind_of(const sw_world* world, sw_entity entity) {
  if (sw::api::usable(world) != SW_OK) return 0;
  return world->catalog().id(SW_KIND, world->core->kind_of(sw::from_handle(entity)));
}

sw_status sw_list_entities(sw_world* world, sw_id kind, sw_entity* entities, size_t capacity, size_t* count) {
  sw::api::give(count, 0);
  sw::Id wanted = sw::no_id;
  SW_CHECK(sw::api::resolve_filter(world, SW_KIND, kind, "a kind or SW_ANY", wanted));
  world->entities.clear();
  SW_CHECK(world->finish(world->core->list_entities(world->entities)));
  size_t found = 0;
  for (const sw::Value entity : world->entities) {
    if (wanted != sw::no_id && !world->core->rules().is_a(world->core->kind_of(entity), wanted)) continue;
    if (entities && found < capacity) entities[found] = sw::to_handle(entity);
    ++found;
  }
  sw::api::give(count, found);
  return SW_OK;
}

sw_status sw_set_user_data(sw_world* world, sw_handle handle, uint64_t data) {
  SW_CHECK(sw::api::usable(world));
  return world->finish(world->core->set_user_data(sw::from_handle(handle), data));
}

sw_status sw_get_user_data(sw_world* world, sw_handle handle, uint64_t* data) {
  sw::api::give(data, 0);
  SW_CHECK(sw::api::usable(world));
  uint64_t found = 0;
  SW_CHECK(world->finish(world->core->user_data(sw::from_handle(handle), found)));
  sw::api::give(data, found);
  return SW_OK;
}
