// Whether a question can ever tell the time. If it cannot, states that differ only in their clock are the same.
#pragma once

#include "runtime/machine/machine.h"

namespace sw {

struct TimeUse {
  // `start` has yet to run.
  explicit TimeUse(const Machine& start);

  bool now = false;
  bool elapsed = false;
};

}  // namespace sw
