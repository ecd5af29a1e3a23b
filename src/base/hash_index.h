// Finds ids by a hash of what they stand for. The caller keeps the keys, and says which id matches.
#pragma once

#include "base/memory.h"

namespace sw {

class HashIndex {
 public:
  struct Slot {
    uint32_t hash;
    Id id;
  };

  explicit HashIndex(const Allocator& allocator) : slots(allocator) {}

  static uint32_t hash_of(uint64_t key) { return static_cast<uint32_t>((key * 0x9E3779B97F4A7C15) >> 32); }

  // no_id if none matches.
  template <typename Matches>
  [[nodiscard]] Id find(uint32_t hash, const Matches& matches) const {
    if (count == 0) return no_id;
    for (uint32_t at = home(hash); slots[at].id != no_id; at = after(at)) {
      if (slots[at].hash == hash && matches(slots[at].id)) return slots[at].id;
    }
    return no_id;
  }

  // It never shrinks, so whatever was in it once always fits again.
  [[nodiscard]] bool make_room(uint32_t more) { return 2 * (size_t{count} + more) <= slots.size() || grow(more); }

  void insert_reserved(uint32_t hash, Id id) {
    SW_ASSERT(2 * count < slots.size());
    uint32_t at = home(hash);
    while (slots[at].id != no_id) at = after(at);
    slots[at] = {hash, id};
    ++count;
  }

  // Those after it move up, so that no search is cut short by the hole.
  void erase(uint32_t hash, Id id) {
    uint32_t hole = home(hash);
    for (; slots[hole].id != id; hole = after(hole)) SW_ASSERT(slots[hole].id != no_id);
    const uint32_t mask = slots.size() - 1;
    for (uint32_t at = after(hole); slots[at].id != no_id; at = after(at)) {
      if (((at - home(slots[at].hash)) & mask) < ((at - hole) & mask)) continue;
      slots[hole] = slots[at];
      hole = at;
    }
    slots[hole].id = no_id;
    --count;
  }

  Buffer<Slot> slots;  // A power of two, at most half full.
  uint32_t count = 0;

 private:
  [[nodiscard]] uint32_t home(uint32_t hash) const {
    return static_cast<uint32_t>(uint64_t{hash} * slots.size() >> 32);
  }
  [[nodiscard]] uint32_t after(uint32_t at) const { return (at + 1) & (slots.size() - 1); }

  [[gnu::noinline]] bool grow(uint32_t more) {
    const size_t size = std::bit_ceil(std::max<size_t>(2 * (size_t{count} + more), 16));
    Buffer<Slot> old(slots.allocator());
    if (!old.assign(slots) || !slots.resize(size)) return false;
    std::fill(slots.begin(), slots.end(), Slot{0, no_id});
    count = 0;
    for (const Slot& slot : old) {
      if (slot.id != no_id) insert_reserved(slot.hash, slot.id);
    }
    return true;
  }
};

}  // namespace sw
