// Which of one list are which of another, when both are in order of age and any may have changed.
#pragma once

#include <functional>
#include <utility>
#include <vector>

namespace sw {

// Positions in the two lists, rising on both sides. `unlike` gives 0 for equal items, and otherwise at most 1. Of
// thousands that differ, with thousands more on one side, the oldest are taken for one another.
std::vector<std::pair<size_t, size_t>> pair_in_order(size_t first, size_t second,
                                                     const std::function<double(size_t, size_t)>& unlike);

}  // namespace sw
