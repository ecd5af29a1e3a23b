// Decides whether a subproblem can still lead to a place in the ranking, and narrows it to what can.
#pragma once

#include "analysis/search/plan.h"
#include "analysis/search/ranking.h"
#include "analysis/search/tangent.h"

namespace sw::search {

class Pruner {
 public:
  Pruner(const Problem& problem, const Plan& plan, const Ranking& ranking);
  Pruner(const Pruner&) = delete;
  Pruner& operator=(const Pruner&) = delete;

  // Each lowers the subproblem's bound, and gives false if it is pruned. The second takes longer, and closes choices.
  bool check(Subproblem& subproblem);
  bool narrow(Subproblem& subproblem);

  // For an open choice of the subproblem that was last narrowed.
  [[nodiscard]] double bound_with(Id choice) const { return tangent_.bound_with(choice); }

  // A gate whose range is worth cutting up for the subproblem that was last narrowed and checked, or no_id; and its
  // slices.
  [[nodiscard]] Id slices(std::vector<Interval>& slices) const { return tangent_.slices(slices); }

  // The objective's range in the subproblem that was last checked.
  [[nodiscard]] Interval objective() const { return bounds_[plan_.objective]; }

  [[nodiscard]] bool out_of_reach(double bound);
  [[nodiscard]] bool would_rank(const Ranked& entry);

 private:
  void refresh();
  [[nodiscard]] bool loses_ties_of_equal_size(const Subproblem& subproblem);

  const Problem& problem_;
  const Plan& plan_;
  const Ranking& ranking_;
  Bounds bounds_;
  Tangent tangent_;
  uint64_t version_ = 0;
  std::optional<Ranked> incumbent_;  // The one to beat: the last in the ranking, if that is full.
  Picker picker_;
  std::vector<Id> earliest_;
};

}  // namespace sw::search
