// Clearing caches, on the entity that changed and on those that read it, and waking them for settling.
#include "runtime/state/state.h"

namespace sw {
namespace {

// With more readers than this, an entity stops listing them, and a change to it looks through the whole world.
constexpr uint32_t most_listed_readers = 256;

void clear_flag(Entity& entity, uint8_t flag) { entity.flags &= static_cast<uint8_t>(~flag); }

}  // namespace

void State::wake(Id index) {
  Entity& of = entity(index);
  if (of.flags & entity_flags::unsettled) return;
  of.flags |= entity_flags::unsettled;
  of.next_unsettled = storage.scalars.unsettled;
  storage.scalars.unsettled = index;
}

Id State::take_unsettled() {
  const Id index = storage.scalars.unsettled;
  if (index == no_id) return no_id;
  clear_flag(entity(index), entity_flags::unsettled);
  storage.scalars.unsettled = entity(index).next_unsettled;
  return index;
}

// Does all but telling the readers, whose turn it only books.
void State::clear_valid(Id index, const Mask& mask) {
  Entity& of = entity(index);
  valid_word(of, 0) &= ~mask.first;
  for (const Mask::Word& word : mask.rest) valid_word(of, word.index) &= ~word.bits;
  if (mask.everything) {
    const std::vector<uint64_t>& kept = layout(of).initial_valid;
    for (uint32_t word = 0; word < kept.size(); ++word) valid_word(of, word) &= kept[word];
  }
  if (mask.wakes || (mask.wakes_watchers && (of.flags & entity_flags::bears_watchers))) wake(index);
  if ((of.flags & entity_flags::watched) && touched.size() < touched.capacity()) touched.push_reserved(index);
  if (of.flags & entity_flags::has_readers) spreading_.push_reserved(index);
  clear_flag(of, entity_flags::watched | entity_flags::has_readers);
}

void State::invalidate_further(Id index, const Mask& mask) {
  clear_valid(index, mask);
  if (!spreading_.empty()) spread();
}

void State::invalidate_instance(Id index) {
  const Instance& of = instance(index);
  if (is_custom(of)) return invalidate_readers(of.bearer);
  const EffectLayout& plan = layout(of);
  invalidate(of.bearer, plan.masks[entity(of.bearer).kind - plan.first_kind]);
}

void State::invalidate_readers(Id index) {
  ++version;
  if (entity(index).flags & entity_flags::has_readers) invalidate_further(index, {});
}

void State::invalidate_foreign(Id index) {
  if (entity(index).life != Life::Free) clear_valid(index, layout(entity(index)).foreign);
}

// Readers are forgotten once they have been told. They sign up again when they next compute.
void State::spread() {
  while (!spreading_.empty()) {
    Entity& target = entity(spreading_.pop());
    const uint32_t first = seek(target, keys::reader(0));
    for (const Entry& reader : entries(target).subspan(first)) invalidate_foreign(keys::reader_of(reader.key));
    target.entry_count = first;
    for (Id index = 0; (target.flags & entity_flags::crowded) && index < storage.entities.size(); ++index) {
      if (!(entity(index).flags & entity_flags::reads_crowd)) continue;
      clear_flag(entity(index), entity_flags::reads_crowd);
      invalidate_foreign(index);
    }
  }
}

bool State::add_reader(Id target, Id reader) {
  Entity& read = entity(target);
  if (!(read.flags & entity_flags::crowded) && entries(read, keys::reader(reader)).empty()) {
    if (read.entry_count - seek(read, keys::reader(0)) >= most_listed_readers) {
      read.flags |= entity_flags::crowded;
    } else {
      if (!make_entry_room(read, 1)) return false;
      list_entry(read, {keys::reader(reader), no_id, 0}, true);
    }
  }
  if (read.flags & entity_flags::crowded) entity(reader).flags |= entity_flags::reads_crowd;
  read.flags |= entity_flags::has_readers;
  return true;
}

bool State::add_clock_reader(Id reader) {
  if (entity(reader).flags & entity_flags::reads_clock) return true;
  if (!storage.clock_readers.push(reader)) return false;
  entity(reader).flags |= entity_flags::reads_clock;
  return true;
}

void State::invalidate_clock_readers() {
  ++version;
  while (!storage.clock_readers.empty()) {
    const Id reader = storage.clock_readers.pop();
    clear_flag(entity(reader), entity_flags::reads_clock);
    invalidate_foreign(reader);
    spread();
  }
}

}  // namespace sw
