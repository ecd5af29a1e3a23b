// Intervals let each stat take its best items, though no build has them all. A plane that lies above the goal gives
// every choice one worth instead, and the best build under a plane is quick to find.
#pragma once

#include "analysis/search/bounds.h"

namespace sw::search {

// No build exceeds `base`, plus the worth of each choice that it adds, plus that of each point that it has yet to
// spend.
struct Plane {
  double base = 0;
  std::vector<double> choices;  // Only those of open choices mean anything.
  std::vector<double> points;
};

// Makes planes above a weighted sum of gates and their logarithms, by handing each weight down to the operands. Any
// guess gives a true plane; the nearer it is to the best build, the closer the plane lies.
class PlaneMaker {
 public:
  PlaneMaker(const Problem& problem, const Circuit& circuit, const Bounds& bounds);

  void weigh(Id gate, double weight);

  // The gate must not be negative; with a negative weight it must be positive.
  void weigh_logarithm(Id gate, double weight);

  // Uses up the weights. False if no finite plane was found.
  bool make(const Subproblem& subproblem, const std::vector<double>& guess, Plane& plane);

  // In the last plane, the product of two positive gates that it fitted worst; or no_id.
  [[nodiscard]] Id loosest_product() const { return loosest_; }

  // How far rounding can raise a number, for a positive `direction`, or lower it.
  static double rounding_reach(Op op, double direction, Interval operand);

 private:
  void pass_logarithm(Id id, double weight);
  void pass(Id id, double weight);
  bool pass_operator(Id id, double weight);
  bool pass_product(Id id, double weight);
  bool pass_extreme(const Gate& gate, double weight);
  void add(double amount);

  const Circuit& circuit_;
  const Bounds& bounds_;
  size_t choices_;
  size_t shares_;
  std::vector<double> weights_;
  std::vector<double> log_weights_;
  const Subproblem* subproblem_ = nullptr;
  const double* guess_ = nullptr;
  Plane* plane_ = nullptr;
  Id loosest_ = no_id;
  double looseness_ = 0;
  double base_ = 0;
  double size_ = 0;  // Of all that was summed, for the allowance for rounding.
};

}  // namespace sw::search
