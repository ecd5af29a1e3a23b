#include "analysis/saves/roster.h"

namespace sw {
namespace {

RosterEntry read_roster_entry(World& world, Value entity) {
  const Rules& rules = world.rules();
  RosterEntry entry{.entity = entity, .kind = world.kind_of(entity), .effects = read_effects(world, entity)};
  if (world.user_data(entity, entry.user_data) != Status::Ok) entry.user_data = 0;
  std::erase_if(entry.effects, [&](const EffectReading& one) { return rules.effects[one.info.effect].display.hidden; });
  for (const Definition* definition : rules.kinds[entry.kind].definitions) {
    const Member& member = rules.members[definition->member];
    if (definition->form != Form::Pool || member.display.hidden || member.takes_context) continue;
    RosterEntry::Pool pool{definition->member, 0, infinity};
    if (Value low = 0; world.get_bounds(entity, pool.member, low, pool.top) != Status::Ok) pool.top = infinity;
    if (world.get(entity, pool.member, pool.amount) == Status::Ok) entry.pools.push_back(pool);
  }
  return entry;
}

}  // namespace

std::vector<RosterEntry> read_roster(World& world) {
  std::vector<RosterEntry> roster{read_roster_entry(world, world.world_entity())};
  if (world.rules().kinds[world_kind].definitions.empty() && roster[0].effects.empty()) roster.clear();
  std::vector<Value> entities;
  if (world.list_entities(entities) != Status::Ok) entities.clear();
  for (const Value entity : entities) roster.push_back(read_roster_entry(world, entity));
  return roster;
}

}  // namespace sw
