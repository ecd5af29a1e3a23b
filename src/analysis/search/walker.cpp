#include "analysis/search/walker.h"

#include <numeric>
#include <utility>

namespace sw::search {

namespace {

void put_to_sleep(Partial& partial, Id choice) {
  partial.asleep.insert(std::lower_bound(partial.asleep.begin(), partial.asleep.end(), choice), choice);
}

}  // namespace

void Findings::add(const Findings& other) {
  if (!fault) fault = other.fault;
  if (!unsolved) unsolved = other.unsolved;
  surprised |= other.surprised;
  applied += other.applied;
  bounded += other.bounded;
}

Walker::Walker(const Problem& problem, const Plan& plan, Session& session, Ranking& ranking)
    : problem_(problem), plan_(plan), ranking_(ranking), judge_(problem, session), pruner_(problem, plan, ranking) {}

Findings Walker::findings() const {
  Findings all = findings_;
  all.applied = judge_.applied;
  return all;
}

void Walker::visit(Task task) {
  task_ = std::move(task);
  enter();
}

void Walker::enter() {
  Partial& partial = task_.partial;
  const bool spent = partial.build.points.size() == problem_.shares.size();
  ++findings_.bounded;
  if (!pruner_.narrow(partial) || (spent && task_.fresh && !try_build(partial))) {
    done += partial.portion;
    return;
  }
  if (depth_ == forks_.size()) forks_.emplace_back();
  Fork& fork = forks_[depth_];
  std::swap(fork.partial, partial);
  fork.branches.clear();
  fork.next = 0;
  if (!spent) {
    fork_on_points(fork);
  } else if (!fork_on_slices(fork)) {
    fork_on_choices(fork);
  }
  std::sort(fork.branches.begin(), fork.branches.end() - (!fork.branches.empty() && fork.branches.back().step == no_id),
            [](const Branch& a, const Branch& b) { return a.bound != b.bound ? a.bound > b.bound : a.step < b.step; });
  if (fork.branches.empty()) {
    done += fork.partial.portion;
    return;
  }
  fork.partial.portion /= static_cast<double>(fork.branches.size());
  ++depth_;
}

// False if nothing that goes on from this build can be made either.
bool Walker::try_build(const Partial& partial) {
  const Build& build = partial.build;
  scratch_ = {.build = build};
  const bool promising = pruner_.check(scratch_);
  const Interval expected = pruner_.objective();

  // With nothing to score, the world is asked only where it is likely to refuse what the slots allow.
  const auto is_guarded = [&](Id choice) {
    return problem_.rules().effects[problem_.choices[choice].effect].has(ClauseKind::Requires);
  };
  if (!promising && (build.choices.empty() || !is_guarded(build.choices.back()))) return true;

  // A handler of no consequence may still fault in a state that creating the entity never passes through.
  Verdict::Sort made = plan_.replays ? Verdict::Faulted : judge_.move_to(build);
  if (made != Verdict::Scored && made != Verdict::Refused) made = judge_.create(problem_.who_with(build));
  if (made != Verdict::Scored) {
    note(made);
    return made != Verdict::Refused || plan_.late_refusals;
  }
  if (!promising) return true;
  const Verdict verdict = judge_.score();
  note(verdict.sort);
  if (verdict.sort != Verdict::Scored) return true;
  findings_.surprised |= !expected.holds(verdict.score);
  rank(build, verdict.score);
  return true;
}

// What enters the ranking is the score of the very text that is printed.
void Walker::rank(const Build& build, double score) {
  constexpr double noise = 0x1p-46;
  Build normal = build;
  plan_.order.normalize(normal.choices);
  if (!plan_.replays || normal.choices != build.choices) {
    if (!pruner_.would_rank({normal, score + problem_.sign * std::fabs(score) * noise, problem_.sign})) return;
    const Verdict verdict = judge_.create_and_score(problem_.who_with(normal));
    note(verdict.sort);
    if (verdict.sort != Verdict::Scored) return;
    findings_.surprised |=
        !plan_.samples && std::fabs(verdict.score - score) > Bounds::mean_noise * (1 + std::fabs(score));
    score = verdict.score;
  }
  ranking_.offer({std::move(normal), score, problem_.sign});
}

void Walker::note(Verdict::Sort sort) {
  if (sort == Verdict::Faulted && !findings_.fault) findings_.fault = judge_.error();
  if (sort == Verdict::Unsolved && !findings_.unsolved) findings_.unsolved = judge_.error();
}

void Walker::fork_on_points(Fork& fork) {
  fork.over = Fork::Points;
  const std::vector<int>& given = fork.partial.build.points;
  const int left = problem_.points - std::accumulate(given.begin(), given.end(), 0);
  int fewest = left;
  for (size_t later = given.size() + 1; later < problem_.shares.size(); ++later)
    fewest = std::max(0, fewest - problem_.shares[later].room);
  for (int points = std::min(left, problem_.shares[given.size()].room); points >= fewest; --points) {
    scratch_ = fork.partial;
    scratch_.build.points.push_back(points);
    ++findings_.bounded;
    if (pruner_.narrow(scratch_)) fork.branches.push_back({static_cast<Id>(points), scratch_.bound});
  }
}

// Each slice is searched on its own, which pays only near the root, and where there is much to search.
bool Walker::fork_on_slices(Fork& fork) {
  constexpr size_t worth_slicing = 10;
  Partial& partial = fork.partial;
  if (partial.sliced != no_id || !partial.build.choices.empty() || partial.open.size() < worth_slicing) return false;
  if (pruner_.check(partial)) partial.sliced = pruner_.slices(fork.slices);
  if (partial.sliced == no_id) return false;
  fork.over = Fork::Slices;
  for (Id slice = 0; slice < fork.slices.size(); ++slice) {
    scratch_ = partial;
    scratch_.slice = fork.slices[slice];
    ++findings_.bounded;
    if (pruner_.narrow(scratch_)) fork.branches.push_back({slice, scratch_.bound});
  }
  return true;
}

// Of choices that are just the same, the first is taken first.
bool Walker::ready(const Partial& partial, Id choice) const {
  const Id twin = problem_.choices[choice].twin;
  return !partial.sleeps(choice) && (twin == no_id || partial.has(twin));
}

// Branches on the run with the fewest choices that can come next. Each branch puts its choice to sleep for the later
// ones.
void Walker::fork_on_choices(Fork& fork) {
  fork.over = Fork::Choices;
  Partial& partial = fork.partial;
  size_t all_ready = 0;
  uint32_t position = 0;
  for (const Run& run : partial.runs) {
    candidates_.clear();
    for (; position < run.end; ++position) {
      const Id choice = partial.open[position];
      if (ready(partial, choice)) candidates_.push_back({choice, std::min(partial.bound, pruner_.bound_with(choice))});
    }
    all_ready += candidates_.size();
    if (!candidates_.empty() && (fork.branches.empty() || candidates_.size() < fork.branches.size()))
      std::swap(fork.branches, candidates_);
  }
  const bool others = all_ready > fork.branches.size();

  candidates_.clear();
  for (Branch& branch : fork.branches) {
    follow(partial, branch.step, scratch_);
    scratch_.bound = branch.bound;
    ++findings_.bounded;
    const bool hopeful = !pruner_.out_of_reach(branch.bound) && pruner_.check(scratch_);
    branch.bound = scratch_.bound;
    if (!hopeful) candidates_.push_back(std::exchange(branch, {no_id, 0}));
  }
  std::erase_if(fork.branches, [](const Branch& branch) { return branch.step == no_id; });
  for (const Branch& hopeless : candidates_) put_to_sleep(partial, hopeless.step);
  if (others) fork.branches.push_back({no_id, partial.bound});
}

// Taking a choice wakes those that do not commute with it: after it, they make an order that is tried nowhere else.
void Walker::follow(const Partial& from, Id choice, Partial& to) {
  to = from;
  if (choice != no_id) {
    plan_.slots.take(to, choice);
    if (plan_.order.matters(choice))
      std::erase_if(to.asleep, [&](Id other) { return plan_.order.matters(choice, other); });
  }
  if (!to.asleep.empty()) close_unreachable(to);
}

// A choice that sleeps can only be woken from within its circle.
void Walker::close_unreachable(Partial& partial) {
  const Order& order = plan_.order;
  live_circles_.assign(problem_.choices.size(), false);
  for (const Id choice : partial.open) {
    if (order.matters(choice) && ready(partial, choice)) live_circles_[order.circle(choice)] = true;
  }
  const auto stranded = [&](Id choice) { return !order.matters(choice) || !live_circles_[order.circle(choice)]; };
  partial.close_if([&](Id choice, uint32_t) { return stranded(choice) && !ready(partial, choice); });
  std::erase_if(partial.asleep, stranded);
}

bool Walker::take_branch(Fork& fork, Task& task) {
  const Branch branch = fork.branches[fork.next++];
  const bool hopeful = !pruner_.out_of_reach(branch.bound);
  if (!hopeful) {
    done += fork.partial.portion;
  } else if (fork.over == Fork::Choices) {
    follow(fork.partial, branch.step, task.partial);
  } else {
    task.partial = fork.partial;
    if (fork.over == Fork::Points) task.partial.build.points.push_back(static_cast<int>(branch.step));
    if (fork.over == Fork::Slices) task.partial.slice = fork.slices[branch.step];
  }
  if (fork.over == Fork::Choices && branch.step != no_id) put_to_sleep(fork.partial, branch.step);
  task.partial.bound = branch.bound;
  task.fresh = branch.step != no_id && fork.over != Fork::Slices;
  return hopeful;
}

void Walker::step() {
  Fork& fork = forks_[depth_ - 1];
  const bool hopeful = fork.next < fork.branches.size() && take_branch(fork, task_);
  if (fork.next == fork.branches.size()) --depth_;
  if (hopeful) enter();
}

std::optional<Task> Walker::spare() {
  for (size_t level = 0; level < depth_; ++level) {
    Fork& fork = forks_[level];
    const size_t kept = level + 1 == depth_ ? 1 : 0;
    for (Task task; fork.next + kept < fork.branches.size();) {
      if (take_branch(fork, task)) return task;
    }
  }
  return std::nullopt;
}

double Walker::bound_of_rest() const {
  double bound = -infinity;
  for (size_t level = 0; level < depth_; ++level) {
    const Fork& fork = forks_[level];
    for (size_t i = fork.next; i < fork.branches.size(); ++i) bound = std::max(bound, fork.branches[i].bound);
  }
  return bound;
}

}  // namespace sw::search
