// Queueing notices, with what caused them. Only the frames know that, so nothing is kept while nobody listens.
#include "runtime/machine/machine.h"

namespace sw {

void Machine::find_cause(Notice& notice, Id entity) const {
  Value instance = none;
  Value source = none;
  const auto consider = [&](Value other) {
    if (source == none && is_reference(other) && !is_instance(other) && index_of(other) != entity) source = other;
  };
  bool found = false;
  // An event is announced from its own frame.
  for (uint32_t i = thread.frames.size() - (notice.kind == NoticeKind::Event); i-- > 0;) {
    const Frame& outer = thread.frames[i];
    const Chunk& chunk = *outer.chunk;
    notice.depth += chunk.event != no_id;
    if (found) continue;
    if (chunk.event != no_id) notice.cause = {Cause::Event, chunk.event};
    if (chunk.action != no_id) notice.cause = {Cause::Action, chunk.action};
    size_t arguments = chunk.action == no_id ? 0 : state.rules->actions[chunk.action].parameters.size();
    if (const Handler* handler = chunk.handler) {
      arguments = handler->parameters.size();
      if (state.entity(outer.self).handle != 0) consider(state.entity_reference(outer.self));
      found = outer.instance != no_id || (handler->trigger != Trigger::Event && handler->trigger != Trigger::Applying);
      if (found) notice.cause = {Cause::Kind, state.entity(outer.self).kind};
    }
    if (chunk.handler && outer.instance != no_id) {
      const Instance& of = state.instance(outer.instance);
      const Id aura = state.layout(of).tether_of;
      notice.cause = {Cause::Effect, aura == no_id ? of.effect : state.rules->auras[aura].effect};
      if (aura == no_id) instance = state.instance_reference(outer.instance);
      if (of.source != none) source = of.source;
    }
    for (size_t k = 0; k < arguments; ++k) consider(thread.registers[outer.base + k]);
  }
  if (notice.instance == none) notice.instance = instance;
  notice.source = notice.is_about_instance() ? state.instance(index_of(notice.instance)).source : source;
}

Status Machine::announce(Notice notice, Id entity, std::span<const Value> arguments) {
  const bool of_effect = notice.instance != none && notice.id != no_id;
  if (!state.notices.interest().takes(notice.kind, notice.id) ||
      (of_effect && state.program->effects[notice.id].hidden))
    return Status::Ok;
  if (!notice.place.source) notice.place = current_place();
  if (notice.kind != NoticeKind::Handled) find_cause(notice, entity);
  return checked(state.notify(notice, entity, arguments));
}

Status Machine::announce_store(Id entity, Id member, Value before, Value after, Value asked) {
  return announce({.kind = NoticeKind::Stored, .id = member, .before = before, .after = after, .asked = tidy(asked)},
                  entity);
}

Status Machine::announce_edge(const Instance& instance, bool present) {
  if (state.is_custom(instance) || state.rules->effects[instance.effect].purpose != Effect::Edge) return Status::Ok;
  const Value after = present ? instance.source : none;
  return announce_store(instance.bearer, state.rules->effects[instance.effect].serves, present ? none : instance.source,
                        after, after);
}

// An event takes its place in the queue before what it sets off, and gets its outcome later. The register after the
// event's own keeps that place.
Status Machine::open_event_notice(const Instruction& in) {
  const uint32_t count = in.c;
  const uint32_t position = state.notices.list.size();
  SW_TRY(announce({.kind = NoticeKind::Event, .id = in.x}, frame().self, {registers(), count}));
  registers()[count + 2] = state.notices.list.size() > position ? static_cast<Value>(position) : -1;
  return Status::Ok;
}

void Machine::close_event_notice(const Instruction& in) {
  const uint32_t count = in.c - 2;
  const Value position = registers()[count + 2];
  // Odds may go on with an event whose beginning they have undone.
  if (position < 0 || position >= state.notices.list.size() || chooser) return;
  Notice& notice = state.notices.list[static_cast<uint32_t>(position)];
  notice.after = registers()[count];
  std::copy_n(registers(), count, state.notices.arguments.begin() + notice.first_argument);
}

}  // namespace sw
