// What traced code tells an explanation.
#pragma once

#include "compile/code.h"
#include "runtime/state/storage.h"

namespace sw {

class Tracer {
 public:
  enum class Absence : uint8_t { Inactive, OtherPhase, ReadsNone, Overridden };

  virtual ~Tracer() = default;

  virtual void mark(const Mark& mark, Value value, std::span<const Value> entity_and_context) = 0;
  virtual void drew(const Draw& draw) = 0;

  // Modifiers are known by their position in the entity's list. The first call gives traced code for the amount, or
  // null for a modifier that the host made up.
  virtual const Chunk* modifier_begins(uint32_t position, const Entry& entry) = 0;
  virtual void modifier_absent(Absence why) = 0;
  virtual void modifier_counts(uint32_t position, int rank, Value written, Value counted, Value layer_so_far) = 0;
};

}  // namespace sw
