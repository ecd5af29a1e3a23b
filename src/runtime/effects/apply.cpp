// Applying an effect: what the instructions of its compiled `apply` do. See compile/lower_lifecycles.cpp for their
// order.
#include <utility>

#include "base/text.h"
#include "runtime/machine/machine.h"

namespace sw {

Status Machine::new_instance(Id effect, Id bearer, Value source, Id& instance) {
  instance = state.new_instance(effect, bearer, state.exists(source) ? source : none);
  return checked(instance != no_id);
}

Status Machine::new_instance(const Instruction& in) {
  Value* const r = registers();
  Id index = state.find_entity(r[in.b]);
  if (index == no_id)
    return fail_with(Status::Fault,
                     [] { return "there is no entity to apply this to: it is `none`, or was destroyed"; });
  SW_TRY(new_instance(in.x, index, r[in.c], index));
  r[in.a] = state.instance_reference(index);
  return Status::Ok;
}

Status Machine::apply(Id instance, Value& result) {
  SW_TRY(run_pushed([&] { return push_apply(instance, 0, no_id); }));
  result = returned_;
  return Status::Ok;
}

Status Machine::prepare(Id instance) {
  return run_pushed([&] {
    return push_stage(state.layout(state.instance(instance)).life.prepare, state.instance_reference(instance));
  });
}

[[gnu::flatten]] Status Machine::push_apply(Id instance, uint32_t flags, uint32_t result) {
  Instance& fresh = state.instance(instance);
  const EffectLayout& layout = state.layout(fresh);
  if (flags & apply_flags::given) fresh.given = 1;
  if (state.entity(fresh.bearer).kind - layout.first_kind >= layout.kind_count ||
      (layout.source_kind != no_id && !state.is_a(fresh.source, layout.source_kind) &&
       !(fresh.source == none && (fresh.named & Instance::Copied)))) [[unlikely]] {
    give(result, none);
    return flags & apply_flags::result_taken ? discard(instance) : refuse_for_kind(instance);
  }
  if (layout.life.apply) {
    SW_TRY(push(*layout.life.apply, result, fresh.bearer, instance));
    registers()[0] = flags;
    return Status::Ok;
  }
  Id standing = no_id;
  SW_TRY(land(instance, 0, standing));
  const bool later = flags & apply_flags::start_later;
  give(result, later && standing != instance ? none : state.instance_reference(standing));
  return later ? Status::Ok : pass_spent(standing);
}

Status Machine::perform_application(const Instruction& in) {
  const Id instance = frame().instance;
  const Instance& fresh = state.instance(instance);
  const Value a = registers()[in.a];
  Status status = Status::Ok;
  switch (in.opcode) {
    case Opcode::Displace: return displace(instance);
    case Opcode::Evaluate: return push(*frame().chunk->callees[in.x], frame().base + in.a, frame().self, instance);
    case Opcode::JumpIfGiven:
      if (!is_nothing(value_of(state.cell(fresh, in.y)))) jump(in);
      return Status::Ok;
    case Opcode::JumpIfCopied:
      if (fresh.named & Instance::Copied) jump(in);
      return Status::Ok;
    case Opcode::Require: {
      if (registers()[in.b] != 0 || ignores_requirements) return Status::Ok;
      status = refuse_for(instance, state.rules->effects[fresh.effect].all(ClauseKind::Requires)[in.x]);
      break;
    }
    case Opcode::CheckRoom: status = check_room(instance); break;
    case Opcode::EndIn: {
      Ticks length = 0;
      SW_TRY(to_duration(a, length));
      return checked(state.set_ends(instance, std::min(fresh.ends, state.now() + length)));
    }
    case Opcode::PhaseFor: return set_phase_length(instance, in.x, a);
    case Opcode::CountFor:
      return checked(state.write_cell(instance, state.layout(fresh).first_count_cell + in.x, static_cast<uint64_t>(a)));
    case Opcode::Offer: return offer(in);
    case Opcode::Reconsider: return reconsider(in);
    case Opcode::Land: {
      Id standing = no_id;
      SW_TRY(land(instance, registers()[in.b], standing));
      registers()[in.a] = state.instance_reference(standing);
      if (standing != instance) jump(in);
      return Status::Ok;
    }
    case Opcode::Again: return push_again(index_of(registers()[in.b]), in.y, static_cast<uint32_t>(a));
    default: SW_ASSERT(in.opcode == Opcode::Discard); return discard(instance);
  }
  if (status != Status::Refused || !(static_cast<uint32_t>(a) & apply_flags::result_taken)) return status;
  leave(none);
  return discard(instance);
}

Status Machine::discard(Id instance) {
  return checked(state.instance(instance).life != Life::Pending || state.set_instance_life(instance, Life::Dead));
}

Status Machine::to_duration(Value units, Ticks& ticks) {
  const std::optional<Ticks> converted = to_ticks(units);
  ticks = converted.value_or(0);
  if (converted) return Status::Ok;
  return fail_with(Status::Fault, [units] {
    return units < 0 ? join("a duration cannot be negative, but this one is ", units)
                     : join("a duration of ", units, " is past the clock's limit of ", max_units);
  });
}

Status Machine::set_phase_length(Id instance, uint32_t phase, Value units) {
  const Instance& of = state.instance(instance);
  const EffectLayout& layout = state.layout(of);
  const uint32_t boundary = layout.first_phase_cell + phase;
  Ticks length = 0;
  SW_TRY(to_duration(units, length));
  const Ticks from = phase > 0 ? static_cast<Ticks>(state.cell(of, boundary - 1)) : state.now();
  const Ticks until = std::min(from, max_ticks) + length;
  return checked(boundary < layout.first_count_cell ? state.write_cell(instance, boundary, static_cast<uint64_t>(until))
                                                    : state.set_ends(instance, std::min(of.ends, until)));
}

// The instance that this application would act on instead of adding another, or no_id.
Id Machine::find_repeat(Id instance) const {
  const Instance& fresh = state.instance(instance);
  const EffectLayout& layout = state.layout(fresh);
  if (layout.again == Again::Separate || fresh.given) return no_id;
  if (layout.by_source && state.exists(fresh.source))
    return state.find_by_source(fresh.bearer, fresh.effect, fresh.source);
  const uint32_t key = keys::family(fresh.effect);
  const Entity& bearer = state.entity(fresh.bearer);
  const Entry* const end = state.entries_end(bearer);
  for (const Entry* entry = state.first_entry(bearer, key); entry != end && entry->key == key; ++entry) {
    const Instance& other = state.instance(entry->instance);
    if (other.effect == fresh.effect && !other.given &&
        (!layout.by_source || state.find_entity(other.source) == state.find_entity(fresh.source)))
      return entry->instance;
  }
  return no_id;
}

// What it was offered with is listed first, to see afterwards what the handlers have changed.
Status Machine::offer(const Instruction& in) {
  const Instance& fresh = state.instance(frame().instance);
  for (const FieldCode& code : state.layout(fresh).fields) {
    if (code.cell != no_id) SW_TRY(push_listed(value_of(state.cell(fresh, code.cell))));
  }
  SW_TRY(push_listed(fresh.stacks));
  const uint32_t kept = frame().listed;
  registers()[in.a] = kept;
  SW_TRY(list_handlers(fresh.bearer, keys::applying, fresh.effect));
  if (frame().listed > kept) return Status::Ok;
  frame().listed = 0;
  jump(in);
  return Status::Ok;
}

// Durations follow a changed parameter, unless a handler has set `remaining` itself.
Status Machine::reconsider(const Instruction& in) {
  const Id instance = frame().instance;
  const Instance& fresh = state.instance(instance);
  if (registers()[in.b] == 1 || fresh.life != Life::Pending || state.entity(fresh.bearer).life == Life::Dead) {
    leave(none);
    return discard(instance);
  }
  const EffectLayout& layout = state.layout(fresh);
  bool changed = pop_listed() != fresh.stacks;
  for (size_t i = layout.fields.size(); i-- > 0;) {
    const Id cell = layout.fields[i].cell;
    changed |= cell != no_id && bits_of(pop_listed()) != state.cell(fresh, cell);
  }
  if (changed && !(fresh.named & Instance::NamedRemaining))
    return checked(state.set_ends(instance, layout.length == never ? never : state.now() + layout.length));
  jump(in);
  return Status::Ok;
}

// `standing` is the instance itself, or the older one that it has renewed. Then only `on again` still needs it.
[[gnu::flatten]] Status Machine::land(Id instance, Value extend_limit, Id& standing) {
  const Instance& fresh = state.instance(instance);
  const EffectLayout& layout = state.layout(fresh);
  if (standing = find_repeat(instance); standing != no_id) {
    SW_TRY(renew(standing, instance, extend_limit));
    return layout.again == Again::Handler ? Status::Ok : discard(instance);
  }
  standing = instance;
  SW_TRY(checked(state.attach(instance)));
  if (layout.max_stacks.chunk) SW_TRY(store_stacks(instance, fresh.stacks));
  if (!state.notices.wants_any(NoticeKind::Started, NoticeKind::Stored)) return Status::Ok;
  SW_TRY(announce_edge(fresh, true));
  return announce({.kind = NoticeKind::Started,
                   .id = fresh.effect,
                   .instance = state.instance_reference(instance),
                   .after = static_cast<Value>(fresh.stacks)},
                  fresh.bearer);
}

Status Machine::renew(Id existing, Id fresh, Value extend_limit) {
  const Instance& old = state.instance(existing);
  const Instance& given_now = state.instance(fresh);
  const EffectLayout& layout = state.layout(old);
  const auto announce_renewal = [&, before = old.stacks] {
    if (!state.notices.wants(NoticeKind::Renewed)) return Status::Ok;
    return announce({.kind = NoticeKind::Renewed,
                     .id = old.effect,
                     .instance = state.instance_reference(existing),
                     .before = static_cast<Value>(before),
                     .after = static_cast<Value>(old.stacks)},
                    old.bearer);
  };
  if (layout.again == Again::Ignore) return Status::Ok;
  if (layout.again == Again::Handler) return announce_renewal();

  bool written = true;
  const Ticks now = state.now_of(old);
  const auto own_time = [&](Ticks time) {
    return time == never ? never : std::min(time - state.now(), max_ticks) + now;
  };
  if (layout.again == Again::Extend) {
    Ticks ends = old.ends == never || given_now.ends == never
                     ? never
                     : std::min(old.ends, max_ticks) + std::min(given_now.ends - state.now(), max_ticks);
    if (state.rules->effects[old.effect].formula(ClauseKind::Again))
      ends = std::min(ends, std::max(old.ends, now + to_ticks(extend_limit).value_or(0)));
    written = state.set_ends(existing, ends);
    for (uint32_t i = layout.first_count_cell; i < layout.cell_count; ++i) {
      written = written && state.write_cell(existing, i,
                                            std::min(state.cell(old, i) + state.cell(given_now, i),
                                                     static_cast<uint64_t>(max_units)));
    }
  } else {
    written = state.set_source(existing, given_now.source) &&
              state.set_ends(existing, old.paced ? own_time(given_now.ends) : given_now.ends) &&
              state.set_started(existing, now) && state.set_phase(existing, given_now.phase);
    for (const FieldCode& code : layout.fields) {
      written =
          written && (code.cell == no_id || state.write_cell(existing, code.cell, state.cell(given_now, code.cell)));
    }
    for (uint32_t i = layout.first_phase_cell; i < layout.cell_count; ++i) {
      const uint64_t bits = state.cell(given_now, i);
      const bool shifts = old.paced && i < layout.first_count_cell;
      written = written && state.write_cell(existing, i,
                                            shifts ? static_cast<uint64_t>(own_time(static_cast<Ticks>(bits))) : bits);
    }
    for (uint32_t i = 0; layout.again == Again::Restart && i < layout.handlers.size(); ++i) {
      if (layout.handlers[i].handler->trigger == Trigger::Every)
        written = written && state.set_handler_due(Timer::of(no_id, existing, i), never);
    }
  }
  SW_TRY(checked(written));
  // Without `stacks up to`, an application leaves the stacks alone unless it names some.
  if (layout.max_stacks.present() || given_now.named & Instance::NamedStacks) {
    SW_TRY(
        store_stacks(existing, static_cast<Value>(given_now.stacks) + (layout.max_stacks.present() ? old.stacks : 0)));
  }
  return announce_renewal();
}

Status Machine::push_again(Id existing, uint32_t handler, uint32_t flags) {
  const Instance& old = state.instance(existing);
  const EffectLayout& layout = state.layout(old);
  if (layout.again != Again::Handler) {
    // In a creation, the instance has yet to start.
    const bool unchanged = layout.again == Again::Ignore || (flags & apply_flags::start_later);
    return unchanged ? Status::Ok : push_timers(state.instance_reference(existing));
  }
  bool listening = false;
  SW_TRY(is_listening(*layout.handlers[handler].handler, existing, {}, listening));
  const Value offered = state.instance_reference(frame().instance);
  return listening ? push_handler(layout.handlers[handler], old.bearer, existing, {&offered, 1}) : Status::Ok;
}

}  // namespace sw
