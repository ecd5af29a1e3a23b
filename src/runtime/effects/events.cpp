// Delivering an event. Its frame lists the parameters, then the instances that count it, then the handlers.
#include <utility>

#include "base/text.h"
#include "rules/model/describe.h"
#include "runtime/machine/routines.h"

namespace sw {
namespace {

enum EmitStage : uint8_t { Listing, Handling, Counting, CountingCancelled };

}  // namespace

// The caller lists the parameters next. The register `result` takes `cancelled`, and those after it the parameters.
Status Machine::push_emit(Id event, Id entity, uint32_t result) {
  return push_routine(Routine::Emit, {state.entity_reference(entity), static_cast<Value>(event)}, result);
}

Status Machine::emit(Id event, Id entity, std::span<Value> parameters, bool& cancelled) {
  SW_TRY(push_emit(event, entity, no_id));
  const uint32_t first = frame().top();
  for (const Value parameter : parameters) {
    if (push_listed(parameter) == Status::Ok) continue;
    thread.frames.pop();
    return Status::Memory;
  }
  Value result = 0;
  SW_TRY(finish_pushed(result));
  std::copy_n(thread.registers.begin() + first, parameters.size(), parameters.begin());
  cancelled = result != 0;
  return Status::Ok;
}

// First is the entity, Second the event, and Third how many listed values are not handlers.
Status Machine::emit_routine() {
  const Id entity = index_of(registers()[routine::First]);
  const Id event = routine::as_index(registers()[routine::Second]);
  const std::vector<Parameter>& declared = state.rules->events[event].parameters;
  const uint32_t first = frame().base + routine::Registers;
  const auto parameters = [&] { return std::span(thread.registers.begin() + first, declared.size()); };

  if (frame().stage == Listing) {
    for (size_t i = 0; i < declared.size(); ++i) {
      const Domain& domain = declared[i].local->domain;
      if (domain.restricts() && !domain.admit(parameters()[i]))
        return fail(Status::Fault, describe_misfit(declared[i].name, domain, parameters()[i]));
    }
    const std::span<const Entry> counting = state.entries(state.entity(entity), keys::event_limit(event));
    for (auto entry = counting.rbegin(); entry != counting.rend(); ++entry) {
      if (events_left(*entry) > 0) SW_TRY(push_listed(state.instance_reference(entry->instance)));
    }
    registers()[routine::Third] = frame().listed;
    SW_TRY(list_handlers(entity, Trigger::Event, event));
    // Counting comes before the handlers run, so that an instance that they refresh has its full count.
    for (const Entry& limit : counting) SW_TRY(count_event(limit));
    frame().stage = Handling;
  }
  if (frame().stage == Handling) {
    // A handler works on a copy of the parameters, which is still where its frame was.
    const Value answer = std::exchange(registers()[routine::Answer], nothing);
    if (!is_nothing(answer))
      std::copy_n(thread.registers.begin() + frame().top(), declared.size(), parameters().begin());
    const bool cancelled = answer == 1;
    const uint32_t keep = routine::as_index(registers()[routine::Third]);
    const HandlerCode* handler = nullptr;
    Id instance = no_id;
    if (!cancelled) SW_TRY(next_listed_handler(entity, keep, handler, instance));
    if (handler) {
      const Status status = push_handler(*handler, entity, instance, {}, true);
      if (status == Status::Suspended) std::ranges::copy(parameters(), registers());
      return status;
    }
    cancels_ += cancelled;
    frame().listed = keep;
    frame().stage = cancelled ? CountingCancelled : Counting;
    SW_TRY(announce(
        {.kind = NoticeKind::Event, .id = event, .entity = registers()[routine::First], .after = truth(cancelled)},
        entity, parameters()));
  }
  if (frame().listed > declared.size()) {
    const Value counter = pop_listed();
    const Id instance = state.find_instance(counter);
    const bool ends = instance != no_id && has_had_enough(instance, event, true) && !awaits_outer_event(counter, event);
    return ends ? push_end(instance, EndReason::UsedUp) : Status::Ok;
  }
  if (frame().result != no_id) std::ranges::copy(parameters(), thread.registers.begin() + frame().result + 1);
  return finish_routine(truth(frame().stage == CountingCancelled));
}

uint64_t Machine::events_left(const Entry& limit) const {
  const Instance& of = state.instance(limit.instance);
  return state.cell(of, state.layout(of).first_count_cell + limit.item);
}

Status Machine::count_event(const Entry& limit) {
  const Id cell = state.layout(state.instance(limit.instance)).first_count_cell + limit.item;
  return checked(events_left(limit) == 0 || state.write_cell(limit.instance, cell, events_left(limit) - 1));
}

// Whether an earlier such event, which this instance has counted, has yet to reach its handler. That one ends it.
bool Machine::awaits_outer_event(Value instance, Id event) const {
  const auto is_it = [&](Value listed) { return bits_of(listed) == bits_of(instance); };
  for (const Frame& outer : thread.frames) {
    const Value* const slots = thread.registers.begin() + outer.base;
    if (outer.chunk != &routines_[static_cast<int>(Routine::Emit)] || outer.stage != Handling ||
        slots[routine::Second] != event)
      continue;
    const Value* const list = slots + routine::Registers;
    const Value* const handlers = list + routine::as_index(slots[routine::Third]);
    if (std::any_of(list + state.rules->events[event].parameters.size(), handlers, is_it) &&
        std::any_of(handlers, list + outer.listed, is_it))
      return true;
  }
  return false;
}

// Whether it has had all of this event that it lasts for: on its bearer, or with `anywhere` on its source too.
bool Machine::has_had_enough(Id instance, Id event, bool anywhere) const {
  const Instance& of = state.instance(instance);
  const EffectLayout& layout = state.layout(of);
  for (uint32_t cell = layout.first_count_cell; cell < layout.cell_count; ++cell) {
    const Clause& limit = state.rules->effects[of.effect].all(ClauseKind::LastsEvents)[cell - layout.first_count_cell];
    const bool counts_here = anywhere || !limit.on_source || state.find_entity(of.source) == of.bearer;
    if (limit.subject == event && counts_here && state.cell(of, cell) == 0) return true;
  }
  return false;
}

}  // namespace sw
