// Making things at the places that they have in another world, for a replica.
#include <utility>

#include "runtime/state/state.h"

namespace sw {

bool State::can_place_entity(Id index, Id kind) const {
  const Id first = index / lanes * lanes;
  return first >= storage.entities.size() || entity(first).kind == kind ||
         std::all_of(&entity(first), &entity(first) + lanes,
                     [](const Entity& other) { return other.life == Life::Free; });
}

bool State::place_entity(Id index, uint32_t serial, Id kind, uint64_t age) {
  const Id first = index / lanes * lanes;
  // Pages on the way get no cells until something is placed there.
  while (storage.entities.size() <= first) {
    if (!add_records()) return false;
  }
  if (entity(first).base == 0 || entity(first).kind != kind) {
    // What the page's old rows subscribed to must not tell the new ones.
    for (Id other = 0; entity(first).base != 0 && other < storage.entities.size(); ++other)
      publish(other, ~uint64_t{0});
    if (!furnish_page(first, kind)) return false;
  }
  storage.free_entities[kind] = index;
  entity(index).entry_room = no_id;
  entity(index).serial = serial - 1;
  storage.scalars.next_age = age;
  return new_entity(kind) != no_id;
}

bool State::offer_instance(Id index, uint32_t serial) {
  if (!storage.instances.reserve(size_t{index} + 1) ||
      !make_room_to_wake(storage.entities.capacity(), storage.instances.capacity()))
    return false;
  while (storage.instances.size() <= index) storage.instances.push_reserved({});
  storage.scalars.free_instances = index;
  instance(index).bearer = no_id;
  instance(index).serial = serial - 1;
  return true;
}

void State::free_only_from(Id first_entity, Id first_instance) {
  std::fill(storage.free_entities.begin(), storage.free_entities.end(), no_id);
  storage.scalars.free_instances = no_id;
  for (Id index = storage.entities.size(); index-- > first_entity;)
    entity(index).entry_room = std::exchange(storage.free_entities[entity(index).kind], index);
  for (Id index = storage.instances.size(); index-- > first_instance;)
    instance(index).bearer = std::exchange(storage.scalars.free_instances, index);
}

}  // namespace sw
