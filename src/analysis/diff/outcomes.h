// What a change of rules does to the numbers: who gains, who loses, and by how much.
#pragma once

#include "analysis/diff/changes.h"
#include "analysis/sweep/sweep.h"

namespace sw {

enum class Tried : uint8_t { Kind, Preset, Effect, Call, Asked };

// What is compared.
struct Measure {
  Tried tried = Tried::Asked;
  std::string who;     // "hero with ring"
  std::string bearer;  // "Hero". Empty if the pack has but one kind.
  std::string effect;  // "Ring", when one is tried.
  std::string moment;  // "in phase 2". Empty for the start.
  std::string stat;
  std::string title;
  std::array<Type, 2> types;
  Display display;
  bool chance = false;  // Between 0 and 1, it moves by points.
  bool hidden = false;  // The stat, or who has it, is `not shown`.

  std::vector<std::string> held;  // The inputs that it rests on, but that were left at their defaults.
  bool partial = false;           // More bears on it than these and its axes.
};

// With more axes, a case is told by where it departs from the defaults.
inline constexpr size_t most_axes_told = 4;

struct Outcome : Measure {
  struct Case {
    std::vector<Point> where;  // On each of `axes`.
    std::vector<bool> usual;   // Whether each of those is the default.
    Value before = 0;          // `nothing` if it faults or is refused.
    Value after = 0;
    double share = 0;     // The move over the old size. Infinite from 0, and between things that are not numbers.
    bool points = false;  // It is a chance, and its share is just the move.
  };

  // The cases that went one way.
  struct Group {
    static constexpr size_t most_listed = 10;

    uint64_t count = 0;
    Case most;                 // That moved farthest.
    std::vector<Case> listed;  // The first few.

    // For each axis, the first and last of its points that are in the group, and how many of its points are.
    struct Span {
      Point first;
      Point last;
      size_t points = 0;
    };
    std::vector<Span> spans;
  };

  std::vector<Axis> axes;  // Those that make a difference, with the points that both packs have.
  uint64_t cases = 0;
  double combinations = 1;
  bool complete = true;    // Each combination of all that those axes can be was tried.
  bool exhaustive = true;  // So was all else that it rests on.
  uint64_t digest = 0;     // Of the figures of all the cases that moved.

  Group rises;
  Group falls;
  Group same;
  Group differs;  // Not numbers, or failing in one pack only.
  Case largest;   // By share.
};

struct OutcomeSet {
  std::vector<Outcome> moved;         // Also what did not move, if the user asked for it by name.
  std::vector<std::string> unmoved;   // Stats whose rules changed, but that stayed the same in every case tried.
  std::vector<std::string> reshaped;  // Those that are drawn otherwise, with the same mean.

  struct Untried {
    std::string who;
    std::string reason;
    bool hidden = false;
  };
  std::vector<Untried> untried;

  struct Unmeasured {
    Id change;  // In Comparison::changes.
    std::string reason;
  };
  std::vector<Unmeasured> unmeasured;
  bool asked = false;  // Only the user's own question was put, so `unmeasured` has only what that overrides.
};

using PackPair = std::array<std::shared_ptr<const Pack>, 2>;

// With anything in `asked` besides its steps, only that is compared. Nothing after an error.
std::optional<OutcomeSet> compare_outcomes(const PackPair& packs, const Comparison& comparison,
                                           const SweepRequest& asked, const Progress& progress, Problems& problems);

}  // namespace sw
