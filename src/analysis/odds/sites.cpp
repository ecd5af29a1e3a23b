#include "analysis/odds/sites.h"

#include <algorithm>
#include <utility>

#include "analysis/odds/code_flow.h"

namespace sw {
namespace {

bool is_lone_draw(const Frame& frame) {
  if (frame.next->opcode != Opcode::Draw) return false;
  const bool runs_statements = sw::runs_statements(frame.chunk->role);
  bool lone = true;
  walk_code(*frame.chunk, frame.next + 1, [&](const Instruction& instruction) {
    if (!is_pure(instruction.opcode)) return false;
    lone = lone && (instruction.opcode == Opcode::Return ? runs_statements : instruction.opcode <= Opcode::Same);
    return lone;
  });
  return lone;
}

void find_landing(const Frame& frame, size_t handed_back, Site& site) {
  // Each binary operator's opcode comes again, in the same order, for a constant on its right.
  constexpr int to_constant_form = static_cast<int>(Opcode::AddK) - static_cast<int>(Opcode::Add);
  std::vector<Register> written{frame.next->a};
  const auto is_written = [&](Register r) { return std::ranges::find(written, r) != written.end(); };
  const Instruction* at = frame.next + 1;
  for (; at->opcode != Opcode::Statement; ++at) {
    if (at->opcode == Opcode::Settle) continue;
    if (at->opcode == Opcode::Jump && frame.chunk->code[at->x].opcode == Opcode::Statement) {
      at = &frame.chunk->code[at->x];
      break;
    }
    const bool from_b = at->b == written.back();
    if (at->opcode >= Opcode::Add && at->opcode < Opcode::AddK) {
      const Register other = from_b ? at->c : at->b;
      if ((!from_b && at->c != written.back()) || is_written(other)) return;
      site.arithmetic.push_back({static_cast<Op>(at->opcode), other, 0, !from_b});
    } else if (from_b && at->opcode < Opcode::Load) {
      const int op = static_cast<int>(at->opcode) - (at->opcode >= Opcode::AddK ? to_constant_form : 0);
      site.arithmetic.push_back({static_cast<Op>(op), own, at->k(), false});
    } else if (!from_b || at->opcode != Opcode::Move) {
      return;
    }
    written.push_back(at->a);
  }
  site.moved = written.back();
  for (const Register r : live_registers(*frame.chunk, at + 1, handed_back)) {
    if (r != site.moved && is_written(r)) return;
  }
  site.landing = at + 1;
}

}  // namespace

Site& Sites::look_up(const Frame& frame) {
  Site& site = sites_[frame.next];
  if (std::exchange(site.studied, true)) return site;
  // An event takes its parameters back from the registers of its handler.
  const Handler* handler = frame.chunk->handler;
  const size_t handed_back = handler && handler->trigger == Trigger::Event ? handler->parameters.size() : 0;
  site.live = live_registers(*frame.chunk, frame.next, handed_back);
  site.lone_draw = is_lone_draw(frame);
  if (site.lone_draw) find_landing(frame, handed_back, site);
  if (site.landing) {
    site.landing_merges = &sites_[site.landing].statement_merges;
  }
  return site;
}

void digest_departed(const Machine& machine, const Census& census, const Frame& frame, Digest& out) {
  const State& state = machine.state;

  // With no rank, it is known by the first frame that has it: frames that share it see each other's writes.
  const auto add_first_frame = [&](Id Frame::* owner) {
    uint32_t first = 0;
    while (machine.thread.frames[first].*owner != frame.*owner) ++first;
    out.add(first);
  };
  if (frame.self != no_id && state.entity(frame.self).life == Life::Dead) {
    const Entity& entity = state.entity(frame.self);
    add_first_frame(&Frame::self);
    out.add(entity.kind);
    for (const Id row : state.layout(entity).stored_rows)
      out.add(census.canonical(state, value_of(state.cell(entity, row))));
  }
  if (frame.instance != no_id && state.instance(frame.instance).life == Life::Dead) {
    const Instance& instance = state.instance(frame.instance);
    add_first_frame(&Frame::instance);
    out.add(uint64_t{instance.effect} << 32 | static_cast<uint32_t>(instance.stacks));
    out.add(census.rank(state, instance.source));
    out.add(static_cast<uint64_t>(state.now_of(instance) - instance.started));
    out.add(static_cast<uint64_t>(instance.ends == never ? never : instance.ends - state.now_of(instance)));
    census.digest_parameters(state, instance, out);
  }
}

}  // namespace sw
