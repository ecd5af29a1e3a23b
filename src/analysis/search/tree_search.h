// One thread's depth-first search through the builds. Its stack is plain data, so it can stop at any step and say what
// is left, or hand a branch to another thread.
#pragma once

#include "analysis/search/evaluator.h"
#include "analysis/search/pruner.h"

namespace sw::search {

struct Task {
  Subproblem subproblem;
  bool fresh = true;  // Its own build has not been looked at yet.
};

// What a search met besides scores.
struct Findings {
  std::optional<Diagnostic> fault;
  std::optional<Diagnostic> unsolved;
  bool out_of_bounds = false;  // A build scored outside its bounds.
  uint64_t applied = 0;
  uint64_t bounded = 0;

  void add(const Findings& other);
};

class TreeSearch {
 public:
  TreeSearch(const Problem& problem, const Plan& plan, Session& session, Ranking& ranking);

  void visit(Task task);
  [[nodiscard]] bool busy() const { return depth_ > 0; }

  // Visits the next branch.
  void step();

  // Gives up a branch from near the root, if it has one to spare.
  std::optional<Task> spare();

  // The most merit that what it has not visited can have.
  [[nodiscard]] double bound_of_rest() const;

  [[nodiscard]] Findings findings() const;
  [[nodiscard]] uint64_t bounded() const { return findings_.bounded; }

  double done = 0;  // The portion of the search that it has finished.

 private:
  struct Branch {
    Id step;  // A choice, a number of points or of a slice; or no_id for "none of the others".
    double bound;
  };

  struct Branching {
    enum Over : uint8_t { Points, Slices, Choices };

    Over over = Choices;
    Subproblem subproblem;
    std::vector<Interval> slices;
    std::vector<Branch> branches;
    size_t next = 0;
  };

  void enter();
  bool try_build(const Subproblem& subproblem);
  void rank(const Build& build, double score);
  void note(Evaluation::Sort sort);
  void branch_on_points(Branching& node);
  bool branch_on_slices(Branching& node);
  void branch_on_choices(Branching& node);
  bool take_branch(Branching& node, Task& task);
  void follow(const Subproblem& from, Id choice, Subproblem& to);
  void close_unreachable(Subproblem& subproblem);
  [[nodiscard]] bool ready(const Subproblem& subproblem, Id choice) const;

  const Problem& problem_;
  const Plan& plan_;
  Ranking& ranking_;
  Evaluator evaluator_;
  Pruner pruner_;
  Findings findings_;
  std::vector<Branching> path_;  // Those past `depth_` are kept for their memory.
  size_t depth_ = 0;
  Task task_;
  Subproblem scratch_;
  std::vector<Branch> candidates_;
  std::vector<bool> live_components_;
};

}  // namespace sw::search
