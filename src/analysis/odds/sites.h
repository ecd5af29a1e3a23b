// The points in the code where a machine stops, and what of its thread still matters there.
#pragma once

#include <array>
#include <optional>
#include <unordered_map>
#include <vector>

#include "analysis/odds/code_flow.h"
#include "runtime/machine/machine.h"
#include "runtime/state/census.h"

namespace sw {

class Sites {
 public:
  // The registers of a frame that may still be read.
  const std::vector<Register>& live(const Frame& frame) { return at(frame).live; }
  const Outlook& outlook(const Frame& frame);

  // Visits the position of each live register of a frame, but for the one that waits for the next frame's result.
  template <typename Visit>
  void for_each_live(const Thread& thread, const Frame& frame, Visit visit) {
    const uint32_t awaited = &frame + 1 == thread.frames.end() ? no_id : (&frame)[1].result;
    for (const Register r : live(frame)) {
      if (frame.base + r != awaited) visit(frame.base + r);
    }
  }

  // The same for threads that will go the same ways in one world.
  Digest digest(const Thread& thread);

 private:
  struct Site {
    std::vector<Register> live;
    std::optional<Outlook> outlook;
  };

  struct Recent {
    const Instruction* next = nullptr;
    Site* site = nullptr;
  };

  Site& at(const Frame& frame) {
    Recent& recent = recent_[reinterpret_cast<uintptr_t>(frame.next) / sizeof(Instruction) % recent_.size()];
    if (recent.next != frame.next) recent = {frame.next, &look_up(frame)};
    return *recent.site;
  }
  Site& look_up(const Frame& frame);

  std::array<Recent, 256> recent_{};
  std::unordered_map<const Instruction*, Site> sites_;
};

}  // namespace sw
