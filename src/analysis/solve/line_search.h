// Searches along one line, by Boost.Math. They give nothing back: the function remembers what it has seen.
#pragma once

#include <cstdint>
#include <functional>

namespace sw::solve {

using LineFunction = std::function<double(double)>;

// On 0..1, at whose ends `f` has opposite signs. It stops where `f` is 0, or once the root is held within `width`.
void close_in_on_root(const LineFunction& f, double width, uintmax_t most_steps);

// On 0..1, to about four digits.
void close_in_on_minimum(const LineFunction& f, uintmax_t most_steps);

}  // namespace sw::solve
