// How a value came about, recorded by the code that computes it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "runtime/machine/machine.h"

namespace sw {

// For a roll, the least and the most that a number can be. For anything else both are the value.
struct Extent {
  Value low = 0;
  Value high = 0;

  [[nodiscard]] bool fixed() const { return bits_of(low) == bits_of(high); }
  [[nodiscard]] bool seen() const { return !is_nothing(low); }

  void widen(Value value) {
    value = tidy(value);
    *this = seen() ? Extent{number::min(low, value), number::max(high, value)} : Extent{value, value};
  }
};

inline constexpr Extent not_seen{nothing, nothing};

struct Explanation;

// Something that a formula read: a member, a parameter, a constant, a family, a query or a function's result.
struct Reading {
  std::string text;  // As the rules wrote it.
  Type type;
  Display display;
  Extent value;
  std::string draw;     // For a draw, with its arguments worked out: "triangular(1, 10)".
  Value entity = none;  // For a member: whose it is,
  Id member = no_id;
  std::vector<Value> context;
  std::shared_ptr<const Explanation> explanation;  // and, while depth remains, how it came about.
  const Expr* node = nullptr;                      // Of its text.
};

// What steps and modifiers have in common.
struct Contribution {
  std::string name;  // Of the step, the layer or the effect.
  std::string label;
  Change change = Change::Set;
  std::string formula;  // Empty for a layer, and for a modifier that the host made up.
  std::string condition;
  Location location;
  std::vector<Reading> inputs;
  bool applied = false;
  std::string why_not;
  Extent amount;  // The right-hand side as written. Known only if it applied.
  Extent before;
  Extent after;
};

// Its `before` and `after` are the layer's result with the modifiers up to this one.
struct ModifierLine : Contribution {
  Value instance = none;
  Value bearer = none;     // If it came by a path: whose it is.
  Id effect = no_id;       // no_id if the host made it up, or it stands in a kind's body.
  std::string parameters;  // "level = 3": those that differ from their defaults.
  int rank = -1;           // Among those in force.
  Extent signed_amount;    // What `each` sees,
  Extent counted;          // and what it makes of it.
  int stacks = 1;
  Ticks remaining = never;             // Of its phase, if it belongs to one.
  const Modifier* declared = nullptr;  // Null if the host made it up.
};

struct StepLine : Contribution {
  Id layer = no_id;
  std::vector<ModifierLine> modifiers;  // Those in force in the order they counted, then the others.
  const Step* declared = nullptr;
};

struct Explanation {
  Value entity = none;
  Id member = no_id;
  Form form = Form::Stat;
  std::vector<Value> context;
  Extent value;
  Extent base;
  std::string formula;  // Of the base. Empty for what is stored.
  Location location;
  std::vector<Reading> inputs;  // Of the base; for a pool, its bounds.
  std::vector<StepLine> steps;  // Layers without modifiers are left out.
  bool extents_exact = true;    // False if a roll had too many outcomes, and only each draw's ends were tried.
  const Definition* declared = nullptr;
};

// Says whether a member of an entity can be explained. One that cannot is left as a plain reading.
using Explainable = std::function<bool(Id entity, Id member)>;

// `depth` 1 explains the member alone; each further level explains what it read. Draws nothing from the generator.
Status explain(Machine& machine, Id entity, Id member, std::span<const Value> context, int depth, Explanation& out,
               const Explainable& explainable = {});

}  // namespace sw
