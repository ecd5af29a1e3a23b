#pragma once

#include <string>
#include <utility>
#include <vector>

namespace sw {

// The positions, rising on both sides, of a longest run of entries that two lists have in the same order. Of very long
// lists that differ throughout, only what they start and end with is found.
std::vector<std::pair<size_t, size_t>> common_run(const std::vector<std::string>& a, const std::vector<std::string>& b);

}  // namespace sw
