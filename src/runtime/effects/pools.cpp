// Pools: their bounds, their first amounts, and what they hold when their bounds move.
#include "rules/model/describe.h"
#include "runtime/machine/machine.h"

namespace sw {

Status Machine::pool_bounds(Id entity, Id row, Value& low, Value& high) {
  high = infinity;
  SW_TRY(read(entity, row + 1, entity, low));
  return state.layout(state.entity(entity)).rows[row].definition->high ? read(entity, row + 2, entity, high)
                                                                       : Status::Ok;
}

Status Machine::fill_new_pools(Id entity, const Instruction& in) {
  return fill_pools(entity, [&](const PoolLayout& pool) {
    const Id member = state.layout(state.entity(entity)).rows[pool.row].member;
    Value amount = nothing;
    for (uint32_t pair = in.b; pair < in.b + in.c; pair += 2) {
      if (registers()[pair] == member) amount = registers()[pair + 1];
    }
    for (const Argument& argument : in.x ? given : std::span<const Argument>()) {
      if (argument.id == member) amount = argument.value;
    }
    return fill_pool(entity, pool, amount);
  });
}

Status Machine::fill_pool(Id entity, const PoolLayout& pool, Value amount) {
  Value low = 0;
  Value high = 0;
  SW_TRY(pool_bounds(entity, pool.row, low, high));
  if (is_nothing(amount) && pool.starts.present()) SW_TRY(evaluate(pool.starts, entity, no_id, no_id, amount));
  if (is_nothing(amount)) amount = high == infinity ? low : high;
  amount = number::min(number::max(amount, low), high);
  const Row& plan = state.layout(state.entity(entity)).rows[pool.row];
  if (!plan.definition->domain.admit(amount)) {
    return fail(Status::Fault,
                describe_misfit(state.rules->members[plan.member].name, plan.definition->domain, amount));
  }
  return checked(state.write(entity, pool.row, bits_of(tidy(amount))) &&
                 (pool.last_top == no_id || state.write(entity, pool.last_top, bits_of(tidy(high)))));
}

// What a pool should hold, now that its bounds may have moved.
Status Machine::fitted_amount(Id entity, const PoolLayout& pool, Value& amount, Value& top) {
  Value low = 0;
  SW_TRY(pool_bounds(entity, pool.row, low, top));
  const Entity& of = state.entity(entity);
  amount = value_of(state.cell(of, pool.row));
  if (const Value last = pool.last_top == no_id ? top : value_of(state.cell(of, pool.last_top)); last != top) {
    const Definition& definition = *state.layout(of).rows[pool.row].definition;
    const Refit rule = top > last ? definition.on_raise : definition.on_lower;
    if (rule == Refit::Shift) amount += top - last;
    if (rule == Refit::Scale && last > low)
      amount = amount >= last ? top : low + (amount - low) * (top - low) / (last - low);
    if (!number::finite(amount)) return operator_fault(Op::Add, 0, 0);
    if (definition.domain.whole) amount = number::round(amount);
  }
  amount = number::min(number::max(amount, low), top);
  return Status::Ok;
}

Status Machine::refit(Id entity, Id row) {
  for (const PoolLayout& pool : state.layout(state.entity(entity)).pools) {
    if (pool.row != row) continue;
    Value amount = 0;
    Value top = 0;
    SW_TRY(fitted_amount(entity, pool, amount, top));
    SW_TRY(store_amount(entity, row, amount));
    if (pool.last_top != no_id) SW_TRY(checked(state.write(entity, pool.last_top, bits_of(tidy(top)))));
  }
  return Status::Ok;
}

}  // namespace sw
