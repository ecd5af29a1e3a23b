// Numbers things by their digests. Of each digest it keeps 96 bits, so that a look-up touches one line of memory; the
// chance that two of ten million things are confused is below 1e-15.
#pragma once

#include <vector>

#include "runtime/state/census.h"

namespace sw {

class DigestIndex {
 public:
  // The number that this digest was given before, or else `number`, which it keeps.
  Id find_or_add(const Digest& digest, Id number) {
    if (2 * count_ >= slots_.size()) grow();
    const Slot wanted = slot_for(digest, number);
    Slot& slot = place_of(wanted);
    if (slot.number == no_id) {
      slot = wanted;
      ++count_;
    }
    return slot.number;
  }

  // Starts fetching the memory that a look-up will need.
  void prepare([[maybe_unused]] const Digest& digest) const {
#if defined(__GNUC__)
    if (!slots_.empty()) __builtin_prefetch(&slots_[home_of(slot_for(digest, no_id))]);
#endif
  }

  void clear() { *this = {}; }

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

  Slot& place_of(const Slot& wanted) {
    for (size_t index = home_of(wanted);; index = (index + 1) & (slots_.size() - 1)) {
      Slot& slot = slots_[index];
      if (slot.number == no_id || (slot.low == wanted.low && slot.high == wanted.high)) return slot;
    }
  }

  void grow() {
    std::vector<Slot> old(std::max<size_t>(16, 2 * slots_.size()));
    old.swap(slots_);
    shift_ = 64 - std::countr_zero(slots_.size());
    for (const Slot& slot : old) {
      if (slot.number != no_id) place_of(slot) = slot;
    }
  }

  std::vector<Slot> slots_;
  size_t count_ = 0;
  int shift_ = 0;
};

}  // namespace sw
