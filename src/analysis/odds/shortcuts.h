// For a statement such as `health -= 2d6 + 3`, whose draw only moves one variable. Neighbouring states then lead to
// mostly the same places, so these are remembered by the variable's value, and found again without the machine.
#pragma once

#include <span>
#include <vector>

#include "analysis/odds/stepper.h"

namespace sw {

class Shortcuts {
 public:
  // The stepper is at a draw. For each outcome from `lowest` up, gives the slot that holds the state at the next
  // statement, or no_id if there is no slot. Uses up the machine's thread.
  std::span<const Id> slots_for(Stepper& stepper, double lowest, size_t outcomes);

  // no_id until it is filled in.
  Id& operator[](Id slot) { return states_[slot]; }

 private:
  Id slot_for(const Digest& rest, Value value);

  DigestIndex blocks_;
  std::vector<Id> states_;
  uint32_t last_block_ = 0;
  Id last_start_ = no_id;
  std::vector<Id> slots_;
  std::vector<Value> values_;
};

}  // namespace sw
