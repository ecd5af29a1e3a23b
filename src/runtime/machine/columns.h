// Runs column code over the pages of a world. It only fills caches, with the bits that scalar code would give: a lane
// that it cannot finish is left invalid, and scalar code finds it later.
#pragma once

#include "runtime/machine/machine.h"

namespace sw {

// A bit for each lane of a page.
using LaneSet = uint32_t;

class ColumnRunner {
 public:
  explicit ColumnRunner(Machine& machine) : machine_(machine), state_(machine.state) {}

  // `first` is the index of the page's first entity.
  void fill(Id first, Id row, LaneSet wanted, int depth = 0);

 private:
  struct Page;

  void run_portably(Page& page);
  void run_with_avx2(Page& page);
  void run(Page& page);
  void need(Page& page, Id row, LaneSet missing);
  Value read_world(Page& page, Id row, LaneSet guarded);
  void fold(Page& page, const ColumnStep& step);
  bool by_lane(Page& page, const ColumnStep& step, LaneSet guarded);
  Value power(Value base, Value exponent);

  // A crowd raises a few bases to a few exponents.
  struct Power {
    uint64_t base = quiet_nan;
    uint64_t exponent = 0;
    Value result = 0;
  };

  Machine& machine_;
  State& state_;
  std::array<Power, 128> powers_{};
};

}  // namespace sw
