// Whether a question can tell the time. If it cannot, states that differ only in their clock are the same.
#pragma once

#include "runtime/machine/machine.h"

namespace sw {

struct TimeUse {
  bool now = false;
  bool elapsed = false;
};

// Looks at all the code that the machine can come to, in this world and in what it may create.
TimeUse find_time_use(const Machine& machine);

}  // namespace sw
