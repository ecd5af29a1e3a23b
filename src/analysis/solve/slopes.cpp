#include "analysis/solve/slopes.h"

#include <algorithm>
#include <numeric>

#include "base/number.h"

namespace sw::solve {
namespace {

constexpr int most_rounds = 30;
constexpr int most_sweeps = 1'000;

using Slopes = std::vector<std::vector<double>>;  // Of each margin, over the whole width of each dial.

// A dial that makes no difference nearby keeps the slopes that it had from farther away.
void measure_slopes(Notebook& notebook, const Attempt& at, size_t dial, double span, Slopes& slopes) {
  const Dial& of = notebook.dials[dial];
  const double stride = std::max(span * of.width(), of.grain(at.point[dial]));
  for (const double way : {1.0, -1.0}) {
    Point point = at.point;
    point[dial] = of.admit(point[dial] + way * stride);
    const Attempt* other = notebook.attempt(point);
    if (!other || other->margins == at.margins) continue;
    for (size_t i = 0; i < slopes.size(); ++i) {
      if (number::finite(at.margins[i]))
        slopes[i][dial] = (other->margins[i] - at.margins[i]) * of.width() / (point[dial] - at.point[dial]);
    }
    return;
  }
}

// Hildreth's method: each plane in turn pushes the point just as far as it must, or lets go of an earlier push.
Point nearest_within_planes(const Notebook& notebook, const Attempt& at, const Slopes& slopes,
                            const std::vector<bool>& may_turn) {
  const std::vector<Dial>& dials = notebook.dials;
  std::vector<double> pushes(slopes.size());
  Point pushed = notebook.origin;
  const auto value = [&](size_t i) {
    return may_turn[i] ? std::clamp(pushed[i], dials[i].low, dials[i].high) : at.point[i];
  };
  double largest = 1;
  for (int sweep = 0; sweep < most_sweeps && largest > 1e-15; ++sweep) {
    largest = 0;
    for (size_t plane = 0; plane < slopes.size(); ++plane) {
      const std::vector<double>& slope = slopes[plane];
      const double steepness = std::inner_product(slope.begin(), slope.end(), slope.begin(), 0.0);
      if (steepness == 0 || !number::finite(steepness)) continue;
      double margin = at.margins[plane];
      for (size_t i = 0; i < dials.size(); ++i) margin += slope[i] * (value(i) - at.point[i]) / dials[i].width();
      const double push = std::max(-margin / steepness, -pushes[plane]);
      pushes[plane] += push;
      for (size_t i = 0; i < dials.size(); ++i) pushed[i] += push * slope[i] * dials[i].width();
      largest = std::max(largest, std::fabs(push) * std::sqrt(steepness));
    }
  }
  Point point(dials.size());
  for (size_t i = 0; i < dials.size(); ++i) point[i] = value(i);
  return point;
}

}  // namespace

const Attempt& follow_slopes(Notebook& notebook, const Attempt& from, const std::vector<bool>& may_turn) {
  const std::vector<Dial>& dials = notebook.dials;
  Slopes slopes(from.margins.size(), std::vector<double>(dials.size()));
  const Attempt* best = &from;
  const Attempt* at = &from;
  double span = 0.25;
  double reach = static_cast<double>(dials.size());  // The longest move, which shrinks when one has gone wrong.
  for (int round = 0; round < most_rounds; ++round) {
    for (size_t dial = 0; dial < dials.size(); ++dial) {
      if (may_turn[dial]) measure_slopes(notebook, *at, dial, span, slopes);
    }
    Point aim = nearest_within_planes(notebook, *at, slopes, may_turn);
    const double length = distance(dials, aim, at->point);
    for (size_t i = 0; i < dials.size() && length > 0; ++i)
      aim[i] = dials[i].admit(at->point[i] + (aim[i] - at->point[i]) * std::min(1.0, reach / length));
    const double moved = distance(dials, aim, at->point);
    if (moved < (at->met ? 1e-6 : 1e-14) || notebook.is_over()) break;

    const Attempt* next = notebook.attempt(aim);
    if (!next || (!at->met && next->misses_more_than(*at))) reach = moved / 2;
    if (!next) continue;
    if (next->beats(*best)) best = next;
    at = next;
    span = std::min(span, moved);
  }
  return *best;
}

}  // namespace sw::solve
