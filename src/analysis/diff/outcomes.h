// What a change of rules does to the numbers: who gains, who loses, and by how much.
#pragma once

#include "analysis/diff/trials.h"

namespace sw {

struct Outcome {
  struct Case {
    std::vector<Point> where;  // On each of `axes`.
    Value before = 0;          // `nothing` if it faults or is refused.
    Value after = 0;
    double share = 0;  // The move over the old size. Infinite from 0, and between things that are not numbers.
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

  Tried tried = Tried::Asked;
  std::string who;
  std::string bearer;
  std::string effect;
  std::string moment;
  std::string stat;
  std::string title;
  std::array<Type, 2> types;
  Display display;

  std::vector<Axis> axes;  // Those that make a difference, with the points that both packs have.
  uint64_t cases = 0;
  double combinations = 1;
  bool exhaustive = true;

  Group rises;
  Group falls;
  Group same;
  Group differs;  // Not numbers, or failing in one pack only.
  Case largest;   // By share.
};

struct OutcomeSet {
  std::vector<Outcome> moved;        // Also what did not move, if the user asked for it by name.
  std::vector<std::string> unmoved;  // Stats whose rules changed, but that stayed the same in every case tried.

  struct Untried {
    std::string who;
    std::string reason;
  };
  std::vector<Untried> untried;
  std::vector<Untried> lost;  // Those of them that the user's own request spoilt, or that the old pack could compute.
};

// With anything in `asked` besides its steps, only that is compared. Nothing after an error.
std::optional<OutcomeSet> compare_outcomes(const std::array<std::shared_ptr<const Pack>, 2>& packs,
                                           const Comparison& comparison, const SweepRequest& asked,
                                           const Progress& progress, Problems& problems);

}  // namespace sw
