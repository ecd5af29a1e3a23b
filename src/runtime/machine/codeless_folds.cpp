#include "runtime/machine/codeless_folds.h"

namespace sw {
namespace {

// The commonest case, with no branch on what a modifier is. Gives a NaN if one needs more, and says if that is code.
[[gnu::always_inline]] inline Value fold_constants(const Program& program, const Entry* entry, const Entry* end,
                                                   uint32_t last_key, Value value, bool& needs_code) {
  needs_code = true;
  Shares totals{.flat = 0};
  for (const Shares* const all = program.shares.data(); entry != end && entry->key <= last_key; ++entry) {
    if (entry->item & custom_item) return nothing;
    totals.flat += all[entry->item].flat;
    totals.percent += all[entry->item].percent;
    totals.factor *= all[entry->item].factor;
  }
  needs_code = !number::finite(totals.percent);
  return (value + totals.flat) * (1 + totals.percent) * totals.factor;
}

// Standard layers whose amounts are constants or parameters. Gives a NaN if a modifier needs more.
[[gnu::noinline]] Value fold_plain(const State& state, const Entry* entry, const Entry* end, uint32_t last_key,
                                   Value value) {
  const ModifierCode* const codes = state.program->modifiers.data();
  while (entry != end && entry->key <= last_key && number::finite(value)) {
    const uint32_t key = entry->key;
    const auto base = static_cast<LayerBase>(keys::layer_of(key));
    Value total = base == LayerBase::Limits ? -infinity : truth(base == LayerBase::Factor);
    Value ceiling = infinity;
    for (const Entry* const winner = entry; entry != end && entry->key == key; ++entry) {
      if ((entry->item & custom_item) || !codes[entry->item].codeless) return nothing;
      const ModifierCode& code = codes[entry->item];
      const Value amount = signed_amount(
          code.change,
          code.cell == no_id ? code.amount.constant : value_of(state.cell(state.instance(entry->instance), code.cell)));
      if (base <= LayerBase::Percent) {
        total += amount;
      } else if (base == LayerBase::Factor) {
        total *= amount;
      } else if (base == LayerBase::Limits) {
        code.change == Change::AtLeast ? total = number::max(total, amount) : ceiling = number::min(ceiling, amount);
      } else if (entry == winner) {
        total = amount;
      }
    }
    value = layer_result(base, value, total, ceiling);
  }
  return value;
}

[[gnu::noinline]] bool fill_with_parameters(State& state, const Entity& entity, Id member, Id row, Id stored,
                                            Value& result) {
  const Value value = fold_plain(state, state.first_entry(entity, keys::modifier(member, 0)), state.entries_end(entity),
                                 keys::modifier(member, standard_layers - 1), state.stored(entity, stored));
  if (number::finite(value)) state.cache(entity, row, result = tidy(value));
  return number::finite(value);
}

}  // namespace

bool fold_codeless(const State& state, const Entity& entity, uint32_t first, uint32_t last_key, Value& value) {
  const Entry* const from = state.entries(entity).data() + first;
  bool needs_code = false;
  Value result = fold_constants(*state.program, from, state.entries_end(entity), last_key, value, needs_code);
  if (!number::finite(result) && !needs_code)
    result = fold_plain(state, from, state.entries_end(entity), last_key, value);
  if (number::finite(result)) value = result;
  return number::finite(result);
}

[[gnu::noinline]] bool fill_bare_input(State& state, const Entity& entity, Id member, Id row, Id stored,
                                       Value& result) {
  Value value = state.stored(entity, stored);
  if (state.has_modifiers(entity, row)) {
    bool needs_code = false;
    value = fold_constants(*state.program, state.first_entry(entity, keys::modifier(member, 0)),
                           state.entries_end(entity), keys::modifier(member, standard_layers - 1), value, needs_code);
    if (!number::finite(value)) [[unlikely]]
      return !needs_code && fill_with_parameters(state, entity, member, row, stored, result);
  }
  state.cache(entity, row, result = tidy(value));
  return true;
}

}  // namespace sw
