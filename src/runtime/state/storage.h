// The bytes of a world. They hold no pointers, so copying them is a snapshot.
#pragma once

#include "base/hash_index.h"
#include "base/memory.h"
#include "base/ticks.h"
#include "rules/access/graph.h"

namespace sw {

// Pending: an instance that has not landed yet. Ending: its `on end` handlers are running. Dead records stay until
// the journal is flushed, so that undo can bring them back.
enum class Life : uint8_t { Free, Pending, Alive, Ending, Dead };

namespace entity_flags {
inline constexpr uint8_t unsettled = 1;    // In the list for settling.
inline constexpr uint8_t has_readers = 2;  // Something may have subscribed to it.
inline constexpr uint8_t watched = 4;      // The host watches it, and has seen its last change.
inline constexpr uint8_t bears_watchers = 8;
inline constexpr uint8_t heeded = has_readers | watched | bears_watchers;  // A change may concern more than its caches.
}  // namespace entity_flags

// An entity or an instance, by its index.
struct Owner {
  Id index : 31;
  Id is_instance : 1;

  static Owner entity(Id index) { return {index, 0}; }
  static Owner instance(Id index) { return {index, 1}; }
  static Owner of(Id entity_index, Id instance_index) {
    return instance_index == no_id ? entity(entity_index) : instance(instance_index);
  }
  friend bool operator==(const Owner&, const Owner&) = default;
};

// An entity's index is its page times `lanes`, plus its lane.
struct Entity {
  Handle handle = 0;  // 0 once it is dead.
  uint16_t kind = 0;
  uint8_t flags = 0;
  Life life = Life::Free;
  uint32_t base = 0;  // Its cell in row 0.
  Id entries = 0;
  uint32_t entry_count = 0;
  uint32_t entry_room = 0;  // While it is free: the next free entity of its kind.
  uint32_t serial = 0;      // The last that it had.
};

// What is seldom needed of an entity is kept apart, so that two Entity records share a cache line.
struct EntityDetails {
  uint64_t concerns : concerns::count = 0;  // Those that settling has yet to look at.
  uint64_t age : 51 = 0;      // Lower is older, among entities and instances alike. Only the order has meaning.
  uint64_t begun : 1 = 0;     // Its start has come. Kept only for kinds that have an `on end`.
  uint64_t faulting : 1 = 0;  // It had to settle although a watcher or a bound faults, and one still does.
  uint64_t user_data = 0;
};

struct Instance {
  uint32_t serial = 0;
  Id effect = no_id;
  Id bearer = no_id;  // While it is free: the next free instance.
  Id cells = no_id;
  uint64_t age = 0;
  Value source = none;
  Ticks started = 0;
  Ticks ends = never;
  int32_t stacks = 1;
  uint16_t phase = 0;
  Life life = Life::Free;
  uint8_t unsettled : 1 = 0;  // In the list for settling.
  Begun begun : 2;            // GCC 12 takes no initialiser here. Braces give Nothing.
  uint8_t given : 1 = 0;      // By an aura.
  uint8_t paced : 1 = 0;      // Its times are those of its own clock.
  uint8_t named : 3 = 0;      // While it is pending: what its arguments and `on applying` handlers have set.

  enum Named : uint8_t { NamedRemaining = 1, NamedStacks = 2, Copied = 4 };
};

// Few instances have any, so it is kept apart. It counts only while the serial is the instance's.
struct InstanceData {
  uint32_t serial = 0;
  uint64_t user_data = 0;
};

// One line of an entity's sorted list; see `keys`.
struct Entry {
  uint32_t key;
  Id instance;
  uint32_t item;
};

// In a modifier's entry, marks the item as the offset of a CustomModifier among its instance's cells.
inline constexpr uint32_t custom_item = 1U << 31;

// A timer may be out of date: the cell that it points to has the truth.
struct Timer {
  enum Slot : uint32_t { Ends = 0xFFFFFFFF, PhaseEnds = 0xFFFFFFFE };  // Otherwise a handler's position.
  static constexpr uint32_t of_entity = 1U << 31;

  Ticks due;
  uint64_t order;  // Periodic handlers first, then by age.
  uint32_t owner;
  uint32_t slot;

  static Timer of(Id entity, Id instance, uint32_t slot) {
    return {0, 0, instance == no_id ? entity | of_entity : instance, slot};
  }

  [[nodiscard]] bool before(const Timer& other) const {
    return due != other.due ? due < other.due : order < other.order;
  }
};

// Who has to hear when something that it read on another entity changes.
struct Reader {
  // Otherwise the row that the entity is computing.
  enum Slot : Id { Settling = no_id - 2, InstanceSettling = no_id - 1, HostWatch = no_id };

  Id index = no_id;  // Of the entity or instance; no_id if the result is not kept.
  Id slot = 0;

  static Reader settling(Owner owner) { return {owner.index, owner.is_instance ? InstanceSettling : Settling}; }
  friend bool operator==(const Reader&, const Reader&) = default;
};

// Readers whose indices lie in one page share a record, so a crowd needs few. Each channel's list begins with a head.
struct Subscription {
  static constexpr Id head = no_id;

  Id topic;  // The target's index times channels::count, plus the channel.
  Id page;   // Or `head`.
  Id slot;   // In a head: the last of its list.
  uint32_t lanes;
  Id next;
};

struct Storage {
  struct Scalars {
    Ticks now = 0;
    uint64_t generator = 0;
    uint64_t next_age = 1;
    Id free_instances = no_id;
    Id free_subscriptions = no_id;
    uint32_t queue_head = 0;
    uint32_t timers_at_last_sweep = 0;
    bool timers_lost = false;  // One could not be queued for lack of memory, so they must be found again.
  };

  explicit Storage(const Allocator& allocator = {});

  // On failure nothing has changed.
  [[nodiscard]] bool copy_from(const Storage& other);
  [[nodiscard]] size_t bytes() const;

  Scalars scalars;
  Buffer<Entity> entities;
  Buffer<EntityDetails> entity_details;
  Buffer<Instance> instances;
  Buffer<InstanceData> instance_data;  // As far as any has been given some.
  Arena<uint64_t> cells;
  Arena<Entry> entries;
  Buffer<Timer> timer_heap;
  Buffer<Timer> timer_queue;  // Timers that arrive in order, as periodic ones do, skip the heap.
  Buffer<Id> free_entities;   // For each kind.
  Buffer<Owner> unsettled;    // Has room for all that can be woken.
  Buffer<Subscription> subscriptions;
  HashIndex subscription_index;
  HashIndex by_source;  // The instances of `per source` effects.
};

}  // namespace sw
