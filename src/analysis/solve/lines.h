// Searching along lines. Nothing here takes a goal to be smooth, or to move one way.
#pragma once

#include "analysis/solve/notebook.h"

namespace sw::solve {

// Closes in on each place between the two where a goal starts or stops being met.
void cross(Notebook& notebook, const Attempt& from, const Attempt& to);

// Tries about `parts` values of one dial, from `through` outwards, and crosses between them. If none will do, it looks
// into each dip of the miss.
void scan(Notebook& notebook, const Point& through, size_t dial, int parts);

// Takes back as much of the best change as can go without missing by more.
void take_back(Notebook& notebook);

}  // namespace sw::solve
