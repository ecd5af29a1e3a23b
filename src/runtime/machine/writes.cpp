// Instructions that write: statements, and stores into members and instances.
#include "base/text.h"
#include "rules/model/describe.h"
#include "runtime/machine/routines.h"

namespace sw {

Status Machine::perform_write(const Instruction& in) {
  Value* const r = registers();
  const uint32_t result = frame().base + in.a;
  Id index = no_id;
  switch (in.opcode) {
    case Opcode::Statement: return statement(in.y != 0);
    case Opcode::Settle: return push_routine(Routine::Settle, {});
    case Opcode::Store:
    case Opcode::Refit:
      SW_TRY(entity_at(in.b, in.y, index));
      return in.opcode == Opcode::Store ? store(index, in.x, r[in.a]) : refit(index, in.x);
    case Opcode::StoreField:
    case Opcode::StoreProperty: return store_instruction(in);
    case Opcode::NewEntity:
      if (index = state.new_entity(in.x); index == no_id) return out_of_memory();
      r[in.a] = state.entity_reference(index);
      SW_TRY(add_work(state.layout(state.entity(index)).rows.size()));
      return announce({.kind = NoticeKind::Created, .id = in.x}, index);
    case Opcode::Given: SW_TRY(entity_at(in.b, no_id, index)); return store_given(index);
    case Opcode::FillPools:
      SW_TRY(entity_at(in.a, no_id, index));
      // A bound may need an effect that is yet to come.
      if (const Status status = fill_new_pools(index, in); status != Status::Fault || in.y == 0) return status;
      break;
    case Opcode::NewInstance: {
      const Id bearer = state.find_entity(r[in.b]);
      if (bearer == no_id)
        return fail(Status::Fault, "there is no entity to apply this to: it is `none`, or was destroyed");
      SW_TRY(new_instance(in.x, bearer, r[in.c], index));
      r[in.a] = state.instance_reference(index);
      break;
    }
    case Opcode::Apply: return push_routine(Routine::Apply, {r[in.b], static_cast<Value>(in.x)}, result);
    case Opcode::Start: return push_start(r[in.b], routine::Whole);
    case Opcode::Emit: {
      if (index = state.find_entity(r[in.b]); index == no_id) {
        return fail(Status::Fault, "there is no entity to emit this on: it is `none`, or was destroyed");
      }
      const uint32_t first = frame().base + in.b + 2;
      SW_TRY(push_emit(in.x, index, first - 1));
      for (uint32_t i = 0; i + 2 < in.c; ++i) SW_TRY(push_listed(thread.registers[first + i]));
      break;
    }
    case Opcode::Gather: {
      SW_TRY(entity_at(in.b, no_id, index));
      Value count = 0;
      SW_TRY(gather(index, in.x, count));
      thread.registers[result] = count;
      break;
    }
    case Opcode::Take:
      for (r[in.a] = none; r[in.b] > 0 && !state.exists(r[in.a]); --r[in.b]) r[in.a] = pop_listed();
      if (!state.exists(r[in.a])) frame().next = frame().chunk->code.data() + in.x;
      return add_work(1);
    case Opcode::Remove:
      index = state.find_instance(r[in.b]);
      return index == no_id ? Status::Ok : push_end(index, EndReason::Removed);
    case Opcode::Destroy: return push_routine(Routine::Destroy, {r[in.b]});
    case Opcode::Call: return call_action(in);
    case Opcode::Wait: return wait(r[in.b]);
    case Opcode::Expect: return expect(in);
    case Opcode::Attempt: return attempt(in);
    case Opcode::Mean: return mean(in);
    default: return enter_routine(static_cast<Routine>(in.x));
  }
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
  std::copy_n(thread.registers.begin() + base + in.b, in.c, registers());
  return Status::Ok;
}

// Pushes a family's instances, or with no_id all of them, so that the oldest is popped first.
Status Machine::gather(Id entity, Id family, Value& count) {
  const Entity& of = state.entity(entity);
  const uint32_t first = frame().top();
  const std::span<const Entry> list = state.family_entries(of, family);
  for (const Entry& entry : list) {
    if (family != no_id || state.is_own_entry(entry)) SW_TRY(push_listed(state.instance_reference(entry.instance)));
  }
  std::sort(thread.registers.begin() + first, thread.registers.begin() + frame().top(),
            [&](Value a, Value b) { return state.instance(index_of(a)).age > state.instance(index_of(b)).age; });
  count = frame().top() - first;
  return add_work(list.size());
}

Status Machine::announce_wanted(Notice notice, Id entity, std::span<const Value> arguments) {
  if (!notice.place.source) notice.place = current_place();
  return checked(state.notify(notice, entity, arguments));
}

Status Machine::not_stored(Id entity, Id row) {
  const Entity& of = state.entity(entity);
  return fail(Status::Fault,
              join(quote(state.rules->members[state.layout(of).rows[row].member].name), " is computed for ",
                   describe_type(*state.rules, {Type::Entity, of.kind}), ", so it cannot be assigned"));
}

Status Machine::store(Id entity, Id row, Value value) {
  const Row& plan = state.layout(state.entity(entity)).rows[row];
  if (plan.stored == no_id) return not_stored(entity, row);
  const Definition& definition = *plan.definition;
  if (definition.form == Form::Pool) {
    SW_TRY(follow_top(entity, row));
    Value low = 0;
    Value high = 0;
    SW_TRY(pool_bounds(entity, row, low, high));
    value = number::min(number::max(value, low), high);
  }
  if (definition.form == Form::Link) {
    if (!state.exists(value)) value = none;
  } else if (!definition.domain.admit(value)) {
    return fail(Status::Fault, describe_misfit(state.rules->members[plan.member].name, definition.domain, value));
  }
  return store_amount(entity, row, value);
}

Status Machine::store_amount(Id entity, Id row, Value amount) {
  const Row& plan = state.layout(state.entity(entity)).rows[row];
  const Value before = value_of(state.cell(state.entity(entity), plan.stored));
  amount = tidy(amount);
  if (bits_of(before) == bits_of(amount)) return Status::Ok;
  SW_TRY(checked(state.write(entity, plan.stored, bits_of(amount))));
  if (!state.notices.wants(NoticeKind::Stored)) return Status::Ok;
  return announce({.kind = NoticeKind::Stored, .id = plan.member, .before = before, .after = amount}, entity);
}

Status Machine::store_given(Id entity) {
  for (const Argument& argument : given) {
    if (state.rules->members[argument.id].form == Form::Pool) continue;
    SW_TRY(store(entity, state.program->members[argument.id].row, argument.value));
  }
  return Status::Ok;
}

Status Machine::store_instruction(const Instruction& in) {
  const Value value = registers()[in.a];
  Id instance = no_id;
  SW_TRY(instance_at(in.b, instance));
  if (in.opcode == Opcode::StoreField) return store_field(instance, in.x, value);
  SW_TRY(static_cast<Property>(in.x) == Property::Stacks ? store_stacks(instance, value)
                                                         : store_remaining(instance, value));
  return push_end_if_spent(instance);
}

Status Machine::store_field(Id instance, Id field_id, Value value) {
  const FieldCode* code = field_code(state.instance(instance), field_id);
  const Field& parameter = state.rules->fields[field_id];
  if (!code || code->cell == no_id) {
    return fail(Status::Fault, join(quote(state.rules->effects[state.instance(instance).effect].name), " fixes ",
                                    quote(parameter.name), ", so it cannot be assigned"));
  }
  if (parameter.domain.restricts() && !parameter.domain.admit(value))
    return fail(Status::Fault, describe_misfit(parameter.name, parameter.domain, value));
  return checked(state.write_cell(instance, code->cell, bits_of(tidy(value))));
}

Status Machine::store_stacks(Id instance, Value stacks) {
  const Instance& of = state.instance(instance);
  const Formula& limit = state.layout(of).max_stacks;
  Value most = infinity;
  // The limit may read parameters that a pending instance has yet to fill in, so it is applied again on landing.
  if (limit.present() && (of.life != Life::Pending || !limit.chunk))
    SW_TRY(evaluate(limit, of.bearer, instance, {}, most));
  const Domain allowed{number_type, true, 0, limits::stacks};
  stacks = number::max(stacks, 0);
  if (number::whole(stacks) && most != infinity) stacks = number::max(number::min(stacks, number::floor(most)), 0);
  if (!allowed.admit(stacks)) return fail(Status::Fault, describe_misfit("stacks", allowed, stacks));
  return checked(state.set_stacks(instance, static_cast<int32_t>(stacks)) &&
                 state.note_named(instance, Instance::NamedStacks));
}

Status Machine::store_remaining(Id instance, Value units) {
  Ticks left = 0;
  SW_TRY(to_duration(number::max(units, 0), left));
  return checked(state.set_ends(instance, state.now() + left) && state.note_named(instance, Instance::NamedRemaining));
}

}  // namespace sw
