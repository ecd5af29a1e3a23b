// What one exact question shares with the questions nested inside it: above all, its budget.
#pragma once

#include <string>

#include "analysis/odds/draws.h"
#include "analysis/odds/odds.h"
#include "analysis/odds/read_set.h"
#include "analysis/odds/sites.h"

namespace sw {

// What one die of a `throw` can show, rising, with the chances.
using Faces = std::vector<std::pair<Value, double>>;

// They are remembered by the key of the machine that works a die out.
struct KnownFaces {
  Census census;
  std::map<std::pair<uint64_t, uint64_t>, Faces> by_key;
  size_t count = 0;  // Of them all.
};

class Inquiry {
 public:
  // The rest of the budget grows with the number of states.
  static constexpr uint64_t transitions_per_state = 12;
  static constexpr uint64_t steps_per_state = 60;
  static constexpr uint64_t writes_per_state = 4;   // Along one path, since the journal holds them all.
  static constexpr uint64_t bytes_per_state = 100;  // For each of the stores of threads.
  static constexpr double cycle_effort_per_state = 2000;

  explicit Inquiry(const OddsOptions& options_in) : options(options_in) {}

  // Counts the machine's statements and restarts. False, like the two below, if the question must be given up.
  bool spend(uint64_t steps) {
    steps_ += steps;
    return steps_ < next_check_ || check();
  }
  bool outgrow(std::string_view detail);
  bool run_out_of_memory();
  bool run_out_of_work(const Failure& failure);

  [[nodiscard]] bool given_up() const { return status_ != Status::Ok; }
  Status fail(Machine& machine) const { return machine.fail(status_, message_, hint_); }

  const OddsOptions& options;
  Sites sites;
  FutureKeys keys{sites};
  DrawTables draws;
  KnownFaces faces;
  uint64_t states = 0;  // For the progress report.

 private:
  bool check();
  bool give_up(Status status, std::string message, std::string hint = {});

  uint64_t steps_ = 0;
  uint64_t next_check_ = 1 << 16;
  Status status_ = Status::Ok;
  std::string message_;
  std::string hint_;
};

}  // namespace sw
