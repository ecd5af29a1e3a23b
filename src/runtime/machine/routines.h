// The registers of the machine's own routines.
#pragma once

#include "runtime/machine/machine.h"

namespace sw::routine {

enum Slot : uint8_t {
  Answer,  // What the last frame that it pushed gave, or `nothing`.
  Turn,    // How far a loop has come.
  First,   // Its arguments.
  Second,
  Third,
  Registers,
};

// How Routine::Start begins an instance or an entity.
enum Beginning : uint8_t { Whole, NextPhase, TimersOnly };

enum FireStage : uint8_t { Firing, OldPhaseExpires, OldPhaseEnds, Fired };

inline uint32_t as_index(Value number) { return static_cast<uint32_t>(number); }

// After a successful push, the routine has to wait for that frame.
inline Status wait_for(Status pushed) { return pushed == Status::Ok ? Status::Suspended : pushed; }

}  // namespace sw::routine
