// Links, the lists that follow from them, and the entries that instances keep along their paths.
//
// A change to a link only walks on from the entries that wait at that link, so it costs what it adds or takes away.
// These entries are derived, but journalled all the same: undo then has no path to walk, and needs no memory.
#include "base/ranges.h"
#include "runtime/state/lists.h"

namespace sw {
namespace {

constexpr uint64_t put_on = uint64_t{1} << 31;

}  // namespace

bool State::is_listed(const Entity& on, Entry entry) const {
  const std::span<const Entry> run = entries(on, entry.key);
  const auto at =
      std::partition_point(run.begin(), run.end(), [&](const Entry& other) { return precedes(other, entry); });
  return at != run.end() && at->instance == entry.instance && at->item == entry.item;
}

bool State::set_listed(Id on, Entry entry, bool present) {
  // On a replica an entity can come back, without the entries that paths to it had left there.
  if (is_replica && !present && !is_listed(entity(on), entry)) return true;
  return (!present || make_entry_room(entity(on), 1)) &&
         record({Undo::Listing, on, entry.item, uint64_t{entry.key} << 32 | (present ? put_on : 0) | entry.instance});
}

uint64_t State::exchange_listing(const Undo& change) {
  const Entry entry{static_cast<uint32_t>(change.bits >> 32), static_cast<Id>(change.bits & (put_on - 1)),
                    change.index};
  const bool modifies = entry.key >= keys::modifier(0, 0);
  Entity& on = entity(change.owner);
  Id row = no_id;
  if (entry.key >= keys::linked(0)) {
    row = program->members[modifies ? keys::member_of(entry.key) : (entry.key - keys::linked(0)) / 2].row;
    invalidate(change.owner, layout(on).rows[row].mask);
  } else if (entry.key == keys::aura) {
    const Id tether = find_tether(change.owner, entry.instance, entry.item);
    tether == no_id ? wake(Owner::entity(change.owner), concerns::bit(concerns::pools)) : wake(Owner::instance(tether));
  }
  list_entry(on, entry, change.bits & put_on, modifies ? row : no_id);
  return change.bits ^ put_on;
}

bool State::is_in_aura(const Instance& tether) const {
  const Id giver = find_instance(value_of(cell(tether, 0)));
  const std::span<const Entry> run = entries(entity(tether.bearer), keys::aura);
  const auto order = [&](const Entry& entry) { return std::pair(instance(entry.instance).age, entry.item); };
  return giver != no_id && ranges::binary_search(run, order({keys::aura, giver, layout(tether).tether_of}), {}, order);
}

// The path has come to this stop. A list may change under the walk, though not at this key, so its run is found anew.
bool State::arrive(Id giver, Id far_entry, size_t stop, Value at, bool present) {
  const FarEntry& far = program->far_entries[far_entry];
  const Path& path = *far.path;
  const Id index = find_entity(at);
  if (index == no_id || !rules->is_a(entity(index).kind, stop == 0 ? path.root_kind : path.hops[stop - 1].kind))
    return true;
  if (stop == path.hops.size()) return set_listed(index, {far.key, giver, far.item}, present);
  const Id link = path.hops[stop].link;
  if (!set_listed(index, {keys::hop(link, stop), giver, far_entry}, present)) return false;
  if (rules->members[link].form == Form::Link)
    return arrive(giver, far_entry, stop + 1, value_of(cell(entity(index), program->members[link].row)), present);
  const uint32_t key = key_of_list(link);
  for (uint32_t i = 0; const Entry* next = entry_at(index, seek(entity(index), key) + i, key); ++i) {
    if (!arrive(giver, far_entry, stop + 1, listed_entity(*next), present)) return false;
  }
  return true;
}

// One step from `holder` has just come, or is about to go. A way may take it more than once, and counts at the first
// time: hence the order of the stops.
bool State::cross(Id holder, Id link, Value other, bool present) {
  constexpr size_t stops = limits::path_links;
  if (!has_entries(entity(holder), keys::hop(link, 0), keys::hop(link, stops - 1))) return true;
  for (size_t turn = 0; turn < stops; ++turn) {
    const size_t stop = present ? stops - 1 - turn : turn;
    const uint32_t key = keys::hop(link, stop);
    for (uint32_t i = 0; const Entry* waiting = entry_at(holder, seek(entity(holder), key) + i, key); ++i) {
      if (!arrive(waiting->instance, waiting->item, stop + 1, other, present)) return false;
    }
  }
  return true;
}

bool State::join_reverse_lists(Id index, Id link, Value to, bool present) {
  const Id holder = find_entity(to);
  const Value item = entity_reference(index);
  for (const Id list : program->reversed_by[link]) {
    if (holder == no_id || !has_member(entity(holder), list) || !is_a(item, rules->members[list].type.of)) continue;
    if ((!present && !cross(holder, list, item, false)) ||
        !set_listed(holder, {keys::linked(list), index, 0}, present) || (present && !cross(holder, list, item, true)))
      return false;
  }
  return true;
}

bool State::write_link(Id entity_index, Id link, Value to) {
  const Id row = program->members[link].row;
  const Value old = value_of(cell(entity(entity_index), row));
  if (entity(entity_index).handle == 0) return write(entity_index, row, bits_of(to));
  return bits_of(old) == bits_of(to) ||
         (cross(entity_index, link, old, false) && write(entity_index, row, bits_of(none)) &&
          join_reverse_lists(entity_index, link, old, false) && write(entity_index, row, bits_of(to)) &&
          cross(entity_index, link, to, true) && join_reverse_lists(entity_index, link, to, true));
}

// For an instance that has just landed, or is about to leave.
bool State::reach_out(Id index, bool present) {
  const Instance& of = instance(index);
  const EffectLayout& plan = layout(of);
  if (plan.edge_of != no_id) return cross(of.bearer, plan.edge_of, of.source, present);
  return ranges::all_of(plan.far_entries, [&](Id far) {
    const Value roots[] = {entity_reference(of.bearer), of.source, entity_reference(0)};
    return arrive(index, far, 0, roots[program->far_entries[far].path->root], present);
  });
}

// No way may lead on from a dead entity, since nothing could follow it later to take its entries back.
bool State::cut_links(Id index) {
  const KindLayout& plan = layout(entity(index));
  for (const Id link : plan.tracked_links) {
    if (!write_link(index, link, none)) return false;
  }
  for (const Id list : plan.reverse_lists) {
    for (std::span<const Entry> run; !(run = entries(entity(index), keys::linked(list))).empty();) {
      if (!write_link(run.back().instance, rules->members[list].reverses, none)) return false;
    }
  }
  return true;
}

}  // namespace sw
