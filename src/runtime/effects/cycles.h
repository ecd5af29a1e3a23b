// Notices that settling has come back to a state that it was in, and so would never end.
#pragma once

#include "runtime/state/census.h"

namespace sw {

// This is Brent's method: a step is marked at each power of two, and compared with those that follow. Only the entities
// that settling has lately written to are compared, so the size of the world plays no part.
class CycleDetector {
 public:
  struct Step {
    Id entity = no_id;
    Id pool = no_id;                 // The member that is fitted,
    const Chunk* handler = nullptr;  // or the handler that runs,
    Id ended = no_id;                // or the effect that ends.

    friend bool operator==(const Step&, const Step&) = default;
  };

  enum Verdict : uint8_t { Unknown, Cycle, OutOfMemory };

  explicit CycleDetector(const Allocator& allocator) : lap_(allocator), entities_(allocator), census_(allocator) {}

  void restart() { steps_ = 0; }

  // To be called before each step.
  Verdict check(const State& state, const Step& step) {
    return ++steps_ < first_mark / 2 ? Unknown : look(state, step);
  }

  // After a cycle: its first steps, and the entities that it changes.
  [[nodiscard]] std::span<const Step> lap() const { return lap_; }
  [[nodiscard]] std::span<const Id> entities() const { return entities_; }

 private:
  static constexpr uint64_t first_mark = 32;

  Verdict look(const State& state, const Step& step);
  bool take_digest(const State& state, Digest& digest);

  uint64_t steps_ = 0;
  Bookmark marked_;
  Bookmark checked_;  // Up to here, the writes since the mark are known to stay among the entities.
  bool comparable_ = false;
  Digest digest_;
  Buffer<Step> lap_;
  Buffer<Id> entities_;  // Sorted.
  Census census_;
};

// The reads by which pools move their own bounds, through the effects that these entities bear.
std::vector<Graph::Edge> find_feedback(const State& state, const CycleDetector& cycle);

}  // namespace sw
