// Folding the modifiers that need no code: those of standard layers, whose amounts are constants or parameters.
#pragma once

#include "runtime/state/state.h"

namespace sw {

inline Value layer_result(LayerBase base, Value incoming, Value total, Value ceiling) {
  switch (base) {
    case LayerBase::Flat: return incoming + total;
    case LayerBase::Percent: return incoming * (1 + total);
    case LayerBase::Factor: return incoming * total;
    case LayerBase::Limits: return number::min(number::max(incoming, total), ceiling);
    case LayerBase::Override:
    case LayerBase::Sequence: break;
  }
  return total;
}

// Folds the entries from `first` up to `last_key` into `value`. False, with `value` untouched, if a modifier needs more
// or a result is not finite.
bool fold_codeless(const State& state, const Entity& entity, uint32_t first, uint32_t last_key, Value& value);

// Computes and caches a Row::bare_input. False as above.
bool fill_bare_input(State& state, const Entity& entity, Id member, Id row, Id stored, Value& result);

}  // namespace sw
