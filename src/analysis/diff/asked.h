// The user's own question, put to both packs.
#pragma once

#include "analysis/diff/probes.h"

namespace sw {

// It may leave out the entity, the axes or the columns. With none of them, only its steps are checked, and `options` is
// told what they do. Nothing after an error.
std::optional<OutcomeSet> compare_asked(const PackPair& packs, const Comparison& comparison, const SweepRequest& asked,
                                        const Progress& progress, ProbeOptions& options, Problems& problems);

// Rules text with each renamed word as `side` knows it.
std::string in_words_of(const Comparison& comparison, int side, std::string_view text);

}  // namespace sw
