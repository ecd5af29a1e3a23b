// The chance of every way that a formula can turn out.
#pragma once

#include <optional>
#include <vector>

#include "analysis/progress.h"
#include "runtime/machine/machine.h"

namespace sw {

struct OddsOptions {
  static constexpr uint64_t default_states = 2'000'000;
  static constexpr uint64_t most_states = 200'000'000;
  static constexpr uint64_t most_trials = 10'000'000'000;

  uint64_t max_states = default_states;
  uint64_t seed = 0;  // For trials.
  Progress progress;
};

struct Odds {
  // An answer is exact while no more than this is unresolved.
  static constexpr double tolerance = 1e-12;

  struct Outcome {
    Value value = 0;
    double probability = 0;
  };

  // A fault or a refusal that can be reached. Those of one place are counted together.
  struct Mishap {
    Status status = Status::Fault;
    Failure failure;
    double probability = 0;
  };

  std::vector<Outcome> outcomes;  // By rising value. A reference counts as 1 if it exists, or else as 0.
  std::vector<Mishap> mishaps;    // The likeliest first.
  double never_ends = 0;
  double unresolved = 0;
  // False where values grow so fast that the outcomes left unresolved could move these by any amount.
  bool has_mean = true;
  bool has_deviation = true;
  uint64_t states = 0;
  uint64_t trials = 0;  // 0 if every outcome was followed.

  // Why there is no plain answer: each mishap, and never ending, with the chance of it. Empty if there is one.
  [[nodiscard]] std::vector<Mishap> objections() const;

  // Fails a machine with the first of those, if there is one.
  Status check(Machine& machine) const;
};

// A probability, never rounded to 0% or 100%. In a sentence: "66.08%", "99.9999%", "2.1e-09%". With the fixed decimals
// of a column: "12.50%", "<0.01%", ">99.99%".
std::string format_chance(double probability, std::optional<int> decimals = std::nullopt);

}  // namespace sw
