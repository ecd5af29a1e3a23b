// Applying an effect: defaults, refusals, interception, durations, and what happens when it is there already.
#include <utility>

#include "base/text.h"
#include "rules/model/describe.h"
#include "runtime/machine/routines.h"

namespace sw {
namespace {

enum ApplyStage : uint8_t { Defaults, Durations, Interception, NewDurations, Landed, Repeated };

}  // namespace

Status Machine::new_instance(Id effect, Id bearer, Value source, Id& instance) {
  instance = state.new_instance(effect, bearer, state.exists(source) ? source : none);
  return checked(instance != no_id);
}

// Most applications need none of the routine's stages.
bool Machine::lands_at_once(Id instance) const {
  const Instance& fresh = state.instance(instance);
  const Entity& bearer = state.entity(fresh.bearer);
  return state.layout(fresh).simple && fresh.stacks > 0 && bearer.life != Life::Dead &&
         !state.layout(bearer).intercepts && !(bearer.flags & entity_flags::bears_interceptors) &&
         state.rules->is_a(bearer.kind, state.layout(fresh).first_kind) && find_repeat(instance) == no_id;
}

Status Machine::land_at_once(Id instance, Value& result) {
  const Ticks length = state.layout(state.instance(instance)).simple_length;
  result = state.instance_reference(instance);
  // Nothing has seen the pending instance, and undo will free it, so this needs no journal.
  state.instance(instance).ends = length == never ? never : state.now() + length;
  return attach(instance);
}

Status Machine::attach(Id instance) {
  SW_TRY(checked(state.attach(instance)));
  const Instance& landed = state.instance(instance);
  if (state.layout(landed).max_stacks.chunk) SW_TRY(store_stacks(instance, landed.stacks));
  if (!state.notices.wants(NoticeKind::Started)) return Status::Ok;
  return announce({.kind = NoticeKind::Started,
                   .id = landed.effect,
                   .instance = state.instance_reference(instance),
                   .after = static_cast<Value>(landed.stacks)},
                  landed.bearer);
}

Status Machine::apply(Id instance, Value& result) {
  if (lands_at_once(instance)) return land_at_once(instance, result);
  SW_TRY(push_routine(Routine::Apply, {state.instance_reference(instance), 0}));
  return finish_pushed(result);
}

Status Machine::prepare(Id instance) {
  const uint32_t floor = thread.frames.size();
  SW_TRY(push_routine(Routine::Apply, {state.instance_reference(instance), apply_flags::prepare_only}));
  return finish_pushed(floor);
}

// First is the pending instance, Second the flags, and Third what the routine will give.
Status Machine::apply_routine() {
  const Id instance = index_of(registers()[routine::First]);
  const uint32_t flags = routine::as_index(registers()[routine::Second]);
  const bool result_taken = flags & apply_flags::result_taken;
  const bool prepare_only = flags & apply_flags::prepare_only;
  const auto unless_refused = [&](Status status) {
    return status == Status::Refused && result_taken ? abandon(instance) : status;
  };
  const std::vector<FieldCode>& fields = state.layout(state.instance(instance)).fields;
  const auto parameter = [&](const FieldCode& code) {
    return code.cell == no_id ? 0 : value_of(state.cell(state.instance(instance), code.cell));
  };
  switch (frame().stage) {
    case Defaults:
      if (const Status status = check_kinds(instance); status != Status::Ok && !prepare_only)
        return unless_refused(status);
      SW_TRY(fill_defaults(instance));
      // A duration may rest on what `requires` has made sure of.
      if (const Status status = prepare_only ? Status::Ok : check_admission(instance); status != Status::Ok)
        return unless_refused(status);
      frame().stage = Durations;
      [[fallthrough]];
    case Durations:
      SW_TRY(set_durations(instance));
      if (prepare_only) return finish_routine();
      // What it was offered with is listed first, to see afterwards what the handlers have changed.
      for (const FieldCode& code : fields) SW_TRY(push_listed(parameter(code)));
      SW_TRY(push_listed(state.instance(instance).stacks));
      SW_TRY(list_handlers(state.instance(instance).bearer, Trigger::Applying, state.instance(instance).effect));
      frame().stage = Interception;
      if (frame().listed == fields.size() + 1) return land(instance);
      [[fallthrough]];
    case Interception: {
      bool cancelled = false;
      SW_TRY(intercept(instance, cancelled));
      if (cancelled) return abandon(instance);
      // Durations follow a changed parameter, unless a handler has set `remaining` itself.
      bool changed = pop_listed() != state.instance(instance).stacks;
      for (size_t i = fields.size(); i-- > 0;) changed |= bits_of(pop_listed()) != bits_of(parameter(fields[i]));
      if (changed && !(state.instance(instance).named & Instance::NamedRemaining)) {
        SW_TRY(checked(state.set_ends(instance, never)));
        registers()[routine::Turn] = 0;
      }
      frame().stage = NewDurations;
      [[fallthrough]];
    }
    case NewDurations:
      SW_TRY(set_durations(instance));
      // The handlers may have filled the slot.
      if (const Status status = check_room(instance); status != Status::Ok) return unless_refused(status);
      return land(instance);
    case Repeated:
      if (state.instance(instance).life == Life::Pending)
        SW_TRY(checked(state.set_instance_life(instance, Life::Dead)));
      [[fallthrough]];
    default: return finish_routine(registers()[routine::Third]);
  }
}

Status Machine::abandon(Id instance) {
  if (state.instance(instance).life == Life::Pending) SW_TRY(checked(state.set_instance_life(instance, Life::Dead)));
  return finish_routine(none);
}

Status Machine::refuse(Id instance, const Place& place, const std::string& reason) {
  const Status status = fail(Status::Refused, join(quote(state.rules->effects[state.instance(instance).effect].name),
                                                   " was refused: ", reason));
  failure.place = place;
  return status;
}

Status Machine::check_kinds(Id instance) {
  const Instance& of = state.instance(instance);
  const Effect& effect = state.rules->effects[of.effect];
  if (!state.rules->is_a(state.entity(of.bearer).kind, effect.bearer)) {
    return refuse(instance, effect.place,
                  join("it is for ", describe_type(*state.rules, {Type::Entity, effect.bearer})));
  }
  if (effect.source == no_id || state.is_a(of.source, effect.source)) return Status::Ok;
  return refuse(instance, effect.place,
                join("its source must be ", describe_type(*state.rules, {Type::Entity, effect.source})));
}

Status Machine::fill_defaults(Id instance) {
  for (const FieldCode& code : state.layout(state.instance(instance)).fields) {
    if (code.cell == no_id || !is_nothing(value_of(state.cell(state.instance(instance), code.cell)))) continue;
    if (!code.formula.present())
      return fail(Status::Invalid, join("parameter ", quote(state.rules->fields[code.field].name), " needs a value"));
    Value value = 0;
    SW_TRY(obtain(code.formula, state.instance(instance).bearer, instance, value));
    SW_TRY(store_field(instance, code.field, value));
  }
  return Status::Ok;
}

Status Machine::to_duration(Value units, Ticks& ticks) {
  const std::optional<Ticks> converted = to_ticks(units);
  ticks = converted.value_or(0);
  if (converted) return Status::Ok;
  return fail(Status::Fault, units < 0 ? join("a duration cannot be negative, but this one is ", units)
                                       : join("a duration of ", units, " is past the clock's limit of ", max_units));
}

// Goes through each `lasts`, each phase, each event count and the limit of `extend`, which it leaves in Third.
Status Machine::set_durations(Id instance) {
  const EffectLayout& layout = state.layout(state.instance(instance));
  const Effect& effect = state.rules->effects[state.instance(instance).effect];
  for (size_t i = routine::as_index(registers()[routine::Turn]); i < layout.durations.size();
       registers()[routine::Turn] = static_cast<Value>(++i)) {
    if (!layout.durations[i].present()) continue;
    Value value = 0;
    SW_TRY(obtain(layout.durations[i], state.instance(instance).bearer, instance, value));
    const auto phase = static_cast<uint32_t>(i - effect.all(ClauseKind::Lasts).size());
    const auto count = static_cast<uint32_t>(phase - effect.phases.size());
    if (i >= effect.all(ClauseKind::Lasts).size() + effect.phases.size()) {
      const Domain allowed{number_type, count < effect.all(ClauseKind::LastsEvents).size(), 0, max_units};
      if (!allowed.admit(value))
        return fail(Status::Fault, describe_misfit(allowed.whole ? "lasts" : "up to", allowed, value));
      if (allowed.whole)
        SW_TRY(checked(state.write_cell(instance, layout.first_count_cell + count, static_cast<uint64_t>(value))));
      if (!allowed.whole) registers()[routine::Third] = value;
      continue;
    }
    Ticks length = 0;
    SW_TRY(to_duration(value, length));
    const bool in_phases = i >= effect.all(ClauseKind::Lasts).size();
    const Ticks from =
        in_phases && phase > 0
            ? static_cast<Ticks>(state.cell(state.instance(instance), layout.first_phase_cell + phase - 1))
            : state.now();
    const Ticks until = std::min(from, max_ticks) + length;
    const bool boundary = in_phases && phase + 1 < effect.phases.size();
    SW_TRY(checked(boundary ? state.write_cell(instance, layout.first_phase_cell + phase, static_cast<uint64_t>(until))
                            : state.set_ends(instance, std::min(state.instance(instance).ends, until))));
  }
  return Status::Ok;
}

// The instance that this application would act on instead of adding another, or no_id.
Id Machine::find_repeat(Id instance) const {
  const Instance& fresh = state.instance(instance);
  const Effect& effect = state.rules->effects[fresh.effect];
  if (effect.again == Again::Separate) return no_id;
  if (effect.per_source && state.exists(fresh.source))
    return state.find_by_source(fresh.bearer, fresh.effect, fresh.source);
  const uint32_t key = keys::family(fresh.effect);
  const Entity& bearer = state.entity(fresh.bearer);
  const Entry* const end = state.entries_end(bearer);
  for (const Entry* entry = state.first_entry(bearer, key); entry != end && entry->key == key; ++entry) {
    const Instance& other = state.instance(entry->instance);
    if (other.effect == fresh.effect &&
        (!effect.per_source || state.find_entity(other.source) == state.find_entity(fresh.source)))
      return entry->instance;
  }
  return no_id;
}

Status Machine::check_admission(Id instance) {
  const Instance& of = state.instance(instance);
  const EffectLayout& layout = state.layout(of);
  for (size_t i = 0; i < layout.requirements.size(); ++i) {
    Value holds = 0;
    SW_TRY(evaluate(layout.requirements[i], of.bearer, instance, {}, holds));
    if (holds != 0) continue;
    const Clause& failed = state.rules->effects[of.effect].all(ClauseKind::Requires)[i];
    return refuse(instance, failed.formula->place,
                  failed.reason.empty() ? "it requires " + quote(failed.formula->place.excerpt()) : failed.reason);
  }
  return layout.conflicts.empty() && layout.uses.empty() ? Status::Ok : check_room(instance);
}

Status Machine::check_room(Id instance) {
  const Instance& of = state.instance(instance);
  const Effect& effect = state.rules->effects[of.effect];
  const Id repeat = find_repeat(instance);
  for (const uint32_t key : state.layout(of).conflicts) {
    for (const Entry& entry : state.entries(state.entity(of.bearer), key)) {
      if (entry.instance == repeat) continue;
      return refuse(instance, effect.place,
                    "it does not go with " + quote(state.rules->effects[state.instance(entry.instance).effect].name));
    }
  }
  for (const Clause& use : effect.all(ClauseKind::Uses)) {
    Value taken = 0;
    const auto add_use = [&](Id user, size_t position) {
      Value count = 0;
      SW_TRY(evaluate(state.layout(state.instance(user)).uses[position], of.bearer, user, {}, count));
      taken += count;
      return add_work(4);
    };
    const uint32_t key = keys::slot(use.subject);
    for (uint32_t at = state.seek(state.entity(of.bearer), key);
         const Entry* entry = state.entry_at(of.bearer, at, key); ++at) {
      if (entry->instance != repeat) SW_TRY(add_use(entry->instance, entry->item));
    }
    const Value before = taken;
    for (size_t i = 0; i < effect.all(ClauseKind::Uses).size(); ++i) {
      if (effect.all(ClauseKind::Uses)[i].subject == use.subject) SW_TRY(add_use(instance, i));
    }
    Value room = 0;
    SW_TRY(read(of.bearer, state.program->members[use.subject].row, room));
    if (taken == before || !number::less(room, taken)) continue;
    return refuse(instance, use.place,
                  join("there is no room in slot ", quote(state.rules->members[use.subject].name), ": it holds ", room,
                       ", with ", before, " in use, and this needs ", taken - before));
  }
  return Status::Ok;
}

Status Machine::intercept(Id instance, bool& cancelled) {
  const Id bearer = state.instance(instance).bearer;
  const bool said_so = std::exchange(registers()[routine::Answer], nothing) == 1;
  cancels_ += said_so;
  cancelled = said_so || state.instance(instance).life != Life::Pending || state.entity(bearer).life == Life::Dead;
  const HandlerCode* handler = nullptr;
  Id owner = no_id;
  const auto offered = static_cast<uint32_t>(state.layout(state.instance(instance)).fields.size() + 1);
  if (!cancelled) SW_TRY(next_listed_handler(bearer, offered, handler, owner));
  const Value landing = state.instance_reference(instance);
  return handler ? push_handler(*handler, bearer, owner, {&landing, 1}, true) : Status::Ok;
}

Status Machine::land(Id instance) {
  const bool start_later = routine::as_index(registers()[routine::Second]) & apply_flags::start_later;
  frame().listed = 0;
  const Id existing = find_repeat(instance);
  if (existing != no_id) {
    const Value limit =
        std::exchange(registers()[routine::Third], start_later ? none : state.instance_reference(existing));
    frame().stage = Repeated;
    return routine::wait_for(renew(existing, instance, limit));
  }
  const EffectLayout& layout = state.layout(state.instance(instance));
  const Value reference = state.instance_reference(instance);
  SW_TRY(attach(instance));
  if (layout.triggers != 0) SW_TRY(checked(state.set_begun(instance, Begun::Nothing)));
  if (start_later ||
      (layout.triggers == 0 && !is_spent(instance) && !has_counted_out(instance) && !phase_is_over(instance)))
    return finish_routine(reference);
  registers()[routine::Third] = reference;
  frame().stage = Landed;
  return routine::wait_for(push_start(reference, routine::Whole));
}

// May push a frame, for `on again` or to start timers.
Status Machine::renew(Id existing, Id fresh, Value extend_limit) {
  const Instance& old = state.instance(existing);
  const Instance& given_now = state.instance(fresh);
  const EffectLayout& layout = state.layout(old);
  const Effect& effect = state.rules->effects[old.effect];
  const Value reference = state.instance_reference(existing);
  Notice notice{.kind = NoticeKind::Renewed,
                .id = old.effect,
                .instance = reference,
                .before = static_cast<Value>(old.stacks),
                .after = static_cast<Value>(old.stacks)};
  if (effect.again == Again::Ignore) return Status::Ok;
  if (effect.again == Again::Handler) {
    SW_TRY(announce(notice, old.bearer));
    const auto handler = std::find_if(layout.handlers.begin(), layout.handlers.end(),
                                      [](const HandlerCode& code) { return code.handler->trigger == Trigger::Again; });
    bool listening = false;
    SW_TRY(is_listening(*handler->handler, existing, {}, listening));
    const Value offered = state.instance_reference(fresh);
    const Status status = listening ? push_handler(*handler, old.bearer, existing, {&offered, 1}) : Status::Ok;
    return status == Status::Suspended ? Status::Ok : status;
  }
  bool written = true;
  if (effect.again == Again::Extend) {
    Ticks ends = old.ends == never || given_now.ends == never
                     ? never
                     : std::min(old.ends, max_ticks) + std::min(given_now.ends - state.now(), max_ticks);
    if (effect.formula(ClauseKind::Again))
      ends = std::min(ends, std::max(old.ends, state.now() + to_ticks(extend_limit).value_or(0)));
    written = state.set_ends(existing, ends);
    for (uint32_t i = layout.first_count_cell; i < layout.cell_count; ++i) {
      written = written && state.write_cell(existing, i,
                                            std::min(state.cell(old, i) + state.cell(given_now, i),
                                                     static_cast<uint64_t>(max_units)));
    }
  } else {
    written = state.set_source(existing, given_now.source) && state.set_ends(existing, given_now.ends) &&
              state.set_started(existing, state.now()) && state.set_phase(existing, 0);
    for (const FieldCode& code : layout.fields) {
      written =
          written && (code.cell == no_id || state.write_cell(existing, code.cell, state.cell(given_now, code.cell)));
    }
    for (uint32_t i = layout.first_phase_cell; i < layout.cell_count; ++i)
      written = written && state.write_cell(existing, i, state.cell(given_now, i));
    for (uint32_t i = 0; effect.again == Again::Restart && i < layout.handlers.size(); ++i) {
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
  notice.after = old.stacks;
  SW_TRY(announce(notice, old.bearer));
  // In a creation, the instance has yet to start.
  if (routine::as_index(registers()[routine::Second]) & apply_flags::start_later) return Status::Ok;
  return push_start(reference, routine::TimersOnly);
}

}  // namespace sw
