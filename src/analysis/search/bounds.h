// An interval for each gate of a circuit, true of every build in a subproblem.
#pragma once

#include "analysis/search/circuit.h"
#include "analysis/search/subproblem.h"

namespace sw::search {

class Bounds {
 public:
  // A sum or a product, in parts.
  struct Parts {
    Interval settled;              // From the instances that are there already.
    std::vector<Interval> offers;  // What each open choice would put in; by choice.
    double grain = 0;              // The most that one addition can be off by, for each term.
    double noise = 0;              // How far the order of folding can move the result; for a product, in proportion.
  };

  // Odds are summed in floating point, and may leave a trace of probability unresolved.
  static constexpr double mean_noise = 1e-9;

  Bounds(const Problem& problem, const Circuit& circuit, const std::vector<Id>& roots);

  // False if no build lies in the subproblem's slice.
  bool evaluate(const Subproblem& subproblem);

  [[nodiscard]] Interval operator[](Id gate) const { return values_[gate]; }
  [[nodiscard]] const Parts& parts(Id list) const { return parts_[list]; }
  [[nodiscard]] size_t picks() const { return picks_; }  // The most choices that can still be taken.
  [[nodiscard]] const std::vector<Id>& order() const { return order_; }

 private:
  [[nodiscard]] Interval points(Id share) const;
  [[nodiscard]] Interval mean(const Gate& gate) const;
  Interval list(const Gate& gate);
  [[nodiscard]] Interval newest(const TermList& list, Id fallback) const;
  [[nodiscard]] Interval sequence(const TermList& list, Interval value) const;
  [[nodiscard]] Interval extreme(const TermList& list) const;
  Interval total(const TermList& list, Parts& parts);
  Interval sum(Parts& parts);
  Interval product(Parts& parts);
  void rank_by_age(const TermList& list);
  void rank_by_strength(const TermList& list);
  [[nodiscard]] Interval at_ranks(const Term& term, size_t first, size_t last) const;
  [[nodiscard]] Interval amount(const TermList& list, Id term) const;
  [[nodiscard]] Interval offer(const TermList& list, size_t choice) const;
  [[nodiscard]] size_t most_to_come(const TermList& list) const;

  // Each visits terms' positions: oldest first, and those that may yet come.
  template <typename Visit>
  void for_present(const TermList& list, Visit visit) const;
  template <typename Visit>
  void for_open(const TermList& list, Visit visit) const;

  const Problem& problem_;
  const Circuit& circuit_;
  std::vector<Id> order_;
  std::vector<Interval> values_;
  std::vector<Parts> parts_;
  std::vector<Interval> ranked_;  // Each term's amount, for the ranked list at hand,
  std::vector<Interval> places_;  // and what each place still to be filled can hold.
  std::vector<size_t> first_ranks_;
  std::vector<bool> present_;
  const Subproblem* subproblem_ = nullptr;
  size_t picks_ = 0;
  Picker picker_;
};

// All that a gate can be, whatever is chosen and spent.
Interval range_in_any_build(const Problem& problem, const Circuit& circuit, Id gate);

}  // namespace sw::search
