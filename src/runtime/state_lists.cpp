// Each entity's sorted list of families, handlers, modifiers and readers. It is derived from the instances.
#include "runtime/state.h"

namespace sw {
namespace {

// Up to this length, walking a list beats searching it and calling memmove.
constexpr uint32_t short_list = 24;

void set_bit(uint64_t& word, Id row, bool value) {
  word = (word & ~(uint64_t{1} << (row % 64))) | uint64_t{value} << (row % 64);
}

}  // namespace

std::span<const Entry> State::entries(const Entity& of, uint32_t key) const {
  const std::span<const Entry> rest = entries(of).subspan(seek(of, key));
  if (rest.empty() || rest[0].key != key) return {};
  if (rest.size() == 1 || rest[1].key != key) return rest.first(1);
  return {rest.begin(),
          std::partition_point(rest.begin(), rest.end(), [key](const Entry& entry) { return entry.key == key; })};
}

// Lists never shrink, so undo always finds room for what was there before.
bool State::make_entry_room(Id index, uint32_t more) {
  Entity& of = entity(index);
  if (of.entry_count + more <= of.entry_room) return true;
  const uint32_t room = Arena<Entry>::rounded(of.entry_count + more);
  const Id block = storage.entries.allocate(room);
  if (block == no_id) return false;
  std::ranges::copy(entries(of), &storage.entries.items[block]);
  if (of.entry_room > 0) storage.entries.release(of.entries, of.entry_room);
  of.entries = block;
  of.entry_room = room;
  return true;
}

bool State::make_room_to_attach(Id index, Value source) {
  const Instance& of = instance(index);
  const EffectLayout& plan = layout(of);
  const auto borne = static_cast<uint32_t>(is_custom(of) ? 1 + cell(of, 0) / 3 : plan.entries.size());
  const Id giver = plan.counts_on_source ? find_entity(source) : no_id;
  const uint32_t counts = giver == no_id ? 0 : plan.cell_count - plan.first_count_cell;
  return make_entry_room(of.bearer, borne + counts) && (giver == no_id || make_entry_room(giver, counts));
}

// Lower comes first.
int State::priority_of(const Entry& entry) const {
  if (entry.key >= keys::modifier(0, 0))
    return entry.item & custom_item ? custom_modifier(entry).priority : program->modifiers[entry.item].priority;
  const bool handler = entry.key == keys::applying || (entry.key >= keys::event(0) && entry.key < keys::event_limit(0));
  return handler ? -layout(instance(entry.instance)).handlers[entry.item].handler->priority : 0;
}

bool State::precedes(const Entry& a, const Entry& b) const {
  if (a.key != b.key) return a.key < b.key;
  if (a.key >= keys::reader(0)) return false;
  const bool goes_by_age = a.key < keys::event(0) || (a.key >= keys::modifier(0, 0) &&
                                                      keys::layer_of(a.key) <= static_cast<Id>(LayerBase::Factor));
  if (goes_by_age)
    return a.instance == b.instance ? a.item < b.item : instance(a.instance).age < instance(b.instance).age;
  const auto order = [&](const Entry& entry) {
    return std::tuple(priority_of(entry), instance(entry.instance).age, entry.item);
  };
  // An override layer is kept winner first, so that those that wait their turn are never computed.
  const bool overrides =
      a.key >= keys::modifier(0, 0) && rules->layers[keys::layer_of(a.key)].base == LayerBase::Override;
  return overrides ? order(b) < order(a) : order(a) < order(b);
}

void State::list_entry(Entity& on, Entry entry, bool present) {
  Entry* const first = &storage.entries.items[on.entries];
  Entry* const last = first + on.entry_count;
  Entry* at = last;
  if (on.entry_count > short_list) {
    at = std::partition_point(first, last, [&](const Entry& other) { return precedes(other, entry); });
    present ? std::copy_backward(at, last, last + 1) : std::copy(at + 1, last, at);
    if (present) *at = entry;
  } else if (present) {
    for (; at != first && (at[-1].key != entry.key ? at[-1].key > entry.key : precedes(entry, at[-1])); --at)
      *at = at[-1];
    *at = entry;
  } else {
    // Each entry from the end on takes the place of the one before it, until the one that goes is reached.
    for (Entry carried = *--at;
         carried.instance != entry.instance || carried.key != entry.key || carried.item != entry.item;)
      std::swap(carried, *--at);
  }
  present ? ++on.entry_count : --on.entry_count;
  if (entry.key < keys::modifier(0, 0) || entry.key >= keys::reader(0)) return;
  const auto same_member = [&](const Entry* other) { return (other->key ^ entry.key) >> keys::layer_bits == 0; };
  const bool modified = present || (at != first && same_member(at - 1)) || (at + 1 != last && same_member(at));
  const Id row = program->members[keys::member_of(entry.key)].row;
  set_bit(modified_word(on, row / 64), row, modified);
}

void State::list_instance(Id index, bool present) {
  if (is_custom(instance(index))) return list_custom(index, present);
  // This also takes the readers off the list, which frees any room that they have taken.
  invalidate_instance(index);
  const EffectLayout& plan = layout(instance(index));
  Entity& bearer = entity(instance(index).bearer);
  for (const EffectLayout::Entry& entry : plan.entries) list_entry(bearer, {entry.key, index, entry.item}, present);
  if (plan.counts_on_source) list_on_source(index, present);
  if (!plan.watches && !plan.handles(Trigger::Applying)) return;
  bearer.flags &= static_cast<uint16_t>(~(entity_flags::bears_watchers | entity_flags::bears_interceptors));
  if (!entries(bearer, keys::watcher).empty()) bearer.flags |= entity_flags::bears_watchers;
  if (!entries(bearer, keys::applying).empty()) bearer.flags |= entity_flags::bears_interceptors;
}

void State::list_on_source(Id index, bool present) {
  const Id source = layout(instance(index)).counts_on_source ? find_entity(instance(index).source) : no_id;
  if (source == no_id) return;
  invalidate_readers(source);
  const std::vector<EventLimit>& limits = rules->effects[instance(index).effect].lasts_events;
  for (uint32_t i = 0; i < limits.size(); ++i) {
    if (limits[i].on_source) list_entry(entity(source), {keys::event_limit(limits[i].event), index, i}, present);
  }
}

void State::list_custom(Id index, bool present) {
  const Id bearer = instance(index).bearer;
  Entity& on = entity(bearer);
  invalidate_readers(bearer);
  list_entry(on, {keys::family(program->custom_effect()), index, 0}, present);
  custom::each(cells(instance(index)), [&](const CustomModifier& modifier, uint32_t offset) {
    const Id row = program->members[modifier.member].row;
    invalidate(bearer, layout(on).rows[row].mask);
    list_entry(on, {keys::modifier(modifier.member, modifier.layer), index, custom_item | offset}, present);
    if (layout(on).rows[row].use == Row::Plain) set_bit(valid_word(on, row / 64), row, !has_modifiers(on, row));
  });
}

}  // namespace sw
