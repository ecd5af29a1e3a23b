// The chance of every way that a formula can turn out, by following each draw or by playing it many times.
#pragma once

#include <functional>
#include <vector>

#include "runtime/machine.h"

namespace sw {

struct OddsProgress {
  uint64_t done = 0;   // States, or trials.
  uint64_t total = 0;  // Trials; 0 while following states, whose number is not known beforehand.
};

struct OddsOptions {
  static constexpr uint64_t default_states = 2'000'000;

  uint64_t max_states = default_states;
  unsigned threads = 0;  // For trials. 0 uses every core; the answer is the same for any number.
  uint64_t seed = 0;     // For trials.

  // Called now and then on the asking thread. Returning false cancels the question.
  std::function<bool(const OddsProgress&)> progress;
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

  std::vector<Outcome> outcomes;  // By rising value. A reference counts as 1 if it exists, or else 0.
  std::vector<Mishap> mishaps;    // The likeliest first.
  double never_ends = 0;
  double unresolved = 0;
  uint64_t states = 0;
  uint64_t trials = 0;  // 0 if every outcome was followed.
};

// Answers `odds()` and `mean()` for a machine whose `explorer` points to it.
class OddsExplorer : public Explorer {
 public:
  explicit OddsExplorer(OddsOptions options_in = {}) : options(std::move(options_in)) {}

  Status mean(Machine& start, uint64_t trials, double& result) override;

  // `start` is about to evaluate the formula, and its state is left as it was. Fails, with start.failure saying why,
  // only if the question outgrows its budget or is cancelled.
  Status distribution(Machine& start, uint64_t trials, Odds& odds);

  OddsOptions options;
};

}  // namespace sw
