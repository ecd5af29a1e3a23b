// Each kind of draw as a distribution.
#pragma once

#include <array>
#include <map>
#include <span>
#include <vector>

#include "base/random.h"

namespace sw {

// The chance of each number of successes in `count` tries.
void successes(size_t count, double probability, std::vector<double>& chances);

class DrawTables {
 public:
  // The chance of each outcome from draw.lowest() up, good until the next call. Empty if the draw has more than
  // `most` outcomes, or if working them out would take as long as following that many states.
  std::span<const double> chances(const Draw& draw, uint64_t most);

 private:
  std::map<std::array<int64_t, 4>, std::vector<double>> known_;
  size_t remembered_ = 0;
  std::vector<double> scratch_;
};

// Stops the machine at every draw, and keeps what it asked for.
class DrawCatcher : public Chooser {
 public:
  bool choose(const Draw& asked, double& outcome) override;

  Draw draw;

 private:
  std::vector<double> weights_;
};

}  // namespace sw
