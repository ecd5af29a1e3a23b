#include "analysis/odds/explorer.h"

#include <optional>

#include "analysis/odds/enumerate.h"
#include "analysis/odds/sample.h"
#include "analysis/odds/summary.h"

namespace sw {

Status OddsExplorer::mean(Machine& start, uint64_t trials, double& result) {
  Odds odds;
  SW_TRY(explore(start, trials, odds));
  const std::vector<Odds::Mishap> objections = odds.objections();
  if (objections.empty()) {
    result = OddsSummary(odds).mean;
    return Status::Ok;
  }
  const Odds::Mishap& first = objections.front();
  if (!first.failure.place.source) return start.fail(first.status, first.failure.message, first.failure.hint);
  start.failure = first.failure;
  return first.status;
}

Status OddsExplorer::distribution(Machine& host, const Chunk& entry, std::span<const Value> variables, uint64_t trials,
                                  Odds& odds) {
  Machine start(host.state);
  start.operation_budget = host.operation_budget;
  start.firing_limit = host.firing_limit;
  Status status = start.start(entry, variables);
  if (status == Status::Ok) status = explore(start, trials, odds);
  if (status != Status::Ok) host.failure = start.failure;
  return status;
}

Status OddsExplorer::explore(Machine& start, uint64_t trials, Odds& odds) {
  odds = {};
  if (trials > 0) {
    if (inquiry_ && !inquiry_->spend(trials)) return inquiry_->fail(start);
    return sample(start, trials, options, odds);
  }
  std::optional<Inquiry> outermost;
  if (!inquiry_) inquiry_ = &outermost.emplace(options);
  start.explorer = this;
  const Status status = enumerate(start, *inquiry_, odds) ? Status::Ok : inquiry_->fail(start);
  if (outermost) inquiry_ = nullptr;
  return status;
}

}  // namespace sw
