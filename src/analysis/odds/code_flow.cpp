#include "analysis/odds/code_flow.h"

#include <algorithm>

namespace sw {
namespace {

// Of the 64 registers from `first` on, those that are live, as bits. Spreads "not written yet" forwards.
uint64_t live_word(const Chunk& chunk, size_t from, size_t handed_back, uint32_t first) {
  const auto bit = [&](uint32_t r) { return r != own && r - first < 64 ? uint64_t{1} << (r - first) : 0; };
  uint64_t live = 0;
  std::vector<uint64_t> reached(chunk.code.size());
  std::vector<std::pair<size_t, uint64_t>> branches{{from, ~uint64_t{0}}};
  while (!branches.empty()) {
    auto [at, unwritten] = branches.back();
    branches.pop_back();
    for (; at < reached.size() && (unwritten &= ~reached[at]) != 0; ++at) {
      reached[at] |= unwritten;
      const Instruction& instruction = chunk.code[at];
      const auto uses = [&](char letter) { return has_operand(instruction, letter); };
      uint64_t read = (uses('a') ? bit(instruction.a) : 0) | (uses('b') ? bit(instruction.b) : 0) |
                      (uses('c') ? bit(instruction.c) : 0);
      for (uint32_t i = 0; uses('n') && i < instruction.c; ++i) read |= bit(instruction.b + i);
      for (uint32_t i = 0; instruction.opcode == Opcode::Return && i < handed_back; ++i) read |= bit(i);
      live |= read & unwritten;

      // Mean writes its result as it jumps; the other jumps that write do so when they go on.
      const uint64_t written = uses('A') ? bit(instruction.a) : 0;
      const bool writes_on_jump = instruction.opcode == Opcode::Mean;
      if (uses('J')) branches.emplace_back(instruction.x, writes_on_jump ? unwritten & ~written : unwritten);
      if (uses('S')) break;
      if (!writes_on_jump) unwritten &= ~written;
    }
  }
  return live;
}

// A list of those that are known not to, so that a new instruction can only cost time.
bool leaves_timers_alone(Opcode opcode) {
  using enum Opcode;
  constexpr Opcode harmless[] = {Statement, Loop,      Hold,       Release, Settle, Store,  Refit,
                                 StoreCell, RefitCell, StoreField, Call,    Emit,   Gather, Take,
                                 Announce,  Deliver,   Conclude,   Expect,  Mean};
  return !acts(opcode) || std::ranges::count(harmless, opcode) > 0;
}

}  // namespace

bool mentions(const Instruction& instruction, Register r) {
  const auto uses = [&](char letter) { return has_operand(instruction, letter); };
  return ((uses('a') || uses('A')) && instruction.a == r) || (uses('b') && instruction.b == r) ||
         (uses('c') && instruction.c == r) || (uses('n') && r >= instruction.b && r - instruction.b < instruction.c);
}

Outlook::Outlook(const Chunk& chunk, const Instruction* from) : mentioned(chunk.registers) {
  const auto mention = [&](const Instruction& instruction) {
    const uint32_t many = has_operand(instruction, 'n') ? instruction.c : 1;
    for (uint32_t i = 0; i < many + 2; ++i) {
      const auto r = static_cast<Register>(i < many ? instruction.b + i : (i == many ? instruction.a : instruction.c));
      if (r < chunk.registers && mentions(instruction, r)) mentioned[r] = true;
    }
  };
  walk_code(chunk, from, [&](const Instruction& instruction) {
    mention(instruction);
    may_return |= instruction.opcode == Opcode::Return;
    uses_timers |= !leaves_timers_alone(instruction.opcode);
    return instruction.opcode != Opcode::Statement && instruction.opcode != Opcode::Loop;
  });
  const auto at = static_cast<size_t>(from - chunk.code.data());
  // An event that is under way will hand its parameters back.
  if (at > 0 && from[-1].opcode == Opcode::Emit) mention(from[-1]);
  may_return |= !runs_statements(chunk.role) || chunk.role == Role::Lifecycle;
  is_statement = at > 0 && from[-1].opcode == Opcode::Statement;
  in_list = from->opcode == Opcode::FoldResume;

  size_t last_statement = is_statement ? at - 1 : 0;  // Just past the one before this.
  while (last_statement > 0 && chunk.code[last_statement - 1].opcode != Opcode::Statement) --last_statement;
  size_t ways_in = 0;
  bool is_head = false;
  walk_code(chunk, chunk.code.data(), [&](const Instruction& instruction) {
    const auto position = static_cast<size_t>(&instruction - chunk.code.data());
    ways_in += position + 2 == at && !has_operand(instruction, 'S');
    if (!has_operand(instruction, 'J')) return true;
    if (instruction.opcode == Opcode::Loop) {
      is_head |= instruction.x == at;
      return true;
    }
    const bool walks = instruction.opcode == Opcode::Next || instruction.opcode == Opcode::NextLinked;
    in_list |= walks && position < at && at < instruction.x;
    const bool lands_before = instruction.x >= last_statement && instruction.x < at;
    ways_in += lands_before && (position < last_statement || position >= at || instruction.x + 1 == at);
    starts_turn |= is_statement && lands_before && position >= at;
    return true;
  });
  joins = is_statement && ways_in > 1;
  is_statement |= is_head;
  starts_turn |= is_head;
}

std::vector<Register> live_registers(const Chunk& chunk, const Instruction* from, size_t handed_back) {
  const auto start = static_cast<size_t>(from - chunk.code.data());
  std::vector<Register> live;
  for (uint32_t first = 0; first < chunk.registers; first += 64) {
    const uint64_t word = live_word(chunk, start, handed_back, first);
    for (uint32_t r = first; r < std::min(first + 64, chunk.registers); ++r) {
      if ((word >> (r - first)) & 1) live.push_back(static_cast<Register>(r));
    }
  }
  return live;
}

}  // namespace sw
