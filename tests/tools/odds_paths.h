// Playing every path of some code, die by die.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "base/random.h"
#include "runtime/state/status.h"

namespace sw {

// Gives each sequence of choices in turn, like an odometer.
class EveryPath : public Chooser {
 public:
  bool choose(const Draw& draw, double& outcome) override {
    if (draw.kind == DrawKind::Chance) {
      outcome = turn({1 - draw.probability, draw.probability});
    } else if (draw.kind == DrawKind::Pick) {
      outcome = turn({draw.weights.begin(), draw.weights.end()});
    } else if (draw.kind == DrawKind::Uniform) {
      outcome = static_cast<double>(draw.low) + evenly(draw.high - draw.low + 1);
    } else if (draw.kind == DrawKind::Triangular) {
      outcome = static_cast<double>(draw.low) + turn(slices_of_a_triangle(draw.high - draw.low + 1));
    } else if (draw.kind == DrawKind::Exploding) {
      outcome = 0;
      for (int64_t die = 0; die < draw.count; ++die) {
        double face = static_cast<double>(draw.high);
        for (int64_t more = 0; more <= draw.times && face == static_cast<double>(draw.high); ++more)
          outcome += face = 1 + evenly(draw.high);
      }
    } else {
      std::vector<double> faces(static_cast<size_t>(draw.count));
      for (double& face : faces) face = 1 + evenly(draw.high);
      std::ranges::sort(faces);
      if (draw.kind == DrawKind::KeepHighest) std::ranges::reverse(faces);
      outcome = std::accumulate(faces.begin(), faces.begin() + draw.keep, 0.0);
    }
    return true;
  }

  bool next() {
    while (!wheels_.empty() && ++wheels_.back().position == wheels_.back().size) wheels_.pop_back();
    used_ = 0;
    chance = 1;
    return !wheels_.empty();
  }

  double chance = 1;

 private:
  struct Wheel {
    size_t position;
    size_t size;
  };

  // The mean of two continuous numbers lies below x with the chance 2x², up to the middle.
  static std::vector<double> slices_of_a_triangle(int64_t count) {
    const auto below = [&](int64_t i) {
      const double x = static_cast<double>(i) / static_cast<double>(count);
      return x <= 0.5 ? 2 * x * x : 1 - 2 * (1 - x) * (1 - x);
    };
    std::vector<double> slices(static_cast<size_t>(count));
    for (int64_t i = 0; i < count; ++i) slices[static_cast<size_t>(i)] = below(i + 1) - below(i);
    return slices;
  }

  double evenly(int64_t count) { return turn(std::vector<double>(static_cast<size_t>(count), 1)); }

  double turn(const std::vector<double>& weights) {
    if (used_ == wheels_.size()) wheels_.push_back({0, weights.size()});
    const size_t position = wheels_[used_++].position;
    chance *= weights[position] / std::accumulate(weights.begin(), weights.end(), 0.0);
    return static_cast<double>(position);
  }

  std::vector<Wheel> wheels_;
  size_t used_ = 0;
};

// Faults and refusals are counted under these values.
inline double value_for(Status status) { return status == Status::Refused ? -1e300 : -2e300; }

}  // namespace sw
