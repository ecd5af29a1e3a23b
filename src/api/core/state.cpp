// The whole state: hashes, snapshots, saves and hot reload.
#include "api/core/host_world.h"

struct sw_snapshot {
  sw::Snapshot held;
};

namespace sw::api {
namespace {

template <typename Save>
sw_status save_with(sw_world* world, sw_string* bytes, Save save) {
  const StandardFloatMode mode;
  give(bytes, empty_string);
  SW_CHECK(usable(world));
  // The bytes that were lent last stay good if this fails.
  std::string written;
  SW_CHECK(world->finish(save(written)));
  world->save = std::move(written);
  give(bytes, lend(world->save));
  return SW_OK;
}

template <typename Load>
sw_status load_with_flags(sw_world* world, uint32_t flags, Load load) {
  const StandardFloatMode mode;
  SW_CHECK(usable(world));
  world->misfits.clear();
  world->misfit_texts.clear();
  if (flags & ~uint32_t{SW_DROP_MISFITS | SW_CLAMP_MISFITS | SW_SAME_RULES})
    return world->fail(SW_INVALID, complaint("the flags hold an unknown bit"));
  const sw_status status = load(LoadOptions{.drop_misfits = (flags & SW_DROP_MISFITS) != 0,
                                            .clamp_misfits = (flags & SW_CLAMP_MISFITS) != 0,
                                            .same_rules = (flags & SW_SAME_RULES) != 0});
  for (const std::string& text : world->misfit_texts) world->misfits.push_back(lend(text));
  return status;
}

}  // namespace
}  // namespace sw::api

sw_status sw_hash(sw_world* world, uint64_t* hash) {
  const sw::StandardFloatMode mode;
  sw::api::give(hash, 0);
  SW_CHECK(sw::api::usable(world));
  uint64_t found = 0;
  SW_CHECK(world->finish(world->core->hash(found)));
  sw::api::give(hash, found);
  return SW_OK;
}

sw_snapshot* sw_snapshot_new(const sw_world* world) {
  return new sw_snapshot{sw::Snapshot(world ? world->allocator : sw::Allocator{})};
}

void sw_snapshot_free(sw_snapshot* snapshot) { delete snapshot; }

size_t sw_snapshot_size(const sw_snapshot* snapshot) {
  return snapshot && snapshot->held.pack ? snapshot->held.storage->bytes() : 0;
}

sw_status sw_take_snapshot(sw_world* world, sw_snapshot* snapshot) {
  const sw::StandardFloatMode mode;
  SW_CHECK(sw::api::usable(world));
  return snapshot ? world->finish(world->core->take_snapshot(snapshot->held)) : world->fail_for_null("the snapshot");
}

sw_status sw_restore(sw_world* world, const sw_snapshot* snapshot) {
  const sw::StandardFloatMode mode;
  SW_CHECK(sw::api::usable(world));
  return snapshot ? world->finish(world->core->restore(snapshot->held)) : world->fail_for_null("the snapshot");
}

sw_status sw_save(sw_world* world, sw_string* bytes) {
  return sw::api::save_with(world, bytes, [&](std::string& out) { return world->core->save(out); });
}

sw_status sw_save_entity(sw_world* world, sw_entity entity, sw_string* bytes) {
  return sw::api::save_with(world, bytes,
                            [&](std::string& out) { return world->core->save_entity(sw::from_handle(entity), out); });
}

sw_status sw_load(sw_world* world, sw_string bytes, uint32_t flags) {
  return sw::api::load_with_flags(world, flags, [&](const sw::LoadOptions& options) {
    return world->finish(world->core->load(sw::api::view(bytes), options, world->misfit_texts));
  });
}

sw_status sw_load_entity(sw_world* world, sw_string bytes, uint32_t flags, sw_entity* entity) {
  sw::Value loaded = sw::none;
  const sw_status status = sw::api::load_with_flags(world, flags, [&](const sw::LoadOptions& options) {
    return world->finish(world->core->load_entity(sw::api::view(bytes), options, loaded, world->misfit_texts));
  });
  sw::api::give(entity, status == SW_OK ? sw::to_handle(loaded) : 0);
  return status;
}

sw_status sw_reload(sw_world* world, const sw_rules* rules, uint32_t flags) {
  return sw::api::load_with_flags(world, flags, [&](const sw::LoadOptions& options) -> sw_status {
    if (!rules || !rules->pack) return world->fail_for_rules(rules);
    SW_CHECK(world->finish(world->core->reload(rules->pack, options, world->misfit_texts)));
    world->adopt(rules);
    return SW_OK;
  });
}

const sw_string* sw_misfits(const sw_world* world, size_t* count) {
  sw::api::give(count, world ? world->misfits.size() : 0);
  return world ? world->misfits.data() : nullptr;
}
