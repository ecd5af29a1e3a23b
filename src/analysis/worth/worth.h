// What one more point of each input is worth to a formula, and where its breakpoints are.
#pragma once

#include "analysis/sweep/sweep.h"

namespace sw {

struct WorthQuestion {
  static constexpr uint64_t default_points = 100;
  static constexpr uint64_t most_points = 100'000;

  Setup setup;
  std::string formula;
  std::vector<std::string> inputs;   // If any are named, only those, with all their breakpoints.
  uint64_t points = default_points;  // How far to look each way.
};

struct InputWorth {
  // Values of the input for which the formula gives the same.
  struct Stretch {
    double first = 0;
    double last = 0;
    Value result = nothing;
    std::string failure;  // Why it has none.
  };

  const Member* member = nullptr;
  std::string name;  // As `--input` takes it: `strength`, `world.depth`.
  std::string title;
  double value = 0;
  double point = 1;  // 1, or 1% for a share, unless that is too much for its range or too little for its value.
  Display display;
  std::vector<Stretch> stretches;  // Rising. Unless the input was named, they may end one point into its neighbours.
  size_t present = 0;              // The one that holds `value`.
  bool reaches_bottom = false;     // They go on to the ends of the input's range.
  bool reaches_top = false;

  [[nodiscard]] const Stretch* previous() const { return present > 0 ? &stretches[present - 1] : nullptr; }
  [[nodiscard]] const Stretch* next() const {
    return present + 1 < stretches.size() ? &stretches[present + 1] : nullptr;
  }

  // Of one more point. `nothing` if there is no such point, or it has no result.
  [[nodiscard]] Value gain() const;
};

struct Worth {
  std::shared_ptr<const Pack> pack;
  std::string title;
  Display display;
  Value result = 0;
  bool in_full = false;
  std::vector<InputWorth> inputs;     // The largest gain first.
  std::vector<const Member*> unread;  // Nothing that the formula rests on reads these.
};

// Nothing after an error.
std::optional<Worth> find_worth(const std::shared_ptr<const Pack>& pack, const WorthQuestion& question,
                                const Progress& progress, Problems& problems);

}  // namespace sw
