// The interpreter's loop. What is short and common is here; all else, and the rare cases of these, is a call away.
#include <utility>

#include "runtime/machine/machine.h"

namespace sw {

Status Machine::operator_fault(Op op, Value a, Value b) {
  return fail(Status::Fault, std::string(fault_reason(op, a, b)));
}

// Runs until only `floor` frames are left.
Status Machine::execute(uint32_t floor, Value& result) {
  const uint32_t holds = thread.holds;
  const uint32_t outer_floor = std::exchange(floor_, floor);
  const Status status = interpret(result);
  floor_ = outer_floor;
  if (status == Status::Ok || status == Status::Suspended) return status;
  place_failure();
  thread.frames.truncate(floor);
  thread.holds = holds;
  return status;
}

#define SW_CHECKED(name, left, right)                   \
  {                                                     \
    const Value a = (left);                             \
    const Value b = (right);                            \
    const Value computed = sw::compute<Op::name>(a, b); \
    if (!number::finite(computed)) [[unlikely]] {       \
      current->next = next;                             \
      return operator_fault(Op::name, a, b);            \
    }                                                   \
    r[in.a] = computed;                                 \
    continue;                                           \
  }
#define SW_UNARY(name, spelling, formula) \
  case Opcode::name: SW_CHECKED(name, r[in.b], 0)
#define SW_BINARY(name, spelling, formula)              \
  case Opcode::name: SW_CHECKED(name, r[in.b], r[in.c]) \
  case Opcode::name##K: SW_CHECKED(name, r[in.b], in.k())

Status Machine::interpret(Value& result) {
  while (thread.frames.size() > floor_) {
    // Anything that leaves the inner loop may push or pop frames and move memory, so these are found again.
    Frame* const current = &frame();
    const Instruction* next = current->next;
    Value* const r = registers();
    const Entity* const self = state.storage.entities.begin() + (current->self == no_id ? 0 : current->self);
    Status status = Status::Ok;
    for (;;) {
      const Instruction& in = *next++;
      switch (in.opcode) {
        SW_UNARY_OPERATORS(SW_UNARY)
        SW_BINARY_OPERATORS(SW_BINARY)
        case Opcode::Load: r[in.a] = in.k(); continue;
        case Opcode::Move: r[in.a] = r[in.b]; continue;
        case Opcode::JumpIf:
        case Opcode::JumpUnless:
          if ((r[in.a] != 0) != (in.opcode == Opcode::JumpIf)) continue;
          [[fallthrough]];
        case Opcode::Jump: {
          const Instruction* const target = current->chunk->code.data() + in.x;
          budget.steps += target - next;
          if (budget.steps < 0) [[unlikely]] {
            current->next = next;
            return too_much_work();
          }
          next = target;
          continue;
        }

        case Opcode::ReadOwn:
          if (state.is_valid(*self, in.x)) {
            r[in.a] = value_of(state.cell(*self, in.x));
            continue;
          }
          if (fill_quickly(*self, in.x, r[in.a])) continue;
          current->next = next;
          status = push_member(current->self, in.x, current->base + in.a, current->reader);
          break;
        case Opcode::Fold: {
          const bool modified = state.has_modifiers(*self, state.program->members[keys::member_of(in.x)].row);
          if (modified) budget.steps -= self->entry_count / 4;
          const uint32_t first = modified ? state.seek(*self, in.x) : self->entry_count;
          if (first == self->entry_count || state.entries(*self)[first].key > in.y ||
              (!current->chunk->traced && fold_quickly(state, *self, first, in.y, r[in.a]))) {
            ++next;
            continue;
          }
          current->next = next;
          status = fold(in, first);
          break;
        }
        case Opcode::ReadStored:
          if (in.b != own || state.layout(*self).rows[in.x].stored == no_id) goto elsewhere;
          r[in.a] = value_of(state.cell(*self, state.layout(*self).rows[in.x].stored));
          continue;
        case Opcode::Field: {
          if (in.b != own) goto elsewhere;
          const Instance& instance = state.instance(current->instance);
          const FieldCode* code = field_code(instance, in.x);
          if (!code || code->cell == no_id || is_nothing(value_of(state.cell(instance, code->cell)))) goto elsewhere;
          r[in.a] = value_of(state.cell(instance, code->cell));
          continue;
        }
        case Opcode::Statement:
          if (in.y != 0 || budget.statements == 0 || pause_at_effect || pause_at_statement) goto elsewhere;
          --budget.statements;
          continue;
        case Opcode::Hold:
        case Opcode::Release:
          if (pause_at_effect) goto elsewhere;
          in.opcode == Opcode::Hold ? ++thread.holds : --thread.holds;
          continue;
        case Opcode::Settle:
          if (pause_at_effect || (thread.holds == 0 && state.unsettled())) goto elsewhere;
          continue;
        case Opcode::Return: {
          const Value value = r[in.a];
          budget.steps += current->chunk->code.data() + current->chunk->code.size() - next;
          if (current->row != no_id) state.cache(*self, current->row, tidy(value));
          if (current->result != no_id) thread.registers[current->result] = value;
          thread.frames.pop();
          returned_ = value;
          break;
        }
        default:
        elsewhere:
          if (in.opcode >= Opcode::Statement && pause_at_effect) [[unlikely]] {
            current->next = next - 1;
            return Status::Suspended;
          }
          current->next = next;
          status = in.opcode >= Opcode::Statement ? perform_write(in) : perform_read(in);
      }
      break;
    }
    if (status != Status::Ok) [[unlikely]]
      return status;
  }
  result = tidy(returned_);
  return Status::Ok;
}

#undef SW_CHECKED
#undef SW_UNARY
#undef SW_BINARY

}  // namespace sw
