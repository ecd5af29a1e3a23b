#include "analysis/odds/sites.h"

#include "analysis/odds/walk.h"

namespace sw {
namespace {

bool is_lone_draw(const Frame& frame) {
  if (frame.next->opcode != Opcode::Draw) return false;
  const bool runs_statements = frame.chunk->role >= Role::Handler;
  bool lone = true;
  walk_code(*frame.chunk, frame.next + 1, [&](const Instruction& instruction) {
    if (!is_pure(instruction.opcode)) return false;
    lone = lone && (instruction.opcode == Opcode::Return ? runs_statements : instruction.opcode <= Opcode::Same);
    return lone;
  });
  return lone;
}

}  // namespace

Site& Sites::look_up(const Frame& frame) {
  const auto [found, added] = sites_.try_emplace(frame.next);
  if (added) {
    found->second.live = live_registers(*frame.chunk, frame.next);
    found->second.lone_draw = is_lone_draw(frame);
  }
  return found->second;
}

}  // namespace sw
