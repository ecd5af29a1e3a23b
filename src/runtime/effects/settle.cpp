// Settling: ends what `lasts while` no longer holds, fits pools, and runs `whenever` and `on change`, until quiet.
// Looking at an entity or an instance changes nothing, and work is taken in an order that true state fixes, so it makes
// no difference which were woken needlessly. That holds for faults too: settling never leaves one behind without
// marking its entity as faulting, and those of such an entity are passed over.
#include "base/ranges.h"
#include "base/text.h"
#include "runtime/machine/machine.h"

namespace sw {

struct Machine::Due {
  // In order of urgency. Remember is a watcher that has only to take note, such as a condition that turned false. Tend
  // is a tether's watcher: auras come before pools, so that going from one to another clips none.
  enum Work : uint8_t { End, Tether, Tend, Pace, Refit, Remember, Handle, Nothing };

  struct Task {
    Work work = Nothing;
    uint64_t age = 0;
    uint32_t position = 0;  // Of the pool, the handler or the aura.
    Id entity = no_id;
    Id instance = no_id;
    Value seen = 0;
    bool fires = false;
  } task;
  bool forgives = false;  // Whether faults are passed over, where the entity's state allows it.
  bool met_fault = false;

  [[nodiscard]] uint64_t order() const { return uint64_t{task.work} << 61 | task.age << 10 | (task.position & 1023); }
};

Status Machine::settle_now() {
  while (state.unsettled()) SW_TRY(run_pushed([&] { return settle_until_push(); }));
  return Status::Ok;
}

Status Machine::settle_at_statement() {
  return repeat_while_pushing([&] { return settle_until_push(); });
}

// Goes on until all is quiet, or a frame has to run first. Then something is still unsettled.
[[gnu::flatten]] Status Machine::settle_until_push() {
  Buffer<AgendaItem>& agenda = state.agenda;
  for (const uint32_t depth = thread.frames.size(); thread.frames.size() == depth;) {
    if (!state.unsettled()) {
      cycles_.restart();
      break;
    }
    const bool from_agenda = state.storage.unsettled.empty();
    if (from_agenda) std::pop_heap(agenda.begin(), agenda.end());
    const AgendaItem item = from_agenda ? agenda.pop() : AgendaItem{0, state.take_unsettled()};
    Due due;
    budget.steps -= 8;
    if (const Status status = look_at(item.owner, due); status != Status::Ok) {
      state.wake(item.owner);
      return status;
    }
    if (due.task.work == Due::Nothing) continue;

    if (!state.unsettled() || (from_agenda && due.order() == item.order)) {
      state.wake(item.owner);
      SW_TRY(carry_out(due));
    } else if (agenda.push({due.order(), item.owner})) {
      std::push_heap(agenda.begin(), agenda.end());
    } else {
      state.wake(item.owner);
      return out_of_memory();
    }
  }
  return Status::Ok;
}

Status Machine::look_at(Owner owner, Due& due) {
  const Id instance = owner.is_instance ? Id{owner.index} : no_id;
  if (instance != no_id && state.instance(instance).life != Life::Alive) return Status::Ok;
  const Id entity = instance == no_id ? Id{owner.index} : state.instance(instance).bearer;
  if (state.entity(entity).life != Life::Alive) return Status::Ok;
  if (!state.details(entity).faulting) {
    const auto touched = static_cast<uint16_t>(instance == no_id ? state.details(entity).concerns : concerns::all);
    Status status = Status::Ok;
    if (instance != no_id) status = find_ending(instance, due);
    if (instance == no_id && (touched & concerns::bit(concerns::pools))) {
      if (!state.rules->auras.empty()) find_missing_tether(entity, due);
      if (due.task.work == Due::Nothing) status = find_refit(entity, due);
    }
    if (status == Status::Ok && due.task.work == Due::Nothing)
      status = find_due_watcher(entity, instance, touched, due);
    if (status == Status::Ok && due.task.work == Due::Nothing && instance == no_id) state.details(entity).concerns = 0;
    if (status == Status::Ok || status == Status::Memory) return status;
  }
  state.details(entity).concerns = concerns::all;
  due = {.forgives = true};
  SW_TRY(look_at_whole(entity, due));
  return checked((!due.met_fault && due.task.work != Due::Nothing) || state.set_faulting(entity, due.met_fault));
}

// A fault counts only if nothing more urgent is due on the same entity, since that may well mend it.
Status Machine::look_at_whole(Id entity, Due& due) {
  const auto for_each_watcher = [&](const auto& look) {
    for (uint32_t at = 0; at < state.family_entries(state.entity(entity), no_id).size(); ++at) {
      const Entry entry = state.entries(state.entity(entity))[at];
      if (state.is_own_entry(entry) && state.layout(state.instance(entry.instance)).watches)
        SW_TRY(look(entry.instance));
    }
    return Status::Ok;
  };
  SW_TRY(for_each_watcher([&](Id instance) { return find_ending(instance, due); }));
  if (due.task.work != Due::End) find_missing_tether(entity, due);
  if (due.task.work == Due::Nothing) SW_TRY(find_refit(entity, due));
  if (due.task.work != Due::Nothing) return Status::Ok;
  SW_TRY(find_due_watcher(entity, no_id, concerns::all, due));
  return for_each_watcher([&](Id instance) { return find_due_watcher(entity, instance, concerns::all, due); });
}

// Gives Ok for a failure that settling is to pass over, as it must when an expiry has to take place.
Status Machine::forgive(Status status, Id entity, Due& due) {
  if (status == Status::Ok || status == Status::Memory || !due.forgives) return status;
  due.met_fault = true;
  new_faults_ += !state.details(entity).faulting;
  return muted_ || settles_past_faults || state.details(entity).faulting ? Status::Ok : status;
}

Status Machine::find_ending(Id instance, Due& due) {
  const Instance& of = state.instance(instance);
  if (due.task.work == Due::End && due.task.age < of.age) return Status::Ok;
  if (state.layout(of).tether_of != no_id && !state.is_in_aura(of))
    due.task = {Due::End, of.age, 0, of.bearer, instance};
  for (const Formula& condition : state.layout(of).lasts_while) {
    Value holds = 0;
    const Status status = evaluate(condition, of.bearer, instance, Reader::settling(Owner::instance(instance)), holds);
    SW_TRY(forgive(status, of.bearer, due));
    if (status != Status::Ok || holds != 0) continue;
    due.task = {Due::End, of.age, 0, of.bearer, instance};
    break;
  }
  return of.paced && due.task.work != Due::End ? find_new_pace(instance, due) : Status::Ok;
}

Status Machine::find_new_pace(Id instance, Due& due) {
  const Instance& of = state.instance(instance);
  Value pace = 1;
  for (const Formula& formula : state.layout(of).paces) {
    Value factor = 1;
    Status status = evaluate(formula, of.bearer, instance, Reader::settling(Owner::instance(instance)), factor);
    if (status == Status::Ok && !is_nothing(factor) && !number::finite(pace *= factor))
      status = operator_fault(Op::Multiply, 0, 0);
    if (status != Status::Ok) return forgive(status, of.bearer, due);
  }
  const Due found{{Due::Pace, of.age, 0, of.bearer, instance, pace}};
  if (bits_of(pace) != state.cell(of, state.layout(of).pace_cell) && found.order() < due.order()) due.task = found.task;
  return Status::Ok;
}

void Machine::find_missing_tether(Id entity, Due& due) {
  for (const Entry& entry : state.entries(state.entity(entity), keys::aura)) {
    --budget.steps;
    if (state.find_tether(entity, entry.instance, entry.item) != no_id) continue;
    due.task = {Due::Tether, state.details(entity).age, entry.item, entity, entry.instance};
    return;
  }
}

Status Machine::find_refit(Id entity, Due& due) {
  const Entity& of = state.entity(entity);
  const std::vector<PoolLayout>& pools = state.layout(of).pools;
  for (uint32_t i = 0; i < pools.size(); ++i) {
    if (fits(of, pools[i])) continue;
    Value amount = 0;
    Value top = 0;
    const Status status = fitted_amount(entity, pools[i], amount, top);
    SW_TRY(forgive(status, entity, due));
    if (status != Status::Ok || (amount == value_of(state.cell(of, pools[i].row)) &&
                                 (pools[i].last_top == no_id || top == value_of(state.cell(of, pools[i].last_top)))))
      continue;
    due.task = {Due::Refit, state.details(entity).age, i, entity};
    break;
  }
  return Status::Ok;
}

// While a handler is silent its formula is not computed: a condition counts as false, and a value as not yet seen.
[[gnu::always_inline]] inline Status Machine::read_watched(const HandlerCode& code, Id entity, Id instance,
                                                           Value& now) {
  const Reader reader = Reader::settling(Owner::of(entity, instance));
  bool listening = false;
  now = code.handler->trigger == Trigger::Whenever ? 0 : nothing;
  SW_TRY(is_listening(*code.handler, instance, reader, listening));
  return listening ? evaluate(code.formula, entity, instance, reader, now) : Status::Ok;
}

Status Machine::catch_up() {
  for (state.agenda.truncate(0); state.unsettled();) {
    const Owner owner = state.take_unsettled();
    const Id instance = owner.is_instance ? Id{owner.index} : no_id;
    if (!state.stands(owner.index, instance)) continue;
    const Id entity = owner.is_instance ? state.instance(instance).bearer : Id{owner.index};
    if (!owner.is_instance) state.details(entity).concerns = 0;
    for (const HandlerCode& code : state.handlers(entity, instance)) {
      if (!is_watcher(code.handler->trigger)) continue;
      Value now = 0;
      begin_call();
      const Status status = read_watched(code, entity, instance, now);
      SW_TRY(checked(status != Status::Memory &&
                     (status != Status::Ok || state.remember(entity, instance, code, bits_of(now)))));
    }
  }
  state.flush();
  return Status::Ok;
}

Status Machine::find_due_watcher(Id entity, Id instance, uint16_t touched, Due& due) {
  const std::vector<HandlerCode>& handlers = state.handlers(entity, instance);
  const uint64_t age = instance == no_id ? state.details(entity).age : state.instance(instance).age;
  for (const HandlerCode& code : handlers) {
    if (!(code.concern & touched)) continue;
    if (due.task.work == Due::Remember && age >= due.task.age) break;
    const Handler& handler = *code.handler;
    const bool condition = handler.trigger == Trigger::Whenever;
    Value now = 0;
    if (const Status status = read_watched(code, entity, instance, now); status != Status::Ok) [[unlikely]] {
      SW_TRY(forgive(status, entity, due));
      continue;
    }

    const Value before = value_of(state.memory(entity, instance, code));
    if (bits_of(now) == bits_of(before) || (handler.formula->type == number_type && number::equal(now, before)))
      continue;
    const bool fires = condition ? now != 0 : !is_nothing(now) && !is_nothing(before);
    const auto position = static_cast<uint32_t>(&code - handlers.data());
    const bool tends = instance != no_id && state.layout(state.instance(instance)).tether_of != no_id;
    const Due found{
        {tends ? Due::Tend : (fires ? Due::Handle : Due::Remember), age, position, entity, instance, now, fires}};
    if (found.order() < due.order()) due.task = found.task;
  }
  return Status::Ok;
}

Status Machine::carry_out(const Due& due) {
  const auto [work, age, position, entity, instance, seen, fires] = due.task;
  const KindLayout& layout = state.layout(state.entity(entity));
  const HandlerCode* const code = work == Due::Remember || work == Due::Handle || work == Due::Tend
                                      ? &state.handlers(entity, instance)[position]
                                      : nullptr;
  const Id row = work == Due::Refit ? layout.pools[position].row : no_id;

  SW_TRY(add_work(32));
  const CycleDetector::Verdict verdict =
      cycles_.check(state, {entity, row == no_id ? no_id : layout.rows[row].member, fires ? code->body : nullptr,
                            work == Due::End ? state.instance(instance).effect : no_id});
  if (verdict != CycleDetector::Unknown) return verdict == CycleDetector::Cycle ? report_cycle() : out_of_memory();

  if (work == Due::End) return push_end(instance, EndReason::ConditionFailed);
  if (work == Due::Refit) return refit(entity, row);
  if (work == Due::Pace) return checked(state.set_pace(instance, seen));
  if (work == Due::Tether) {
    Id tether = no_id;
    SW_TRY(new_instance(state.rules->auras[position].tether, entity,
                        state.entity_reference(state.instance(instance).bearer), tether));
    SW_TRY(checked(state.write_cell(tether, 0, bits_of(state.instance_reference(instance)))));
    return push_apply(tether, 0, no_id);
  }
  const Value old_and_new[] = {value_of(state.memory(entity, instance, *code)), seen};
  SW_TRY(checked(state.remember(entity, instance, *code, bits_of(seen))));
  if (!fires) return Status::Ok;
  return push_handler(*code, entity, instance, {old_and_new, code->handler->parameters.size()});
}

Status Machine::report_cycle() {
  std::vector<std::pair<Place, std::string>> parts;
  const auto add = [&](const Place& place, std::string name) {
    if (ranges::find(parts, name, &std::pair<Place, std::string>::second) == parts.end())
      parts.emplace_back(place, std::move(name));
  };
  const Rules& rules = *state.rules;
  for (const CycleDetector::Step& step : cycles_.lap()) {
    if (step.handler) add(step.handler->place, step.handler->name);
    if (step.ended != no_id)
      add(rules.effects[step.ended].place, "the end of " + quote(rules.effects[step.ended].name));
  }
  const bool by_handlers = !parts.empty();
  if (!by_handlers) {
    const std::vector<Graph::Edge> feedback = find_feedback(state, cycles_);
    for (const Graph::Edge& edge : feedback) {
      if (edge.effect != no_id) add(edge.place, quote(rules.effects[edge.effect].name));
    }
    if (parts.empty() && !feedback.empty())
      add(feedback[0].place, "a bound that reads " + quote(feedback[0].place.excerpt()));
    for (const CycleDetector::Step& step : cycles_.lap()) {
      if (step.pool != no_id) add(rules.member(step.pool).place, "pool " + quote(rules.member(step.pool).name));
    }
  }

  std::string message = "this never comes to rest, in a cycle: ";
  for (const auto& [place, name] : parts) message += name + " -> ";
  (void)fail(Status::Budget, message + (parts.empty() ? "" : parts[0].second),
             by_handlers ? "give one of them a condition that ends the cycle"
                         : "a pool's amount moves its own bound, and the bound moves the amount back");
  for (const auto& [place, name] : parts) {
    if (failure.place.source) failure.notes.emplace_back(place, name + " is part of the cycle");
    if (!failure.place.source) failure.place = place;
  }
  return Status::Budget;
}

}  // namespace sw
