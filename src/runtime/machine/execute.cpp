// The interpreter: `calculate` runs a frame as far as it can, and `perform` carries out what it stopped at.
#include <utility>

#include "runtime/machine/calculate.h"

namespace sw {

Status Machine::operator_fault(Op op, Value a, Value b) {
  return fail(Status::Fault, std::string(fault_reason(op, a, b)));
}

// Runs until only `floor` frames are left. If `calculate` has `stopped` in the last, it is not asked again.
Status Machine::execute(uint32_t floor, Value& result, bool stopped) {
  const uint32_t holds = thread.holds;
  const uint32_t outer_floor = std::exchange(floor_, floor);
  Status status = stopped ? perform(*frame().next++) : Status::Ok;
  if (status == Status::Ok) status = interpret(floor);
  floor_ = outer_floor;
  if (status == Status::Ok) result = tidy(returned_);
  if (status == Status::Ok || status == Status::Suspended) return status;
  place_failure();
  thread.frames.truncate(floor);
  thread.holds = holds;
  return status;
}

bool Machine::returns_at_once(Value& result) {
  Frame& current = frame();
  Value* const r = registers();
  current.next = calculate(current, current.next, r, self_of(current));
  if (current.next->opcode != Opcode::Return) return false;
  result = tidy(r[current.next->a]);
  if (current.row != no_id) state.cache(self_of(current), current.row, result);
  thread.frames.pop();
  return true;
}

Status Machine::interpret(uint32_t floor) {
  while (thread.frames.size() > floor) {
    Frame& current = frame();
    Value* const r = registers();
    const Instruction& in = *calculate(current, current.next, r, self_of(current));
    // A handler's return acts too: it leaves the event's parameters behind, in registers that belong to no frame.
    if (pause_at_effect && (acts(in.opcode) || (in.opcode == Opcode::Return && current.chunk->handler))) [[unlikely]] {
      current.next = &in;
      return Status::Suspended;
    }
    if (in.opcode == Opcode::Return) {
      leave(r[in.a]);
    } else {
      current.next = &in + 1;
      SW_TRY(perform(in));
    }
  }
  return Status::Ok;
}

#define SW_UNARY(name, spelling, formula) \
  case Opcode::name: return operator_fault(Op::name, r[in.b], 0);
#define SW_BINARY(name, spelling, formula)                              \
  case Opcode::name: return operator_fault(Op::name, r[in.b], r[in.c]); \
  case Opcode::name##K: return operator_fault(Op::name, r[in.b], in.k());

Status Machine::fail_at(const Instruction& in) {
  const Chunk& chunk = *frame().chunk;
  const Value* const r = registers();
  switch (in.opcode) {
    SW_UNARY_OPERATORS(SW_UNARY)
    SW_BINARY_OPERATORS(SW_BINARY)
    case Opcode::LookUpMany:
    case Opcode::LookUp: return operator_fault(Op::Add, 0, 0);
    case Opcode::Follow: return out_of_memory();
    case Opcode::Admit: return misfit(chunk.limits[in.x].name, chunk.limits[in.x].domain, r[in.a]);
    case Opcode::Fail: {
      constexpr Status statuses[] = {Status::Fault, Status::Refused, Status::Invalid};
      return fail(statuses[in.y], chunk.texts[in.x]);
    }
    default:
      SW_ASSERT(in.opcode == Opcode::Jump || in.opcode == Opcode::JumpIf || in.opcode == Opcode::JumpUnless);
      return too_much_work();
  }
}

#undef SW_UNARY
#undef SW_BINARY

#define SW_UNARY(name, spelling, formula) case Opcode::name:
#define SW_BINARY(name, spelling, formula) \
  case Opcode::name:                       \
  case Opcode::name##K:

// Whatever pushes a frame may move the frames and the registers.
Status Machine::perform(const Instruction& in) {
  switch (in.opcode) {
    case Opcode::ReadOwn: return push_member(frame().self, in.x, frame().base + in.a, frame().reader);
    case Opcode::Read:
    case Opcode::ReadStored: return read_member(in);
    case Opcode::Compute:
    case Opcode::ComputePart: return compute_member(in);
    case Opcode::Field: return field(in);
    case Opcode::Property: return property(in);
    case Opcode::InForce: return in_force(in);
    case Opcode::Next: return next_instance(in);
    case Opcode::NextLinked: return next_linked(in);
    case Opcode::Listed: return find_edge(in);
    case Opcode::Attribute:
    case Opcode::Setting:
    case Opcode::IsEffect: return read_choice(in);
    case Opcode::ReadCell:
    case Opcode::ReadStoredCell:
    case Opcode::StoreCell:
    case Opcode::RefitCell: return perform_on_cell(in);
    case Opcode::ListTop:
    case Opcode::List:
    case Opcode::Unlist:
    case Opcode::NextListed:
    case Opcode::Survey:
    case Opcode::ListConstants:
    case Opcode::Arrange:
    case Opcode::Throw:
    case Opcode::Showing:
    case Opcode::Tally: return perform_listing(in);
    case Opcode::Fold:
    case Opcode::FoldResume: return fold(in);
    case Opcode::Draw: return draw(in);
    case Opcode::Trace: return trace(in);

    case Opcode::Statement: return statement(in.y != 0);
    case Opcode::Loop:
      if (!std::exchange(pause_at_statement, false)) return too_much_work();
      jump(in);
      return Status::Suspended;
    case Opcode::Settle: return settle_at_statement();
    case Opcode::Store:
    case Opcode::Refit: return store_member(in);
    case Opcode::StoreField:
    case Opcode::StoreProperty: return store_instruction(in);
    case Opcode::NewEntity:
    case Opcode::HostArgument:
    case Opcode::Given:
    case Opcode::FillPools: return create(in);
    case Opcode::NewInstance: return new_instance(in);
    case Opcode::NewInstanceOf: return new_instance_of(in);
    case Opcode::Apply: return push_apply(index_of(registers()[in.b]), in.x, frame().base + in.a);
    case Opcode::Start: return push_start(registers()[in.b]);
    case Opcode::Emit: return push_emit(in);
    case Opcode::Gather:
    case Opcode::Take: return take(in);
    case Opcode::Remove: {
      const Id instance = state.find_instance(registers()[in.b]);
      return instance == no_id ? Status::Ok : push_end(instance, EndReason::Removed);
    }
    case Opcode::Destroy: return push_destroy(registers()[in.b]);
    case Opcode::Call: return call_action(in);
    case Opcode::Wait: return wait(in);
    case Opcode::NextInstant: return next_instant(in);
    case Opcode::FireDue: return fire_due();
    case Opcode::Expect: return expect(in);
    case Opcode::Attempt: return attempt(in);
    case Opcode::Mean: return mean(in);

    case Opcode::Evaluate:
    case Opcode::JumpIfGiven:
    case Opcode::JumpIfCopied:
    case Opcode::Require:
    case Opcode::CheckRoom:
    case Opcode::Displace:
    case Opcode::EndIn:
    case Opcode::PhaseFor:
    case Opcode::CountFor:
    case Opcode::Offer:
    case Opcode::Reconsider:
    case Opcode::Land:
    case Opcode::Again:
    case Opcode::Discard: return perform_application(in);
    case Opcode::Begin:
    case Opcode::FirstLook:
    case Opcode::PassSpent:
    case Opcode::LeavePhase:
    case Opcode::JumpIfMovedOn:
    case Opcode::Die:
    case Opcode::EndBorne:
    case Opcode::Bury: return perform_lifecycle(in);
    case Opcode::JumpIfBeating:
    case Opcode::Period:
    case Opcode::Beat: return perform_beat(in);
    case Opcode::RunHandler: return handle(in);
    case Opcode::Announce: return announce_event(in);
    case Opcode::Deliver: return deliver(in);
    case Opcode::Conclude:
      return conclude_event(in);

      // `calculate` stops at these only when they fail, or never.
      SW_UNARY_OPERATORS(SW_UNARY)
      SW_BINARY_OPERATORS(SW_BINARY)
    case Opcode::LookUp:
    case Opcode::LookUpMany:
    case Opcode::Jump:
    case Opcode::JumpIf:
    case Opcode::JumpUnless:
    case Opcode::Return:
    case Opcode::Follow:
    case Opcode::Admit:
    case Opcode::Fail:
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
    case Opcode::Release: break;
  }
  return fail_at(in);
}

#undef SW_UNARY
#undef SW_BINARY

}  // namespace sw
