// Settling: ends what `lasts while` no longer holds, fits pools, and runs `whenever` and `on change`, until quiet.
// Looking at an entity changes nothing, and work is taken in an order that true state fixes, so it makes no
// difference which entities were woken needlessly. That holds for faults too: settling never leaves one behind without
// marking its entity as faulting, and those of such an entity are passed over.
#include "runtime/machine/routines.h"

namespace sw {

struct Machine::Due {
  // In order of urgency. Remember is a watcher that has only to take note, such as a condition that turned false.
  enum Work : uint8_t { End, Refit, Remember, Handle, Nothing };

  Work work = Nothing;
  uint64_t age = 0;
  uint32_t position = 0;  // Of the pool or the handler.
  Id instance = no_id;
  Value seen = 0;
  bool met_fault = false;

  [[nodiscard]] uint64_t order() const { return uint64_t{work} << 61 | age << 10 | (position & 1023); }
};

Status Machine::settle_now() {
  SW_TRY(push_routine(Routine::Settle, {}));
  Value ignored = 0;
  return finish_pushed(ignored);
}

Status Machine::settle_routine() {
  if (frame().stage++ == 0) ++thread.holds;
  frame().stage = 1;
  Buffer<AgendaItem>& agenda = state.agenda;
  for (const uint32_t depth = thread.frames.size(); thread.frames.size() == depth;) {
    Due due;
    Id entity = state.take_unsettled();
    uint64_t turn = 0;
    const bool from_agenda = entity == no_id;
    if (from_agenda && agenda.empty()) {
      --thread.holds;
      return finish_routine();
    }
    if (from_agenda) {
      std::pop_heap(agenda.begin(), agenda.end());
      turn = agenda.back().order;
      entity = agenda.pop().entity;
    }
    SW_TRY(look_at(entity, due));
    if (due.work == Due::Nothing) continue;
    if (!state.unsettled() || (from_agenda && due.order() == turn)) {
      state.wake(entity);
      SW_TRY(carry_out(entity, due));
    } else if (agenda.push({due.order(), entity})) {
      std::push_heap(agenda.begin(), agenda.end());
    } else {
      state.wake(entity);
      return out_of_memory();
    }
  }
  return Status::Suspended;
}

Status Machine::look_at(Id entity, Due& due) {
  if (state.entity(entity).life != Life::Alive) return Status::Ok;
  Status status = find_due(entity, due);
  if (status == Status::Ok && (due.met_fault || due.work == Due::Nothing))
    status = checked(state.set_faulting(entity, due.met_fault));
  if (status == Status::Memory) state.wake(entity);
  return status;
}

// Gives Ok for a failure that settling is to pass over, as it must when an expiry has to take place.
Status Machine::forgive(Status status, Id entity, Due& due) {
  if (status == Status::Ok || status == Status::Memory) return status;
  due.met_fault = true;
  new_faults_ += !state.details(entity).faulting;
  return muted_ || settles_past_faults || state.details(entity).faulting ? Status::Ok : status;
}

Status Machine::find_due(Id entity, Due& due) {
  const Entity& of = state.entity(entity);
  const uint32_t first_watcher =
      of.flags & entity_flags::bears_watchers ? state.seek(of, keys::watcher) : of.entry_count;
  for (uint32_t at = first_watcher; const Entry* entry = state.entry_at(entity, at, keys::watcher); ++at) {
    const Id instance = entry->instance;
    for (const Formula& condition : state.layout(state.instance(instance)).lasts_while) {
      Value holds = 0;
      const Status status = evaluate(condition, entity, instance, entity, holds);
      SW_TRY(forgive(status, entity, due));
      if (status != Status::Ok || holds == 1) continue;
      due = {Due::End, state.instance(instance).age, 0, instance, 0, due.met_fault};
      return Status::Ok;
    }
  }
  const std::vector<PoolLayout>& pools = state.layout(of).pools;
  for (uint32_t i = 0; i < pools.size(); ++i) {
    Value amount = 0;
    Value top = 0;
    const Status status = fitted_amount(entity, pools[i], amount, top);
    SW_TRY(forgive(status, entity, due));
    if (status != Status::Ok || (amount == value_of(state.cell(of, pools[i].row)) &&
                                 (pools[i].last_top == no_id || top == value_of(state.cell(of, pools[i].last_top)))))
      continue;
    due = {Due::Refit, state.details(entity).age, i, no_id, 0, due.met_fault};
    return Status::Ok;
  }
  if (state.layout(of).watches) SW_TRY(find_due_watcher(entity, no_id, due));
  for (uint32_t at = first_watcher; const Entry* entry = state.entry_at(entity, at, keys::watcher); ++at) {
    SW_TRY(find_due_watcher(entity, entry->instance, due));
  }
  return Status::Ok;
}

// While a handler is silent its formula is not computed: a condition counts as false, and a value as not yet seen.
Status Machine::find_due_watcher(Id entity, Id instance, Due& due) {
  const std::vector<HandlerCode>& handlers = state.handlers(entity, instance);
  for (uint32_t i = 0; i < handlers.size() && due.work != Due::Remember; ++i) {
    const Handler& handler = *handlers[i].handler;
    if (!is_watcher(handler.trigger)) continue;
    const bool condition = handler.trigger == Trigger::Whenever;
    bool listening = false;
    Value now = condition ? 0 : nothing;
    Status status = is_listening(handler, instance, entity, listening);
    if (status == Status::Ok && listening) status = evaluate(handlers[i].formula, entity, instance, entity, now);
    SW_TRY(forgive(status, entity, due));
    if (status != Status::Ok) continue;
    const Value before = value_of(state.memory(entity, instance, handlers[i]));
    if (bits_of(now) == bits_of(before) || (handler.formula->type == number_type && number::equal(now, before)))
      continue;
    const bool fires = condition ? now != 0 : !is_nothing(now) && !is_nothing(before);
    if (fires && due.work == Due::Handle) continue;
    due = {fires ? Due::Handle : Due::Remember,
           instance == no_id ? state.details(entity).age : state.instance(instance).age,
           i,
           instance,
           now,
           due.met_fault};
  }
  return Status::Ok;
}

Status Machine::carry_out(Id entity, const Due& due) {
  SW_TRY(add_work(8));
  if (due.work == Due::End) return push_end(due.instance, EndReason::ConditionFailed);
  if (due.work == Due::Refit) return refit(entity, state.layout(state.entity(entity)).pools[due.position].row);
  const HandlerCode& code = state.handlers(entity, due.instance)[due.position];
  const Value old_and_new[] = {value_of(state.memory(entity, due.instance, code)), due.seen};
  SW_TRY(checked(state.remember(entity, due.instance, code, bits_of(due.seen))));
  if (due.work == Due::Remember) return Status::Ok;
  return push_handler(code, entity, due.instance, {old_and_new, code.handler->parameters.size()});
}

}  // namespace sw
