// The interpreter's inner loop: the common cases of the instructions that need no other frame. It stops at anything
// else, and at whatever would fail. Most formulas go through it from end to end.
#pragma once

#include "runtime/machine/machine.h"

namespace sw {

#define SW_CHECKED(name, right)                                        \
  {                                                                    \
    const Value computed = sw::compute<Op::name>(r[in->b], right);     \
    if (can_fault(Op::name) && !number::finite(computed)) [[unlikely]] \
      break;                                                           \
    r[in->a] = computed;                                               \
    continue;                                                          \
  }
#define SW_UNARY(name, spelling, formula) \
  case Opcode::name: SW_CHECKED(name, 0)
#define SW_BINARY(name, spelling, formula)      \
  case Opcode::name: SW_CHECKED(name, r[in->c]) \
  case Opcode::name##K: SW_CHECKED(name, in->k())

// Gives the instruction that it stopped at. `frame` need not be on the thread, and its `next` is not used.
[[gnu::always_inline]] inline const Instruction* Machine::calculate(const Frame& frame, const Instruction* in, Value* r,
                                                                    const Entity& self) {
  const Instruction* start = in;  // Of the present run of instructions, for counting work.
  for (;; ++in) {
  dispatch:
    switch (in->opcode) {
      SW_UNARY_OPERATORS(SW_UNARY)
      SW_BINARY_OPERATORS(SW_BINARY)
      case Opcode::Load: r[in->a] = in->k(); continue;
      case Opcode::Move: r[in->a] = r[in->b]; continue;

      case Opcode::JumpIf:
        if (r[in->a] == 0) continue;
        goto jump;
      case Opcode::JumpUnless:
        if (r[in->a] != 0) continue;
        [[fallthrough]];
      case Opcode::Jump:
      jump: {
        const Instruction* const target = frame.chunk->code.data() + in->x;
        if (target <= in && budget.steps < 0) [[unlikely]]
          break;
        budget.steps -= in + 1 - start;
        start = in = target;
        goto dispatch;
      }

      case Opcode::Admit:
        if (!frame.chunk->limits[in->x].domain.admit(r[in->a])) break;
        continue;
      case Opcode::LookUp: {
        const Value found = state.rules->tables[in->x].look_up(r[in->b]);
        if (!number::finite(found)) break;
        r[in->a] = found;
        continue;
      }
      case Opcode::LookUpMany: {
        const Value found = state.rules->tables[in->x].look_up({r + in->b, in->c});
        if (!number::finite(found)) break;
        r[in->a] = found;
        continue;
      }
      case Opcode::Attribute:
        if (r[in->b] == no_choice) break;
        r[in->a] = state.rules->attributes[in->x].values[as_mask(r[in->b])];
        continue;
      case Opcode::Self: r[in->a] = self.handle == 0 ? none : state.entity_reference(frame.self); continue;
      case Opcode::This: r[in->a] = state.instance_reference(frame.instance); continue;
      case Opcode::World: r[in->a] = state.entity_reference(0); continue;
      case Opcode::Now:
        state.note_read(State::time_cell);
        r[in->a] = to_units(state.now());
        continue;
      case Opcode::Follow:
        if (!follow(r[in->b], frame.reader, r[in->a])) break;
        continue;
      case Opcode::Exists: r[in->a] = truth(state.exists(r[in->b])); continue;
      case Opcode::Same:
        r[in->a] =
            truth(bits_of(r[in->b]) == bits_of(r[in->c]) || (!state.exists(r[in->b]) && !state.exists(r[in->c])));
        continue;
      case Opcode::Is: r[in->a] = truth(state.is_a(r[in->b], in->x)); continue;

      case Opcode::ReadOwn:
        if (state.is_valid(self, in->x)) [[likely]] {
          r[in->a] = value_of(state.cell(self, in->x));
        } else if (!read_bare_input(self, in->x, r[in->a])) {
          break;
        }
        continue;
      case Opcode::Read: {
        const Entity* const of = holder(self, r, *in);
        if (!of || !state.is_valid(*of, in->x)) break;
        if (frame.reader.index != no_id &&
            !state.subscribe(index_of(r[in->b]), state.layout(*of).rows[in->x].channel, frame.reader))
          break;
        r[in->a] = value_of(state.cell(*of, in->x));
        continue;
      }
      case Opcode::ReadStored: {
        const Entity* const of = holder(self, r, *in);
        const Id row = of ? state.layout(*of).rows[in->x].stored : no_id;
        if (row == no_id) break;
        r[in->a] = state.stored(*of, row);
        continue;
      }
      case Opcode::ReadCell: {
        const Entity* const of = holder(self, r, *in);
        const auto row = static_cast<Id>(in->x + as_mask(r[in->c]));
        if (!of || !state.is_valid(*of, row) || (in->b != own && frame.reader.index != no_id)) break;
        r[in->a] = value_of(state.cell(*of, row));
        continue;
      }
      case Opcode::ReadStoredCell: {
        const Entity* const of = holder(self, r, *in);
        const Id row = of ? state.layout(*of).rows[in->x + as_mask(r[in->c])].stored : no_id;
        if (row == no_id) break;
        r[in->a] = state.stored(*of, row);
        continue;
      }
      case Opcode::Field: {
        if (in->b != own || in->c == own) break;
        const Value value = value_of(state.cell(state.instance(frame.instance), in->c));
        if (is_nothing(value)) break;
        r[in->a] = value;
        continue;
      }
      case Opcode::Property: {
        const auto property = static_cast<Property>(in->x);
        if (in->b != own || (property != Property::Stacks && property != Property::Source)) break;
        const Instance& instance = state.instance(frame.instance);
        r[in->a] = property == Property::Stacks ? instance.stacks : instance.source;
        continue;
      }
      case Opcode::InForce: {
        if (in->b != own || state.program->effects[in->x].family_conditional) break;
        const std::span<const Entry> family = state.entries(self, keys::family(in->x));
        r[in->a] = family.empty() ? none : state.instance_reference(family.back().instance);
        continue;
      }
      case Opcode::Fold:
        if (state.has_modifiers(self, state.program->members[keys::member_of(in->x)].row)) {
          budget.steps -= self.entry_count / 4;
          // Modifiers of a context seldom are constant.
          if (in->c != 0 || frame.chunk->traced ||
              !fold_codeless(state, self, state.seek(self, in->x), in->y, r[in->a]))
            break;
        }
        ++in;
        continue;
      case Opcode::Draw: {
        if (chooser) break;
        Generator generator(state.storage.scalars.generator);
        if (in->c == 0) {
          const Draw& known = frame.chunk->draws[in->y];
          budget.steps -= work_of(known);
          r[in->a] = generator.sample(known);
        } else if (static_cast<DrawKind>(in->x) == DrawKind::Chance) {
          r[in->a] = truth(generator.chance(r[in->b]));
        } else {
          break;
        }
        state.storage.scalars.generator = generator.state();
        continue;
      }

      // Odds stop before these, if they ask to.
      case Opcode::Statement:
        if (in->y != 0 || budget.statements == 0 || pause_at_effect || pause_at_statement) break;
        --budget.statements;
        continue;
      case Opcode::Loop:
        if (pause_at_effect || pause_at_statement) break;
        goto jump;
      case Opcode::Hold:
        if (pause_at_effect) break;
        ++thread.holds;
        continue;
      case Opcode::Release:
        if (pause_at_effect) break;
        --thread.holds;
        continue;
      case Opcode::Settle:
        if (pause_at_effect || (thread.holds == 0 && state.unsettled())) break;
        continue;
      case Opcode::Refit: {
        const Entity* const of = holder(self, r, *in);
        if (pause_at_effect || !of || !fits(*of, state.layout(*of).pool_in(in->x))) break;
        continue;
      }
      default: break;
    }
    budget.steps -= in + 1 - start;
    return in;
  }
}

#undef SW_CHECKED
#undef SW_UNARY
#undef SW_BINARY

}  // namespace sw
