#include "compile/code.h"

namespace sw {

std::string_view operands_of(Opcode opcode) {
#define SW_ONE(name, spelling, result) "Ab",
#define SW_TWO(name, spelling, result) "Abc",
#define SW_LETTERS(name, operands) operands,
  static constexpr std::string_view letters[] = {SW_UNARY_OPERATORS(SW_ONE) SW_BINARY_OPERATORS(SW_TWO)
                                                     SW_BINARY_OPERATORS(SW_ONE) SW_INSTRUCTIONS(SW_LETTERS)};
#undef SW_ONE
#undef SW_TWO
#undef SW_LETTERS
  return letters[static_cast<int>(opcode)];
}

}  // namespace sw
