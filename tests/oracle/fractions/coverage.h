// Counts how often each construct was written into a pack, and how often the model ran it.
#pragma once

#include <iosfwd>

#include "pack/constructs.h"

namespace oracle {

void wrote(Op op);
void wrote(Act act);
void wrote(Feature feature);

void ran(Op op);
void ran(Act act);
void ran(Feature feature);
void ran(Situation situation);

// What ran since the last of these counts only if the engine was then compared with it.
void keep_runs();
void drop_runs();

// Prints the counts, and gives whether none is 0.
bool report_coverage(std::ostream& out);

// The features that a layer's base, an `again` and a handler's trigger stand for are listed in those enums' order.
template <typename Enum>
Feature feature_from(Feature first, Enum which) {
  return static_cast<Feature>(static_cast<int>(first) + static_cast<int>(which));
}

}  // namespace oracle
