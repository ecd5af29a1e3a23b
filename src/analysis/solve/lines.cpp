#include "analysis/solve/lines.h"

#include <algorithm>

#include "analysis/solve/line_search.h"
#include "base/number.h"
#include "base/value.h"

namespace sw::solve {
namespace {

constexpr uintmax_t most_root_steps = 200;  // Most of them fall on a point that is known.
constexpr uintmax_t most_polishing_steps = 12;
constexpr uintmax_t most_dip_steps = 24;
constexpr size_t most_dips = 3;
constexpr double touching_miss = 1e-8;

class Segment {
 public:
  Segment(Notebook& notebook, Point from, Point to) : notebook_(notebook), from_(std::move(from)), to_(std::move(to)) {}

  const Attempt* at(double share, bool snaps = true) {
    if (share <= 0 || share >= 1) return notebook_.attempt(share <= 0 ? from_ : to_);
    Point point = from_;
    for (size_t i = 0; i < point.size(); ++i) {
      const double value = from_[i] + share * (to_[i] - from_[i]);
      if (from_[i] != to_[i]) point[i] = snaps ? notebook_.dials[i].snap(value) : notebook_.dials[i].admit(value);
    }
    return notebook_.attempt(point);
  }

  // The share of it in which no dial moves by more than one grain.
  [[nodiscard]] double grain() const {
    double share = 1;
    for (size_t i = 0; i < from_.size(); ++i) {
      const double least = from_[i] * to_[i] < 0 ? 0 : std::min(std::fabs(from_[i]), std::fabs(to_[i]));
      if (from_[i] != to_[i]) share = std::min(share, notebook_.dials[i].grain(least) / std::fabs(to_[i] - from_[i]));
    }
    return share;
  }

 private:
  Notebook& notebook_;
  Point from_;
  Point to_;
};

// For a goal that falls between two grains. A figure that stays as it was shows a jump, which no more digits will mend.
void polish(Notebook& notebook, const Attempt& from, const Attempt& to, size_t goal) {
  Segment segment(notebook, from.point, to.point);
  const auto off_centre = [&](const Attempt& at) { return at.margins[2 * goal] - at.margins[2 * goal + 1]; };
  close_in_on_root(
      [&](double share) {
        const Attempt* at = segment.at(share, false);
        if (!at || at->readings[goal].met) return 0.0;
        const bool is_flat = off_centre(*at) == off_centre(from) || off_centre(*at) == off_centre(to);
        return is_flat && share > 0 && share < 1 ? 0.0 : off_centre(*at);
      },
      0, most_polishing_steps);
}

bool may_improve(const Notebook& notebook, const Point& a, const Point& b) {
  const auto change = [&](const Point& point) { return distance(notebook.dials, point, notebook.origin); };
  return !notebook.is_solved() || std::min(change(a), change(b)) < notebook.best->change;
}

void look_into_dips(Notebook& notebook, const Point& through, size_t dial) {
  const std::vector<const Attempt*> line = notebook.along(through, dial);
  std::vector<size_t> dips;
  for (size_t i = 1; i + 1 < line.size(); ++i) {
    const bool is_crossed = line[i]->jumps_to(*line[i - 1]) >= 0 || line[i]->jumps_to(*line[i + 1]) >= 0;
    const bool is_lowest = line[i - 1]->misses_more_than(*line[i]) && !line[i]->misses_more_than(*line[i + 1]);
    if (is_lowest && !is_crossed && line.back()->misses_more_than(*line[i])) dips.push_back(i);
  }
  std::ranges::stable_sort(dips, {}, [&](size_t i) { return line[i]->miss; });
  dips.resize(std::min(dips.size(), most_dips));
  for (const size_t dip : dips) {
    const double worst = std::max(line[dip - 1]->miss, line[dip + 1]->miss);
    const Attempt* lowest = line[dip];
    const auto descend = [&](Segment segment, bool snaps) {
      close_in_on_minimum(
          [&](double share) {
            const Attempt* at = segment.at(share, snaps);
            if (at && at->beats(*lowest)) lowest = at;
            return at ? at->miss : worst;
          },
          most_dip_steps);
    };
    descend({notebook, line[dip - 1]->point, line[dip + 1]->point}, true);
    // A figure may just touch its goal, between two grains.
    const Dial& of = notebook.dials[dial];
    if (lowest->met || lowest->miss > touching_miss || of.step > 0) continue;
    std::array<Point, 2> ends = {lowest->point, lowest->point};
    for (const int side : {0, 1})
      ends[side][dial] = of.snap(ends[side][dial] + (2 * side - 1) * of.grain(lowest->point[dial]));
    descend({notebook, ends[0], ends[1]}, false);
  }
  const std::vector<const Attempt*> fuller =
      dips.empty() ? std::vector<const Attempt*>() : notebook.along(through, dial);
  for (size_t i = 1; i < fuller.size(); ++i) {
    if (may_improve(notebook, fuller[i - 1]->point, fuller[i]->point)) cross(notebook, *fuller[i - 1], *fuller[i]);
  }
}

void move_towards(Notebook& notebook, const Point& aim) {
  const Attempt& from = *notebook.best;
  Segment segment(notebook, from.point, aim);
  const auto side = [&](double share) {
    const Attempt* at = segment.at(share);
    return at && !at->misses_more_than(from) ? 1.0 : -1.0;
  };
  if (aim != from.point && side(1) < 0 && side(segment.grain()) > 0)
    close_in_on_root(side, segment.grain(), most_root_steps);
}

}  // namespace

void cross(Notebook& notebook, const Attempt& from, const Attempt& to) {
  Segment segment(notebook, from.point, to.point);
  for (size_t i = 0; i < from.margins.size(); ++i) {
    const bool is_twin = i % 2 == 1 && from.readings[i / 2].low == from.readings[i / 2].high;
    if (is_twin || (from.margins[i] < 0) == (to.margins[i] < 0)) continue;
    // The last on either side of the root.
    std::array<const Attempt*, 2> ends = {&from, &to};
    close_in_on_root(
        [&](double share) {
          const Attempt* at = segment.at(share);
          if (at) ends[(at->margins[i] < 0) != (from.margins[i] < 0)] = at;
          return at ? at->margins[i] : 0;
        },
        segment.grain(), most_root_steps);
    if (ends[0]->margins[i ^ 1] < 0 || ends[1]->margins[i ^ 1] < 0) polish(notebook, *ends[0], *ends[1], i / 2);
  }
}

void scan(Notebook& notebook, const Point& through, size_t dial, int parts) {
  const double middle = through[dial];
  std::vector<double> values = notebook.dials[dial].marks(parts);
  std::ranges::stable_sort(values, {}, [&](double value) { return std::fabs(value - middle); });
  const Attempt* first = notebook.attempt(through);
  std::array<const Attempt*, 2> inner = {first, first};  // The last with figures, below and above.
  Point point = through;
  for (const double value : values) {
    point[dial] = value;
    const Attempt*& last = inner[value > middle];
    if (value == middle || !may_improve(notebook, last ? last->point : point, point)) continue;
    const Attempt* next = notebook.attempt(point);
    if (last && next) cross(notebook, *last, *next);
    if (next) last = next;
  }
  if (!notebook.is_solved()) look_into_dips(notebook, through, dial);
}

void take_back(Notebook& notebook) {
  const Point home = notebook.snapped(notebook.origin);
  if (notebook.best && home.size() > 1) move_towards(notebook, home);
  for (size_t dial = 0; notebook.best && dial < home.size(); ++dial) {
    Point aim = notebook.best->point;
    aim[dial] = home[dial];
    move_towards(notebook, aim);
  }
}

}  // namespace sw::solve
