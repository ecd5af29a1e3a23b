// Steers a roll through each way that it can go, one run at a time, to find its extents.
#pragma once

#include <vector>

#include "base/random.h"

namespace sw {

class Outcomes : public Chooser {
 public:
  bool choose(const Draw& draw, double& outcome) override {
    std::vector<int64_t> possible;
    for (int64_t i = 0; draw.kind >= DrawKind::Chance && i <= draw.high; ++i) {
      const double yes = i == 1 ? draw.probability : 1 - draw.probability;
      if ((draw.kind == DrawKind::Pick ? draw.weights[static_cast<size_t>(i)] : yes) > 0) possible.push_back(i);
    }
    const int64_t span = draw.highest() - draw.lowest();
    if (possible.empty() && ends_only_) possible = {draw.lowest(), draw.highest()};
    // A roll that can go on for ever, such as an exploding die, is cut short by taking the other way.
    const bool deep = depth_ >= most_draws;
    if (depth_ == path_.size())
      path_.push_back({0, deep ? 1 : (possible.empty() ? span + 1 : static_cast<int64_t>(possible.size()))});
    const int64_t taken = path_[depth_++].taken;
    cut_short_ |= deep;
    outcome = static_cast<double>(possible.empty() ? draw.lowest() + taken : possible[static_cast<size_t>(taken)]);
    if (deep) outcome = Generator(depth_).sample(draw);
    if (ends_only_ && runs_ == 0 && !deep) outcome = static_cast<double>(possible.back());
    return true;
  }

  // Prepares the next run. False when there is none.
  bool next() {
    depth_ = 0;
    double ways = 1;
    for (const Choice& choice : path_) ways *= static_cast<double>(choice.count);
    if (!ends_only_ && (++runs_ > most_runs || ways > most_runs)) {
      // Too many: one run with every draw at its highest, then only the ends of each.
      ends_only_ = true;
      runs_ = 0;
      path_.clear();
      return true;
    }
    if (ends_only_ && runs_++ == 0) {
      path_.clear();
      return true;
    }
    while (!path_.empty() && ++path_.back().taken == path_.back().count) path_.pop_back();
    return !path_.empty() && runs_ <= most_runs;
  }

  [[nodiscard]] bool complete() const { return !ends_only_ && !cut_short_; }

 private:
  struct Choice {
    int64_t taken;
    int64_t count;
  };

  static constexpr int most_runs = 4096;
  static constexpr size_t most_draws = 64;

  std::vector<Choice> path_;
  size_t depth_ = 0;
  int runs_ = 0;
  bool ends_only_ = false;
  bool cut_short_ = false;
};

}  // namespace sw
