#include "analysis/odds/explorer.h"

#include <optional>

#include "analysis/odds/enumerate.h"
#include "analysis/odds/sample.h"
#include "analysis/odds/summary.h"

namespace sw {

Status OddsExplorer::mean(Machine& start, uint64_t trials, double& result) {
  Odds odds;
  SW_TRY(explore(start, trials, odds));
  return mean_of(odds, start, result);
}

Status OddsExplorer::mean_of(const Odds& odds, Machine& machine, double& result) {
  SW_TRY(odds.check(machine));
  if (!odds.has_mean) {
    return machine.fail(Status::Fault,
                        "this has no mean that can be found: its rarest outcomes are too large to leave out",
                        "cap it with `min`, or ask for the `odds` that it passes some value");
  }
  result = OddsSummary(odds).mean;
  return Status::Ok;
}

Status OddsExplorer::distribution(Machine& host, const Chunk& entry, std::span<const Value> variables, uint64_t trials,
                                  Odds& odds) {
  Machine start(host.state, host.budget.limits);
  Status status = start.start(entry, variables);
  if (status == Status::Ok) status = explore(start, trials, odds);
  if (status != Status::Ok) host.failure = start.failure;
  return status;
}

Status OddsExplorer::explore(Machine& start, uint64_t trials, Odds& odds) {
  odds = {};
  if (trials > 0) {
    if (inquiry_ && !inquiry_->spend(trials)) return inquiry_->fail(start);
    if (inquiry_) ++inquiry_->unwatched;
    return sample(start, trials, options, odds);
  }
  std::optional<Inquiry> outermost;
  if (!inquiry_) inquiry_ = &outermost.emplace(options);
  start.explorer = this;
  const Status status = markov::enumerate(start, *inquiry_, odds) ? Status::Ok : inquiry_->fail(start);
  if (outermost) inquiry_ = nullptr;
  return status;
}

}  // namespace sw
