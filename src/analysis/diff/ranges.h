// The values that a variable of a probe is tried at.
#pragma once

#include "analysis/diff/probes.h"

namespace sw {

Variable steps_of(double low, double high, double step, bool complete);

// A few numbers out of many. They are sorted, and repeats are dropped.
Variable some_numbers(std::vector<double> numbers);

// One term, and two with a bonus.
Variable some_dice();

// All that a value of both domains can be, if that is bounded and more than one thing. Of too many numbers it takes
// some from end to end, and those of `telling` that are in range.
std::optional<Variable> range_of(const Comparison& comparison, const std::array<Domain, 2>& domains,
                                 std::span<const double> telling = {});

// Notes which of its points is the default, if one is.
void mark_usual(Variable& variable, Value usual);

}  // namespace sw
