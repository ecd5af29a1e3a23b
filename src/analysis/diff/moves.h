// When two figures are the same, and how far apart they are if not.
#pragma once

#include "base/number.h"
#include "base/value.h"

namespace sw {

// Whether only rounding parts them. That goes by their size, so one in a billion is not two in a billion.
inline bool same_figure(double before, double after, bool is_chance = false) {
  const double size = number::max(std::fabs(before), std::fabs(after));
  // Terms that cancel leave dust where 0 was meant. A chance is a sum of products, and leaves none.
  const bool is_dust = !is_chance && size < 0x1p-40 && !(before > 0 && after > 0) && !(before < 0 && after < 0);
  return is_dust || std::fabs(after - before) <= number::min(size * 0x1p-27, number::tolerance(size));
}

// The move over the old size, or in `points` the move itself. Infinite from 0.
inline double share_moved(double before, double after, bool points) {
  if (points) return after - before;
  const bool from_zero = same_figure(before, 0) && !same_figure(after, 0);
  return from_zero || before == 0 ? std::copysign(infinity, after - before) : (after - before) / std::fabs(before);
}

// Whether one share is larger than another, by more than rounding.
inline bool exceeds(double share, double other) { return std::fabs(share) > std::fabs(other) * (1 + 0x1p-27); }

}  // namespace sw
