// Starting and ending instances, and destroying entities.
#include "runtime/machine/routines.h"

namespace sw {
namespace {

enum StartStage : uint8_t { Timers, WholeHandlers, PhaseHandlers, Started };
enum EndStage : uint8_t { PhaseExpires, WholeExpires, PhaseEnds, WholeEnds };
enum DestroyStage : uint8_t { Dying, KindHandlers, Instances };

constexpr Value no_phase = any_phase - 1;

}  // namespace

Status Machine::push_start(Value owner, int how) {
  return state.exists(owner) ? push_routine(Routine::Start, {owner, static_cast<Value>(how)}) : Status::Ok;
}

Status Machine::start_world() {
  SW_TRY(fill_pools(0, [&](const PoolLayout& pool) { return fill_pool(0, pool); }));
  SW_TRY(push_start(state.entity_reference(0), routine::Whole));
  return finish_pushed(0U);
}

Status Machine::start_timers(Value owner, bool past_faults) {
  const uint32_t floor = thread.frames.size();
  SW_TRY(push_start(owner, routine::TimersOnly));
  muted_ = past_faults;
  const Status status = finish_pushed(floor);
  muted_ = false;
  return status;
}

// Starts the periodic handlers of the current phase that are not running, and stops those of other phases. An
// `on change` takes its first look here, so that it notices what the very next statement does.
Status Machine::arrange_timers(Id entity, Id instance) {
  const std::vector<HandlerCode>& handlers = state.handlers(entity, instance);
  for (uint32_t i = routine::as_index(registers()[routine::Turn]); i < handlers.size();
       registers()[routine::Turn] = ++i) {
    const HandlerCode& code = handlers[i];
    Value value = 0;
    if (code.handler->trigger == Trigger::Change && is_nothing(value_of(state.memory(entity, instance, code))) &&
        !muted_) {
      bool listening = false;
      SW_TRY(is_listening(*code.handler, instance, {}, listening));
      if (listening) SW_TRY(evaluate(code.formula, entity, instance, {}, value));
      if (listening) SW_TRY(checked(state.remember(entity, instance, code, bits_of(value))));
    }
    if (code.handler->trigger != Trigger::Every) continue;
    const bool wanted = !state.rests(code, instance);
    if (wanted == (static_cast<Ticks>(state.memory(entity, instance, code)) != never)) continue;
    const Timer timer = Timer::of(entity, instance, i);
    SW_TRY(wanted ? set_next_beat(code, timer, entity, instance) : checked(state.set_handler_due(timer, never)));
  }
  registers()[routine::Turn] = 0;
  return Status::Ok;
}

// First is the entity or instance, and Second a routine::Beginning.
Status Machine::start_routine() {
  const Value owner = registers()[routine::First];
  if (!state.exists(owner)) return finish_routine();
  const Id instance = is_instance(owner) ? index_of(owner) : no_id;
  const Id entity = instance == no_id ? index_of(owner) : state.instance(instance).bearer;
  const uint32_t how = routine::as_index(registers()[routine::Second]);
  switch (frame().stage) {
    case Timers:
      SW_TRY(arrange_timers(entity, instance));
      frame().stage = WholeHandlers;
      [[fallthrough]];
    case WholeHandlers:
      if (how == routine::Whole && instance != no_id) SW_TRY(checked(state.set_begun(instance, Begun::Whole)));
      if (how == routine::Whole) SW_TRY(run_handlers(entity, instance, Trigger::Start, any_phase));
      frame().stage = PhaseHandlers;
      [[fallthrough]];
    case PhaseHandlers:
      if (instance == no_id) break;
      if (how != routine::TimersOnly) SW_TRY(checked(state.set_begun(instance, Begun::Phase)));
      if (how != routine::TimersOnly)
        SW_TRY(run_handlers(entity, instance, Trigger::Start, state.instance(instance).phase));
      frame().stage = Started;
      [[fallthrough]];
    default:
      // An effect that lasts no time does its work and goes, and a phase that lasts none is passed at once.
      if (how == routine::NextPhase) break;
      if (phase_is_over(instance) && state.instance(instance).stacks > 0 && !has_counted_out(instance))
        return routine::wait_for(push_fire(Timer::of(no_id, instance, Timer::PhaseEnds)));
      if (is_spent(instance)) return routine::wait_for(push_end_if_spent(instance));
      if (has_counted_out(instance)) return routine::wait_for(push_end(instance, EndReason::UsedUp));
  }
  return finish_routine();
}

bool Machine::is_spent(Id instance) const {
  const Instance& of = state.instance(instance);
  return (of.stacks == 0 || of.ends <= state.now()) && of.life == Life::Alive;
}

bool Machine::phase_is_over(Id instance) const {
  return state.true_due(Timer::of(no_id, instance, Timer::PhaseEnds)) <= state.now();
}

bool Machine::has_counted_out(Id instance) const {
  const Instance& of = state.instance(instance);
  const EffectLayout& layout = state.layout(of);
  for (uint32_t i = layout.first_count_cell; i < layout.cell_count; ++i) {
    if (state.cell(of, i) == 0) return of.life == Life::Alive;
  }
  return false;
}

Status Machine::push_end_if_spent(Id instance) {
  if (!is_spent(instance)) return Status::Ok;
  return push_end(instance, state.instance(instance).ends <= state.now() ? EndReason::Expired : EndReason::UsedUp);
}

Status Machine::end_if_spent(Id instance) {
  const uint32_t floor = thread.frames.size();
  SW_TRY(push_end_if_spent(instance));
  return finish_pushed(floor);
}

Status Machine::end(Id instance, EndReason reason) {
  const uint32_t floor = thread.frames.size();
  SW_TRY(push_end(instance, reason));
  return finish_pushed(floor);
}

// Takes the instance off its bearer, and pushes a frame only if it has handlers to run.
Status Machine::push_end(Id instance, EndReason reason) {
  const Instance& of = state.instance(instance);
  if (of.life == Life::Pending) return checked(state.set_instance_life(instance, Life::Dead));
  const EffectLayout& layout = state.layout(of);
  const bool has_handlers =
      (layout.handles(Trigger::Expire) || layout.handles(Trigger::End)) && of.begun != Begun::Nothing;
  const Value reference = state.instance_reference(instance);
  if (state.notices.wants(NoticeKind::Ended))
    SW_TRY(announce({.kind = NoticeKind::Ended,
                     .reason = reason,
                     .id = state.is_custom(of) ? no_id : of.effect,
                     .instance = reference},
                    of.bearer));
  SW_TRY(checked(state.set_instance_life(instance, has_handlers ? Life::Ending : Life::Dead)));
  if (!has_handlers) return Status::Ok;
  const Value ran_out = truth(reason != EndReason::Removed && reason != EndReason::BearerDestroyed);
  const Frame* const change = phase_change_of(reference);
  if (!change) return push_routine(Routine::End, {reference, ran_out, of.begun == Begun::Phase ? of.phase : no_phase});
  // The next phase has not started, so all that is left of the phases is what the old one has yet to do.
  const Value old_phase =
      change->stage == routine::OldPhaseExpires ? thread.registers[change->base + routine::Third] : no_phase;
  SW_TRY(push_routine(Routine::End, {reference, ran_out, old_phase}));
  frame().stage = WholeExpires;
  return Status::Ok;
}

// The frame that is running the last handlers of this instance's old phase, or null.
const Frame* Machine::phase_change_of(Value instance) const {
  for (const Frame& outer : thread.frames) {
    const Value* const slots = thread.registers.begin() + outer.base;
    if (outer.chunk == &routines_[static_cast<int>(Routine::Fire)] && outer.stage != routine::Fired &&
        bits_of(slots[routine::First]) == bits_of(instance) &&
        routine::as_index(slots[routine::Second]) == Timer::PhaseEnds)
      return &outer;
  }
  return nullptr;
}

// First is the instance, Second whether it ran out, and Third the phase that ends with it.
Status Machine::end_routine() {
  const Id instance = index_of(registers()[routine::First]);
  const bool expired = registers()[routine::Second] != 0;
  for (; frame().stage <= WholeEnds; ++frame().stage) {
    const uint32_t stage = frame().stage;
    if (stage <= WholeExpires && !expired) continue;
    const int phase =
        stage == PhaseExpires || stage == PhaseEnds ? static_cast<int>(registers()[routine::Third]) : any_phase;
    SW_TRY(run_handlers(state.instance(instance).bearer, instance,
                        stage <= WholeExpires ? Trigger::Expire : Trigger::End, phase));
  }
  SW_TRY(checked(state.set_instance_life(instance, Life::Dead)));
  return finish_routine();
}

// First is the entity.
Status Machine::destroy_routine() {
  const Value reference = registers()[routine::First];
  const Id entity = index_of(reference);
  if (frame().stage == Dying) {
    if (!state.exists(reference) || state.entity(entity).life != Life::Alive) return finish_routine();
    SW_TRY(checked(state.set_entity_life(entity, Life::Ending)));
    frame().stage = KindHandlers;
  }
  if (frame().stage == KindHandlers) {
    SW_TRY(run_handlers(entity, no_id, Trigger::End, any_phase));
    frame().stage = Instances;
  }
  // An `on end` may apply more, so the instances are listed again until none is left.
  Value count = frame().listed;
  if (count == 0) SW_TRY(gather(entity, no_id, count));
  if (count > 0) {
    const Id instance = state.find_instance(pop_listed());
    return instance == no_id ? Status::Ok : push_end(instance, EndReason::BearerDestroyed);
  }
  SW_TRY(announce({.kind = NoticeKind::Destroyed, .id = state.entity(entity).kind}, entity));
  SW_TRY(checked(state.set_entity_life(entity, Life::Dead)));
  return finish_routine();
}

}  // namespace sw
