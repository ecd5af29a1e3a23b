// Turning several dials at once.
#pragma once

#include "analysis/solve/notebook.h"

namespace sw::solve {

// Again and again, takes the goals to be planes, and goes to the point nearest the origins that meets those. Slopes are
// measured across a wide span at first, so that the steps of a goal do not hide its trend. Gives the best that it met.
const Attempt& follow_slopes(Notebook& notebook, const Attempt& from, const std::vector<bool>& may_turn);

}  // namespace sw::solve
