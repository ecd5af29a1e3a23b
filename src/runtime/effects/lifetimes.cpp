// Starting and ending instances and entities, and passing from phase to phase.
#include "runtime/machine/machine.h"

namespace sw {
namespace {

constexpr Value no_phase = any_phase - 1;

const Lifecycle& lifecycle_of(const State& state, Value owner) {
  const Id index = index_of(owner);
  return is_instance(owner) ? state.layout(state.instance(index)).life : state.layout(state.entity(index)).life;
}

}  // namespace

Status Machine::push_stage(const Chunk* stage, Value owner) {
  if (!stage) return Status::Ok;
  const Id index = index_of(owner);
  return is_instance(owner) ? push(*stage, no_id, state.instance(index).bearer, index)
                            : push(*stage, no_id, index, no_id);
}

Status Machine::push_start(Value owner) {
  if (!state.exists(owner)) return Status::Ok;
  const Chunk* const stage = lifecycle_of(state, owner).start;
  return !stage && is_instance(owner) ? pass_spent(index_of(owner)) : push_stage(stage, owner);
}

Status Machine::push_timers(Value owner) {
  const Chunk* const stage = lifecycle_of(state, owner).timers;
  return !stage && is_instance(owner) ? pass_spent(index_of(owner)) : push_stage(stage, owner);
}

Status Machine::push_destroy(Value entity) {
  return state.exists(entity) ? push_stage(lifecycle_of(state, entity).end, entity) : Status::Ok;
}

Status Machine::add_innate(Id entity) {
  for (const Expr* innate : state.rules->kinds[state.entity(entity).kind].innate) {
    if (!state.family_entries(state.entity(entity), innate->id).empty()) continue;
    const Id instance = state.new_instance(innate->id, entity, none);
    SW_TRY(checked(instance != no_id && state.attach(instance)));
  }
  return Status::Ok;
}

Status Machine::start_world() {
  SW_TRY(add_innate(0));
  SW_TRY(fill_pools(0, [&](const PoolLayout& pool) { return fill_pool(0, pool); }));
  return run_pushed([&] { return push_start(state.entity_reference(0)); });
}

Status Machine::start_timers(Value owner, bool past_faults) {
  muted_ = past_faults;
  const Status status = run_pushed([&] { return push_timers(owner); });
  muted_ = false;
  return status;
}

Status Machine::end(Id instance, EndReason reason) {
  return run_pushed([&] { return push_end(instance, reason); });
}

Status Machine::perform_lifecycle(const Instruction& in) {
  const Id entity = frame().self;
  const Id instance = frame().instance;
  switch (in.opcode) {
    case Opcode::Begin: {
      const auto begun = static_cast<Begun>(in.x);
      // The handlers of the old phase may have started it over, and so have started another.
      const bool overtaken =
          instance != no_id && begun == Begun::Whole && state.instance(instance).begun == Begun::Phase;
      return checked(!state.stands(entity, instance) || overtaken ||
                     state.set_begun(Owner::of(entity, instance), begun));
    }
    case Opcode::FirstLook: return take_first_look(state.handlers(entity, instance)[in.y], entity, instance);
    case Opcode::PassSpent: return repeat_while_pushing([&] { return pass_spent(instance); });
    case Opcode::LeavePhase: return leave_phase(in);
    case Opcode::JumpIfMovedOn: {
      const int phase = state.instance(instance).phase;
      if (!state.stands(entity, instance) || (phase != 0 && phase != registers()[in.a] + 1)) jump(in);
      return Status::Ok;
    }
    case Opcode::Die:
      if (state.entity(entity).life == Life::Alive) return checked(state.set_entity_life(entity, Life::Ending));
      jump(in);
      return Status::Ok;
    case Opcode::EndBorne: return repeat_while_pushing([&] { return end_borne(entity); });
    default:
      SW_ASSERT(in.opcode == Opcode::Bury);
      if (instance != no_id) return checked(state.set_instance_life(instance, Life::Dead));
      if (state.notices.wants(NoticeKind::Destroyed))
        SW_TRY(announce({.kind = NoticeKind::Destroyed, .id = state.entity(entity).kind}, entity));
      return checked(state.set_entity_life(entity, Life::Dead));
  }
}

Status Machine::take_first_look(const HandlerCode& code, Id entity, Id instance) {
  if (muted_ || !is_nothing(value_of(state.memory(entity, instance, code)))) return Status::Ok;
  bool listening = false;
  SW_TRY(is_listening(*code.handler, instance, {}, listening));
  if (!listening) return Status::Ok;
  Value value = 0;
  SW_TRY(evaluate(code.formula, entity, instance, {}, value));
  return checked(state.remember(entity, instance, code, bits_of(value)));
}

// An effect that lasts no time does its work and goes, and a phase that lasts none is passed at once.
Status Machine::pass_spent(Id instance) {
  const Instance& of = state.instance(instance);
  if (of.life != Life::Alive) return Status::Ok;
  const EffectLayout& layout = state.layout(of);
  bool used_up = of.stacks == 0;
  for (uint32_t i = layout.first_count_cell; i < layout.cell_count && of.stacks != 0; ++i)
    used_up |= state.cell(of, i) == 0;
  if (!used_up && layout.life.next_phase && state.true_due(Timer::of(no_id, instance, Timer::PhaseEnds)) <= state.now())
    return push(*layout.life.next_phase, no_id, of.bearer, instance);
  if (of.ends <= state.now_of(of)) return push_end(instance, EndReason::Expired);
  return used_up ? push_end(instance, EndReason::UsedUp) : Status::Ok;
}

// A `lasts` that runs out now ends the instance first. But if no phase that is left takes any time, the phases end it.
Status Machine::leave_phase(const Instruction& in) {
  const Id instance = frame().instance;
  const Instance& of = state.instance(instance);
  const EffectLayout& layout = state.layout(of);
  if (of.ends <= state.now_of(of) && state.rules->effects[of.effect].has(ClauseKind::Lasts)) {
    Value length = nothing;
    if (static_cast<Ticks>(state.cell(of, layout.first_count_cell - 1)) <= state.now_of(of))
      SW_TRY(evaluate(layout.last_phase, of.bearer, instance, {}, length));
    if (to_ticks(length) != 0) {
      jump(in);
      return push_end(instance, EndReason::Expired);
    }
  }
  const Value old = registers()[in.a] = of.phase;
  SW_TRY(checked(state.set_phase(instance, static_cast<uint16_t>(of.phase + 1))));
  if (!state.notices.wants(NoticeKind::NewPhase)) return Status::Ok;
  return announce({.kind = NoticeKind::NewPhase,
                   .id = of.effect,
                   .instance = state.instance_reference(instance),
                   .before = old,
                   .after = old + 1},
                  of.bearer);
}

// Takes the instance off its bearer, and pushes a frame only if it has handlers to run.
[[gnu::flatten]] Status Machine::push_end(Id instance, EndReason reason) {
  const Instance& of = state.instance(instance);
  if (of.life == Life::Pending) return discard(instance);
  const Lifecycle& life = state.layout(of).life;
  const bool has_handlers = life.end && of.begun != Begun::Nothing;
  if (state.notices.wants_any(NoticeKind::Ended, NoticeKind::Stored)) {
    SW_TRY(announce_edge(of, false));
    SW_TRY(announce({.kind = NoticeKind::Ended,
                     .reason = reason,
                     .id = state.is_custom(of) ? no_id : of.effect,
                     .instance = state.instance_reference(instance)},
                    of.bearer));
  }
  SW_TRY(checked(state.set_instance_life(instance, has_handlers ? Life::Ending : Life::Dead)));
  if (!has_handlers) return Status::Ok;

  const Value expiring = of.begun == Begun::Phase ? of.phase : no_phase;
  Value ending = expiring;
  // The next phase has not started, so all that is left of the phases is the end of the old one.
  for (uint32_t i = 0; of.begun == Begun::LeavingPhase && i < thread.frames.size(); ++i) {
    const Frame& outer = thread.frames[i];
    if (outer.chunk == life.next_phase && outer.instance == instance) ending = thread.registers[outer.base];
  }
  const Value arguments[] = {truth(reason != EndReason::Removed && reason != EndReason::BearerDestroyed), expiring,
                             ending};
  return start(*life.end, arguments, of.bearer, instance);
}

// An `on end` may apply more, so the instances are listed again until none is left.
Status Machine::end_borne(Id entity) {
  for (const uint32_t depth = thread.frames.size(); thread.frames.size() == depth;) {
    Value count = frame().listed;
    if (count == 0 && state.entity(entity).entry_count > 0) SW_TRY(gather(entity, no_id, count));
    if (count == 0) break;
    if (const Id instance = state.find_instance(pop_listed()); instance != no_id)
      SW_TRY(push_end(instance, EndReason::BearerDestroyed));
  }
  return Status::Ok;
}

}  // namespace sw
