#include "analysis/search/pruner.h"

namespace sw::search {

namespace {

std::vector<Id> goal_gates(const Plan& plan) {
  std::vector<Id> gates = plan.requirements;
  gates.push_back(plan.objective);
  return gates;
}

}  // namespace

Pruner::Pruner(const Problem& problem, const Plan& plan, const Ranking& ranking)
    : problem_(problem),
      plan_(plan),
      ranking_(ranking),
      bounds_(problem, plan.circuit, goal_gates(plan)),
      tangent_(problem, plan.circuit, bounds_, plan.objective, plan.requirements) {}

void Pruner::refresh() {
  if (const uint64_t version = ranking_.version(); version != version_) {
    version_ = version;
    incumbent_ = ranking_.last();
  }
}

bool Pruner::out_of_reach(double bound) {
  refresh();
  return incumbent_ && grade_of(bound) < incumbent_->grade;
}

bool Pruner::would_rank(const Ranked& entry) {
  refresh();
  return !incumbent_ || entry < *incumbent_;
}

bool Pruner::loses_ties_of_equal_size(const Subproblem& subproblem) {
  const std::vector<int>& points = subproblem.build.points;
  const auto [mine, theirs] = std::mismatch(points.begin(), points.end(), incumbent_->build.points.begin());
  if (mine != points.end()) return *mine < *theirs;
  if (points.size() < problem_.shares.size()) return false;

  earliest_ = subproblem.build.choices;
  const auto earliness = [&](uint32_t position) {
    return static_cast<double>(most_choices - subproblem.open[position]);
  };
  for (const Picker::Pick& pick : picker_.best(subproblem, earliness))
    earliest_.push_back(subproblem.open[pick.position]);
  std::sort(earliest_.begin(), earliest_.end());
  return earliest_.size() < incumbent_->sorted.size() || earliest_ > incumbent_->sorted;
}

bool Pruner::check(Subproblem& subproblem) {
  for (;;) {
    if (!bounds_.evaluate(subproblem)) return false;
    for (const Id requirement : plan_.requirements) {
      if (!bounds_[requirement].possibly()) return false;
    }
    subproblem.bound = std::min(subproblem.bound, problem_.sign * objective().toward(problem_.sign));
    if (out_of_reach(subproblem.bound)) return false;
    if (!incumbent_ || grade_of(subproblem.bound) > incumbent_->grade) return true;

    // At best it ties, and then it must not be the larger build.
    if (subproblem.build.choices.size() > incumbent_->sorted.size()) return false;
    const size_t level = incumbent_->sorted.size() - subproblem.build.choices.size();
    subproblem.room = std::min(subproblem.room, level);
    if (subproblem.room == level && loses_ties_of_equal_size(subproblem)) {
      if (level == 0) return false;
      --subproblem.room;
    }
    if (subproblem.room == 0) subproblem.close_if([](Id, uint32_t) { return true; });
    if (subproblem.room >= bounds_.picks()) return true;
  }
}

bool Pruner::narrow(Subproblem& subproblem) {
  if (!check(subproblem)) return false;
  for (;;) {
    const size_t before = subproblem.open.size();
    tangent_.tighten(subproblem, incumbent_ ? least_merit_for(incumbent_->grade) : -infinity);
    if (out_of_reach(subproblem.bound)) return false;

    // With fewer choices open the intervals are narrower, and with them the next planes.
    if (subproblem.open.size() * 4 >= before * 3) return true;
    if (!check(subproblem)) return false;
  }
}

}  // namespace sw::search
