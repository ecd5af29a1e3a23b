// The best builds so far. They have one fixed order, so the outcome does not depend on which is found first.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <set>

#include "analysis/search/problem.h"

namespace sw::search {

// A merit without its last few bits, so that float noise does not decide between builds. It never falls as merit rises.
double grade_of(double merit);

// No merit below the result has this grade or a better one.
double least_merit_for(double grade);

struct Ranked {
  Ranked(Build build_in, double score_in, double sign);

  // Higher grade first; then fewer effects, more points on earlier inputs, earlier choices, and the earlier order.
  [[nodiscard]] bool operator<(const Ranked& other) const;

  Build build;
  std::vector<Id> sorted;  // Its choices.
  double score;
  double grade;
};

// Any thread may call it.
class Ranking {
 public:
  explicit Ranking(size_t length) : length_(length) {}

  // Of builds that differ only in order, the best is kept.
  void offer(const Ranked& entry);

  // Moves on with each change.
  [[nodiscard]] uint64_t version() const { return version_.load(std::memory_order_acquire); }

  // The one to beat, once the ranking is full.
  [[nodiscard]] std::optional<Ranked> last() const;
  [[nodiscard]] std::optional<Ranked> first() const;
  [[nodiscard]] std::vector<Ranked> all() const;

 private:
  using Contents = std::pair<std::vector<int>, std::vector<Id>>;

  size_t length_;
  mutable std::mutex mutex_;
  std::set<Ranked> entries_;
  std::map<Contents, std::set<Ranked>::iterator> by_contents_;
  std::atomic<uint64_t> version_ = 0;
};

}  // namespace sw::search
