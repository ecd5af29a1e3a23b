#include "analysis/search/frontier.h"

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
  FrontierWalk(Searcher& searcher, Problems& problems)
      : searcher_(searcher), goals_(searcher.goals), problems_(problems) {}

  Frontier run() {
    // A build counts only if it has a score on both.
    const size_t last = goals_.size() - 1;
    const std::string& second = goals_[last].objective.text;
    if (!add_member({}) && lacks_second_score_)
      add_member({searcher_.condition(join("(", second, ") == (", second, ")"), problems_)});
    for (bool more = !frontier_.members.empty() && last > 0; more && searcher_.certain;)
      more = add_member({searcher_.better_than(1, frontier_.members.back().scores[1], problems_)});
    frontier_.proven = searcher_.certain;
    frontier_.knows_ties = searcher_.certain && has_all_ties_;
    return std::move(frontier_);
  }

 private:
  bool add_member(const std::vector<Goal>& beyond) {
    std::vector<Result> found = searcher_.search(0, beyond, 1, problems_);
    if (found.empty()) return false;
    std::vector<Goal> as_good = {searcher_.as_good_as(0, found[0].score, problems_)};
    if (goals_.size() > 1) {
      if (std::vector<Result> better = searcher_.search(1, as_good, 1, problems_); !better.empty())
        found = std::move(better);
    }
    const std::optional<Rated> rated = rate(goals_, found[0].build);
    lacks_second_score_ = !rated;
    if (!rated) return false;
    if (goals_.size() > 1) as_good.push_back(searcher_.as_good_as(1, rated->scores[1], problems_));
    Frontier::Member& member = frontier_.members.emplace_back(Frontier::Member{*rated});
    if (searcher_.certain) add_ties(member, searcher_.search(0, as_good, most_ties, problems_));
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

  Searcher& searcher_;
  std::span<const Problem> goals_;
  Problems& problems_;
  Frontier frontier_;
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
  Searcher searcher(goals, seconds, progress);
  Frontier frontier = FrontierWalk(searcher, problems).run();
  if (frontier.members.empty() && !problems.failed())
    problems.error("no build was found that has a score on both goals");
  if (goals.size() > 1 && frontier.proven) find_rates(goals, frontier.members);
  frontier.knows_ties = frontier.knows_ties && !frontier.members.empty() && find_outclassed(searcher, frontier);
  if (!frontier.knows_ties) frontier.outclassed.clear();
  return frontier;
}

}  // namespace sw::search
