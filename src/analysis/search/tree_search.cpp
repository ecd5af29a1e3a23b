#include "analysis/search/tree_search.h"

#include <numeric>
#include <utility>

namespace sw::search {

namespace {

void put_to_sleep(Subproblem& subproblem, Id choice) {
  subproblem.asleep.insert(std::lower_bound(subproblem.asleep.begin(), subproblem.asleep.end(), choice), choice);
}

}  // namespace

void Findings::add(const Findings& other) {
  if (!fault) fault = other.fault;
  if (!unsolved) unsolved = other.unsolved;
  out_of_bounds |= other.out_of_bounds;
  applied += other.applied;
  bounded += other.bounded;
}

TreeSearch::TreeSearch(const Problem& problem, const Plan& plan, Session& session, Ranking& ranking)
    : problem_(problem),
      plan_(plan),
      ranking_(ranking),
      evaluator_(problem, session),
      pruner_(problem, plan, ranking) {}

Findings TreeSearch::findings() const {
  Findings all = findings_;
  all.applied = evaluator_.applied;
  return all;
}

void TreeSearch::visit(Task task) {
  task_ = std::move(task);
  enter();
}

void TreeSearch::enter() {
  Subproblem& subproblem = task_.subproblem;
  const bool spent = subproblem.build.points.size() == problem_.shares.size();
  ++findings_.bounded;
  if (!pruner_.narrow(subproblem) || (spent && task_.fresh && !try_build(subproblem))) {
    done += subproblem.portion;
    return;
  }
  if (depth_ == path_.size()) path_.emplace_back();
  Branching& node = path_[depth_];
  std::swap(node.subproblem, subproblem);
  node.branches.clear();
  node.next = 0;
  if (!spent) {
    branch_on_points(node);
  } else if (!branch_on_slices(node)) {
    branch_on_choices(node);
  }
  std::sort(node.branches.begin(), node.branches.end() - (!node.branches.empty() && node.branches.back().step == no_id),
            [](const Branch& a, const Branch& b) { return a.bound != b.bound ? a.bound > b.bound : a.step < b.step; });
  if (node.branches.empty()) {
    done += node.subproblem.portion;
    return;
  }
  node.subproblem.portion /= static_cast<double>(node.branches.size());
  ++depth_;
}

// False if nothing that goes on from this build can be made either.
bool TreeSearch::try_build(const Subproblem& subproblem) {
  const Build& build = subproblem.build;
  scratch_ = {.build = build};
  const bool promising = pruner_.check(scratch_);
  const Interval expected = pruner_.objective();

  // With nothing to score, the world is asked only where it is likely to refuse what the slots allow.
  const auto is_guarded = [&](Id choice) {
    return problem_.rules().effects[problem_.choices[choice].effect].has(ClauseKind::Requires);
  };
  if (!promising && (build.choices.empty() || !is_guarded(build.choices.back()))) return true;

  // A handler of no consequence may still fault in a state that creating the entity never passes through.
  Evaluation::Sort made = plan_.replays ? Evaluation::Faulted : evaluator_.move_to(build);
  if (made != Evaluation::Scored && made != Evaluation::Refused) made = evaluator_.create(problem_.who_with(build));
  if (made != Evaluation::Scored) {
    note(made);
    return made != Evaluation::Refused || plan_.late_refusals;
  }
  if (!promising) return true;
  const Evaluation evaluation = evaluator_.score();
  note(evaluation.sort);
  if (evaluation.sort != Evaluation::Scored) return true;
  findings_.out_of_bounds |= !expected.holds(evaluation.score);
  rank(build, evaluation.score);
  return true;
}

// What enters the ranking is the score of the very text that is printed.
void TreeSearch::rank(const Build& build, double score) {
  constexpr double noise = 0x1p-46;
  Build normal = build;
  plan_.order.normalize(normal.choices);
  if (!plan_.replays || normal.choices != build.choices) {
    if (!pruner_.would_rank({normal, score + problem_.sign * std::fabs(score) * noise, problem_.sign})) return;
    const Evaluation evaluation = evaluator_.create_and_score(problem_.who_with(normal));
    note(evaluation.sort);
    if (evaluation.sort != Evaluation::Scored) return;
    findings_.out_of_bounds |=
        !plan_.samples && std::fabs(evaluation.score - score) > Bounds::mean_noise * (1 + std::fabs(score));
    score = evaluation.score;
  }
  ranking_.offer({std::move(normal), score, problem_.sign});
}

void TreeSearch::note(Evaluation::Sort sort) {
  if (sort == Evaluation::Faulted && !findings_.fault) findings_.fault = evaluator_.error();
  if (sort == Evaluation::Unsolved && !findings_.unsolved) findings_.unsolved = evaluator_.error();
}

void TreeSearch::branch_on_points(Branching& node) {
  node.over = Branching::Points;
  const std::vector<int>& given = node.subproblem.build.points;
  const int left = problem_.points - std::accumulate(given.begin(), given.end(), 0);
  int fewest = left;
  for (size_t later = given.size() + 1; later < problem_.shares.size(); ++later)
    fewest = std::max(0, fewest - problem_.shares[later].room);
  for (int points = std::min(left, problem_.shares[given.size()].room); points >= fewest; --points) {
    scratch_ = node.subproblem;
    scratch_.build.points.push_back(points);
    ++findings_.bounded;
    if (pruner_.narrow(scratch_)) node.branches.push_back({static_cast<Id>(points), scratch_.bound});
  }
}

// Each slice is searched on its own, which pays only near the root, and where there is much to search.
bool TreeSearch::branch_on_slices(Branching& node) {
  constexpr size_t worth_slicing = 10;
  Subproblem& subproblem = node.subproblem;
  if (subproblem.sliced != no_id || !subproblem.build.choices.empty() || subproblem.open.size() < worth_slicing)
    return false;
  if (pruner_.check(subproblem)) subproblem.sliced = pruner_.slices(node.slices);
  if (subproblem.sliced == no_id) return false;
  node.over = Branching::Slices;
  for (Id slice = 0; slice < node.slices.size(); ++slice) {
    scratch_ = subproblem;
    scratch_.slice = node.slices[slice];
    ++findings_.bounded;
    if (pruner_.narrow(scratch_)) node.branches.push_back({slice, scratch_.bound});
  }
  return true;
}

// Of choices that are just the same, the first is taken first.
bool TreeSearch::ready(const Subproblem& subproblem, Id choice) const {
  const Id twin = problem_.choices[choice].twin;
  return !subproblem.sleeps(choice) && (twin == no_id || subproblem.has(twin));
}

// Branches on the run with the fewest choices that can come next. Each branch puts its choice to sleep for the later
// ones.
void TreeSearch::branch_on_choices(Branching& node) {
  node.over = Branching::Choices;
  Subproblem& subproblem = node.subproblem;
  size_t all_ready = 0;
  uint32_t position = 0;
  for (const Run& run : subproblem.runs) {
    candidates_.clear();
    for (; position < run.end; ++position) {
      const Id choice = subproblem.open[position];
      if (ready(subproblem, choice))
        candidates_.push_back({choice, std::min(subproblem.bound, pruner_.bound_with(choice))});
    }
    all_ready += candidates_.size();
    if (!candidates_.empty() && (node.branches.empty() || candidates_.size() < node.branches.size()))
      std::swap(node.branches, candidates_);
  }
  const bool others = all_ready > node.branches.size();

  candidates_.clear();
  for (Branch& branch : node.branches) {
    follow(subproblem, branch.step, scratch_);
    scratch_.bound = branch.bound;
    ++findings_.bounded;
    const bool promising = !pruner_.out_of_reach(branch.bound) && pruner_.check(scratch_);
    branch.bound = scratch_.bound;
    if (!promising) candidates_.push_back(std::exchange(branch, {no_id, 0}));
  }
  std::erase_if(node.branches, [](const Branch& branch) { return branch.step == no_id; });
  for (const Branch& pruned : candidates_) put_to_sleep(subproblem, pruned.step);
  if (others) node.branches.push_back({no_id, subproblem.bound});
}

// Taking a choice wakes those that do not commute with it: after it, they make an order that is tried nowhere else.
void TreeSearch::follow(const Subproblem& from, Id choice, Subproblem& to) {
  to = from;
  if (choice != no_id) {
    plan_.slots.take(to, choice);
    if (plan_.order.matters(choice))
      std::erase_if(to.asleep, [&](Id other) { return plan_.order.matters(choice, other); });
  }
  if (!to.asleep.empty()) close_unreachable(to);
}

// A choice that sleeps can only be woken from within its component.
void TreeSearch::close_unreachable(Subproblem& subproblem) {
  const Order& order = plan_.order;
  live_components_.assign(problem_.choices.size(), false);
  for (const Id choice : subproblem.open) {
    if (order.matters(choice) && ready(subproblem, choice)) live_components_[order.component(choice)] = true;
  }
  const auto stranded = [&](Id choice) { return !order.matters(choice) || !live_components_[order.component(choice)]; };
  subproblem.close_if([&](Id choice, uint32_t) { return stranded(choice) && !ready(subproblem, choice); });
  std::erase_if(subproblem.asleep, stranded);
}

bool TreeSearch::take_branch(Branching& node, Task& task) {
  const Branch branch = node.branches[node.next++];
  const bool promising = !pruner_.out_of_reach(branch.bound);
  if (!promising) {
    done += node.subproblem.portion;
  } else if (node.over == Branching::Choices) {
    follow(node.subproblem, branch.step, task.subproblem);
  } else {
    task.subproblem = node.subproblem;
    if (node.over == Branching::Points) task.subproblem.build.points.push_back(static_cast<int>(branch.step));
    if (node.over == Branching::Slices) task.subproblem.slice = node.slices[branch.step];
  }
  if (node.over == Branching::Choices && branch.step != no_id) put_to_sleep(node.subproblem, branch.step);
  task.subproblem.bound = branch.bound;
  task.fresh = branch.step != no_id && node.over != Branching::Slices;
  return promising;
}

void TreeSearch::step() {
  Branching& node = path_[depth_ - 1];
  const bool promising = node.next < node.branches.size() && take_branch(node, task_);
  if (node.next == node.branches.size()) --depth_;
  if (promising) enter();
}

std::optional<Task> TreeSearch::spare() {
  for (size_t level = 0; level < depth_; ++level) {
    Branching& node = path_[level];
    const size_t kept = level + 1 == depth_ ? 1 : 0;
    for (Task task; node.next + kept < node.branches.size();) {
      if (take_branch(node, task)) return task;
    }
  }
  return std::nullopt;
}

double TreeSearch::bound_of_rest() const {
  double bound = -infinity;
  for (size_t level = 0; level < depth_; ++level) {
    const Branching& node = path_[level];
    for (size_t i = node.next; i < node.branches.size(); ++i) bound = std::max(bound, node.branches[i].bound);
  }
  return bound;
}

}  // namespace sw::search
