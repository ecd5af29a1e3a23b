// The things in a world, oldest first. Hashes, saves and odds know them by this order, never by their handles.
#pragma once

#include "base/digest.h"
#include "runtime/state/state.h"

namespace sw {

class Census {
 public:
  struct Thing {
    uint64_t age;
    Id index;
    bool is_instance;
  };

  explicit Census(const Allocator& allocator = {});

  // Lists every entity and instance that is not dead. False if memory ran out.
  [[nodiscard]] bool take(const State& state);
  // Only these entities, and the instances that they bear.
  [[nodiscard]] bool take(const State& state, std::span<const Id> entities);

  [[nodiscard]] std::span<const Thing> things() const { return {things_.begin(), things_.size()}; }

  // A thing's position in the list, counted from 1; 0 if it is not there.
  [[nodiscard]] uint32_t entity_rank(Id index) const { return rank_in(entity_ranks_, index, false); }
  [[nodiscard]] uint32_t instance_rank(Id index) const { return rank_in(instance_ranks_, index, true); }
  [[nodiscard]] uint32_t rank(const State& state, Value reference) const;

  // The same bits for values that mean the same in two worlds that are alike.
  [[nodiscard]] uint64_t canonical(const State& state, Value value) const {
    if (!is_reference(value)) return bits_of(tidy(value));
    const uint32_t position = rank(state, value);
    if (position != 0) return quiet_nan | position;
    return state.exists(value) ? bits_of(value) : 0;  // It lies outside a census of some entities.
  }

  // Adds all true state but the clock and the generator. Timers count from now, and an instance's starting time is
  // left out unless `with_elapsed`.
  void digest(const State& state, bool with_elapsed, Digest& out) const;
  void digest_parameters(const State& state, const Instance& instance, Digest& out) const;

 private:
  [[nodiscard]] bool assign_ranks(const State& state);
  [[nodiscard]] uint32_t rank_in(const Buffer<uint32_t>& ranks, Id index, bool instances) const {
    const uint32_t at = (index < ranks.size() ? ranks[index] : 0) - 1;
    return at < things_.size() && things_[at].index == index && things_[at].is_instance == instances ? at + 1 : 0;
  }

  Buffer<Thing> things_;
  Buffer<uint32_t> entity_ranks_;
  Buffer<uint32_t> instance_ranks_;
};

}  // namespace sw
