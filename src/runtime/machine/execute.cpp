// The interpreter has two loops. The inner one keeps to one frame, and stops at the first instruction that needs
// another or may fail. The outer one carries that out. Callers try the inner one alone first, since most formulas need
// no more.
#include <utility>

#include "rules/model/describe.h"
#include "runtime/machine/machine.h"
#include "runtime/machine/tracer.h"

namespace sw {

Status Machine::operator_fault(Op op, Value a, Value b) {
  return fail(Status::Fault, std::string(fault_reason(op, a, b)));
}

// Runs until only `floor` frames are left.
Status Machine::execute(uint32_t floor, Value& result) {
  const uint32_t holds = thread.holds;
  const uint32_t outer_floor = std::exchange(floor_, floor);
  const Status status = interpret();
  floor_ = outer_floor;
  if (status == Status::Ok) result = tidy(returned_);
  if (status == Status::Ok || status == Status::Suspended) return status;
  place_failure();
  thread.frames.truncate(floor);
  thread.holds = holds;
  return status;
}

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

// Gives the instruction that it stopped at, which is also the frame's next.
const Instruction* Machine::run_straight(Frame& frame) {
  Value* const r = thread.registers.begin() + frame.base;
  const Instruction* in = frame.next;
  const Instruction* const code = frame.chunk->code.data();
  int64_t work_before = code - in;  // The work done is this and the position, so only jumps have to count.
  const Entity& self = state.entity(frame.self == no_id ? 0 : frame.self);
  const auto entity_in = [&](Register at, Id member) {
    const Entity* const of = at == own ? &self : state.entity_at(r[at]);
    return of && state.has_member(*of, member) ? of : nullptr;
  };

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
        const Instruction* const target = code + in->x;
        if (target <= in && work_before + (in - code) > budget.steps) [[unlikely]]
          break;
        work_before += in + 1 - target;
        in = target;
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
      case Opcode::Self: r[in->a] = self.handle == 0 ? none : state.entity_reference(frame.self); continue;
      case Opcode::This: r[in->a] = state.instance_reference(frame.instance); continue;
      case Opcode::World: r[in->a] = state.entity_reference(0); continue;
      case Opcode::Now: r[in->a] = to_units(state.now()); continue;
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
        } else if (!fill_quickly(self, in->x, r[in->a])) {
          break;
        }
        continue;
      case Opcode::Read: {
        const Entity* const of = entity_in(in->b, in->y);
        if (!of || !state.is_valid(*of, in->x)) break;
        if (frame.reader.index != no_id &&
            !state.subscribe(index_of(r[in->b]), state.layout(*of).rows[in->x].channel, frame.reader))
          break;
        r[in->a] = value_of(state.cell(*of, in->x));
        continue;
      }
      case Opcode::ReadStored: {
        const Entity* const of = entity_in(in->b, in->y);
        const Id row = of ? state.layout(*of).rows[in->x].stored : no_id;
        if (row == no_id) break;
        r[in->a] = value_of(state.cell(*of, row));
        continue;
      }
      case Opcode::Field: {
        if (in->b != own) break;
        const Instance& instance = state.instance(frame.instance);
        const FieldCode* const known = field_code(instance, in->x);
        if (!known) break;
        const Value value =
            known->cell == no_id ? known->formula.constant : value_of(state.cell(instance, known->cell));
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
          work_before += self.entry_count / 4;
          // Modifiers of a context seldom are constant.
          if (in->c != 0 || frame.chunk->traced || !fold_quickly(state, self, state.seek(self, in->x), in->y, r[in->a]))
            break;
        }
        ++in;
        continue;
      case Opcode::Draw: {
        if (chooser) break;
        Generator generator(state.storage.scalars.generator);
        if (in->c == 0) {
          const Draw& known = frame.chunk->draws[in->y];
          work_before += work_of(known);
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
        const Entity* const of = entity_in(in->b, in->y);
        if (pause_at_effect || !of || !fits(*of, state.layout(*of).pools[state.layout(*of).rows[in->x].pool])) break;
        continue;
      }
      default: break;
    }
    budget.steps -= work_before + (in + 1 - code);
    return frame.next = in;
  }
}

#undef SW_CHECKED
#undef SW_UNARY
#undef SW_BINARY

#define SW_UNARY(name, spelling, formula) \
  case Opcode::name: return operator_fault(Op::name, r[in.b], 0);
#define SW_BINARY(name, spelling, formula)                              \
  case Opcode::name: return operator_fault(Op::name, r[in.b], r[in.c]); \
  case Opcode::name##K: return operator_fault(Op::name, r[in.b], in.k());

Status Machine::interpret() {
  while (thread.frames.size() > floor_) {
    Frame& current = frame();
    const Instruction& in = *run_straight(current);
    if (pause_at_effect && acts(in.opcode)) [[unlikely]]
      return Status::Suspended;
    ++current.next;
    // Whatever pushes a frame may move these two.
    Value* const r = registers();
    Id index = no_id;

    switch (in.opcode) {
      // The inner loop leaves these only when they fail.
      SW_UNARY_OPERATORS(SW_UNARY)
      SW_BINARY_OPERATORS(SW_BINARY)
      case Opcode::LookUp: return operator_fault(Op::Add, 0, 0);
      case Opcode::Jump:
      case Opcode::JumpIf:
      case Opcode::JumpUnless: return too_much_work();
      case Opcode::Follow: return out_of_memory();
      case Opcode::Admit: {
        const Chunk::Limit& limit = current.chunk->limits[in.x];
        return fail(Status::Fault, describe_misfit(limit.name, limit.domain, r[in.a]));
      }
      case Opcode::Fail: {
        constexpr Status statuses[] = {Status::Fault, Status::Refused, Status::Invalid};
        return fail(statuses[in.y], current.chunk->texts[in.x]);
      }
      // It never leaves these.
      case Opcode::Load:
      case Opcode::Move:
      case Opcode::Self:
      case Opcode::This:
      case Opcode::World:
      case Opcode::Now:
      case Opcode::Exists:
      case Opcode::Same:
      case Opcode::Is:
      case Opcode::Hold:
      case Opcode::Release: SW_ASSERT(false); break;

      case Opcode::Return: leave(r[in.a]); break;
      case Opcode::ReadOwn: SW_TRY(push_member(current.self, in.x, current.base + in.a, current.reader)); break;
      case Opcode::Read:
      case Opcode::ReadStored: SW_TRY(read_member(in)); break;
      case Opcode::Compute:
      case Opcode::ComputePart: SW_TRY(compute_member(in)); break;
      case Opcode::Field: SW_TRY(field(in)); break;
      case Opcode::Property: SW_TRY(property(in)); break;
      case Opcode::InForce: SW_TRY(in_force(in)); break;
      case Opcode::Next: SW_TRY(next_instance(in)); break;
      case Opcode::Fold:
      case Opcode::FoldResume: SW_TRY(fold(in)); break;
      case Opcode::Draw: SW_TRY(draw(in)); break;
      case Opcode::Trace: tracer->mark(current.chunk->marks[in.x], r[in.a], {r + in.b, in.c}); break;

      case Opcode::Statement: SW_TRY(statement(in.y != 0)); break;
      case Opcode::Settle: SW_TRY(repeat_while_pushing([&] { return settle_until_push(); })); break;
      case Opcode::Store:
        SW_TRY(entity_at(in.b, in.y, index));
        SW_TRY(store(index, in.x, r[in.a]));
        break;
      case Opcode::Refit:
        SW_TRY(entity_at(in.b, in.y, index));
        SW_TRY(refit(index, in.x));
        break;
      case Opcode::StoreField:
      case Opcode::StoreProperty: SW_TRY(store_instruction(in)); break;
      case Opcode::NewEntity:
      case Opcode::HostArgument:
      case Opcode::Given:
      case Opcode::FillPools: SW_TRY(create(in)); break;
      case Opcode::NewInstance:
        if (index = state.find_entity(r[in.b]); index == no_id)
          return fail(Status::Fault, "there is no entity to apply this to: it is `none`, or was destroyed");
        SW_TRY(new_instance(in.x, index, r[in.c], index));
        r[in.a] = state.instance_reference(index);
        break;
      case Opcode::Apply: SW_TRY(push_apply(index_of(r[in.b]), in.x, current.base + in.a)); break;
      case Opcode::Start: SW_TRY(push_start(r[in.b])); break;
      case Opcode::Emit:
        if (index = state.find_entity(r[in.b]); index == no_id)
          return fail(Status::Fault, "there is no entity to emit this on: it is `none`, or was destroyed");
        SW_TRY(push_emit(in.x, index, current.base + in.b + 2));
        break;
      case Opcode::Gather:
      case Opcode::Take: SW_TRY(take(in)); break;
      case Opcode::Remove:
        if (index = state.find_instance(r[in.b]); index != no_id) SW_TRY(push_end(index, EndReason::Removed));
        break;
      case Opcode::Destroy: SW_TRY(push_destroy(r[in.b])); break;
      case Opcode::Call: SW_TRY(call_action(in)); break;
      case Opcode::Wait: SW_TRY(wait(in)); break;
      case Opcode::NextInstant: SW_TRY(next_instant(in)); break;
      case Opcode::FireDue: SW_TRY(repeat_while_pushing([&] { return fire_due(); })); break;
      case Opcode::Expect: SW_TRY(expect(in)); break;
      case Opcode::Attempt: SW_TRY(attempt(in)); break;
      case Opcode::Mean: SW_TRY(mean(in)); break;

      case Opcode::Evaluate:
        SW_TRY(push(*current.chunk->callees[in.x], current.base + in.a, current.self, current.instance));
        break;
      case Opcode::JumpIfGiven:
      case Opcode::Require:
      case Opcode::CheckRoom:
      case Opcode::EndIn:
      case Opcode::PhaseFor:
      case Opcode::CountFor:
      case Opcode::Offer:
      case Opcode::Reconsider:
      case Opcode::Land:
      case Opcode::Again:
      case Opcode::Discard: SW_TRY(perform_application(in)); break;
      case Opcode::Begin:
      case Opcode::FirstLook:
      case Opcode::PassSpent:
      case Opcode::LeavePhase:
      case Opcode::JumpIfMovedOn:
      case Opcode::Die:
      case Opcode::EndBorne:
      case Opcode::Bury: SW_TRY(perform_lifecycle(in)); break;
      case Opcode::JumpIfBeating:
      case Opcode::Period:
      case Opcode::Beat: SW_TRY(perform_beat(in)); break;
      case Opcode::RunHandler: SW_TRY(handle(in)); break;
      case Opcode::Announce: SW_TRY(announce_event(in)); break;
      case Opcode::Deliver: SW_TRY(repeat_while_pushing([&] { return deliver(in); })); break;
      case Opcode::Conclude: SW_TRY(repeat_while_pushing([&] { return conclude_event(in); })); break;
    }
  }
  return Status::Ok;
}

#undef SW_UNARY
#undef SW_BINARY

}  // namespace sw
