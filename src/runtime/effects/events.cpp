// Delivering an event. Its frame lists the instances that count it, and then the handlers.
#include <utility>
#include "runtime/machine/machine.h"

namespace sw {

// `cancelled` and the parameters go back to the registers that they came from.
Status Machine::push_emit(const Instruction& in) {
  const uint32_t cancelled = frame().base + in.b + 1;
  const Id entity = state.find_entity(thread.registers[cancelled - 1]);
  if (entity == no_id)
    return fail_with(Status::Fault,
                     [] { return "there is no entity to emit this on: it is `none`, or was destroyed"; });
  SW_TRY(push(*state.program->events[in.x].deliver, cancelled, entity, no_id));
  copy_values(thread.registers.begin() + cancelled + 1, in.c - 2, registers());
  return Status::Ok;
}

Status Machine::emit(Id event, Id entity, std::span<Value> parameters, bool& cancelled) {
  SW_TRY(start(*state.program->events[event].deliver, parameters, entity));
  const uint32_t first = frame().base;
  Value result = 0;
  SW_TRY(finish_pushed(result));
  std::copy_n(thread.registers.begin() + first, parameters.size(), parameters.begin());
  cancelled = result != 0;
  return Status::Ok;
}

Status Machine::announce_event(const Instruction& in) {
  if (state.notices.wants(NoticeKind::Event)) SW_TRY(open_event_notice(in));
  const Id entity = frame().self;
  const std::span<const Entry> counting = state.program->events[in.x].counted
                                              ? state.entries(state.entity(entity), keys::event_limit(in.x))
                                              : std::span<const Entry>();
  const auto cell_of = [&](const Entry& limit) {
    return state.layout(state.instance(limit.instance)).first_count_cell + limit.item;
  };
  const auto left = [&](const Entry& limit) { return state.cell(state.instance(limit.instance), cell_of(limit)); };
  for (auto limit = counting.rbegin(); limit != counting.rend(); ++limit) {
    if (left(*limit) > 0) SW_TRY(push_listed(state.instance_reference(limit->instance)));
  }
  registers()[in.a] = frame().listed;
  SW_TRY(list_handlers(entity, keys::event(in.x), in.x));
  // Counting comes before the handlers run, so that an instance that they refresh has its full count.
  for (const Entry& limit : counting)
    SW_TRY(checked(left(limit) == 0 || state.write_cell(limit.instance, cell_of(limit), left(limit) - 1)));
  return add_work(4 * counting.size());
}

// Tells the host, ends what has had enough, and hands the parameters back.
Status Machine::conclude_event(const Instruction& in) {
  const uint32_t count = in.c - 2;
  const uint32_t depth = thread.frames.size();
  // The count of what was listed is no longer needed, and now says that this has been here before.
  if (std::exchange(registers()[count + 1], -1) >= 0 && state.notices.wants(NoticeKind::Event)) close_event_notice(in);
  while (frame().listed > 0) {
    const Value counter = pop_listed();
    const Id instance = state.find_instance(counter);
    if (instance == no_id || !has_had_enough(instance, in.x, true) || awaits_outer_event(counter, in.x)) continue;
    SW_TRY(push_end(instance, EndReason::UsedUp));
    if (thread.frames.size() == depth) continue;
    come_back(depth);
    return Status::Ok;
  }
  if (frame().result != no_id) copy_values(registers(), count, thread.registers.begin() + frame().result + 1);
  return Status::Ok;
}

// Whether an earlier such event, which this instance has counted, has yet to reach its handler. That one ends it.
bool Machine::awaits_outer_event(Value instance, Id event) const {
  const auto is_it = [&](Value listed) { return bits_of(listed) == bits_of(instance); };
  const Chunk* const code = state.program->events[event].deliver;
  for (const Frame& outer : thread.frames) {
    if (outer.chunk != code || outer.next->opcode != Opcode::Deliver) continue;
    const Value* const list = thread.registers.begin() + outer.base + code->registers;
    const Value* const handlers = list + static_cast<uint32_t>(thread.registers[outer.base + outer.next->c - 1]);
    if (std::any_of(list, handlers, is_it) && std::any_of(handlers, list + outer.listed, is_it)) return true;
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
