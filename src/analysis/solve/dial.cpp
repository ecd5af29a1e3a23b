#include "analysis/solve/dial.h"

#include <algorithm>
#include <cmath>
#include <queue>

#include "analysis/precision.h"
#include "base/text.h"
#include "base/value.h"

namespace sw::solve {
namespace {

constexpr int clean_digits = 14;

// The nearest first.
std::vector<double> values_around(const Dial& dial, double centre, size_t most) {
  std::vector<double> values{dial.snap(centre)};
  double below = values[0];
  double above = values[0];
  while (values.size() < most) {
    // Past 2^53, the next whole number is more than a step away.
    const double lower = dial.snap(std::min(below - dial.grain(below), std::nextafter(below, -infinity)));
    const double higher = dial.snap(std::max(above + dial.grain(above), std::nextafter(above, infinity)));
    if (lower == below && higher == above) break;
    const bool goes_down = higher == above || (lower != below && centre - lower <= higher - centre);
    values.push_back(goes_down ? below = lower : above = higher);
  }
  return values;
}

}  // namespace

double round_to_digits(double value, int digits) {
  return value == 0 ? 0 : std::copysign(parse_decimal(format_number(std::fabs(value), digits)).value_or(value), value);
}

double Dial::grain(double at) const {
  if (step > 0) return step;
  const double usual = std::min({width() / 10'000, 0.001, origin == 0 ? infinity : std::fabs(origin) / 100});
  return power_of_ten_below(std::max({usual / zoom, std::fabs(at) * 1e-12, 1e-300}));
}

double Dial::snap(double value) const {
  const double unit = grain(value);
  if (step == 0 && std::fabs(value - origin) < unit / 2) return std::clamp(origin, low, high);
  if (step == 0) return std::clamp(round_to_digits(std::round(value / unit) * unit, clean_digits), low, high);
  // Counted from near 0 where that is exact, since `low` may be too large to add a step to.
  const double start = step == std::floor(step) && low == std::floor(low) ? std::fmod(low, step) : low;
  const double stepped = start + std::round((value - start) / step) * step;
  if (std::fabs(stepped) < step * 1e-9) return std::clamp(0.0, low, high);
  return std::clamp(stepped == std::floor(stepped) ? stepped : round_to_digits(stepped, clean_digits), low, high);
}

double Dial::admit(double value) const { return step > 0 ? snap(value) : std::clamp(value, low, high); }

std::vector<double> Dial::marks(int parts) const {
  const double rough = width() / parts;
  const double power = power_of_ten_below(rough);
  const double gap = std::max(grain(std::max(-low, high)), power * (rough >= 5 * power   ? 5
                                                                    : rough >= 2 * power ? 2
                                                                                         : 1));
  std::vector<double> values{low, high};
  for (int i = 0; i <= static_cast<int>(width() / gap); ++i) values.push_back(snap((std::ceil(low / gap) + i) * gap));
  for (int digits = 6; std::pow(10.0, digits) < gap; digits += 3) {
    for (const double sign : {-1, 1}) values.push_back(snap(sign * std::pow(10.0, digits)));
  }
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

double distance(std::span<const Dial> dials, const Point& a, const Point& b) {
  double length = 0;  // The square of a share of a vast range would be 0.
  for (size_t i = 0; i < dials.size(); ++i) length = std::hypot(length, (a[i] - b[i]) / dials[i].width());
  return length;
}

std::vector<Point> points_around(std::span<const Dial> dials, const Point& centre, double within, size_t most) {
  std::vector<std::vector<double>> values;
  values.reserve(dials.size());
  for (size_t i = 0; i < dials.size(); ++i) values.push_back(values_around(dials[i], centre[i], most));
  const auto point_at = [&](const std::vector<size_t>& ranks) {
    Point point(dials.size());
    for (size_t i = 0; i < point.size(); ++i) point[i] = values[i][ranks[i]];
    return point;
  };

  using Entry = std::pair<double, std::vector<size_t>>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> waiting;
  const auto offer = [&](const std::vector<size_t>& ranks) {
    if (const double away = distance(dials, point_at(ranks), centre); away < within) waiting.emplace(away, ranks);
  };
  std::vector<Point> points;
  for (offer(std::vector<size_t>(dials.size())); !waiting.empty() && points.size() < most;) {
    std::vector<size_t> ranks = waiting.top().second;
    waiting.pop();
    points.push_back(point_at(ranks));
    // Each is reached in one way only: by raising its first rank that is not 0.
    for (size_t i = 0; i < ranks.size(); ++i) {
      if (++ranks[i] < values[i].size()) offer(ranks);
      if (--ranks[i] > 0) break;
    }
  }
  return points;
}

}  // namespace sw::solve
