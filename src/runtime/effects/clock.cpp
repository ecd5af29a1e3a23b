// Time: firing timers, advancing the clock, and `wait`.
#include <utility>

#include "base/text.h"
#include "rules/model/describe.h"

namespace sw {
namespace {

constexpr int firing_work = 32;

}  // namespace

// What the next period counts from. A fast clock may have passed its beat by a little, which must not add up.
Ticks Machine::last_beat(const Timer& timer, const HandlerCode& handler) const {
  if ((timer.owner & Timer::of_entity) || !state.instance(timer.owner).paced) return state.now();
  const Instance& of = state.instance(timer.owner);
  return std::min(state.now_of(of), static_cast<Ticks>(state.cell(of, handler.cell)));
}

// Pushes no frame if there is no handler to run.
Status Machine::push_fire(const Timer& timer) {
  const Id instance = timer.owner & Timer::of_entity ? no_id : timer.owner;
  if (timer.slot == Timer::Ends) return push_end(instance, EndReason::Expired);
  const Id entity = state.entity_of(timer);
  if (timer.slot == Timer::PhaseEnds)
    return push(*state.layout(state.instance(instance)).life.next_phase, no_id, entity, instance);
  const HandlerCode& code = state.handlers(entity, instance)[timer.slot];
  if (code.tick) return push(*code.tick, no_id, entity, instance);

  bool listening = false;
  if (!muted_) SW_TRY(is_listening(*code.handler, instance, {}, listening));
  SW_TRY(checked(state.set_handler_due(timer, last_beat(timer, code) + code.period)));
  return listening ? push_handler(code, entity, instance) : Status::Ok;
}

Status Machine::set_beat(const HandlerCode& handler, const Timer& timer, Value period) {
  if (const Ticks length = to_period(period); length > 0)
    return checked(state.set_handler_due(timer, last_beat(timer, handler) + length));
  if (muted_)
    return checked(state.set_handler_due(timer, never));  // The fault has been reported, and this timer stops.
  const Status status =
      fail(Status::Fault, join("a period must be longer than 0 and at most ", max_units, ", but this one is ", period));
  failure.place = handler.handler->formula->place;
  return status;
}

Status Machine::perform_beat(const Instruction& in) {
  const Id entity = frame().self;
  const Id instance = frame().instance;
  const HandlerCode& code = state.handlers(entity, instance)[in.y];
  const Timer timer = Timer::of(entity, instance, in.y);
  if (in.opcode == Opcode::Beat) return set_beat(code, timer, registers()[in.a]);
  if (in.opcode == Opcode::JumpIfBeating) {
    const auto due = static_cast<Ticks>(state.memory(entity, instance, code));
    // After a tick, its handler may have started the beat over. The timers of other phases stop.
    const bool rests = state.rests(code, instance);
    if (rests || (in.c ? state.true_due(timer) > state.now() : due != never)) jump(in);
    return checked(!rests || due == never || state.set_handler_due(timer, never));
  }
  if (code.formula.chunk && !muted_) return push(*code.formula.chunk, frame().base + in.a, entity, instance);
  jump(in);
  if (code.period > 0) return checked(state.set_handler_due(timer, last_beat(timer, code) + code.period));
  Value period = 0;
  const Status found = evaluate(code.formula, entity, instance, {}, period);
  return found == Status::Memory ? found : set_beat(code, timer, found == Status::Ok ? period : 0);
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

// One operation, which settles at its end. If it fails it is undone, reported, and done again with its own handlers
// muted, and if that is not enough, with those of settling muted too.
template <typename Push>
Status Machine::run_or_mute(Id entity, const Push& push_frames) {
  const auto attempt_once = [&](bool mute_own = false) {
    const Bookmark before = state.open();
    begin_operation();
    ++thread.holds;
    const bool was_muted = std::exchange(muted_, muted_ || mute_own);
    Status status = run_pushed(push_frames);
    muted_ = was_muted;
    --thread.holds;
    if (status == Status::Ok) status = muted_ ? settle_or_leave() : settle();
    if (status != Status::Ok) state.rewind(before);
    state.commit();
    return status;
  };
  if (!muted_) {
    Status status = attempt_once();
    if (status == Status::Ok || status == Status::Memory || budget.call_is_spent()) return status;
    SW_TRY(report(entity));
    status = attempt_once(true);
    if (status == Status::Ok || status == Status::Memory || budget.call_is_spent()) return status;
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
  return run_or_mute(index_of(entity), [&] { return push_destroy(entity); });
}

// All that is due now, with one settling at the end. Any failure fails the whole.
Status Machine::fire_instant(uint64_t most, uint64_t& firings) {
  Status status = Status::Ok;
  ++thread.holds;
  for (const uint64_t last = firings + most;
       const Timer* timer = status == Status::Ok ? state.next_timer(state.now()) : nullptr;) {
    begin_operation();
    budget.steps -= firing_work;
    status = ++firings > last ? Status::Budget : run_pushed([&] { return push_fire(Timer(*timer)); });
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
                  "advance again to go on, or raise `firing_limit`");
    }
    const Ticks due = std::max(timer->due, state.now());
    if (observer && state.depth() == 0) observer->clock_will_reach(due);
    const Status status = budget.call_is_spent() ? Status::Unfinished : pass_instant(due, firings > 0, firings);
    if (status == Status::Unfinished)
      return fail(status, join("the advance stopped at its budget of ", budget.limits.steps, " steps of work"),
                  "advance again to go on, or raise `work_budget`");
    SW_TRY(status);
    if (observer && state.depth() == 0) observer->settled();
    checkpoint_ = state.here();
  }
  if (observer && state.depth() == 0) observer->clock_will_reach(target);
  SW_TRY(checked(state.set_clock(target)));
  state.flush();
  return Status::Ok;
}

Status Machine::wait(const Instruction& in) {
  Ticks length = 0;
  SW_TRY(to_duration(registers()[in.b], length));
  const Ticks target = state.now() + length;
  if (target > max_ticks) return fail(Status::Fault, join("this would take the clock past its limit of ", max_units));
  if (chooser) {
    thread.wait_until = target;
    return Status::Ok;
  }
  Status status = Status::Unfinished;
  while (status == Status::Unfinished) status = budget.call_is_spent() ? too_much_work() : advance(target);
  checkpoint_ = state.here();
  SW_TRY(status);
  jump(in);
  return Status::Ok;
}

Status Machine::next_instant(const Instruction& in) {
  if (!state.recover_timers()) return out_of_memory();
  const Timer* const next = state.next_timer(thread.wait_until);
  if (!next) jump(in);
  return checked(state.set_clock(next ? std::max(next->due, state.now()) : thread.wait_until));
}

Status Machine::fire_due() {
  const uint32_t depth = thread.frames.size();
  while (thread.frames.size() == depth) {
    if (!state.recover_timers()) return out_of_memory();
    const Timer* const next = state.next_timer(state.now());
    if (!next) return Status::Ok;
    begin_operation();
    SW_TRY(add_work(firing_work));
    SW_TRY(push_fire(Timer(*next)));
  }
  come_back(depth);
  return Status::Ok;
}

}  // namespace sw
