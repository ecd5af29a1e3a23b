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

// An event takes its parameters back from the registers of its handler.
size_t event_parameters(const Program& program, const Chunk& chunk) {
  size_t count = 0;
  const auto search = [&](const auto& layouts) {
    for (const auto& layout : layouts) {
      for (const HandlerCode& code : layout.handlers) {
        if (code.body == &chunk && code.handler->trigger == Trigger::Event) count = code.handler->parameters.size();
      }
    }
  };
  if (chunk.role != Role::Handler) return 0;
  search(program.kinds);
  search(program.effects);
  return count;
}

}  // namespace

Site& Sites::look_up(const Frame& frame) {
  const auto [found, added] = sites_.try_emplace(frame.next);
  if (added) {
    found->second.live = live_registers(*frame.chunk, frame.next, event_parameters(program_, *frame.chunk));
    found->second.lone_draw = is_lone_draw(frame);
  }
  return found->second;
}

void digest_departed(const State& state, const Frame& frame, Digest& out) {
  if (frame.self != no_id && state.entity(frame.self).life == Life::Dead) {
    const Entity& entity = state.entity(frame.self);
    out.add(entity.kind);
    for (const Id row : state.layout(entity).stored_rows) out.add(state.cell(entity, row));
  }
  if (frame.instance != no_id && state.instance(frame.instance).life == Life::Dead) {
    const Instance& instance = state.instance(frame.instance);
    out.add(uint64_t{instance.effect} << 32 | static_cast<uint32_t>(instance.stacks));
    out.add(bits_of(instance.source));
    out.add(static_cast<uint64_t>(state.now() - instance.started));
    out.add(static_cast<uint64_t>(instance.ends - state.now()));
    for (Id cell = 0; cell < state.layout(instance).cell_count; ++cell) out.add(state.cell(instance, cell));
  }
}

}  // namespace sw
