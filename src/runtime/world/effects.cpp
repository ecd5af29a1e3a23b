// Effects, events, actions and time, as the host asks for them.
#include "base/text.h"
#include "runtime/replication/replica.h"
#include "runtime/world/world.h"

namespace sw {

Status World::new_pending(Id effect, Id bearer, std::span<const Argument> arguments, Value source, Id& pending) {
  SW_TRY(machine.new_instance(effect, bearer, source, pending));
  for (const Argument& argument : arguments) {
    SW_TRY(argument.id == stacks_field ? machine.store_stacks(pending, argument.value)
                                       : machine.store_field(pending, argument.id, argument.value));
  }
  return Status::Ok;
}

[[gnu::flatten]] Status World::apply(Value entity, Id effect, std::span<const Argument> arguments, Value source,
                                     Value& instance) {
  Id bearer = no_id;
  instance = none;
  SW_TRY(check_entity(entity, bearer));
  SW_TRY(check_application(effect, arguments, source));
  const Status status = operate([&] {
    Id pending = no_id;
    SW_TRY(new_pending(effect, bearer, arguments, source, pending));
    return machine.apply(pending, instance);
  });
  if (status != Status::Ok) instance = none;
  return status;
}

Status World::add_modifiers(Value entity, std::span<const CustomModifier> modifiers, Value source, Value& instance) {
  Id bearer = no_id;
  instance = none;
  SW_TRY(check_entity(entity, bearer));
  SW_TRY(check_value("source", {Type::Entity, root_kind}, source));
  customs_.truncate(0);
  for (CustomModifier modifier : modifiers) {
    SW_TRY(check_custom(state.entity(bearer).kind, modifier));
    SW_TRY(machine.checked(customs_.push(modifier)));
  }
  Value added = none;
  SW_TRY(operate([&] {
    const Id index = state.new_custom_instance(bearer, source, customs_);
    SW_TRY(machine.checked(index != no_id && state.attach(index)));
    added = state.instance_reference(index);
    return machine.checked(
        state.notify({.kind = NoticeKind::Started, .instance = added, .after = 1, .source = source}, bearer));
  }));
  instance = added;
  return Status::Ok;
}

[[gnu::flatten]] Status World::remove(Value instance) {
  Id index = no_id;
  SW_TRY(check_instance(instance, index));
  return operate([&] { return machine.end(index, EndReason::Removed); });
}

// Leaves them in listed_, oldest first.
Status World::find_instances(Value entity, Id family) {
  Id index = no_id;
  SW_TRY(check_entity(entity, index));
  SW_TRY(check_seen(index));
  if (family != no_id) SW_TRY(check_id(family, effect_count_, "effect"));
  listed_.truncate(0);
  const Entity& bearer = state.entity(index);
  for (const Entry& entry : state.family_entries(bearer, family)) {
    if (family != no_id || (state.is_own_entry(entry) && !state.layout(state.instance(entry.instance)).hidden))
      SW_TRY(machine.checked(listed_.push(entry.instance)));
  }
  std::sort(listed_.begin(), listed_.end(), [&](Id a, Id b) { return state.instance(a).age < state.instance(b).age; });
  return Status::Ok;
}

Status World::remove_matching(Value entity, Id family, Value source, uint32_t& count) {
  count = 0;
  SW_TRY(find_instances(entity, family));
  uint32_t removed = 0;
  SW_TRY(operate([&] {
    for (const Id index : listed_) {
      // A source that has been destroyed still matches, so that its buffs can be cleared up after it.
      if (state.instance(index).life != Life::Alive ||
          (source != none && bits_of(state.instance(index).source) != bits_of(source)))
        continue;
      SW_TRY(machine.end(index, EndReason::Removed));
      ++removed;
    }
    return Status::Ok;
  }));
  count = removed;
  return Status::Ok;
}

Status World::list_instances(Value entity, Id family, Value* oldest_first, size_t capacity, size_t& count) {
  SW_TRY(find_instances(entity, family));
  count = listed_.size();
  for (size_t i = 0; i < count && i < capacity; ++i) oldest_first[i] = state.instance_reference(listed_[i]);
  return Status::Ok;
}

Status World::inspect(Value instance, InstanceInfo& info) {
  Id index = no_id;
  SW_TRY(check_instance(instance, index));
  const Instance& of = state.instance(index);
  info = {state.is_custom(of) ? no_id : of.effect,
          state.entity_reference(of.bearer),
          existing(of.source),
          of.stacks,
          of.phase,
          state.now_of(of) - of.started,
          state.time_left(of)};
  const EffectLayout& layout = state.layout(of);
  info.phase_remaining = state.phase_time_left(of);
  const uint64_t* const cells = state.cells(of);
  if (layout.first_count_cell < layout.cell_count)
    info.charges = static_cast<int64_t>(*std::min_element(cells + layout.first_count_cell, cells + layout.cell_count));
  info.user_data = state.user_data(Owner::instance(index));
  info.rests_on_secret = replica_ && !replica_->can_inspect(of);
  info.active = false;
  if (info.rests_on_secret) return Status::Ok;
  machine.begin_call();
  if (Value most = 0;
      layout.max_stacks.present() && machine.evaluate(layout.max_stacks, of.bearer, index, {}, most) == Status::Ok)
    info.max_stacks = static_cast<int>(number::min(number::max(number::floor(most), 0), limits::stacks));
  return machine.is_active(index, {}, info.active);
}

Status World::get_field(Value instance, Id field, Value& value) {
  Id index = no_id;
  SW_TRY(check_instance(instance, index));
  value = state.instance(index).stacks;
  if (field == stacks_field) return Status::Ok;
  SW_TRY(check_id(field, rules().fields.size(), "parameter"));
  if (!machine.field_code(state.instance(index), field))
    return invalid(join("this effect has no ", quote(rules().fields[field].name)));
  if (replica_) SW_TRY(replica_->check_field(state.instance(index), field));
  machine.begin_call();
  SW_TRY(machine.read_field(index, field, value));
  value = existing(value);
  return Status::Ok;
}

Status World::set_field(Value instance, Id field, Value value) {
  Id index = no_id;
  SW_TRY(check_instance(instance, index));
  SW_TRY(check_field(state.instance(index).effect, field, value));
  return operate([&] {
    return field == stacks_field ? machine.set_stacks(index, value) : machine.store_field(index, field, value);
  });
}

Status World::set_remaining(Value instance, Ticks remaining) {
  Id index = no_id;
  SW_TRY(check_instance(instance, index));
  if (remaining < 0 || (remaining > max_ticks && remaining != never))
    return invalid("the time left is negative, or past the clock's limit");
  return operate([&] { return machine.set_remaining(index, remaining); });
}

Status World::custom_modifiers(Value instance, std::vector<CustomModifier>& modifiers) {
  Id index = no_id;
  SW_TRY(check_instance(instance, index));
  modifiers.clear();
  if (!state.is_custom(state.instance(index))) return Status::Ok;
  custom::each(state.cells(state.instance(index)),
               [&](const CustomModifier& modifier, uint32_t /*offset*/) { modifiers.push_back(modifier); });
  return Status::Ok;
}

Status World::emit(Value entity, Id event, std::span<const Argument> arguments, std::span<Value> outcome,
                   bool& cancelled) {
  Id index = no_id;
  SW_TRY(check_entity(entity, index));
  SW_TRY(check_id(event, rules().events.size(), "event"));
  SW_TRY(operate([&] {
    SW_TRY(fill_arguments(rules().events[event], rules().events[event].parameters,
                          &pack_->program.events[event].defaults, arguments));
    return machine.emit(event, index, values_, cancelled);
  }));
  for (size_t i = 0; i < outcome.size() && i < values_.size(); ++i) outcome[i] = existing(values_[i]);
  return Status::Ok;
}

Status World::call(Id action, std::span<const Argument> arguments, Value& result) {
  SW_TRY(check_action(action));
  const Action& declared = rules().actions[action];
  SW_TRY(operate([&] {
    SW_TRY(fill_arguments(declared, declared.parameters, &pack_->program.action_defaults[action], arguments));
    return machine.run(*pack_->program.actions[action], values_, result);
  }));
  result = existing(result);
  return Status::Ok;
}

Status World::advance(Ticks ticks) {
  if (machine.thread.holds > 0 && !read_only_) return invalid("time cannot pass inside a batch");
  if (ticks < 0) return invalid("the clock cannot go back");
  if (ticks > max_ticks - now()) return invalid(join("this would take the clock past its limit of ", max_units));
  if (replica_) {
    SW_TRY(machine.checked(state.set_clock(now() + ticks)));
    state.flush();
    return Status::Ok;
  }
  machine.begin_call();
  return machine.advance(now() + ticks);
}

Status World::reseed(uint64_t seed) {
  state.storage.scalars.generator = scramble(seed);
  return Status::Ok;
}

Status World::run(const Chunk& entry, std::span<const Value> variables, Value& result) {
  return machine.run_scenario(entry, variables, result);
}

}  // namespace sw
