// The lives of instances.
#include <utility>

#include "runtime/state/lists.h"

namespace sw {

[[gnu::always_inline]] inline Id State::take_instance(Id effect, Id bearer, Value source, uint32_t cell_count) {
  Id& first_free = storage.scalars.free_instances;
  uint32_t serial = 0;
  for (;; first_free = instance(first_free).bearer) {
    if (first_free == no_id) {
      if (storage.instances.size() >= index_mask || !storage.instances.make_room(1) ||
          !make_room_to_wake(storage.entities.capacity(), storage.instances.capacity()))
        return no_id;
      first_free = storage.instances.size();
      storage.instances.push_reserved({.serial = first_serial()});
    }
    if (serial = next_serial(Owner::instance(first_free), instance(first_free).serial); serial != 0) break;
  }
  const Id block = cell_count == 0 ? 0 : storage.cells.allocate(cell_count);
  if (block == no_id) return no_id;
  const Id index = std::exchange(first_free, instance(first_free).bearer);
  instance(index) = {serial, effect, bearer, block,         storage.scalars.next_age++, source, now(),
                     never,  1,      0,      Life::Pending, instance(index).unsettled};
  return index;
}

[[gnu::always_inline]] inline Id State::add_instance(Id effect, Id bearer, Value source, uint32_t cell_count) {
  const Id index = undos_.make_room(1) ? take_instance(effect, bearer, source, cell_count) : no_id;
  if (index != no_id) undos_.push_reserved({Undo::InstanceLife, index, 0, static_cast<uint64_t>(Life::Free)});
  return index;
}

Id State::new_instance(Id effect, Id bearer, Value source) {
  const EffectLayout& plan = program->effects[effect];
  const Id index = add_instance(effect, bearer, source, plan.cell_count);
  if (index == no_id) return no_id;
  Instance& made = instance(index);
  for (uint32_t i = 0; i < plan.cell_count; ++i) cell(made, i) = plan.initial_cells[i];
  if (plan.length != never) made.ends = now() + plan.length;
  if (plan.pace_cell == no_id) return index;
  made.paced = 1;
  cell(made, plan.pace_cell + 1) = cell(made, plan.pace_cell + 2) = static_cast<uint64_t>(now());
  return index;
}

Id State::new_custom_instance(Id bearer, Value source, std::span<const CustomModifier> modifiers) {
  uint64_t size = custom::first;
  for (const CustomModifier& modifier : modifiers) size += custom::size_of(modifier);
  const Id index =
      size > index_mask ? no_id : add_instance(program->custom_effect, bearer, source, static_cast<uint32_t>(size));
  if (index == no_id) return no_id;
  uint64_t* at = &cell(instance(index), 0);
  *at++ = size;
  for (const CustomModifier& modifier : modifiers) {
    custom::write(modifier, at);
    at += custom::size_of(modifier);
  }
  return index;
}

bool State::set_instance_life(Id index, Life life) {
  if (layout(instance(index)).on_paths && instance(index).life == Life::Alive && !reach_out(index, false)) return false;
  if (!undos_.make_room(1)) return false;
  undos_.push_reserved({Undo::InstanceLife, index, 0, exchange_instance_life(index, life)});
  return true;
}

bool State::attach(Id index) {
  Instance& of = instance(index);
  if (!undos_.make_room(1) || !make_room_to_attach(index, of.source)) return false;
  of.age = storage.scalars.next_age++;
  undos_.push_reserved({Undo::InstanceLife, index, 0, exchange_instance_life(index, Life::Alive)});
  return !layout(of).on_paths || reach_out(index, true);
}

uint64_t State::exchange_instance_life(Id index, Life life) {
  Instance& of = instance(index);
  const Life old = std::exchange(of.life, life);
  if (life == Life::Alive) {
    list_instance(index);
    if (of.ends != never || layout(of).has_timers) schedule_instance(index);
  } else if (old == Life::Alive) {
    unlist_instance(index);
  }
  publish(of.bearer, channels::bit(channels::references));
  if (life == Life::Free) free_instance(index);
  if (life == Life::Dead) chores_ |= HasDead;
  return static_cast<uint64_t>(old);
}

void State::free_instance(Id index) {
  Instance& of = instance(index);
  const auto count = static_cast<uint32_t>(is_custom(of) ? cell(of, 0) : layout(of).cell_count);
  if (count > 0) storage.cells.release(of.cells, count);
  of.life = Life::Free;
  of.bearer = std::exchange(storage.scalars.free_instances, index);
}

}  // namespace sw
