// A world but for its numbers: which things are in it, and what refers to what. One copy of it serves for every state
// that differs only in numbers, since those can be written into it.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "analysis/odds/facts.h"
#include "analysis/odds/far_watchers.h"
#include "analysis/odds/time_use.h"

namespace sw::markov {

// Where a world keeps one of its numbers. Times count from now, by the clock of the instance that has them.
struct Variable {
  enum Field : uint8_t { Cell, Stacks, Clock, Waiting, TimeInCell, PastTime, Ends, Started, SincePace };
  // How a step is known to depend on it.
  enum Use : uint8_t { Noted, WithTimers, Always };

  [[nodiscard]] uint64_t read(const Machine& machine) const;
  void write(Machine& machine, uint64_t bits) const;

  Field field = Cell;
  Use use = Noted;
  Id slot = 0;
  uint32_t cell = 0;
  Id instance = no_id;
};

// What a step has done to its world, as the journal tells it.
struct Changes {
  enum Wakes : uint8_t { Nobody, Far, Everybody };

  bool structure = false;
  bool timers = false;
  Wakes wakes = Nobody;  // Whom it may concern beyond its masks, depending on numbers that it has not read.
};

class Scene {
 public:
  // A handler runs on after its entity or instance has died, and can still read it. No census lists those.
  static void find_departed(const Machine& machine, std::vector<Owner>& departed);

  // `census` is of the machine's world.
  void survey(const Machine& machine, const Census& census, std::span<const Owner> departed, TimeUse time_use,
              Facts& facts);
  // Copies the world that was surveyed. False, as the next is, if memory ran out.
  [[nodiscard]] bool keep(State& state);
  [[nodiscard]] bool restore(State& state) const;

  // Once the variables are written: forgets all that was derived from their old values, so that each use of one is
  // noted, and leaves nothing to settle.
  void forget_caches(State& state) const;
  void wake(State& state, Changes::Wakes whom);
  Changes changes(const State& state, const Bookmark& since);

  [[nodiscard]] const Digest& digest() const { return digest_; }
  [[nodiscard]] std::span<const Variable> variables() const { return variables_; }
  [[nodiscard]] std::span<const Owner> departed() const { return std::span(things_).subspan(present_); }
  [[nodiscard]] size_t bytes() const;

 private:
  class Surveyor;

  const FarWatchers& far_watchers(const State& state);

  Digest digest_;
  std::vector<Variable> variables_;
  std::vector<Owner> things_;  // The departed come last.
  size_t present_ = 0;
  bool refers_to_instances_ = false;
  std::optional<FarWatchers> far_watchers_;

  // Most of a page's cells are caches or idle lanes, so only those that matter are kept.
  std::unique_ptr<Storage> storage_;
  uint32_t cell_count_ = 0;
  std::vector<std::pair<uint32_t, uint64_t>> cells_;
  std::vector<std::pair<uint32_t, uint64_t>> valid_words_;  // With the bits that may stay set.
};

// The same bits for references that mean the same in two worlds that are alike.
inline uint64_t rank_of(const State& state, const Census& census, Value reference) {
  return quiet_nan | census.rank(state, reference);
}

}  // namespace sw::markov
