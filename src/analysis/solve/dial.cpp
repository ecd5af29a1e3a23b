#include "analysis/solve/dial.h"

#include <algorithm>
#include <cmath>
#include <queue>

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
    const double lower = dial.snap(below - dial.grain());
    const double higher = dial.snap(above + dial.grain());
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

double Dial::grain() const {
  if (step > 0) return step;
  const double wanted = std::max(std::min(width() / 10'000, 0.001), std::max(-low, high) * 1e-12);
  return std::pow(10.0, std::floor(std::log10(wanted) + 1e-9));
}

double Dial::snap(double value) const {
  const double unit = grain();
  if (step == 0 && std::fabs(value - origin) < unit / 2) return std::clamp(origin, low, high);
  if (step == 0) {
    // Dividing by a whole power of ten gives the very number that its digits would.
    const double per_one = std::round(1 / unit);
    return std::clamp(tidy(unit < 1 ? std::round(value * per_one) / per_one : std::round(value / unit) * unit), low,
                      high);
  }
  const double stepped = low + std::round((value - low) / step) * step;
  if (std::fabs(stepped) < step * 1e-9) return std::clamp(0.0, low, high);
  return std::clamp(stepped == std::floor(stepped) ? stepped : round_to_digits(stepped, clean_digits), low, high);
}

double Dial::admit(double value) const { return step > 0 ? snap(value) : std::clamp(value, low, high); }

std::vector<double> Dial::marks(int parts) const {
  const double rough = width() / parts;
  const double power = std::pow(10.0, std::floor(std::log10(rough) + 1e-9));
  const double gap = std::max(grain(), power * (rough >= 5 * power ? 5 : rough >= 2 * power ? 2 : 1));
  std::vector<double> values{low, high};
  for (int i = 0; i <= static_cast<int>(width() / gap); ++i) values.push_back(snap((std::ceil(low / gap) + i) * gap));
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

double distance(std::span<const Dial> dials, const Point& a, const Point& b) {
  double sum = 0;
  for (size_t i = 0; i < dials.size(); ++i) {
    const double share = (a[i] - b[i]) / dials[i].width();
    sum += share * share;
  }
  return sum;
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
