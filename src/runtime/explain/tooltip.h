// What an effect does, line by line, for one bearer and one set of arguments.
#pragma once

#include <optional>

#include "runtime/explain/explain.h"

namespace sw {

struct TooltipLine {
  // What `id` is, if it is not no_id.
  enum Role : uint8_t {
    Parameter,    // A field.
    Modifier,     // A member or a cell.
    Aura,         // The effect that it gives.
    Time,         // The position of a phase.
    Charges,      // An event.
    While,        //
    Requirement,  //
    Slot,         // The slot.
    Exclusion,    // A family.
  };

  Role role = Parameter;
  Id id = no_id;
  Change change = Change::Set;
  Extent amount = not_seen;  // Stays so if it rests on the context or the target, or faults.
  std::string formula;
  std::string condition;
  std::vector<Argument> context;  // By the positions of the member's parameters.
  bool holds = true;
  std::string why_not;
  Value obstacle = none;  // The instance that is in the way.
  Place place;

  // Of an aura whose arguments are the same for all: those, and the modifiers of what it gives.
  std::optional<std::vector<Argument>> arguments;
  std::vector<TooltipLine> gift;

  std::string label;
  std::string shown;  // The amount alone.
  std::string text;
};

struct Tooltip {
  Id effect = no_id;  // no_id for a group of custom modifiers.
  int stacks = 1;
  Ticks remaining = never;  // The longest, if it is drawn.
  std::vector<TooltipLine> lines;
};

// For an instance that stands, or a pending one that has only its given arguments. Runs no handler, draws nothing from
// the generator, and leaves the state as it was.
Status make_tooltip(Machine& machine, Id instance, Tooltip& out);

// Fills in a line's label, `shown` and text from its other fields. For a modifier or an aura of the rules, `path` and
// `phase` say whom it reaches and when.
void word_line(const Rules& rules, Id effect, bool stands, const Path* path, int phase, TooltipLine& line);

// "+12%", "×1.5", "2 to 12".
std::string word_amount(const Rules& rules, Change change, Extent amount, Type type, Display display);

}  // namespace sw
