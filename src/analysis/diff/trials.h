// Which questions to ask of both packs, so as to see all that a change moves.
#pragma once

#include <array>

#include "analysis/diff/changes.h"
#include "analysis/sweep/sweep.h"

namespace sw {

enum class Tried : uint8_t { Kind, Preset, Effect, Asked };

struct Trial {
  Tried tried = Tried::Asked;
  std::array<SweepRequest, 2> requests;  // In the words of the old pack and of the new.

  std::string who;     // "hero with ring"
  std::string bearer;  // "Hero". Empty if the pack has but one kind.
  std::string effect;  // "Ring", when one is tried.
  std::string moment;  // "in phase 2". Empty for the start.
  std::string stat;    // With its title, for the one column of a question that nobody asked.
  std::string title;

  bool touched = true;     // False for an effect that only scales a change made elsewhere.
  bool rewritten = false;  // The stat's own rules changed, and not just what it depends on.
  bool slow = false;       // Each case follows odds, or lets time pass.
  bool complete = true;
};

// Each changed stat of each kind, preset and effect, over the ranges of the inputs that it depends on.
std::vector<Trial> plan_trials(const Comparison& comparison, const Setup& setup);

// The user's own question, which may leave out the entity, the axes or the columns. Nothing after an error.
std::optional<Trial> plan_asked_trial(const Comparison& comparison, const SweepRequest& asked,
                                      std::array<Sandbox*, 2> sandboxes, Problems& problems);

// Rules text with each renamed word as `side` knows it.
std::string in_words_of(const Comparison& comparison, int side, std::string_view text);

}  // namespace sw
