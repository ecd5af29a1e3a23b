#include "analysis/solve/notebook.h"

#include <algorithm>

#include "analysis/precision.h"
#include "base/number.h"

namespace sw::solve {
namespace {

// What stands for "just inside" or "just outside", where the language's own comparison has had the last word.
constexpr double hair = 1e-13;

// With no figure by then, the question is more likely at fault than the values.
constexpr size_t most_fruitless_tries = 50;

double size_of(const Reading& reading) {
  double size = 0;
  for (const double end : {reading.low, reading.high})
    size = number::finite(end) ? std::max(size, std::fabs(end)) : size;
  if (size > 0) return size;
  // Beside a goal of 0, a small figure that meets it may be mere noise.
  return reading.met || reading.figure == 0 ? std::max(1.0, std::fabs(reading.figure)) : std::fabs(reading.figure);
}

}  // namespace

bool Attempt::misses_more_than(const Attempt& other) const {
  if (met || other.met) return !met;
  if (miss > other.miss * (1 + 1e-9) || other.miss > miss * (1 + 1e-9)) return miss > other.miss;
  // Figures that are tiny beside their goal all miss by the whole of it, and yet one is nearer.
  int farther = 0;
  for (size_t i = 0; i < margins.size(); ++i) {
    const Reading& mine = readings[i / 2];
    const Reading& theirs = other.readings[i / 2];
    if (margins[i] < 0 && other.margins[i] < 0 && mine.low == theirs.low && mine.high == theirs.high &&
        !is_same_figure(mine.figure, theirs.figure))
      farther += (mine.figure < theirs.figure) == (i % 2 == 0) ? 1 : -1;
  }
  return farther > 0;
}

bool Attempt::beats(const Attempt& other) const {
  return other.misses_more_than(*this) || (!misses_more_than(other) && change < other.change_to_beat());
}

int Attempt::jumps_to(const Attempt& other) const {
  for (size_t i = 0; i < margins.size(); ++i) {
    if (margins[i] < 0 && other.margins[i ^ 1] < 0) return static_cast<int>(i);
  }
  return -1;
}

Notebook::Notebook(std::vector<Dial> dials_in, Measure measure, size_t most_tries)
    : dials(std::move(dials_in)), measure_(std::move(measure)), most_tries_(most_tries) {
  for (const Dial& dial : dials) origin.push_back(dial.origin);
}

bool Notebook::is_over() const {
  return stopped || tries() >= most_tries_ || (sizes_.empty() && tries() >= most_fruitless_tries);
}

const Attempt* Notebook::attempt(const Point& point) {
  auto entry = entries_.find(point);
  if (entry == entries_.end()) {
    if (is_over()) return nullptr;
    Measurement measured = measure_(point);
    stopped = measured.sort == Measurement::Stopped;
    if (stopped) return nullptr;
    work_ += measured.work;
    faulted += measured.sort == Measurement::Faulted;
    unknown += measured.sort == Measurement::Unknown;
    entry = entries_
                .emplace(point, measured.sort == Measurement::Measured ? judge(point, std::move(measured.readings))
                                                                       : Attempt())
                .first;
  }
  const Attempt& found = entry->second;
  if (found.readings.empty()) return nullptr;
  if ((!best || found.beats(*best)) && (found.met || is_snapped(point))) best = &found;
  return &found;
}

Attempt Notebook::judge(const Point& point, std::vector<Reading> readings) {
  for (size_t i = sizes_.size(); i < readings.size(); ++i) sizes_.push_back(size_of(readings[i]));
  Attempt judged{.point = point, .readings = std::move(readings), .change = distance(dials, point, origin)};
  for (size_t i = 0; i < sizes_.size(); ++i) {
    const auto& [figure, low, high, met] = judged.readings[i];
    double above = (figure - low) / sizes_[i];
    double below = (high - figure) / sizes_[i];
    double& tighter = above <= below ? above : below;
    tighter = met ? std::max(tighter, hair) : std::min(tighter, -hair);
    if (met && low == high) above = below = 0;
    judged.margins.insert(judged.margins.end(), {above, below});
    judged.met &= met;
    if (!met) judged.miss += tighter * tighter;
  }
  return judged;
}

Point Notebook::snapped(Point point) const {
  for (size_t i = 0; i < dials.size(); ++i) point[i] = dials[i].snap(point[i]);
  return point;
}

bool Notebook::is_snapped(const Point& point) const { return snapped(point) == point; }

size_t Notebook::tries_within(double work) const {
  if (is_over()) return 0;
  const double each = std::max(1.0, work_ / static_cast<double>(std::max<size_t>(tries(), 1)));
  return static_cast<size_t>(std::min(work / each, static_cast<double>(most_tries_ - tries())));
}

std::vector<const Attempt*> Notebook::along(const Point& point, size_t dial) const {
  std::vector<const Attempt*> line;
  Point moved = point;
  for (const auto& [at, found] : entries_) {
    moved[dial] = at[dial];
    if (at == moved && !found.readings.empty()) line.push_back(&found);
  }
  return line;
}

bool Notebook::takes_only_whole(size_t dial) const {
  bool tried_others = false;
  for (const auto& [at, found] : entries_) {
    if (at[dial] == std::floor(at[dial])) continue;
    if (!found.readings.empty()) return false;
    tried_others = true;
  }
  return tried_others && best;
}

bool Notebook::feels(size_t dial) const {
  std::map<Point, const Attempt*> firsts;
  for (const auto& [at, found] : entries_) {
    Point others = at;
    others[dial] = 0;
    if (firsts.try_emplace(std::move(others), &found).first->second->readings != found.readings) return true;
  }
  return false;
}

}  // namespace sw::solve
