// A node of the search tree: a build in the making, which stands for itself and for every way of going on from it.
#pragma once

#include <span>

#include "analysis/search/interval.h"
#include "analysis/search/problem.h"

namespace sw::search {

// Open choices that compete for one slot, or those that use none.
struct Run {
  uint32_t end = 0;  // In Subproblem::open.
  uint32_t room = 0;
};

struct Subproblem {
  Build build;           // Its points may not reach to every share yet.
  std::vector<Id> open;  // Choices that may still be added, run by run.
  std::vector<Run> runs;
  std::vector<Id> asleep;   // Open choices, sorted, that need not come next: that order is tried elsewhere.
  size_t room = 0;          // How many more it may take.
  double bound = infinity;  // On merit.
  double portion = 1;       // Of the whole search, for showing progress.

  // Only the builds in which this gate lies in the slice are meant. See Tangent::slices.
  Id sliced = no_id;
  Interval slice;

  // Where the last Tangent ended, for the next to start from.
  std::vector<double> prices;
  std::vector<double> guess;

  // Closes the choices for which `test` is true. It is given each one's position too.
  template <typename Test>
  void close_if(Test test) {
    uint32_t kept = 0;
    uint32_t next = 0;
    for (Run& run : runs) {
      for (; next < run.end; ++next) {
        if (run.room > 0 && !test(open[next], next)) open[kept++] = open[next];
      }
      run.end = kept;
    }
    open.resize(kept);
  }

  [[nodiscard]] bool sleeps(Id choice) const { return std::binary_search(asleep.begin(), asleep.end(), choice); }
  [[nodiscard]] bool has(Id choice) const {
    return std::find(build.choices.begin(), build.choices.end(), choice) != build.choices.end();
  }
};

// Finds the open choices that gain most together, within the room of each run and of the whole.
class Picker {
 public:
  struct Pick {
    double gain;
    uint32_t position;  // In Subproblem::open.
    uint32_t run;
  };

  // `gain` is given a position. Only gains above 0 are picked. The result is good until the next call.
  template <typename Gain>
  std::span<const Pick> best(const Subproblem& subproblem, Gain gain) {
    picks_.clear();
    uint32_t position = 0;
    for (uint32_t run = 0; run < subproblem.runs.size(); ++run) {
      const auto [end, room] = subproblem.runs[run];
      if (room == 1 || subproblem.room == 1) {
        Pick top{0, 0, run};
        for (; position < end; ++position) {
          if (const double next = gain(position); next > top.gain) top = {next, position, run};
        }
        if (top.gain > 0) picks_.push_back(top);
        continue;
      }
      const size_t first = picks_.size();
      for (; position < end; ++position) {
        if (const double next = gain(position); next > 0) picks_.push_back({next, position, run});
      }
      keep_best(first, room);
    }
    keep_best(0, subproblem.room);
    return picks_;
  }

 private:
  void keep_best(size_t first, size_t count) {
    if (picks_.size() - first <= count) return;
    const auto begin = picks_.begin() + static_cast<ptrdiff_t>(first);
    std::nth_element(begin, begin + static_cast<ptrdiff_t>(count), picks_.end(),
                     [](const Pick& a, const Pick& b) { return a.gain > b.gain; });
    picks_.resize(first + count);
  }

  std::vector<Pick> picks_;
};

}  // namespace sw::search
