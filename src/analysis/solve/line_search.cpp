#include "analysis/solve/line_search.h"

#include <boost/math/tools/minima.hpp>
#include <boost/math/tools/toms748_solve.hpp>

namespace sw::solve {

void close_in_on_root(const LineFunction& f, double width, uintmax_t most_steps) {
  const double first = f(0);
  const double last = f(1);
  if (first == 0 || last == 0 || (first < 0) == (last < 0)) return;
  const auto is_narrow = [&](double low, double high) { return high - low <= width; };
  boost::math::tools::toms748_solve(f, 0.0, 1.0, first, last, is_narrow, most_steps);
}

void close_in_on_minimum(const LineFunction& f, uintmax_t most_steps) {
  constexpr int bits = 16;
  boost::math::tools::brent_find_minima(f, 0.0, 1.0, bits, most_steps);
}

}  // namespace sw::solve
