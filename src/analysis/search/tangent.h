// Looks for a plane that lies close above the objective, and closes the choices that fall short under it. Requirements
// enter at a price: adding a multiple of something that is never negative keeps a plane true.
#pragma once

#include "analysis/search/plane.h"

namespace sw::search {

class Tangent {
 public:
  Tangent(const Problem& problem, const Circuit& circuit, const Bounds& bounds, Id objective,
          const std::vector<Id>& requirements);

  // The bounds must have been evaluated for `subproblem`. Lowers its bound, and closes each choice with which no build
  // has the `needed` merit.
  void tighten(Subproblem& subproblem, double needed);

  // A bound on the merit of the builds that take an open choice, as of the last `tighten`.
  [[nodiscard]] double bound_with(Id choice) const { return found_ ? to_merit(heights_[choice]) : infinity; }

  // No plane fits a product inside a sum, such as a critical hit's, over a wide range; but one does over each slice of
  // it. Gives that product's gate, or no_id, and slices that together hold every number.
  Id slices(std::vector<Interval>& slices) const;

 private:
  // `more` is at least `less`.
  struct Demand {
    Id more;
    Id less;
    double step = 0;  // How far its price moves next, with the direction of the last move.
  };

  void add_demands(Id requirement);
  void find_core();
  [[nodiscard]] double to_merit(double height) const;
  [[nodiscard]] double to_height(double merit) const;
  void guess_rest(std::vector<double>& guess) const;
  bool make_plane(const Subproblem& subproblem);
  double respond(const Subproblem& subproblem);
  double spend(const Subproblem& subproblem);
  void close_short(Subproblem& subproblem, double height, double needed);
  void move_prices();

  const Problem& problem_;
  const Circuit& circuit_;
  const Bounds& bounds_;
  Id objective_;
  std::vector<Demand> demands_;
  PlaneMaker maker_;
  Picker picker_;

  // Merit is at most the core times the problem's sign, plus the offset. Planes bound that product, or its logarithm.
  Id core_ = no_id;
  double offset_ = 0;
  bool logarithmic_ = false;

  Plane plane_;
  std::span<const Picker::Pick> picks_;
  std::vector<double> guess_;     // A value for each gate: a running mean of
  std::vector<double> response_;  // those in the best build under each plane.
  std::vector<double> prices_;
  std::vector<double> spent_;
  std::vector<double> heights_;
  std::vector<std::pair<uint32_t, double>> weakest_;  // For each run: how many picks, and the least gain.
  bool found_ = false;
};

}  // namespace sw::search
