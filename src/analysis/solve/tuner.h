// The stages of the search for the smallest change that meets some goals.
#pragma once

#include "analysis/solve/notebook.h"

namespace sw::solve {

struct Tuning {
  const Attempt* answer = nullptr;  // The nearest, if it misses. Null if no point had figures.

  // Every point was measured that could beat it: each smaller change, or all there are if it misses.
  bool proven = false;
};

// With `spares_no_work`, it ends only with a proof or with the notebook's last try. Without, it starts nothing that
// would take long.
Tuning tune(Notebook& notebook, bool spares_no_work);

}  // namespace sw::solve
