// Instructions that write: statements, and stores into members and instances.
#include "base/ranges.h"
#include "base/text.h"
#include "rules/model/describe.h"

namespace sw {

Status Machine::create(const Instruction& in) {
  Value* const r = registers();
  Id entity = no_id;
  if (in.opcode == Opcode::NewEntity) {
    if (entity = state.new_entity(in.x); entity == no_id) return out_of_memory();
    r[in.a] = state.entity_reference(entity);
    SW_TRY(add_work(state.layout(state.entity(entity)).rows.size()));
    if (!state.notices.wants(NoticeKind::Created)) return Status::Ok;
    return announce({.kind = NoticeKind::Created, .id = in.x}, entity);
  }
  if (in.opcode == Opcode::HostArgument) {
    const auto argument = ranges::find(given, in.y, &Argument::id);
    if (argument == given.end()) return Status::Ok;
    r[in.a] = argument->value;
    jump(in);
    return Status::Ok;
  }
  SW_TRY(entity_at(in.opcode == Opcode::Given ? in.b : in.a, no_id, entity));
  if (in.opcode == Opcode::Given) return store_given(entity);
  const Status status = fill_new_pools(entity, in);
  // A bound may need an effect that is yet to come.
  return status == Status::Fault && in.y != no_id ? Status::Ok : status;
}

Status Machine::take(const Instruction& in) {
  if (in.opcode == Opcode::Gather) {
    Id entity = no_id;
    Value count = 0;
    SW_TRY(entity_at(in.b, no_id, entity));
    SW_TRY(gather(entity, in.x, count));
    registers()[in.a] = count;
    return Status::Ok;
  }
  Value* const r = registers();
  for (r[in.a] = none; r[in.b] > 0 && !state.exists(r[in.a]); --r[in.b]) r[in.a] = pop_listed();
  if (!state.exists(r[in.a])) jump(in);
  return Status::Ok;
}

Status Machine::statement(bool checkpoint) {
  if (checkpoint) {
    state.flush();
    if (observer && state.depth() == 0) observer->settled();
    checkpoint_ = state.here();
    begin_operation();
  }
  if (budget.statements == 0)
    return out_of_budget(join("this operation is past its budget of ", budget.limits.statements, " statements"));
  --budget.statements;
  if (!pause_at_statement) return Status::Ok;
  pause_at_statement = false;
  return Status::Suspended;
}

Status Machine::call_action(const Instruction& in) {
  const uint32_t base = frame().base;
  SW_TRY(push(*state.program->actions[in.x], base + in.a, no_id, no_id, {}));
  copy_values(thread.registers.begin() + base + in.b, in.c, registers());
  return Status::Ok;
}

// Pushes a family's instances, so that the oldest is popped first. With no_id it pushes all of them, but the engine's
// own only once no other is left: an `on end` still sees its bearer's lists.
Status Machine::gather(Id entity, Id family, Value& count) {
  const Entity& of = state.entity(entity);
  const uint32_t first = frame().top();
  const std::span<const Entry> list = state.family_entries(of, family);
  for (const bool hidden : {false, true}) {
    for (const Entry& entry : frame().top() == first ? list : list.first(0)) {
      if (family != no_id ||
          (state.is_own_entry(entry) && state.layout(state.instance(entry.instance)).hidden == hidden))
        SW_TRY(push_listed(state.instance_reference(entry.instance)));
    }
  }
  std::sort(thread.registers.begin() + first, thread.registers.begin() + frame().top(),
            [&](Value a, Value b) { return state.instance(index_of(a)).age > state.instance(index_of(b)).age; });
  count = frame().top() - first;
  return add_work(list.size());
}

Status Machine::not_stored(Id entity, Id row) {
  const Entity& of = state.entity(entity);
  return fail(Status::Fault,
              join(quote(state.rules->member(state.layout(of).rows[row].member).name), " is computed for ",
                   describe_type(*state.rules, {Type::Entity, of.kind}), ", so it cannot be assigned"));
}

Status Machine::misfit(std::string_view name, const Domain& domain, Value value) {
  return fail(Status::Fault, describe_misfit(name, domain, value));
}

Status Machine::store_member(const Instruction& in) {
  Id entity = no_id;
  SW_TRY(entity_at(in.b, in.y, entity));
  return in.opcode == Opcode::Store ? store(entity, in.x, registers()[in.a]) : refit(entity, in.x);
}

Status Machine::store(Id entity, Id row, Value value) {
  const Row& plan = state.layout(state.entity(entity)).rows[row];
  if (plan.stored == no_id) return store_cells(entity, row, value);
  const Definition& definition = *plan.definition;
  const Value asked = value;
  if (plan.pool != no_id) {
    // One that shifts or scales must have done so first.
    const PoolLayout& pool = state.layout(state.entity(entity)).pools[plan.pool];
    if (pool.last_top != no_id && !fits(state.entity(entity), pool)) SW_TRY(refit(entity, row));
    Value low = 0;
    Value high = 0;
    SW_TRY(pool_bounds(entity, pool, low, high));
    value = number::min(number::max(value, low), high);
  }
  if (definition.form == Form::Link) {
    if (!state.exists(value)) value = none;
    if (plan.tracked) return store_link(entity, plan, value);
  } else if (!definition.domain.admit(value)) {
    return misfit(state.rules->member(plan.member).name, definition.domain, value);
  }
  return store_amount(entity, plan, value, asked);
}

Status Machine::store_cells(Id entity, Id row, Value value) {
  const Member& member = state.rules->member(state.layout(state.entity(entity)).rows[row].member);
  if (!member.stores_cells()) return not_stored(entity, row);
  for (Id i = 0; i < member.cell_count; ++i)
    SW_TRY(store(entity, state.program->members[member.first_cell + i].row, value));
  return add_work(member.cell_count);
}

Status Machine::store_link(Id entity, const Row& plan, Value to) {
  const Value before = value_of(state.cell(state.entity(entity), plan.stored));
  const uint32_t writes = state.here().undos;
  SW_TRY(checked(state.write_link(entity, plan.member, to)));
  if (bits_of(before) == bits_of(to)) return Status::Ok;
  SW_TRY(add_work(8 * uint64_t{state.here().undos - writes}));
  if (!state.notices.wants(NoticeKind::Stored)) return Status::Ok;
  return announce_store(entity, plan.member, before, to, to);
}

// A value for every cell comes before those for one.
Status Machine::store_given(Id entity) {
  for (const bool cells : {false, true}) {
    for (const Argument& argument : given) {
      const Member& member = state.rules->member(argument.id);
      if (member.form != Form::Pool && (member.indexed != no_id) == cells)
        SW_TRY(store(entity, state.program->members[argument.id].row, argument.value));
    }
  }
  return Status::Ok;
}

Status Machine::store_instruction(const Instruction& in) {
  const Value value = registers()[in.a];
  Id instance = no_id;
  SW_TRY(instance_at(in.b, instance));
  if (in.opcode == Opcode::StoreField) return store_field(instance, in.x, value);
  const Instance& of = state.instance(instance);
  if (static_cast<Property>(in.x) == Property::Stacks) {
    SW_TRY(store_stacks(instance, value));
    return of.stacks == 0 ? pass_spent(instance) : Status::Ok;
  }
  Ticks left = 0;
  SW_TRY(to_duration(number::max(value, 0), left));
  SW_TRY(checked(state.set_ends(instance, state.now_of(of) + left) &&
                 state.note_named(instance, Instance::NamedRemaining)));
  return left == 0 && of.life == Life::Alive ? push_end(instance, EndReason::Expired) : Status::Ok;
}

Status Machine::set_stacks(Id instance, Value stacks) {
  SW_TRY(store_stacks(instance, stacks));
  return state.instance(instance).stacks == 0 ? run_pushed([&] { return pass_spent(instance); }) : Status::Ok;
}

Status Machine::set_remaining(Id instance, Ticks left) {
  SW_TRY(checked(state.set_ends(instance, left == never ? never : state.now_of(state.instance(instance)) + left)));
  return left == 0 ? end(instance, EndReason::Expired) : Status::Ok;
}

Status Machine::store_field(Id instance, Id field_id, Value value) {
  const FieldCode* code = field_code(state.instance(instance), field_id);
  const Field& parameter = state.rules->fields[field_id];
  if (!code || code->cell == no_id) {
    return fail_with(Status::Fault, [&effect = state.rules->effects[state.instance(instance).effect], &parameter] {
      return join(quote(effect.name), " fixes ", quote(parameter.name), ", so it cannot be assigned");
    });
  }
  if (parameter.domain.restricts() && !parameter.domain.admit(value))
    return misfit(parameter.name, parameter.domain, value);
  return checked(state.write_cell(instance, code->cell, bits_of(tidy(value))));
}

Status Machine::store_stacks(Id instance, Value stacks) {
  const Instance& of = state.instance(instance);
  const Formula& limit = state.layout(of).max_stacks;
  Value most = infinity;
  // The limit may read parameters that a pending instance has yet to fill in, so it is applied again on landing.
  if (limit.present() && (of.life != Life::Pending || !limit.chunk))
    SW_TRY(evaluate(limit, of.bearer, instance, {}, most));
  static constexpr Domain allowed{number_type, true, 0, limits::stacks};
  stacks = number::max(stacks, 0);
  if (number::whole(stacks) && most != infinity) stacks = number::max(number::min(stacks, number::floor(most)), 0);
  if (!allowed.admit(stacks)) return misfit("stacks", allowed, stacks);
  return checked(state.set_stacks(instance, static_cast<int32_t>(stacks)) &&
                 state.note_named(instance, Instance::NamedStacks));
}

}  // namespace sw
