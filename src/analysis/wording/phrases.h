// Small pieces of sentences that reports share.
#pragma once

#include <string>
#include <vector>

#include "rules/model/rules.h"

namespace sw {

// A title in the middle of a sentence: "armor class", but still "Ring of Might bonus".
std::string in_sentence(std::string title);
inline std::string in_sentence(const Named& named) { return in_sentence(named.title()); }

std::string capitalized(std::string text);

std::string comma_list(const std::vector<std::string>& items);

// "a, b and c". Past `most` items it ends in "and 3 more".
std::string and_list(const std::vector<std::string>& items, size_t most = SIZE_MAX, std::string_view word = "and");

// Statements on one line.
std::string flattened(std::string_view lines);

// The number that a modifier's amount comes to when `effect` is applied with its defaults, if the amount is just a
// parameter. Otherwise null.
const Expr* default_amount(const Effect& effect, const Modifier& modifier);

// "phase 2", or the phase's own name.
std::string phase_title(const Rules& rules, const Effect& effect, int phase);

// As the rules spell them: "input", "pool".
std::string_view form_name(Form form);
std::string_view layer_base_name(LayerBase base);
std::string_view fold_name(Fold fold);
std::string_view order_name(const Layer& layer);

// What applying an effect again does: "renews its time".
std::string_view again_phrase(Again again);

}  // namespace sw
