// Reading register code without running it.
#pragma once

#include <vector>

#include "compile/program.h"

namespace sw {

inline bool has_operand(const Instruction& instruction, char letter) {
  return operands_of(instruction.opcode).find(letter) != std::string_view::npos;
}

// Visits once each instruction that can follow `from`, and goes past those for which `visit` gives true.
template <typename Visit>
void walk_code(const Chunk& chunk, const Instruction* from, Visit visit) {
  std::vector<bool> seen(chunk.code.size());
  std::vector<size_t> branches{static_cast<size_t>(from - chunk.code.data())};
  while (!branches.empty()) {
    size_t at = branches.back();
    branches.pop_back();
    for (; at < seen.size() && !seen[at]; ++at) {
      seen[at] = true;
      const Instruction& instruction = chunk.code[at];
      if (!visit(instruction)) break;
      if (has_operand(instruction, 'J')) branches.push_back(instruction.x);
      if (has_operand(instruction, 'S')) break;
    }
  }
}

// The registers that may be read, from `from` on, before they are written. The first `handed_back` of them are read
// once the chunk has returned.
std::vector<Register> live_registers(const Chunk& chunk, const Instruction* from, size_t handed_back);

// Whether it reads or writes a register.
bool mentions(const Instruction& instruction, Register r);

// A point in a chunk, and what the code can do from there up to its next statement.
struct Outlook {
  Outlook(const Chunk& chunk, const Instruction* from);

  std::vector<bool> mentioned;  // For each register.
  bool may_return = false;
  bool uses_timers = false;  // Other than by a formula, or by ending an instance.
  bool in_list = false;      // It holds a position in an entity's list.

  bool is_statement = false;  // It has just entered one,
  bool starts_turn = false;   // which may begin a turn of a loop,
  bool joins = false;         // or be where branches meet.
};

}  // namespace sw
