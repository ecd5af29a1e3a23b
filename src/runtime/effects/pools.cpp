// Pools: their bounds, their first amounts, and what they hold when their bounds move.
#include <utility>
#include "rules/model/describe.h"
#include "runtime/machine/machine.h"

namespace sw {

Status Machine::fill_new_pools(Id entity, const Instruction& in) {
  return fill_pools(entity, [&](const PoolLayout& pool) {
    const Id member = state.layout(state.entity(entity)).rows[pool.row].member;
    const auto pair = static_cast<uint32_t>(in.b + 2 * (&pool - state.layout(state.entity(entity)).pools.data()));
    Value amount = registers()[pair];
    for (const Id named : {state.rules->whole_member(member), member}) {
      for (const Argument& argument : in.x ? given : std::span<const Argument>()) {
        if (argument.id == named) amount = argument.value;
      }
    }
    return fill_pool(entity, pool, amount, frame().base + pair + 1);
  });
}

// A new entity's pools are filled several times. The register `last_start` has what the pool was last filled with, so
// that what a handler has done to it since is kept.
Status Machine::fill_pool(Id entity, const PoolLayout& pool, Value amount, uint32_t last_start) {
  Value low = 0;
  Value high = 0;
  SW_TRY(pool_bounds(entity, pool, low, high));
  const Row& plan = state.layout(state.entity(entity)).rows[pool.row];
  if (is_nothing(amount)) amount = pool.starts.constant;
  if (is_nothing(amount) && pool.starts.chunk) {
    SW_TRY(start(*pool.starts.chunk, {plan.context, plan.code->default_context.size()}, entity));
    SW_TRY(finish_nested(amount));
  }
  if (is_nothing(amount)) amount = high == infinity ? low : high;
  amount = number::min(number::max(amount, low), high);
  if (!plan.definition->domain.admit(amount)) {
    return misfit(state.rules->member(plan.member).name, plan.definition->domain, amount);
  }
  const Value held = state.stored(state.entity(entity), pool.row);
  if (pool.last_top != no_id) state.note_read(State::cell_of(state.entity(entity), pool.last_top));
  if (last_start != no_id) {
    const Value last = std::exchange(thread.registers[last_start], amount);
    if (!is_nothing(last) && held != last) amount = number::min(number::max(held + (amount - last), low), high);
  }
  return checked(state.write(entity, pool.row, bits_of(tidy(amount))) &&
                 (pool.last_top == no_id || state.write(entity, pool.last_top, bits_of(tidy(high)))));
}

// What a pool should hold, now that its bounds may have moved.
Status Machine::fitted_amount(Id entity, const PoolLayout& pool, Value& amount, Value& top) {
  Value low = 0;
  SW_TRY(pool_bounds(entity, pool, low, top));
  const Entity& of = state.entity(entity);
  amount = state.stored(of, pool.row);
  if (const Value last = pool.last_top == no_id ? top : state.stored(of, pool.last_top); last != top) {
    const Definition& definition = *state.layout(of).rows[pool.row].definition;
    const Refit rule = top > last ? definition.on_raise : definition.on_lower;
    const bool held_something = amount > low;
    if (rule == Refit::Shift) amount += top - last;
    if (rule == Refit::Scale && last > low)
      amount = amount >= last ? top : low + (amount - low) * (top - low) / (last - low);
    if (!number::finite(amount)) return operator_fault(Op::Add, 0, 0);
    if (definition.domain.whole) amount = number::round(amount);
    // Rounding must not empty it: a buff that wears off would kill.
    if (definition.domain.whole && rule == Refit::Scale && held_something) amount = number::max(amount, low + 1);
  }
  amount = number::min(number::max(amount, low), top);
  return Status::Ok;
}

Status Machine::refit(Id entity, Id row) {
  const PoolLayout& pool = state.layout(state.entity(entity)).pool_in(row);
  Value amount = 0;
  Value top = 0;
  SW_TRY(fitted_amount(entity, pool, amount, top));
  const Entity& of = state.entity(entity);
  SW_TRY(store_amount(entity, state.layout(of).rows[row], amount, value_of(state.cell(of, row))));
  return checked(pool.last_top == no_id || state.write(entity, pool.last_top, bits_of(tidy(top))));
}

}  // namespace sw
