// Answers `odds()` and `mean()` for a machine whose `explorer` points to it.
#pragma once

#include <memory>

#include "analysis/odds/odds.h"

namespace sw {

class Inquiry;

class OddsExplorer : public Explorer {
 public:
  explicit OddsExplorer(OddsOptions options_in = {}) : options(std::move(options_in)) {}

  Status mean(Machine& start, uint64_t trials, double& result) override;

  // Fails the machine if there is no mean.
  static Status mean_of(const Odds& odds, Machine& machine, double& result);

  // Every outcome of a snippet's code, in a world that is left as it was; by sampling if `trials` is not 0. It fails
  // only if the question outgrows its budget or is cancelled, and `host.failure` then says so.
  Status distribution(Machine& host, const Chunk& entry, std::span<const Value> variables, uint64_t trials, Odds& odds);

  OddsOptions options;

 private:
  Status explore(Machine& start, uint64_t trials, Odds& odds);

  Inquiry* inquiry_ = nullptr;  // The outermost exact question, while there is one.
};

}  // namespace sw
