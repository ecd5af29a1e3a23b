// Clearing caches, on the entity that changed and on those that subscribed to it, and waking them for settling.
#include <utility>

#include "runtime/state/state.h"

namespace sw {
namespace {

Id topic_of(Id target, Channel channel) { return target * channels::count + channel; }

uint32_t hash_of(Id topic, Id page, Id slot) {
  const uint32_t reader = page * 0x9E3779B1 + (page == Subscription::head ? 0 : slot) * 0x85EBCA6B;
  return HashIndex::hash_of(uint64_t{reader} << 32 ^ uint64_t{topic} * 0xC2B2AE35);
}

template <typename Visit>
void for_each_bit(uint64_t bits, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<uint8_t>(std::countr_zero(bits)));
}

}  // namespace

void State::wake(Owner owner, uint16_t touched_concerns) {
  if (!owner.is_instance) details(owner.index).concerns |= touched_concerns;
  if (owner.is_instance ? instance(owner.index).unsettled : entity(owner.index).flags & entity_flags::unsettled) return;
  if (owner.is_instance) {
    instance(owner.index).unsettled = 1;
  } else {
    entity(owner.index).flags |= entity_flags::unsettled;
  }
  storage.unsettled.push_reserved(owner);
}

Owner State::take_unsettled() {
  const Owner owner = storage.unsettled.pop();
  if (owner.is_instance) {
    instance(owner.index).unsettled = 0;
  } else {
    entity(owner.index).flags &= static_cast<uint8_t>(~entity_flags::unsettled);
  }
  return owner;
}

void State::wake_watchers(const Entity& bearer, uint64_t groups) {
  const Entry* const end = entries_end(bearer);
  const Entry* entry = first_entry(bearer, keys::watcher(0));
  while (entry != end && entry->key < keys::watcher(keys::watcher_groups)) {
    if (!keys::is_gap(entry->key) && ((groups >> ((entry->key - keys::watcher(0)) / 2)) & 1)) {
      wake(Owner::instance(entry++->instance));
    } else {
      entry = first_entry(bearer, entry->key + 1);
    }
  }
}

// Does all but telling the subscribers, whose turn it only books.
void State::clear_valid(Id index, const Mask& mask) {
  Entity& of = entity(index);
  valid_word(of, 0) &= ~mask.first;
  for (const Mask::Word& word : mask.rest) valid_word(of, word.index) &= ~word.bits;
  if (mask.everything) {
    const std::vector<uint64_t>& kept = layout(of).initial_valid;
    for (uint32_t word = 0; word < kept.size(); ++word) valid_word(of, word) &= kept[word];
  }

  if (mask.wakes != 0) wake(Owner::entity(index), mask.wakes);
  if (!(of.flags & entity_flags::heeded)) return;
  if (mask.watchers != 0 && (of.flags & entity_flags::bears_watchers)) wake_watchers(of, mask.watchers);
  if ((of.flags & entity_flags::watched) && (mask.members & watched_members)) {
    if (touched.size() < touched.capacity()) touched.push_reserved(index);
    of.flags &= static_cast<uint8_t>(~entity_flags::watched);
  }
  if (of.flags & entity_flags::has_readers) book(index, mask.channels);
}

void State::invalidate_further(Id index, const Mask& mask) {
  clear_valid(index, mask);
  if (booked_ != no_id) spread();
}

void State::invalidate_instance(Id index) {
  const Instance& of = instance(index);
  if (is_custom(of)) return;
  const EffectLayout& plan = layout(of);
  invalidate(of.bearer, plan.masks[entity(of.bearer).kind - plan.first_kind]);
  if (plan.watches) wake(Owner::instance(index));
}

void State::tell_subscribers(Id index, uint64_t on_channels) {
  book(index, on_channels);
  spread();
}

[[gnu::always_inline]] inline Id State::find_subscription(Id topic, Id page, Id slot) const {
  return storage.subscription_index.find(hash_of(topic, page, slot), [&](Id id) {
    const Subscription& other = storage.subscriptions[id];
    return other.topic == topic && other.page == page && (page == Subscription::head || other.slot == slot);
  });
}

// Needs room, in the records and in their index.
Id State::add_subscription(const Subscription& subscription) {
  Id id = storage.scalars.free_subscriptions;
  if (id == no_id) {
    id = storage.subscriptions.size();
    storage.subscriptions.extend_reserved();
  } else {
    storage.scalars.free_subscriptions = storage.subscriptions[id].next;
  }
  storage.subscriptions[id] = subscription;
  storage.subscription_index.insert_reserved(hash_of(subscription.topic, subscription.page, subscription.slot), id);
  return id;
}

Subscription State::take_subscription(Id id) {
  const Subscription taken = storage.subscriptions[id];
  storage.subscription_index.erase(hash_of(taken.topic, taken.page, taken.slot), id);
  storage.subscriptions[id].next = std::exchange(storage.scalars.free_subscriptions, id);
  return taken;
}

bool State::subscribe(Id target, Channel channel, Reader reader, uint32_t in_lanes) {
  const Id known = find_subscription(topic_of(target, channel), reader.index / lanes, reader.slot);
  if (known == no_id) return subscribe_anew(target, channel, reader, in_lanes);
  storage.subscriptions[known].lanes |= in_lanes;
  return true;
}

[[gnu::noinline]] bool State::subscribe_anew(Id target, Channel channel, Reader reader, uint32_t in_lanes) {
  const Id topic = topic_of(target, channel);
  if (!storage.subscriptions.make_room(2) || !storage.subscription_index.make_room(2)) return false;
  const Id id = add_subscription({topic, reader.index / lanes, reader.slot, in_lanes, no_id});
  if (const Id head = find_subscription(topic, Subscription::head, 0); head != no_id) {
    storage.subscriptions[id].next = std::exchange(storage.subscriptions[head].next, id);
  } else {
    add_subscription({topic, Subscription::head, id, 0, id});
  }
  entity(target).flags |= entity_flags::has_readers;
  return true;
}

// Moves the channels' lists to the front of those that wait to be told.
void State::book(Id index, uint64_t on_channels) {
  for_each_bit(on_channels, [&](Channel channel) {
    const Id head = find_subscription(topic_of(index, channel), Subscription::head, 0);
    if (head == no_id) return;
    const Subscription list = take_subscription(head);
    storage.subscriptions[list.slot].next = std::exchange(booked_, list.next);
  });
}

// Readers are forgotten once they have been told. They subscribe again when they next compute.
void State::spread() {
  while (booked_ != no_id) {
    const Subscription told = take_subscription(booked_);
    booked_ = told.next;
    const Id first = told.page * lanes;
    if (told.slot == Reader::Settling || told.slot == Reader::InstanceSettling) {
      for_each_bit(told.lanes, [&](Id lane) { wake({first + lane, told.slot == Reader::InstanceSettling}); });
      continue;
    }
    static const Mask no_rows{.members = ~uint64_t{0}};
    const Mask& mask = told.slot == Reader::HostWatch ? no_rows : layout(entity(first)).rows[told.slot].mask;
    if (!mask.stays_in_first_word()) {
      for_each_bit(told.lanes, [&](Id lane) { clear_valid(first + lane, mask); });
      continue;
    }
    // A page's records and valid bits each lie side by side.
    const Entity* const page = &entity(first);
    uint64_t* const valid = &valid_word(*page, 0);
    const uint64_t keep = ~mask.first;
    const uint8_t heeded = heeded_flags(mask);
    for_each_bit(told.lanes, [&](Id lane) {
      valid[lane] &= keep;
      if (page[lane].flags & heeded) clear_valid(first + lane, mask);
    });
  }
}

}  // namespace sw
