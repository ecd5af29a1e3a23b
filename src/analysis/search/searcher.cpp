#include "analysis/search/searcher.h"

#include "base/text.h"

namespace sw::search {

Goal Searcher::condition(const std::string& text, Problems& problems) const {
  Goal read;
  read_goal(goals[0], text, "the goal", bool_type, read, problems);
  return read;
}

// A comparison forgives up to 7e-9, so small scores are scaled up, exactly, until it is about as strict as a ranking.
Goal Searcher::bound(size_t goal, double score, std::string_view or_equal, Problems& problems) const {
  const double scale = std::ldexp(1.0, -std::ilogb(std::clamp(std::fabs(score), 0x1p-16, 1.0)));
  return condition(
      join("(", goals[goal].objective.text, ")", scale > 1 ? join(" * ", scale) : "",
           goals[goal].sign > 0 ? " >" : " <", or_equal, " ", literal(goals[0].rules(), number_type, score * scale)),
      problems);
}

Goal Searcher::better_than(size_t goal, double score, Problems& problems) const {
  return bound(goal, score, "", problems);
}

Goal Searcher::as_good_as(size_t goal, double score, Problems& problems) const {
  return bound(goal, score, "=", problems);
}

std::optional<double> Searcher::seconds_left() const {
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
  return seconds_ ? std::optional(std::max(0.0, *seconds_ - spent.count())) : std::nullopt;
}

std::vector<Result> Searcher::search(size_t goal, const std::vector<Goal>& conditions, size_t top, Problems& problems) {
  if (std::ranges::any_of(conditions, std::logical_not(), &Goal::formula)) {
    certain = false;
    return {};
  }
  Problem problem = goals[goal];
  problem.requirements.insert(problem.requirements.end(), conditions.begin(), conditions.end());
  Best best = find_best(problem, {top, seconds_left(), !conditions.empty()}, progress, problems);
  certain &= best.proven && !problems.failed();
  return std::move(best.results);
}

}  // namespace sw::search
