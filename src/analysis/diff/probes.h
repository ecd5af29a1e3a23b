// Which questions to ask of both packs, so as to see all that a change moves.
#pragma once

#include <set>

#include "analysis/diff/claims.h"
#include "analysis/diff/outcomes.h"

namespace sw {

using Both = std::array<std::string, 2>;  // In the words of the old pack and of the new.

// An axis of values, with the points that both packs have.
struct Variable {
  Axis axis;  // As the new pack has it.
  Type old_type;
  std::vector<Value> old_values;  // Empty if they are the same.
  uint32_t usual = no_id;         // The point that is its default, if one is.
  bool stretched = false;         // Its last point is only a guess at a large value.
};

// An effect on one of a probe's entities.
struct Outfit {
  Both statement;
  std::string title;  // "foe with Plate"
};

// What reports call an effect: its title, unless it is `not shown`.
std::string effect_title(const Effect& effect);

// The same for an input.
std::string input_title(const Member& input);

// Statements that set a case up and return one value. They read their variables as `_0`, `_1` and so on.
struct Probe {
  Measure measure;
  Both stage;  // The entity that is `self`. It is made once, and put back after each case.
  Both script;
  std::vector<Variable> variables;
  Subjects subjects;
  std::vector<Outfit> outfits;
  std::array<size_t, 2> entities_end = {};  // Where in the script an outfit is put on.
  std::string loss_title;                   // For a change in something, if that never goes up.

  bool touched = true;       // False for an effect that only scales a change made elsewhere.
  bool rewritten = false;    // The stat's own rules changed, and not just what it depends on.
  bool pure = true;          // It shows all that its subjects do, since they are formulas.
  bool whole = true;         // Nothing but its variables can bear on its value.
  bool looks_up = false;     // Each case is a claim of its own, so a sample will not do.
  bool outfitted = false;    // It repeats another probe, with that one's outfits.
  bool waits = false;        // Time passes in it, and any number of handlers may run.
  bool requirement = false;  // It asks whether its effect can be applied, so a refusal is an answer.
};

// Says that a probe measures this declaration.
Probe titled(Probe probe, const Named& named, std::array<Type, 2> types);

struct ProbeOptions {
  // The user's own set-up.
  bool has_self = false;  // Its steps are about `self`, so they are run on each probe's first entity.
  std::set<Id> fixed;     // The members that they set, which are not varied.
  Both after;             // How long to wait. May be empty.

  // If given, only these claims are probed, and harder: numbers that have no range are tried at many values too.
  const std::set<Id>* doubts = nullptr;
};

std::vector<Probe> plan_probes(const Comparison& comparison, const Claims& claims, const ProbeOptions& options);

// The members and functions that give a chance: by their names, or because `chance` is asked of them.
std::set<const Named*> find_chances(const Rules& rules);

}  // namespace sw
