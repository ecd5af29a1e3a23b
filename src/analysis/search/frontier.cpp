#include "analysis/search/frontier.h"

#include <chrono>

#include "analysis/search/evaluator.h"
#include "base/text.h"

namespace sw::search {
namespace {

constexpr size_t most_ties = 2'000;

std::vector<Id> contents_of(const Problem& problem, const Build& build) {
  std::vector<Id> contents = build.choices;
  for (Id& choice : contents) choice = problem.first_twin(choice);
  std::ranges::sort(contents);
  return contents;
}

// Each step asks for the best on the first goal among builds that beat the last member on the second.
class FrontierWalk {
 public:
  FrontierWalk(std::span<const Problem> goals, std::optional<double> seconds, const Progress& progress,
               Problems& problems)
      : goals_(goals), seconds_(seconds), progress_(progress), problems_(problems) {}

  Frontier run() {
    // A build counts only if it has a score on both.
    const size_t last = goals_.size() - 1;
    std::vector<Goal> beyond;
    if (!add_member(beyond) && lacks_second_score_)
      add_member({condition(last, join("== (", goals_[last].objective.text, ")"))});
    for (bool more = !frontier_.members.empty() && last > 0; more && certain_;)
      more = add_member({bound(1, frontier_.members.back().scores[1], "")});
    frontier_.proven = certain_;
    frontier_.knows_ties = certain_ && has_all_ties_;
    return std::move(frontier_);
  }

 private:
  Goal condition(size_t goal, const std::string& test) {
    Goal read;
    read_goal(goals_[0], join("(", goals_[goal].objective.text, ") ", test), "the goal", bool_type, read, problems_);
    return read;
  }

  // Better than `score`, or with `or_equal` "=", no worse.
  Goal bound(size_t goal, double score, std::string_view or_equal) {
    return condition(
        goal, join(goals_[goal].sign > 0 ? ">" : "<", or_equal, " ", literal(goals_[0].rules(), number_type, score)));
  }

  std::vector<Result> search(size_t goal, const std::vector<Goal>& bounds, size_t top) {
    if (std::ranges::any_of(bounds, std::logical_not(), &Goal::formula)) {
      certain_ = false;
      return {};
    }
    Problem problem = goals_[goal];
    problem.requirements.insert(problem.requirements.end(), bounds.begin(), bounds.end());
    BestOptions options{.top = top, .is_step = !bounds.empty()};
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
    if (seconds_) options.seconds = std::max(0.0, *seconds_ - spent.count());
    Best best = find_best(problem, options, progress_, problems_);
    certain_ &= best.proven && !problems_.failed();
    return std::move(best.results);
  }

  bool add_member(const std::vector<Goal>& beyond) {
    std::vector<Result> found = search(0, beyond, 1);
    if (found.empty()) return false;
    std::vector<Goal> as_good = {bound(0, found[0].score, "=")};
    if (goals_.size() > 1) {
      if (std::vector<Result> better = search(1, as_good, 1); !better.empty()) found = std::move(better);
    }
    const std::optional<Rated> rated = rate(goals_, found[0].build);
    lacks_second_score_ = !rated;
    if (!rated) return false;
    if (goals_.size() > 1) as_good.push_back(bound(1, rated->scores[1], "="));
    Frontier::Member& member = frontier_.members.emplace_back(Frontier::Member{*rated});
    if (certain_) add_ties(member, search(0, as_good, most_ties));
    return true;
  }

  void add_ties(Frontier::Member& member, std::vector<Result> ties) {
    has_all_ties_ &= ties.size() < most_ties;
    std::ranges::stable_sort(ties, {}, [](const Result& tie) { return tie.build.choices.size(); });
    std::vector<std::vector<Id>> kept;
    for (const Result& tie : ties) {
      const std::vector<Id> contents = contents_of(goals_[0], tie.build);
      if (std::ranges::any_of(kept,
                              [&](const std::vector<Id>& other) { return std::ranges::includes(contents, other); }))
        continue;
      const Rated rated{tie.build, tie.who, member.scores};
      if (kept.empty()) {
        static_cast<Rated&>(member) = rated;
      } else {
        member.ties.push_back(rated);
      }
      kept.push_back(contents);
    }
  }

  std::span<const Problem> goals_;
  std::optional<double> seconds_;
  const Progress& progress_;
  Problems& problems_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Frontier frontier_;
  bool certain_ = true;
  bool has_all_ties_ = true;
  bool lacks_second_score_ = false;
};

// Those on the convex hull.
void find_rates(std::span<const Problem> goals, std::vector<Frontier::Member>& members) {
  for (size_t i = 0; i < members.size(); ++i) {
    std::array<double, 2> rates = {0, infinity};
    for (size_t other = 0; other < members.size(); ++other) {
      if (other == i) continue;
      const auto gap = [&](size_t goal) {
        return goals[goal].sign * (members[other].scores[goal] - members[i].scores[goal]);
      };
      const double even = -gap(0) / gap(1);
      rates =
          other < i ? std::array{std::max(rates[0], even), rates[1]} : std::array{rates[0], std::min(rates[1], even)};
    }
    if (rates[0] <= rates[1] * (1 + 1e-9)) members[i].rates = rates;
  }
}

}  // namespace

std::optional<Rated> rate(std::span<const Problem> goals, const Build& build) {
  const Who who = goals[0].who_with(build);
  Rated rated{build, who.text()};
  for (size_t i = 0; i < goals.size(); ++i) {
    const Evaluation evaluation = Evaluator(goals[i], *goals[i].session).create_and_score(who, i == 0);
    if (evaluation.sort != Evaluation::Scored) return std::nullopt;
    rated.scores[i] = evaluation.score;
  }
  return rated;
}

Frontier find_frontier(std::span<const Problem> goals, std::optional<double> seconds, const Progress& progress,
                       Problems& problems) {
  Frontier frontier = FrontierWalk(goals, seconds, progress, problems).run();
  if (frontier.members.empty() && !problems.failed())
    problems.error("no build was found that has a score on both goals");
  if (goals.size() > 1 && frontier.proven) find_rates(goals, frontier.members);
  frontier.knows_ties = frontier.knows_ties && !frontier.members.empty() && find_outclassed(goals, frontier, progress);
  if (!frontier.knows_ties) frontier.outclassed.clear();
  return frontier;
}

}  // namespace sw::search
