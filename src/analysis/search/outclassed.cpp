// What beats each choice that no build of a frontier takes.
#include <map>
#include <set>

#include "analysis/precision.h"
#include "analysis/search/application.h"
#include "analysis/search/evaluator.h"
#include "analysis/search/frontier.h"
#include "base/text.h"

namespace sw::search {
namespace {

// A condition that holds while `self` bears the choice.
std::string is_borne(const Rules& rules, const Choice& choice) {
  std::string tests;
  for (const auto& [field, value] : choice.arguments) {
    if (field >= rules.fields.size() || rules.fields[field].domain.type.is_reference()) continue;
    tests += join(tests.empty() ? " where " : " and ", "borne.", rules.fields[field].name,
                  " == ", literal(rules, rules.fields[field].domain.type, value));
  }
  return join("count(borne in self.", rules.effects[choice.effect].name, tests, ") > 0");
}

class Challenge {
 public:
  Challenge(std::span<const Problem> goals, const Frontier& frontier, Id choice)
      : goals_(goals), problem_(goals[0]), frontier_(frontier), found_{choice} {}

  // Puts the choice into a member's build, in each way that keeps much of that.
  void fit_into(const Build& base) {
    const Id choice = found_.choice;
    bool fitted = try_both_ends(base, choice);
    for (size_t i = 0; i < base.choices.size(); ++i) {
      Build swapped = base;
      swapped.choices.erase(swapped.choices.begin() + static_cast<ptrdiff_t>(i));
      fitted |= try_both_ends(swapped, choice);
    }
    if (fitted) return;
    Build rest{base.points, {choice}};
    for (const Id other : base.choices) {
      rest.choices.push_back(other);
      if (Evaluator(problem_, *problem_.session).create(problem_.who_with(rest)) != Evaluation::Scored)
        rest.choices.pop_back();
    }
    try_build(rest);
  }

  // What it could do in other company: the best on the first goal that is no worse on the second, and then the reverse.
  void search_for_better(Searcher& searcher) {
    // A choice that does not stay on its bearer cannot be asked for, and keeps the build that it has.
    Problems ignored;
    const Goal borne = searcher.condition(is_borne(problem_.rules(), problem_.choices[found_.choice]), ignored);
    for (size_t goal = 0; goal < goals_.size() && searcher.seconds_left() != 0; ++goal) {
      std::vector<Goal> conditions = {borne};
      for (size_t i = 0; found_.with && i < goals_.size(); ++i) {
        const double score = found_.with->scores[i];
        conditions.push_back(i == goal ? searcher.better_than(i, score, ignored)
                                       : searcher.as_good_as(i, score, ignored));
      }
      const auto is_it = [&](Id choice) { return problem_.first_twin(choice) == found_.choice; };
      for (const Result& better : searcher.search(goal, conditions, 1, ignored)) {
        if (std::ranges::none_of(better.build.choices, is_it)) continue;
        const Frontier::Outclassed before = std::exchange(found_, {found_.choice});
        tried_.clear();
        try_build(better.build);
        if (!found_.with) found_ = before;
      }
    }
  }

  [[nodiscard]] const Frontier::Outclassed& result() const { return found_; }

 private:
  bool try_both_ends(const Build& others, Id choice) {
    Build last = others;
    last.choices.push_back(choice);
    Build first = others;
    first.choices.insert(first.choices.begin(), choice);
    return try_build(last) || try_build(first);
  }

  // A choice that a later one ends is no part of the build.
  [[nodiscard]] bool keeps_all(const Build& build) const {
    for (size_t later = 0; later < build.choices.size(); ++later) {
      for (size_t earlier = 0; earlier < later; ++earlier) {
        if (replaces(problem_.rules(), problem_.choices[build.choices[later]].effect,
                     problem_.choices[build.choices[earlier]].effect))
          return false;
      }
    }
    return true;
  }

  bool try_build(const Build& build) {
    if (build.choices.size() > problem_.at_most || !keeps_all(build)) return false;
    const auto [known, is_new] = tried_.try_emplace({build.points, build.choices}, false);
    const std::optional<Rated> rated = is_new ? rate(goals_, build) : std::nullopt;
    for (size_t i = 0; rated && i < frontier_.members.size(); ++i) compare(*rated, i);
    return known->second |= rated.has_value();
  }

  // The closest contest says most: the fewest other differences, then the least loss.
  void compare(const Rated& rated, size_t position) {
    const Frontier::Member& member = frontier_.members[position];
    double loss = 0;
    for (size_t i = 0; i < goals_.size(); ++i) {
      const double sign = goals_[i].sign;
      if (sign * member.scores[i] < sign * rated.scores[i] && !is_same_figure(member.scores[i], rated.scores[i]))
        return;
      const double size = std::max(std::fabs(member.scores[i]), std::fabs(rated.scores[i]));
      if (size > 0) loss += std::fabs(member.scores[i] - rated.scores[i]) / size;
    }
    std::vector<Id> rivals = member.build.choices;
    size_t extras = member.build.points != rated.build.points;
    for (const Id choice : rated.build.choices) {
      const auto same =
          std::ranges::find(rivals, problem_.first_twin(choice), [&](Id of) { return problem_.first_twin(of); });
      same == rivals.end() ? void(++extras) : void(rivals.erase(same));
    }
    const std::tuple closeness(extras, rivals.size(), loss);
    if (found_.with && !(closeness < closeness_)) return;
    closeness_ = closeness;
    found_ = {found_.choice, rated, position, std::move(rivals)};
  }

  std::span<const Problem> goals_;
  const Problem& problem_;
  const Frontier& frontier_;
  Frontier::Outclassed found_;
  std::tuple<size_t, size_t, double> closeness_;
  std::map<std::pair<std::vector<int>, std::vector<Id>>, bool> tried_;
};

}  // namespace

bool find_outclassed(Searcher& searcher, Frontier& frontier) {
  constexpr size_t most_bases = 8;
  const Problem& problem = searcher.goals[0];
  const Progress& progress = searcher.progress;
  std::set<Id> taken;
  const auto take = [&](const Rated& rated) {
    for (const Id choice : rated.build.choices) taken.insert(problem.first_twin(choice));
  };
  for (const Frontier::Member& member : frontier.members) {
    take(member);
    std::ranges::for_each(member.ties, take);
  }
  const size_t members = frontier.members.size();
  const size_t bases = std::min(members, most_bases);
  for (Id choice = 0; choice < problem.choices.size(); ++choice) {
    if (problem.choices[choice].twin != no_id || taken.contains(choice)) continue;
    progress.report("Finding what beats each choice", choice, static_cast<double>(problem.choices.size()));
    if (progress.cancelled()) return false;
    Challenge challenge(searcher.goals, frontier, choice);
    for (size_t i = 0; i < bases; ++i)
      challenge.fit_into(frontier.members[i * (members - 1) / std::max<size_t>(bases - 1, 1)].build);
    challenge.search_for_better(searcher);
    frontier.outclassed.push_back(challenge.result());
  }
  return !progress.cancelled();
}

}  // namespace sw::search
