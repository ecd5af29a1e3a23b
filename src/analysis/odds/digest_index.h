// Numbers things by their digests. Of each digest it keeps 96 bits, so that a look-up touches one line of memory; the
// chance that two of ten million things are confused is below 1e-15.
#pragma once

#include <utility>
#include <vector>

#include "runtime/state/census.h"

namespace sw {

class DigestIndex {
 public:
  // The number that this digest was given before, or else `number`, which it keeps.
  Id find_or_add(const Digest& digest, Id number) {
    if (2 * count_ >= slots_.size()) grow();
    const Slot wanted = slot_for(digest, number);
    Slot& slot = slots_[place_of(wanted)];
    if (slot.number == no_id) {
      slot = wanted;
      ++count_;
    }
    return slot.number;
  }

  // no_id if it has none.
  [[nodiscard]] Id find(const Digest& digest) const {
    return slots_.empty() ? no_id : slots_[place_of(slot_for(digest, no_id))].number;
  }

  // Starts fetching the memory that a look-up will need.
  [[gnu::always_inline]] void prepare(const Digest& digest) const {
    prefetch(slots_.data() + home_of(slot_for(digest, no_id)));
  }

  void clear() {
    if (slots_.size() > 256) *this = {};
    if (std::exchange(count_, 0) > 0) std::fill(slots_.begin(), slots_.end(), Slot{});
  }
  [[nodiscard]] size_t bytes() const { return slots_.size() * sizeof(Slot); }

 private:
  struct Slot {
    uint64_t low = 0;
    uint32_t high = 0;
    Id number = no_id;
  };

  static Slot slot_for(const Digest& digest, Id number) {
    return {digest.low, static_cast<uint32_t>(digest.high ^ (digest.high >> 32)), number};
  }

  [[nodiscard]] size_t home_of(const Slot& slot) const {
    return static_cast<size_t>(((slot.low + slot.high) * 0x9E3779B97F4A7C15) >> shift_);
  }

  [[nodiscard]] size_t place_of(const Slot& wanted) const {
    for (size_t index = home_of(wanted);; index = (index + 1) & (slots_.size() - 1)) {
      const Slot& slot = slots_[index];
      if (slot.number == no_id || (slot.low == wanted.low && slot.high == wanted.high)) return index;
    }
  }

  [[gnu::noinline]] void grow() {
    std::vector<Slot> old(std::max<size_t>(16, 2 * slots_.size()));
    old.swap(slots_);
    shift_ = 64 - std::countr_zero(slots_.size());
    for (const Slot& slot : old) {
      if (slot.number != no_id) slots_[place_of(slot)] = slot;
    }
  }

  std::vector<Slot> slots_;
  size_t count_ = 0;
  int shift_ = 63;
};

}  // namespace sw
