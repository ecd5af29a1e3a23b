// The stages of the search for the smallest change that meets some goals.
#pragma once

#include "analysis/solve/notebook.h"

namespace sw::solve {

struct Tuning {
  const Attempt* answer = nullptr;  // The nearest, if it misses. Null if no point had figures.

  // Every point was measured that could beat it: each smaller change, or all there are if it misses.
  bool proven = false;
};

// Without `spares_no_work`, it does not start on a proof that would take long.
Tuning tune(Notebook& notebook, bool spares_no_work);

}  // namespace sw::solve
