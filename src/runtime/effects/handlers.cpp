// Finding handlers, and pushing their frames.
#include <utility>
#include "base/ranges.h"
#include "runtime/machine/machine.h"

namespace sw {
namespace {

// In a list of handlers, where an instance would stand. It is not none, which an instance that has ended is equal to.
constexpr Value of_the_kind = 1;

}  // namespace

// Does nothing while handlers are muted. The register `answer` learns whether it cancelled.
Status Machine::push_handler(const HandlerCode& handler, Id self, Id instance, std::span<const Value> arguments,
                             uint32_t answer) {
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
  SW_TRY(push(*handler.body, answer, self, instance));
  copy_values(arguments.data(), arguments.size(), registers());
  return Status::Ok;
}

Status Machine::handle(const Instruction& in) {
  const Id entity = frame().self;
  const Id instance = frame().instance;
  const HandlerCode& code = state.handlers(entity, instance)[in.y];
  const int phase = code.handler->phase;
  const bool of_old_phase = in.a == own || phase == registers()[in.a];
  bool runs = false;
  switch (static_cast<Occasion>(in.x)) {
    case Occasion::Start:
      runs = state.stands(entity, instance) && (phase == any_phase || phase == state.instance(instance).phase);
      break;
    case Occasion::Leaving: runs = state.stands(entity, instance) && of_old_phase; break;
    case Occasion::End: runs = of_old_phase && (instance != no_id || state.details(entity).begun); break;
    case Occasion::Tick:
      if (!muted_) SW_TRY(is_listening(*code.handler, instance, {}, runs));
      break;
  }
  return runs ? push_handler(code, entity, instance) : Status::Ok;
}

// Pushes who will hear of an event or an application, as pairs of an instance and a position, last first. The list
// is fixed now, so an instance that is applied later does not hear of it.
Status Machine::list_handlers(Id entity, uint32_t key, Id subject) {
  const Entity& of = state.entity(entity);
  const KindLayout& kind = state.layout(of);
  const std::span<const KindLayout::Listener> ours =
      ranges::equal_range(kind.listeners, key, {}, &KindLayout::Listener::key);
  const std::span<const Entry> borne = state.entries(of, key);
  const bool applying = key == keys::applying;
  const bool counted = !applying && state.program->events[subject].counted;
  budget.steps -= static_cast<int64_t>(4 * borne.size());

  // Both lists are in order, and the kind's come first among equals.
  for (size_t i = ours.size(), k = borne.size(); i + k > 0;) {
    const Handler* const our_last = i > 0 ? kind.handlers[ours[i - 1].position].handler : nullptr;
    const Handler* const borne_last =
        k > 0 ? state.handlers(entity, borne[k - 1].instance)[borne[k - 1].item].handler : nullptr;
    const bool is_borne = borne_last && (!our_last || borne_last->priority <= our_last->priority);
    const Entry next = is_borne ? borne[--k] : Entry{key, no_id, ours[--i].position};
    if (applying ? !state.rules->effects[subject].is_a((is_borne ? borne_last : our_last)->subject)
                 : counted && is_borne && has_had_enough(next.instance, subject, false))
      continue;
    SW_TRY(push_listed(is_borne ? state.instance_reference(next.instance) : of_the_kind));
    SW_TRY(push_listed(next.item));
  }
  return Status::Ok;
}

// Pushes the next of the listed handlers that is still listening, and comes back after it, until one cancels.
Status Machine::deliver(const Instruction& in) {
  const uint32_t count = in.c - 2;
  const uint32_t first = frame().base + in.b;
  const uint32_t answer = first + count;
  const auto kept = static_cast<uint32_t>(thread.registers[answer + 1]);
  const Id entity = frame().self;
  const Id offered = frame().instance;

  // A handler works on a copy of the parameters, which is still where its frame was.
  const Value said = std::exchange(thread.registers[answer], nothing);
  if (!is_nothing(said) && offered == no_id)
    copy_values(thread.registers.begin() + frame().top(), count, thread.registers.begin() + first);
  const bool goes_on = said != 1 && state.entity(entity).life != Life::Dead && !muted_ &&
                       (offered == no_id || state.instance(offered).life == Life::Pending);
  while (goes_on && frame().listed > kept) {
    const auto position = static_cast<uint32_t>(pop_listed());
    const Value owner = pop_listed();
    const Id instance = is_reference(owner) ? index_of(owner) : no_id;
    const HandlerCode& code = state.handlers(entity, instance)[position];
    bool listening = false;
    SW_TRY(is_listening(*code.handler, instance, {}, listening));
    if (!listening) continue;
    SW_TRY(push_handler(code, entity, instance, {}, answer));
    come_back(thread.frames.size() - 1);
    copy_values(thread.registers.begin() + first, count, registers());
    return Status::Ok;
  }
  cancels_ += said == 1;
  thread.registers[answer] = truth(said == 1);
  frame().listed = kept;
  return Status::Ok;
}

}  // namespace sw
