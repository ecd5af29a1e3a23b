// Applications that have to do with other instances: those that copy one, and those that end some to make way.
#include <algorithm>

#include "base/ranges.h"
#include "runtime/machine/machine.h"

namespace sw {

Status Machine::new_instance_of(const Instruction& in) {
  const Value choice = registers()[in.a];
  const Id original = in.x ? state.find_instance(choice) : no_id;
  if (in.x ? original == no_id : choice == no_choice)
    return fail(
        Status::Fault,
        in.x ? "there is no instance to copy: it is `none`, or has ended" : "there is no effect to apply: it is `none`",
        "test that there is one first, as in `if e { apply e to target }`");
  Instruction plain = in;
  plain.x = in.x ? state.instance(original).effect : static_cast<Id>(choice);
  if (in.x && !in.y) registers()[in.c] = state.instance(original).source;
  SW_TRY(new_instance(plain));
  return checked(!in.x || copy_into(index_of(registers()[in.a]), state.instance(original)));
}

bool Machine::copy_into(Id fresh, const Instance& original) {
  const EffectLayout& layout = state.layout(original);
  const auto shifted = [&](Ticks due) {
    return due == never ? never : state.now() + std::clamp<Ticks>(due - state.now_of(original), 0, max_ticks);
  };
  const auto all = static_cast<Instance::Named>(Instance::NamedRemaining | Instance::Copied | Instance::NamedStacks);
  bool written = state.set_stacks(fresh, original.stacks) && state.set_phase(fresh, original.phase) &&
                 state.set_ends(fresh, shifted(original.ends)) && state.note_named(fresh, all);
  for (const FieldCode& code : layout.fields)
    written = written && (code.cell == no_id || state.write_cell(fresh, code.cell, state.cell(original, code.cell)));
  for (uint32_t i = layout.first_phase_cell; i < layout.cell_count; ++i) {
    const uint64_t bits = state.cell(original, i);
    written =
        written &&
        state.write_cell(fresh, i,
                         i < layout.first_count_cell ? static_cast<uint64_t>(shifted(static_cast<Ticks>(bits))) : bits);
  }
  return written;
}

// Under `again separate up to`, finds the age of the youngest instance that has to go, or 0.
Status Machine::find_surplus(Id instance, uint64_t& youngest) {
  const Instance& fresh = state.instance(instance);
  youngest = 0;
  if (!state.layout(fresh).max_instances.present() || fresh.given) return Status::Ok;
  Value room = 0;
  SW_TRY(evaluate(state.layout(fresh).max_instances, fresh.bearer, instance, {}, room));
  const bool per_source = state.rules->effects[fresh.effect].per_source;
  const std::span<const Entry> family = state.family_entries(state.entity(fresh.bearer), fresh.effect);
  for (auto entry = family.rbegin(); entry != family.rend() && youngest == 0; ++entry) {
    const Instance& other = state.instance(entry->instance);
    const bool same_source = state.find_entity(other.source) == state.find_entity(fresh.source);
    if (other.effect == fresh.effect && !other.given && (!per_source || same_source) && --room < 1)
      youngest = other.age;
  }
  return add_work(family.size());
}

bool Machine::displaces(const Instance& fresh, const Instance& other, uint64_t youngest_surplus) const {
  const Effect& effect = state.rules->effects[fresh.effect];
  const auto is_replaced = [&](const Clause& clause) {
    return state.rules->effects[other.effect].is_a(clause.subject);
  };
  return ranges::any_of(effect.all(ClauseKind::Replaces), is_replaced) ||
         (other.effect == fresh.effect && other.age <= youngest_surplus && !other.given &&
          (!effect.per_source || state.find_entity(other.source) == state.find_entity(fresh.source)));
}

// Ends them oldest first, and comes back after the handlers of each.
Status Machine::displace(Id instance) {
  const Instance& fresh = state.instance(instance);
  if (fresh.life != Life::Pending || state.entity(fresh.bearer).life == Life::Dead) {
    leave(none);
    return discard(instance);
  }
  const Id repeat = find_repeat(instance);
  uint64_t surplus = 0;
  SW_TRY(find_surplus(instance, surplus));
  Id oldest = no_id;
  const auto look_in = [&](Id family) {
    for (const Entry& entry : state.family_entries(state.entity(fresh.bearer), family)) {
      const Instance& other = state.instance(entry.instance);
      if (entry.instance == repeat || !displaces(fresh, other, surplus)) continue;
      if (oldest == no_id || other.age < state.instance(oldest).age) oldest = entry.instance;
      break;
    }
  };
  if (surplus != 0) look_in(fresh.effect);
  for (const Clause& clause : state.rules->effects[fresh.effect].all(ClauseKind::Replaces)) look_in(clause.subject);
  if (oldest == no_id) return Status::Ok;
  come_back(thread.frames.size());
  SW_TRY(add_work(16));
  return push_end(oldest, EndReason::Removed);
}

}  // namespace sw
