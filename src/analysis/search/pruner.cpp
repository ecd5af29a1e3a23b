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
    rival_ = ranking_.last();
  }
}

bool Pruner::out_of_reach(double bound) {
  refresh();
  return rival_ && grade_of(bound) < rival_->grade;
}

bool Pruner::would_rank(const Ranked& entry) {
  refresh();
  return !rival_ || entry < *rival_;
}

bool Pruner::loses_ties_of_equal_size(const Partial& partial) {
  const std::vector<int>& points = partial.build.points;
  const auto [mine, theirs] = std::mismatch(points.begin(), points.end(), rival_->build.points.begin());
  if (mine != points.end()) return *mine < *theirs;
  if (points.size() < problem_.shares.size()) return false;

  earliest_ = partial.build.choices;
  const auto earliness = [&](uint32_t position) { return static_cast<double>(most_choices - partial.open[position]); };
  for (const Picker::Pick& pick : picker_.best(partial, earliness)) earliest_.push_back(partial.open[pick.position]);
  std::sort(earliest_.begin(), earliest_.end());
  return earliest_.size() < rival_->sorted.size() || earliest_ > rival_->sorted;
}

bool Pruner::check(Partial& partial) {
  for (;;) {
    if (!bounds_.evaluate(partial)) return false;
    for (const Id requirement : plan_.requirements) {
      if (!bounds_[requirement].possibly()) return false;
    }
    partial.bound = std::min(partial.bound, problem_.sign * objective().toward(problem_.sign));
    if (out_of_reach(partial.bound)) return false;
    if (!rival_ || grade_of(partial.bound) > rival_->grade) return true;

    // At best it ties, and then it must not be the larger build.
    if (partial.build.choices.size() > rival_->sorted.size()) return false;
    const size_t level = rival_->sorted.size() - partial.build.choices.size();
    partial.room = std::min(partial.room, level);
    if (partial.room == level && loses_ties_of_equal_size(partial)) {
      if (level == 0) return false;
      --partial.room;
    }
    if (partial.room == 0) partial.close_if([](Id, uint32_t) { return true; });
    if (partial.room >= bounds_.picks()) return true;
  }
}

bool Pruner::narrow(Partial& partial) {
  if (!check(partial)) return false;
  for (;;) {
    const size_t before = partial.open.size();
    tangent_.tighten(partial, rival_ ? least_merit_for(rival_->grade) : -infinity);
    if (out_of_reach(partial.bound)) return false;

    // With fewer choices open the intervals are narrower, and with them the next planes.
    if (partial.open.size() * 4 >= before * 3) return true;
    if (!check(partial)) return false;
  }
}

}  // namespace sw::search
