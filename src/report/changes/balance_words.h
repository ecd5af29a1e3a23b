// The figures of balance statements, for people and for programs.
#pragma once

#include "analysis/diff/balance.h"
#include "report/formats/document.h"
#include "report/json.h"

namespace sw {

// "`odds(duel(hero, foe))` for foe = crab: 71.2% → 48.21%, and now fails"
Line move_words(const BalanceChanges::Move& move);
std::string stop_words(const BalanceChanges::Stop& stop);

// In points for a percentage, or else over the old size. 0 unless both rules have the figure.
double share_of(const BalanceChanges::Move& move);

// Nothing if the packs have no balance statement.
void add_balance(Document& document, const BalanceChanges& changes);

Json figure_json(const BalanceFigure& figure);
Json balance_json(const BalanceChanges& changes);

}  // namespace sw
