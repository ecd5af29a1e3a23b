// Each entity's sorted list of families, handlers and modifiers. It is derived from the instances.
#include "runtime/state/lists.h"

#include "base/ranges.h"

namespace sw {

std::span<const Entry> State::entries(const Entity& of, uint32_t key) const {
  const std::span<const Entry> rest = entries(of).subspan(seek(of, key));
  if (rest.empty() || rest[0].key != key) return {};
  if (rest.size() == 1 || rest[1].key != key) return rest.first(1);
  return {rest.begin(),
          std::partition_point(rest.begin(), rest.end(), [key](const Entry& entry) { return entry.key == key; })};
}

// Lists never shrink, so undo always finds room for what was there before.
[[gnu::noinline]] bool State::grow_list(Entity& of, size_t more) {
  // A long list keeps an eighth to spare, for its gaps.
  if (is_long(of)) {
    close_gaps(of);
    more += of.entry_count / 8;
    if (of.entry_count + more <= of.entry_room) return true;
  }
  const uint32_t room = Arena<Entry>::rounded(static_cast<uint32_t>(of.entry_count + more));
  const Id block = storage.entries.allocate(room);
  if (block == no_id) return false;
  ranges::copy(entries(of), storage.entries.items.begin() + block);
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
  return (!plan.by_source || storage.by_source.make_room(1)) && make_entry_room(entity(of.bearer), borne + counts) &&
         (giver == no_id || make_entry_room(entity(giver), counts));
}

// Lower comes first.
int State::priority_of(const Entry& entry) const {
  if (entry.key >= keys::modifier(0, 0))
    return entry.item & custom_item ? custom_modifier(entry).priority : program->modifiers[entry.item].priority;
  const bool handler = entry.key == keys::applying || (entry.key >= keys::event(0) && entry.key < keys::event_limit(0));
  return handler ? -layout(instance(entry.instance)).handlers[entry.item].handler->priority : 0;
}

[[gnu::noinline]] bool State::precedes_by_priority(const Entry& a, const Entry& b) const {
  if (a.key >= keys::linked(0) && a.key < keys::modifier(0, 0))
    return details(a.instance).age < details(b.instance).age;
  const auto order = [&](const Entry& entry) {
    return std::tuple(priority_of(entry), instance(entry.instance).age, entry.item);
  };
  // An override layer is kept winner first, so that those that wait their turn are never computed.
  const bool overrides =
      a.key >= keys::modifier(0, 0) && rules->layers[keys::layer_of(a.key)].base == LayerBase::Override;
  return overrides ? order(b) < order(a) : order(a) < order(b);
}

// Moving the rest of the list for each entry would take quadratic time, so a move also opens a gap for those to come.
[[gnu::noinline]] void State::add_to_long_list(Entity& on, uint32_t key, Id index, uint32_t item) {
  const Entry entry{key, index, item};
  if (on.entry_count == on.entry_room) close_gaps(on);
  Entry* const first = storage.entries.items.begin() + on.entries;
  Entry* const last = first + on.entry_count;
  Entry* const run = first + seek(on, entry.key);
  Entry* const after = first + seek(on, keys::gap_after(entry.key));
  const auto comes_before = [&](const Entry& other) { return precedes(other, entry); };
  Entry* const at = run == after || comes_before(after[-1]) ? after : std::partition_point(run, after, comes_before);
  if (at == run && run != first && keys::is_gap(run[-1].key)) {
    run[-1] = entry;
    return;
  }
  if (after == last || !keys::is_gap(after->key)) {
    const uint32_t spare = on.entry_room - on.entry_count - 1;
    const uint32_t gap = after == last ? 0 : std::min(static_cast<uint32_t>(after - run) / 8, spare / 4);
    std::copy_backward(after, last, last + 1 + gap);
    std::fill_n(after + 1, gap, Entry{keys::gap_after(entry.key), no_id, no_id});
    on.entry_count += 1 + gap;
  }
  std::copy_backward(at, after, after + 1);
  *at = entry;
}

// The shorter side of its run moves up, and leaves a gap.
[[gnu::noinline]] void State::remove_from_long_list(Entity& on, uint32_t key, Id index, uint32_t item) {
  const Entry entry{key, index, item};
  Entry* const first = storage.entries.items.begin() + on.entries;
  Entry* const run = first + seek(on, key);
  Entry* const after = first + seek(on, keys::gap_after(key));
  Entry* const at = std::partition_point(run, after, [&](const Entry& other) { return precedes(other, entry); });
  SW_ASSERT(at != after && at->instance == index && at->item == item);
  if (at - run < after - at) {
    std::copy_backward(run, at, at + 1);
    *run = {keys::gap_before(key), no_id, no_id};
  } else {
    *std::copy(at + 1, after, at) = {keys::gap_after(key), no_id, no_id};
  }
}

void State::close_gaps(Entity& on) {
  Entry* const first = storage.entries.items.begin() + on.entries;
  const auto is_gap = [](const Entry& entry) { return keys::is_gap(entry.key); };
  on.entry_count = static_cast<uint32_t>(std::remove_if(first, first + on.entry_count, is_gap) - first);
}

void State::list_instance(Id index) {
  const Instance& of = instance(index);
  if (is_custom(of)) return list_custom(index, true);
  const EffectLayout& plan = layout(of);
  Entity& bearer = entity(of.bearer);
  invalidate(of.bearer, plan.masks[bearer.kind - plan.first_kind]);
  add_entries(bearer, plan.entries, index);
  if (plan.listens) note_listeners(index, true);
}

void State::unlist_instance(Id index) {
  const Instance& of = instance(index);
  if (is_custom(of)) return list_custom(index, false);
  const EffectLayout& plan = layout(of);
  Entity& bearer = entity(of.bearer);
  invalidate(of.bearer, plan.masks[bearer.kind - plan.first_kind]);
  remove_entries(bearer, plan.entries, index);
  if (plan.listens) note_listeners(index, false);
}

[[gnu::noinline]] void State::note_listeners(Id index, bool present) {
  list_on_source(index, present);
  Entity& bearer = entity(instance(index).bearer);
  if (present && layout(instance(index)).watches) wake(Owner::instance(index));
  bearer.flags &= static_cast<uint8_t>(~entity_flags::bears_watchers);
  if (has_entries(bearer, keys::watcher(0), keys::watcher(keys::watcher_groups)))
    bearer.flags |= entity_flags::bears_watchers;
}

void State::list_entry(Entity& on, Entry entry, bool present, Id row) {
  const EffectLayout::Entry one{entry.key, entry.item, row};
  present ? add_entries(on, {&one, 1}, entry.instance) : remove_entries(on, {&one, 1}, entry.instance);
}

static uint32_t source_hash(Id bearer, Id effect, Value source) {
  return HashIndex::hash_of(uint64_t{effect} << 2 * index_bits | uint64_t{bearer} << index_bits | index_of(source));
}

Id State::find_by_source(Id bearer, Id effect, Value source) const {
  // A change of the rules can leave several, so all are looked at.
  Id oldest = no_id;
  (void)storage.by_source.find(source_hash(bearer, effect, source), [&](Id index) {
    const Instance& other = instance(index);
    const bool same = other.bearer == bearer && other.effect == effect && bits_of(other.source) == bits_of(source);
    if (same && !other.given && (oldest == no_id || other.age < instance(oldest).age)) oldest = index;
    return false;
  });
  return oldest;
}

Id State::find_tether(Id bearer, Id giver, Id aura) const {
  const Id effect = rules->auras[aura].tether;
  return storage.by_source.find(source_hash(bearer, effect, entity_reference(instance(giver).bearer)), [&](Id index) {
    const Instance& other = instance(index);
    return other.bearer == bearer && other.effect == effect && cell(other, 0) == bits_of(instance_reference(giver));
  });
}

void State::list_on_source(Id index, bool present) {
  const Instance& of = instance(index);
  if (layout(of).by_source && of.source != none) {
    const uint32_t hash = source_hash(of.bearer, of.effect, of.source);
    present ? storage.by_source.insert_reserved(hash, index) : storage.by_source.erase(hash, index);
  }
  const Id source = layout(of).counts_on_source ? find_entity(of.source) : no_id;
  if (source == no_id) return;
  const std::span<const Clause> limits = rules->effects[instance(index).effect].all(ClauseKind::LastsEvents);
  for (uint32_t i = 0; i < limits.size(); ++i) {
    if (limits[i].on_source) list_entry(entity(source), {keys::event_limit(limits[i].subject), index, i}, present);
  }
}

[[gnu::noinline]] void State::list_custom(Id index, bool present) {
  const Id bearer = instance(index).bearer;
  Entity& on = entity(bearer);
  list_entry(on, {keys::family(program->custom_effect), index, 0}, present);
  custom::each(cells(instance(index)), [&](const CustomModifier& modifier, uint32_t offset) {
    const Id whole = rules->whole_member(modifier.member);
    const Id row = program->members[whole].row;
    invalidate(bearer, layout(on).rows[row].mask);
    list_entry(on, {keys::modifier(whole, modifier.layer), index, custom_item | offset}, present, row);
    const Member& member = rules->members[whole];
    for (Id i = 0; i <= member.cell_count; ++i) {
      const Id at = i == 0 ? row : program->members[member.first_cell + i - 1].row;
      if (layout(on).rows[at].use == Row::Plain) set_bit(valid_word(on, at / 64), at, !has_modifiers(on, row));
    }
  });
}

}  // namespace sw
