// One thread's depth-first walk through the builds. Its stack is plain data, so it can stop at any step and say what
// is left, or hand a branch to another thread.
#pragma once

#include "analysis/search/judge.h"
#include "analysis/search/pruner.h"

namespace sw::search {

struct Task {
  Partial partial;
  bool fresh = true;  // Its own build has not been looked at yet.
};

// What a walk met besides scores.
struct Findings {
  std::optional<Diagnostic> fault;
  std::optional<Diagnostic> unsolved;
  bool surprised = false;  // A build scored outside its bounds.
  uint64_t applied = 0;
  uint64_t bounded = 0;

  void add(const Findings& other);
};

class Walker {
 public:
  Walker(const Problem& problem, const Plan& plan, Session& session, Ranking& ranking);

  void visit(Task task);
  [[nodiscard]] bool busy() const { return depth_ > 0; }

  // Visits the next branch.
  void step();

  // Gives up a branch from near the root, if it has one to spare.
  std::optional<Task> spare();

  // The most merit that what it has not visited can have.
  [[nodiscard]] double bound_of_rest() const;

  [[nodiscard]] Findings findings() const;

  double done = 0;  // The portion of the search that it has finished.

 private:
  struct Branch {
    Id step;  // A choice, a number of points or of a slice; or no_id for "none of the others".
    double bound;
  };

  struct Fork {
    enum Over : uint8_t { Points, Slices, Choices };

    Over over = Choices;
    Partial partial;
    std::vector<Interval> slices;
    std::vector<Branch> branches;
    size_t next = 0;
  };

  void enter();
  bool try_build(const Partial& partial);
  void rank(const Build& build, double score);
  void note(Verdict::Sort sort);
  void fork_on_points(Fork& fork);
  bool fork_on_slices(Fork& fork);
  void fork_on_choices(Fork& fork);
  bool take_branch(Fork& fork, Task& task);
  void follow(const Partial& from, Id choice, Partial& to);
  void close_unreachable(Partial& partial);
  [[nodiscard]] bool ready(const Partial& partial, Id choice) const;

  const Problem& problem_;
  const Plan& plan_;
  Ranking& ranking_;
  Judge judge_;
  Pruner pruner_;
  Findings findings_;
  std::vector<Fork> forks_;  // Those past `depth_` are kept for their memory.
  size_t depth_ = 0;
  Task task_;
  Partial scratch_;
  std::vector<Branch> candidates_;
  std::vector<bool> live_circles_;
};

}  // namespace sw::search
