#include "analysis/diff/outcomes.h"

#include <algorithm>
#include <set>

#include "analysis/diff/tally.h"
#include "analysis/sweep/table.h"
#include "base/random.h"
#include "base/text.h"

namespace sw {
namespace {

// How many cases a question that nobody asked may take. Past its share, it is sampled.
constexpr double most_plain_cases = 100'000;
constexpr double most_slow_cases = 1'000;
constexpr double most_cases_in_all = 2'000'000;
constexpr double fewest_cases = 64;
constexpr double most_samples = 10'000;

void list_grid(Measurements& out) {
  std::vector<uint32_t> position(out.axes.size());
  for (bool more = true; more; ++out.cases) {
    out.positions.insert(out.positions.end(), position.begin(), position.end());
    more = false;
    for (size_t i = position.size(); i-- > 0 && !more;) {
      more = ++position[i] < out.axes[i].size();
      if (!more) position[i] = 0;
    }
  }
}

// The same sample on every run. A quarter of it lies on corners, where the extremes usually are.
void list_sample(Measurements& out, size_t count) {
  std::set<std::vector<uint32_t>> chosen;
  uint64_t counter = 0;
  for (size_t attempt = 0; chosen.size() < count && attempt < 4 * count; ++attempt) {
    std::vector<uint32_t> position;
    for (const Axis& axis : out.axes) {
      const auto size = static_cast<uint64_t>(axis.size());
      const uint64_t random = scramble(++counter * 0x9E3779B97F4A7C15);
      const uint64_t end = attempt < 2 ? attempt : random & 1;
      position.push_back(static_cast<uint32_t>(attempt < count / 4 ? end * (size - 1) : random % size));
    }
    chosen.insert(std::move(position));
  }
  for (const auto& position : chosen) out.positions.insert(out.positions.end(), position.begin(), position.end());
  out.cases = chosen.size();
  out.whole_grid = false;
}

class TrialRunner {
 public:
  TrialRunner(const std::array<std::shared_ptr<const Pack>, 2>& packs, const Comparison& comparison,
              const WorldOptions& options, const Progress& progress, Problems& problems)
      : comparison_(comparison),
        sandboxes_{Sandboxes(packs[0], options, progress), Sandboxes(packs[1], options, progress)},
        progress_(progress),
        problems_(problems) {}

  std::optional<OutcomeSet> run(const SweepRequest& asked) {
    if (!reserve(1)) return std::nullopt;
    const std::optional<Trial> question =
        plan_asked_trial(comparison_, asked, {&sandboxes_[0][0], &sandboxes_[1][0]}, problems_);
    if (!question) return std::nullopt;
    asked_steps_ = asked.setup.steps.size();
    if (!asked.setup.who.empty() || !asked.over.empty() || !asked.columns.empty()) {
      keeps_unmoved_ = !asked.columns.empty();
      keeps_axes_ = !asked.over.empty();
      if (!run_trial(*question, keeps_axes_ ? Sweep::most_cells : most_plain_cases, progress_)) return std::nullopt;
      return std::move(result_);
    }

    const std::vector<Trial> trials = plan_trials(comparison_, asked.setup);
    const Progress quiet{.is_cancelled = progress_.is_cancelled, .threads = progress_.threads};
    for (size_t i = 0; i < trials.size(); ++i) {
      progress_.report("Comparing outcomes", static_cast<double>(i), static_cast<double>(trials.size()));
      const double share = std::max(fewest_cases, most_cases_in_all / static_cast<double>(trials.size()));
      const double most = std::min(share, trials[i].slow ? most_slow_cases : most_plain_cases);
      if (!run_trial(trials[i], most, quiet)) return std::nullopt;
    }
    for (const Outcome& outcome : result_.moved) std::erase(result_.unmoved, outcome.title);
    return std::move(result_);
  }

 private:
  bool reserve(unsigned count) {
    return sandboxes_[0].reserve(count, problems_) && sandboxes_[1].reserve(count, problems_);
  }

  // False after an error. A question of our own making that cannot be put is no error, and is only noted.
  bool run_trial(const Trial& trial, double most_cases, const Progress& progress) {
    const bool asked = trial.tried == Tried::Asked;
    std::array<std::unique_ptr<Sweep>, 2> sweeps;
    for (const int side : {1, 0}) {
      Problems found;
      sweeps[side] = Sweep::prepare(sandboxes_[side][0], trial.requests[side], asked ? problems_ : found);
      if (!sweeps[side]) return !asked && note_untried(trial, found.list().front().message);
      if (keeps_axes_ && !check_sweep_size(*sweeps[side], Sweep::most_cells, problems_)) return false;
    }

    Measurements measured{.columns = sweeps[1]->columns.size()};
    std::vector<std::array<std::vector<uint32_t>, 2>> shared;
    double combinations = 1;
    for (size_t i = 0; i < sweeps[1]->axes.size(); ++i) {
      measured.axes.push_back(align(sweeps[0]->axes[i], sweeps[1]->axes[i], shared.emplace_back()));
      combinations *= measured.axes.back().size();
      if (measured.axes.back().size() > 0) continue;
      const std::string reason = join("the two packs have no ", quote(measured.axes.back().name), " in common");
      return asked ? problems_.error(reason) : note_untried(trial, reason);
    }
    if (combinations <= most_cases) {
      list_grid(measured);
    } else {
      list_sample(measured, static_cast<size_t>(std::min(most_cases, most_samples)));
    }

    std::optional<Diagnostic> failure;
    if (!measure(sweeps, shared, measured, failure, progress)) return false;
    for (size_t column = 0; column < measured.columns; ++column) {
      if (keep(trial, sweeps, measured, column) || !failure) continue;
      if (asked && (keeps_unmoved_ || std::ranges::all_of(measured.cells[1], is_nothing)))
        return problems_.add(*failure);
      note_untried(trial, failure->message);
    }
    return true;
  }

  bool note_untried(const Trial& trial, const std::string& reason) {
    const auto lacks = [&](const std::vector<OutcomeSet::Untried>& list) {
      return trial.touched && std::ranges::count(list, trial.who, &OutcomeSet::Untried::who) == 0;
    };
    if (lacks(result_.untried)) result_.untried.push_back({trial.who, reason});
    if (lacks(result_.lost) && is_lost(trial)) result_.lost.push_back({trial.who, reason});
    return true;
  }

  bool is_lost(const Trial& trial) {
    SweepRequest plain = trial.requests[0];
    plain.setup.steps.erase(plain.setup.steps.begin(),
                            plain.setup.steps.begin() + static_cast<ptrdiff_t>(asked_steps_));
    return trial.tried == Tried::Asked || worked_before(trial.requests[0]) ||
           (asked_steps_ > 0 && worked_before(plain));
  }

  // Whether the old pack can compute a question's first case.
  bool worked_before(const SweepRequest& request) {
    Problems ignored;
    const std::unique_ptr<Sweep> sweep = Sweep::prepare(sandboxes_[0][0], request, ignored);
    if (!sweep) return false;
    std::vector<Value> cells(sweep->columns.size());
    std::optional<Diagnostic> failure;
    sweep->evaluate(sandboxes_[0][0], std::vector<uint32_t>(sweep->axes.size()), cells, failure);
    return !failure;
  }

  // The new axis with only the points that the old one has too, and where those are on each.
  Axis align(const Axis& before, const Axis& after, std::array<std::vector<uint32_t>, 2>& shared) const {
    std::map<std::string, uint32_t> old_points;
    for (uint32_t i = 0; i < before.size(); ++i) {
      const std::string text = before.point(i).text;
      old_points.emplace(before.type == number_type ? text : in_words_of(comparison_, 1, text), i);
    }
    Axis axis = after;
    axis.points.clear();
    axis.steps = 0;
    for (uint32_t i = 0; i < after.size(); ++i) {
      Point point = after.point(i);
      const auto found = old_points.find(point.text);
      if (found == old_points.end()) continue;
      shared[0].push_back(found->second);
      shared[1].push_back(i);
      axis.points.push_back(std::move(point));
    }
    return axis;
  }

  bool measure(const std::array<std::unique_ptr<Sweep>, 2>& sweeps,
               const std::vector<std::array<std::vector<uint32_t>, 2>>& shared, Measurements& measured,
               std::optional<Diagnostic>& first_failure, const Progress& progress) {
    if (!reserve(progress.workers(measured.cases))) return false;
    for (auto& cells : measured.cells) cells.resize(measured.cases * measured.columns);
    const bool finished =
        parallel_for(measured.cases, progress, "Comparing outcomes", [&](size_t index, unsigned worker) {
          std::optional<Diagnostic> failure;
          std::vector<uint32_t> position(shared.size());
          for (const int side : {1, 0}) {
            for (size_t i = 0; i < shared.size(); ++i) position[i] = shared[i][side][measured.position(index)[i]];
            const std::span cells = std::span(measured.cells[side]).subspan(index * measured.columns, measured.columns);
            sweeps[side]->evaluate(sandboxes_[side][worker], position, cells, failure);
          }
          if (index == 0) first_failure = std::move(failure);
          return true;
        });
    return (finished && !progress.cancelled()) || problems_.error("the comparison was cancelled");
  }

  // False if every case failed in both packs.
  bool keep(const Trial& trial, const std::array<std::unique_ptr<Sweep>, 2>& sweeps, const Measurements& measured,
            size_t index) {
    const SweepColumn& column = sweeps[1]->columns[index];
    Outcome outcome{.tried = trial.tried,
                    .who = trial.who,
                    .bearer = trial.bearer,
                    .effect = trial.effect,
                    .moment = trial.moment,
                    .stat = trial.stat.empty() ? column.name : trial.stat,
                    .title = trial.title.empty() ? column.title : trial.title,
                    .types = {sweeps[0]->columns[index].snippet->type, column.snippet->type},
                    .display = column.display,
                    .exhaustive = trial.complete};
    tally(measured, index, !keeps_axes_, comparison_, outcome);
    if (outcome.cases == 0) return false;

    const double size = std::fabs(outcome.largest.share);
    double& without_effect = largest_alone_[{trial.bearer, outcome.stat}];
    if (trial.effect.empty()) without_effect = size;
    if (outcome.same.count == outcome.cases && !keeps_unmoved_) {
      const bool known = std::ranges::count(result_.unmoved, outcome.title) > 0;
      if (!known && trial.rewritten) result_.unmoved.push_back(outcome.title);
    } else if (trial.touched || number::less(without_effect, size)) {
      result_.moved.push_back(std::move(outcome));
    }
    return true;
  }

  const Comparison& comparison_;
  std::array<Sandboxes, 2> sandboxes_;
  const Progress& progress_;
  Problems& problems_;
  size_t asked_steps_ = 0;  // The user's own, with which every trial's steps begin.
  bool keeps_unmoved_ = false;
  bool keeps_axes_ = false;
  std::map<std::pair<std::string, std::string>, double> largest_alone_;  // By bearer and stat.
  OutcomeSet result_;
};

}  // namespace

std::optional<OutcomeSet> compare_outcomes(const std::array<std::shared_ptr<const Pack>, 2>& packs,
                                           const Comparison& comparison, const SweepRequest& asked,
                                           const Progress& progress, Problems& problems) {
  return TrialRunner(packs, comparison, asked.setup.world, progress, problems).run(asked);
}

}  // namespace sw
