// The values that a search may try.
#pragma once

#include <span>
#include <vector>

namespace sw::solve {

using Point = std::vector<double>;  // A value for each dial.

struct Dial {
  double low = 0;
  double high = 0;
  double step = 0;    // 0 if any number will do. If not, `high` is a whole number of steps from `low`.
  double origin = 0;  // What changes are measured from. It may lie outside the range.
  double zoom = 1;    // A power of ten, by which its grain is finer than usual.

  [[nodiscard]] double width() const { return high > low ? high - low : 1; }

  // Its step, or else the power of ten that answers near this value are rounded to if they can be.
  [[nodiscard]] double grain(double at) const;

  // The nearest value in range that is a whole number of grains, or is the origin or an end.
  [[nodiscard]] double snap(double value) const;

  // The same, but off the grain if the dial has no step.
  [[nodiscard]] double admit(double value) const;

  // About `parts` round values, and both ends, rising. A vast range also has some of each magnitude.
  [[nodiscard]] std::vector<double> marks(int parts) const;
};

// In a straight line, with each difference as a share of its dial's width.
double distance(std::span<const Dial> dials, const Point& a, const Point& b);

// The snapped points that are less than `within` from `centre`, nearest first, but no more than `most`.
std::vector<Point> points_around(std::span<const Dial> dials, const Point& centre, double within, size_t most);

double round_to_digits(double value, int digits);

}  // namespace sw::solve
