// Time: firing timers, advancing the clock, and `wait`.
#include <utility>

#include "base/text.h"
#include "rules/model/describe.h"
#include "runtime/machine/routines.h"

namespace sw {
namespace {

constexpr int firing_work = 32;

}  // namespace

Status Machine::push_fire(const Timer& timer) {
  const Id owner = timer.owner & ~Timer::of_entity;
  if (timer.slot == Timer::Ends) return push_end(owner, EndReason::Expired);
  return push_routine(Routine::Fire,
                      {timer.owner & Timer::of_entity ? state.entity_reference(owner) : state.instance_reference(owner),
                       static_cast<Value>(timer.slot)});
}

Status Machine::set_next_beat(const HandlerCode& handler, const Timer& timer, Id entity, Id instance) {
  if (handler.period > 0) return checked(state.set_handler_due(timer, state.now() + handler.period));
  Value period = 0;
  const Status found = muted_ ? evaluate(handler.formula, entity, instance, {}, period)
                              : obtain(handler.formula, entity, instance, period);
  if (!muted_ || found == Status::Memory) SW_TRY(found);
  const Ticks length = found == Status::Ok ? to_period(period) : 0;
  if (length > 0) return checked(state.set_handler_due(timer, state.now() + length));
  if (muted_)
    return checked(state.set_handler_due(timer, never));  // The fault has been reported, and this timer stops.
  const Status status =
      fail(Status::Fault, join("a period must be longer than 0 and at most ", max_units, ", but this one is ", period));
  failure.place = handler.handler->formula->place;
  return status;
}

// First is the timer's owner, and Second its slot. Third is the phase that is being left.
Status Machine::fire_routine() {
  const Value owner = registers()[routine::First];
  if (!state.exists(owner) || frame().stage == routine::Fired) return finish_routine();
  const Id instance = is_instance(owner) ? index_of(owner) : no_id;
  const Id entity = instance == no_id ? index_of(owner) : state.instance(instance).bearer;
  const Timer timer = Timer::of(entity, instance, routine::as_index(registers()[routine::Second]));
  const bool entering = frame().stage == routine::Firing;
  if (entering) frame().stage = routine::OldPhaseExpires;
  if (timer.slot == Timer::PhaseEnds) return change_phase(instance, entering);

  const HandlerCode& handler = state.handlers(entity, instance)[timer.slot];
  bool listening = false;
  if (entering && !muted_) SW_TRY(is_listening(*handler.handler, instance, {}, listening));
  if (listening) SW_TRY(push_handler(handler, entity, instance));
  // The handler may have started the beat over.
  if (state.true_due(timer) <= state.now()) SW_TRY(set_next_beat(handler, timer, entity, instance));
  return finish_routine();
}

// Whether a `lasts` ends the instance before its next phase. If no phase that is left takes any time, the phases end
// it.
Status Machine::skips_next_phase(Id instance, bool& skips) {
  const Instance& of = state.instance(instance);
  const Effect& effect = state.rules->effects[of.effect];
  const EffectLayout& layout = state.layout(of);
  skips = of.ends <= state.now() && effect.has(ClauseKind::Lasts);
  const Expr* const last = effect.phases.back().duration;
  if (!skips || !last || (last->does & does::draw) ||
      static_cast<Ticks>(state.cell(of, layout.first_count_cell - 1)) > state.now())
    return Status::Ok;
  Value length = 0;
  SW_TRY(evaluate(layout.durations[effect.all(ClauseKind::Lasts).size() + effect.phases.size() - 1], of.bearer,
                  instance, {}, length));
  skips = to_ticks(length) != 0;
  return Status::Ok;
}

Status Machine::change_phase(Id instance, bool entering) {
  const Instance& of = state.instance(instance);
  const Id bearer = of.bearer;
  bool skips = false;
  if (entering) SW_TRY(skips_next_phase(instance, skips));
  if (skips) {
    frame().stage = routine::Fired;  // Its `lasts` has run out too, so the next phase never starts.
    return routine::wait_for(push_end(instance, EndReason::Expired));
  }
  if (entering) {
    const Value left = registers()[routine::Third] = of.phase;
    SW_TRY(checked(state.set_phase(instance, static_cast<uint16_t>(of.phase + 1))));
    SW_TRY(announce({.kind = NoticeKind::NewPhase,
                     .id = of.effect,
                     .instance = registers()[routine::First],
                     .before = left,
                     .after = left + 1},
                    bearer));
  }
  for (; frame().stage < routine::Fired; ++frame().stage) {
    SW_TRY(run_handlers(bearer, instance, frame().stage == routine::OldPhaseExpires ? Trigger::Expire : Trigger::End,
                        static_cast<int>(registers()[routine::Third])));
  }
  // If those handlers started it over and it has passed on from its first phase, where it is now has been started.
  const int phase = state.instance(instance).phase;
  if (phase != 0 && phase != registers()[routine::Third] + 1) return Status::Ok;
  return routine::wait_for(push_start(registers()[routine::First], routine::NextPhase));
}

Status Machine::report(Id entity) {
  if (!first_report_) first_report_ = failure;
  // A fault that strikes a whole crowd is kept once.
  constexpr size_t kept_apart = 64;
  constexpr size_t most_kept = 4096;
  Diagnostic fault = failure.diagnostic();
  const auto same = std::find_if(reported.rbegin(), reported.size() < kept_apart ? reported.rbegin() : reported.rend(),
                                 [&](const Diagnostic& other) {
                                   return other.location.line == fault.location.line &&
                                          other.message == fault.message && other.location.file == fault.location.file;
                                 });
  Id id = reported.size() < kept_apart || same == reported.rend() ? no_id : static_cast<Id>(reported.rend() - same - 1);
  if (id == no_id && reported.size() < most_kept) {
    id = static_cast<Id>(reported.size());
    reported.push_back(std::move(fault));
  }
  budget.steps -= static_cast<int64_t>(1000 + reported.size());
  return checked(state.notify({.kind = NoticeKind::Fault, .id = id, .place = failure.place}, entity));
}

// Even with no handler, pools that bound each other may never come to rest. They are then left as they are.
Status Machine::settle_or_leave() {
  const Bookmark before = state.here();
  const Status status = settle();
  if (status == Status::Ok || status == Status::Memory) return status;
  state.rewind(before);
  state.agenda.truncate(0);
  while (state.unsettled()) state.take_unsettled();
  return Status::Ok;
}

// One operation, which settles at its end. If it fails it is undone, reported, and done again with handlers muted.
template <typename Push>
Status Machine::run_or_mute(Id entity, const Push& push_frames) {
  const auto attempt_once = [&] {
    const uint32_t floor = thread.frames.size();
    const Bookmark before = state.open();
    begin_operation();
    ++thread.holds;
    Status status = push_frames();
    if (status == Status::Ok) status = finish_pushed(floor);
    --thread.holds;
    if (status == Status::Ok) status = muted_ ? settle_or_leave() : settle();
    if (status != Status::Ok) state.rewind(before);
    state.commit();
    return status;
  };
  if (!muted_) {
    const Status status = attempt_once();
    if (status == Status::Ok || status == Status::Memory || budget.call_is_spent()) return status;
    SW_TRY(report(entity));
  }
  const auto attempt_with = [&](bool& setting) {
    const bool was_set = std::exchange(setting, true);
    const Status status = attempt_once();
    setting = was_set;
    return status;
  };
  const uint64_t faults_before = new_faults_;
  const Bookmark start = state.open();
  Status status = attempt_with(muted_);
  // If a watcher faults even so, the handlers were not to blame, and they get another chance.
  if (status == Status::Ok && new_faults_ != faults_before && !muted_) {
    state.rewind(start);
    status = attempt_with(settles_past_faults);
    if (status != Status::Ok && status != Status::Memory) status = attempt_with(muted_);
  }
  state.commit();
  return status;
}

Status Machine::destroy(Value entity) {
  begin_call();
  return run_or_mute(index_of(entity), [&] { return push_routine(Routine::Destroy, {entity}); });
}

// A tick with a constant period needs no routine, when nothing can suspend it.
Status Machine::fire(Timer timer, uint32_t floor) {
  const Id instance = timer.owner & Timer::of_entity ? no_id : timer.owner;
  const Id entity = state.entity_of(timer);
  const HandlerCode* const handler =
      timer.slot < Timer::PhaseEnds ? &state.handlers(entity, instance)[timer.slot] : nullptr;
  if (!handler || handler->period == 0) {
    SW_TRY(push_fire(timer));
    return finish_pushed(floor);
  }
  bool listening = false;
  SW_TRY(is_listening(*handler->handler, instance, {}, listening));
  if (const Status status = listening ? push_handler(*handler, entity, instance) : Status::Ok;
      status != Status::Suspended)
    SW_TRY(status);
  SW_TRY(finish_pushed(floor));
  return state.true_due(timer) == timer.due ? set_next_beat(*handler, timer, entity, instance) : Status::Ok;
}

// All that is due now, with one settling at the end. Any failure fails the whole.
Status Machine::fire_instant(uint64_t most, uint64_t& firings) {
  const uint32_t floor = thread.frames.size();
  Status status = Status::Ok;
  ++thread.holds;
  for (const uint64_t last = firings + most;
       const Timer* timer = status == Status::Ok ? state.next_timer(state.now()) : nullptr;) {
    begin_operation();
    budget.steps -= firing_work;
    status = ++firings > last ? Status::Budget : fire(*timer, floor);
  }
  --thread.holds;
  begin_operation();
  return status == Status::Ok ? settle() : status;
}

// The careful way through an instant that has failed. It still settles once if it can, so that one fault clips nobody
// else's pool. If settling is what fails, it follows each firing, to find the one to blame.
Status Machine::fire_past_faults(uint64_t most) {
  const Bookmark before = state.here();
  const size_t reports = reported.size();
  const bool had_report = first_report_.has_value();
  ++thread.holds;
  Status status = fire_one_by_one(most);
  --thread.holds;
  begin_operation();
  if (status == Status::Ok) status = settle();
  if (status == Status::Ok || status == Status::Memory || budget.call_is_spent()) return status;

  state.rewind(before);
  reported.resize(reports);
  if (!had_report) first_report_.reset();
  return fire_one_by_one(most);
}

// Each firing is an operation of its own.
Status Machine::fire_one_by_one(uint64_t most) {
  Status status = Status::Ok;
  for (uint64_t count = 0; const Timer* next = status == Status::Ok ? state.next_timer(state.now()) : nullptr;) {
    const Timer timer = *next;
    if (++count == most) {
      (void)fail(Status::Budget, join("timers keep setting each other off at one instant, past the limit of ",
                                      budget.limits.firings, " firings"));
      status = report(state.entity_of(timer));
      muted_ = true;
    }
    if (status == Status::Ok) status = run_or_mute(state.entity_of(timer), [&] { return push_fire(timer); });
  }
  muted_ = false;
  return status;
}

// Gives Unfinished, having done nothing, if the call's budget runs out and the instant may wait for the next call. One
// that needs more than a whole call has is passed without its handlers, so that the clock goes on.
Status Machine::pass_instant(Ticks instant, bool may_wait, uint64_t& firings) {
  const uint64_t most =
      budget.limits.firings + 4 * (uint64_t{state.storage.timer_heap.size()} + state.storage.timer_queue.size());
  const size_t reports = reported.size();
  const bool had_report = first_report_.has_value();
  const Bookmark before = state.open();
  const auto start_over = [&] {
    state.rewind(before);
    reported.resize(reports);
    if (!had_report) first_report_.reset();
    return checked(state.set_clock(instant));
  };
  const auto has_failed = [](Status status) { return status != Status::Ok && status != Status::Memory; };

  Status status = state.set_clock(instant) ? fire_instant(most, firings) : out_of_memory();
  if (has_failed(status) && !budget.call_is_spent() && (status = start_over()) == Status::Ok)
    status = fire_past_faults(most);
  if (has_failed(status) && budget.call_is_spent() && (status = start_over()) == Status::Ok) {
    (void)too_much_work();
    status = may_wait || budget.command_is_spent() ? Status::Unfinished
                                                   : report(state.entity_of(*state.next_timer(instant)));
    if (status == Status::Ok) {
      begin_call();
      muted_ = true;
      status = fire_one_by_one(most);
      budget.end_call();
    }
  }
  // A timer that could not be queued may have been due at this very instant.
  if (status == Status::Ok && state.storage.scalars.timers_lost) status = out_of_memory();
  if (status != Status::Ok) state.rewind(before);
  state.commit();
  return status;
}

Status Machine::advance(Ticks target) {
  for (uint64_t firings = 0;;) {
    if (!state.recover_timers()) return out_of_memory();
    const Timer* timer = state.next_timer(target);
    if (!timer) break;
    if (firings >= budget.limits.firings && timer->due > state.now()) {
      return fail(Status::Unfinished,
                  join("the advance stopped at the limit of ", budget.limits.firings, " timer firings"),
                  "advance again to go on");
    }
    const Status status = budget.call_is_spent()
                              ? Status::Unfinished
                              : pass_instant(std::max(timer->due, state.now()), firings > 0, firings);
    if (status == Status::Unfinished)
      return fail(status, join("the advance stopped at its budget of ", budget.limits.steps, " steps of work"),
                  "advance again to go on");
    SW_TRY(status);
    if (observer && state.depth() == 0) observer->settled();
    checkpoint_ = state.here();
  }
  SW_TRY(checked(state.set_clock(target)));
  state.flush();
  return Status::Ok;
}

Status Machine::wait(Value units) {
  Ticks length = 0;
  SW_TRY(to_duration(units, length));
  const Ticks target = state.now() + length;
  if (target > max_ticks) return fail(Status::Fault, join("this would take the clock past its limit of ", max_units));
  if (chooser) {
    thread.wait_until = target;
    return push_routine(Routine::Wait, {});
  }
  Status status = Status::Unfinished;
  while (status == Status::Unfinished) status = budget.call_is_spent() ? too_much_work() : advance(target);
  checkpoint_ = state.here();
  return status;
}

// A `wait` that can be suspended, for odds. Stage 1 is in the middle of an instant.
Status Machine::wait_routine() {
  if (!state.recover_timers()) return out_of_memory();
  const bool in_instant = frame().stage == 1;
  const Timer* next = state.next_timer(in_instant ? state.now() : thread.wait_until);
  if (!next && in_instant) {
    frame().stage = 0;
    return --thread.holds == 0 && state.unsettled() ? push_routine(Routine::Settle, {}) : Status::Ok;
  }
  if (!next) {
    SW_TRY(checked(state.set_clock(thread.wait_until)));
    return finish_routine();
  }
  const Timer timer = *next;
  begin_operation();
  SW_TRY(add_work(firing_work));
  thread.holds += !in_instant;
  frame().stage = 1;
  SW_TRY(checked(state.set_clock(std::max(timer.due, state.now()))));
  return push_fire(timer);
}

}  // namespace sw
