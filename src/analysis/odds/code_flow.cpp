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

}  // namespace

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
