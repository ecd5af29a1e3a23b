// What one exact question shares with the questions nested inside it: above all, its budget.
#pragma once

#include <string>

#include "analysis/odds/draws.h"
#include "analysis/odds/faces.h"
#include "analysis/odds/odds.h"
#include "analysis/odds/sites.h"

namespace sw {

class Inquiry {
 public:
  // The rest of the budget grows with the number of states.
  static constexpr uint64_t transitions_per_state = 30;
  static constexpr uint64_t steps_per_state = 60;
  static constexpr uint64_t bytes_per_state = 300;  // For the states, and again for the outcomes of one formula.
  static constexpr double arithmetic_per_state = 2000;

  explicit Inquiry(const OddsOptions& options_in) : options(options_in) {}

  // Counts statements, whether run or remembered, and outcomes tried. False, like the two below, if the question must
  // be given up.
  bool spend(uint64_t steps) {
    steps_ += steps;
    return steps_ < next_check_ || check();
  }
  bool outgrow(std::string_view detail);
  bool run_out_of_memory();
  bool run_out_of_work(const Failure& failure);

  [[nodiscard]] uint64_t most_bytes() const {
    return std::max(options.max_states * bytes_per_state, uint64_t{16} << 20);
  }
  [[nodiscard]] bool given_up() const { return status_ != Status::Ok; }
  Status fail(Machine& machine) const { return machine.fail(status_, message_, hint_); }

  const OddsOptions& options;
  Sites sites;
  DrawTables draws;
  Faces faces;
  uint64_t unwatched = 0;  // How many nested questions have worked on a copy of their world, where no read is noted.
  uint64_t states = 0;     // For the progress report.

 private:
  static constexpr uint64_t steps_per_check = 1 << 14;
  static constexpr uint64_t work_per_step = 16;

  bool check();
  bool give_up(Status status, std::string message, std::string hint = {});

  uint64_t steps_ = 0;
  uint64_t paid_steps_ = 0;
  uint64_t next_check_ = steps_per_check;
  Status status_ = Status::Ok;
  std::string message_;
  std::string hint_;
};

}  // namespace sw
