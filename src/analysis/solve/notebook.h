// All that a search has measured. Its stages only choose what to try: each answer and claim comes from here.
#pragma once

#include <functional>
#include <map>

#include "analysis/solve/dial.h"

namespace sw::solve {

// How one goal stands. A goal that is only true or false has the figure 1 or 0, and wants 1 or more.
struct Reading {
  double figure = 0;
  double low = 0;  // The figures that meet it. Either end may be infinite.
  double high = 0;
  bool met = false;

  friend bool operator==(const Reading&, const Reading&) = default;
};

struct Measurement {
  enum Sort : uint8_t {
    Measured,
    Faulted,  // The rules give no figure, so the goal is not met.
    Unknown,  // It took too much work to find out.
    Stopped,
  };

  Sort sort = Measured;
  std::vector<Reading> readings;
  double work = 0;  // In steps.
};

using Measure = std::function<Measurement(const Point&)>;

struct Attempt {
  Point point;
  std::vector<Reading> readings;
  // Two for each goal: how far it is above its low end, and below its high end, in proportion to the size of the goal.
  // One is negative just if the goal is missed on that side.
  std::vector<double> margins;
  bool met = true;
  double miss = 0;    // The sum of the squares of those that are negative.
  double change = 0;  // Its distance from the origins.

  // It meets the goals, or misses by less; or else it changes less.
  [[nodiscard]] bool beats(const Attempt& other) const;
  [[nodiscard]] bool misses_more_than(const Attempt& other) const;

  // The changes that are less than this one, by more than float noise, are less than this.
  [[nodiscard]] double change_to_beat() const { return change * (1 - 1e-15); }

  // The margin that this misses, if `other` misses the same goal on its other side. Otherwise -1.
  [[nodiscard]] int jumps_to(const Attempt& other) const;
};

class Notebook {
 public:
  Notebook(std::vector<Dial> dials_in, Measure measure, size_t most_tries);

  // Null if the point has no figures, or the search is over.
  const Attempt* attempt(const Point& point);

  [[nodiscard]] bool knows(const Point& point) const { return entries_.contains(point); }
  [[nodiscard]] bool is_snapped(const Point& point) const;
  [[nodiscard]] Point snapped(Point point) const;
  [[nodiscard]] bool is_solved() const { return best && best->met; }
  [[nodiscard]] bool is_over() const;

  // How many more tries there is room for, and that would take no more than this much work.
  [[nodiscard]] size_t tries_within(double work) const;
  [[nodiscard]] size_t tries() const { return entries_.size(); }

  // Those that differ from `point` in this dial alone, by its rising value.
  [[nodiscard]] std::vector<const Attempt*> along(const Point& point, size_t dial) const;

  // Whether whole values of a dial had figures, and others were tried and had none.
  [[nodiscard]] bool takes_only_whole(size_t dial) const;

  // Whether two tries that differ in this dial alone had other figures.
  [[nodiscard]] bool feels(size_t dial) const;

  std::vector<Dial> dials;
  Point origin;
  const Attempt* best = nullptr;  // If it misses, it is a snapped one.
  bool stopped = false;
  size_t faulted = 0;
  size_t unknown = 0;

 private:
  Attempt judge(const Point& point, std::vector<Reading> readings);

  Measure measure_;
  size_t most_tries_;
  double work_ = 0;
  std::vector<double> sizes_;         // Of each goal.
  std::map<Point, Attempt> entries_;  // One that has no figures has no readings.
};

}  // namespace sw::solve
