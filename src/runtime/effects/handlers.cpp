// Finding handlers, and pushing their frames.
#include "runtime/machine/routines.h"

namespace sw {

// Gives Suspended, unless handlers are muted. With `answer`, the routine's Answer says whether it cancelled.
Status Machine::push_handler(const HandlerCode& handler, Id self, Id instance, std::span<const Value> arguments,
                             bool answer) {
  if (muted_) return Status::Ok;
  if (state.notices.wants(NoticeKind::Handled)) [[unlikely]] {
    const bool own_kind = instance == no_id;
    SW_TRY(announce({.kind = NoticeKind::Handled,
                     .id = own_kind ? no_id : state.instance(instance).effect,
                     .instance = own_kind ? none : state.instance_reference(instance),
                     .place = handler.handler->place},
                    self));
  }
  chain_[chain_length_++ % chain_.size()] = handler.body;
  SW_TRY(push(*handler.body, answer ? frame().base + routine::Answer : no_id, self, instance, {}));
  std::copy(arguments.begin(), arguments.end(), registers());
  return Status::Suspended;
}

Status Machine::is_listening(const Handler& handler, Id instance, Reader reader, bool& listening) {
  listening = instance == no_id || (state.instance(instance).life == Life::Alive &&
                                    (handler.phase == any_phase || handler.phase == state.instance(instance).phase));
  return instance == no_id || !listening || handler.always ? Status::Ok : is_active(instance, reader, listening);
}

// Runs the `on start`, `on expire` or `on end` handlers of one phase, keeping its place in Turn.
Status Machine::run_handlers(Id entity, Id instance, Trigger trigger, int phase) {
  const std::vector<HandlerCode>& handlers = state.handlers(entity, instance);
  for (size_t i = routine::as_index(registers()[routine::Turn]); i < handlers.size(); ++i) {
    if (handlers[i].handler->trigger != trigger || handlers[i].handler->phase != phase) continue;
    registers()[routine::Turn] = static_cast<Value>(i + 1);
    SW_TRY(push_handler(handlers[i], entity, instance));
  }
  registers()[routine::Turn] = 0;
  return Status::Ok;
}

// Pushes who will hear of an event or an application, as pairs of an instance and a position, last first. The list
// is fixed now, so an instance that is applied later does not hear of it.
Status Machine::list_handlers(Id entity, Trigger trigger, Id subject) {
  const Entity& of = state.entity(entity);
  const uint32_t first = frame().top();
  const auto offer = [&](const Handler& handler, Value instance, size_t position) {
    const bool concerned =
        handler.trigger == trigger &&
        (trigger == Trigger::Event ? handler.subject == subject : state.rules->effects[subject].is_a(handler.subject));
    if (!concerned) return Status::Ok;
    SW_TRY(push_listed(instance));
    return push_listed(static_cast<Value>(position));
  };
  const std::span<const Entry> entries =
      state.entries(of, trigger == Trigger::Event ? keys::event(subject) : keys::applying);
  SW_TRY(add_work(4 * entries.size()));
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    if (trigger == Trigger::Event && has_had_enough(entry->instance, subject, false)) continue;
    SW_TRY(offer(*state.handlers(entity, entry->instance)[entry->item].handler,
                 state.instance_reference(entry->instance), entry->item));
  }
  // The instances' handlers are in order already, and each of the kind's sinks to its place among them.
  const auto priority_at = [&](uint32_t at) {
    const Value owner = thread.registers[at];
    return state
        .handlers(entity, is_reference(owner) ? index_of(owner) : no_id)[routine::as_index(thread.registers[at + 1])]
        .handler->priority;
  };
  const std::vector<HandlerCode>& own_handlers = state.layout(of).handlers;
  for (size_t i = own_handlers.size(); i-- > 0;) {
    const uint32_t before = frame().top();
    SW_TRY(offer(*own_handlers[i].handler, none, i));
    for (uint32_t at = before; frame().top() > before && at > first && priority_at(at - 2) > priority_at(at); at -= 2) {
      std::swap_ranges(&thread.registers[at - 2], &thread.registers[at], &thread.registers[at]);
    }
  }
  return Status::Ok;
}

// Pops listed handlers, down to `keep` listed values, until one is still listening. Leaves null if none is.
Status Machine::next_listed_handler(Id entity, uint32_t keep, const HandlerCode*& handler, Id& instance) {
  while (frame().listed > keep && state.entity(entity).life != Life::Dead && !muted_) {
    const uint32_t position = routine::as_index(pop_listed());
    const Value owner = pop_listed();
    instance = is_reference(owner) ? index_of(owner) : no_id;
    const HandlerCode& candidate = state.handlers(entity, instance)[position];
    bool listening = false;
    SW_TRY(is_listening(*candidate.handler, instance, {}, listening));
    if (!listening) continue;
    handler = &candidate;
    break;
  }
  return Status::Ok;
}

}  // namespace sw
