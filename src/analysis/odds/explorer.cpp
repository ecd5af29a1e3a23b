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

// Trials throw each die instead.
Faces OddsExplorer::spread(Machine& start) {
  constexpr size_t most_remembered_faces = size_t{1} << 20;
  constexpr size_t most_faces_of_a_pair = 64;
  if (!inquiry_ || !inquiry_->faces.census.take(start.state)) return {};
  KnownFaces& known = inquiry_->faces;
  const Digest key = inquiry_->keys.of(start, known.census);
  if (const auto found = known.by_key.find({key.low, key.high}); found != known.by_key.end()) return found->second;
  Faces faces = find_faces(start);
  // A formula that does not draw may be part of a cached stat, whose own frame has to do the reading.
  if (faces.size() == 1) faces.clear();
  // Each state carries the list of faces, so two large dice are better thrown one by one.
  const Frame& frame = start.thread.frames.back();
  const bool is_pair = start.thread.registers[frame.base + frame.next[-1].b] == 2;
  if (is_pair && faces.size() > most_faces_of_a_pair) faces.clear();
  if ((known.count += faces.size() + 4) > most_remembered_faces) {
    known.by_key.clear();
    known.count = faces.size();
  }
  return known.by_key[{key.low, key.high}] = std::move(faces);
}

Faces OddsExplorer::find_faces(Machine& start) {
  Odds odds;
  Faces faces;
  if (explore(start, 0, odds) != Status::Ok || !odds.objections().empty() || odds.unresolved > Odds::tolerance / 1000)
    return faces;
  for (const auto& [value, probability] : odds.outcomes) {
    if (!number::finite(value)) return {};
    if (!faces.empty() && number::equal(faces.back().first, value)) {
      faces.back().second += probability;
    } else if (probability > 0) {
      faces.emplace_back(value, probability);
    }
  }
  return faces;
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
