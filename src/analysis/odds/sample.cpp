#include "analysis/odds/sample.h"

#include <algorithm>
#include <memory>

#include "analysis/odds/endings.h"
#include "analysis/odds/explorer.h"
#include "base/text.h"

namespace sw {
namespace {

constexpr uint64_t most_batches = 1 << 20;

// One thread's world, and its count of each ending.
class Player : public Chooser {
 public:
  Player(const Machine& start, const OddsOptions& options, uint64_t memory_limit)
      : start_(start),
        state_(*start.state.rules, *start.state.program, {}, memory_limit),
        machine_(state_, start.budget.limits),
        nested_({.max_states = options.max_states, .seed = options.seed, .progress = {.threads = 1}}) {
    machine_.chooser = this;
    machine_.explorer = &nested_;
  }

  [[nodiscard]] bool copy_world() { return state_.copy_from(start_.state); }

  // False if the trial reached a limit, which the others would most likely reach too, and as slowly.
  bool play(uint64_t trial) {
    generator_ = Generator(scramble(scramble(nested_.options.seed) + trial));
    machine_.begin_call();
    const Bookmark before = state_.open();
    Value result = 0;
    const Status status = machine_.thread.copy_from(start_.thread) ? machine_.resume(result) : machine_.out_of_memory();
    const Id ending = endings.number(machine_, status, result);
    state_.roll_back(before);
    if (ending == counts.size()) {
      counts.push_back(0);
      first_trials.push_back(trial);
    }
    ++counts[ending];
    if (status != Status::Budget && status != Status::Memory) return true;
    stuck = {trial, status, machine_.failure};
    return false;
  }

  bool choose(const Draw& draw, double& outcome) override {
    outcome = generator_.sample(draw);
    return true;
  }

  Endings endings;
  std::vector<double> counts;
  std::vector<uint64_t> first_trials;
  struct {
    uint64_t trial = UINT64_MAX;
    Status status = Status::Ok;
    Failure failure;
  } stuck;

 private:
  const Machine& start_;
  State state_;
  Machine machine_;
  OddsExplorer nested_;
  Generator generator_{0};
};

// Takes the endings in the order of the trials that first met them, so that a fault's message is always the same.
void pool_counts(std::span<const std::unique_ptr<Player>> players, uint64_t trials, Odds& odds) {
  std::vector<std::tuple<uint64_t, size_t, Id>> met;
  for (size_t player = 0; player < players.size(); ++player) {
    const std::vector<uint64_t>& first_trials = players[player]->first_trials;
    for (Id ending = 0; ending < first_trials.size(); ++ending) met.emplace_back(first_trials[ending], player, ending);
  }
  std::sort(met.begin(), met.end());
  Endings endings;
  std::vector<double> counts;
  for (const auto& [trial, player, ending] : met) {
    const Id pooled = endings.adopt(players[player]->endings, ending);
    counts.resize(endings.size());
    counts[pooled] += players[player]->counts[ending];
  }
  endings.report(counts, static_cast<double>(trials), odds);
  odds.trials = trials;
}

}  // namespace

Status sample(Machine& start, uint64_t trials, const OddsOptions& options, Odds& odds) {
  if (trials > OddsOptions::most_trials) {
    return start.fail(Status::Budget, join(trials, " trials are past the limit of ", OddsOptions::most_trials));
  }
  const uint64_t batch = std::max(std::clamp<uint64_t>(trials / 256, 1, 64), trials / most_batches);
  const auto batches = static_cast<size_t>((trials + batch - 1) / batch);
  std::vector<std::unique_ptr<Player>> players(options.progress.workers(batches));
  // A whole trial stays in the journal, so one that never ends would fill a world's memory on every core.
  constexpr uint64_t least_room = uint64_t{64} << 20;
  const MemoryMeter& meter = start.state.meter;
  const uint64_t room = std::min(meter.limit, std::max(meter.limit / players.size(), 4 * meter.used + least_room));
  for (std::unique_ptr<Player>& player : players) {
    player = std::make_unique<Player>(start, options, room);
    if (!player->copy_world()) return start.out_of_memory();
  }

  Progress progress = options.progress;
  progress.on_report = [&](std::string_view doing, double done, double total) {
    options.progress.report(doing, std::floor(done / total * static_cast<double>(trials)), static_cast<double>(trials));
  };
  const bool finished = parallel_for(batches, progress, "trials", [&](size_t index, unsigned worker) {
    Player& player = *players[worker];
    for (uint64_t trial = index * batch; trial < std::min(trials, (index + 1) * batch); ++trial) {
      if (!player.play(trial)) return false;
    }
    return player.counts.size() <= options.max_states;
  });

  const auto& first =
      (*std::ranges::min_element(players, {}, [](const auto& player) { return player->stuck.trial; }))->stuck;
  if (first.status != Status::Ok) {
    start.failure = first.failure;
    start.failure.message = join("trial ", first.trial + 1, " did not end: ", first.failure.message);
    return first.status;
  }
  if (options.progress.cancelled()) return start.fail(Status::Unfinished, "the odds were cancelled");
  if (finished) pool_counts(players, trials, odds);
  if (finished && odds.outcomes.size() <= options.max_states) return Status::Ok;
  return start.fail(Status::Budget,
                    join("the trials are past the limit of ", options.max_states, " different outcomes"),
                    "round the formula, or ask for fewer trials");
}

}  // namespace sw
