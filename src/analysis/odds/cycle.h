// States that all lead to one another. Works out how often each is passed before the probability leaves.
#pragma once

#include <span>
#include <vector>

#include "base/value.h"

namespace sw {

class Cycle {
 public:
  // States are numbered as they are added: first a state's links, then what enters it and its chance of leaving.
  void clear();
  void add_link(Id to, double chance) {
    Link& link = links_.items.emplace_back();
    link.to = to;
    link.chance = chance;
  }
  void end_state(double entering, double leaving) {
    links_.end_row();
    pending_.push_back(entering);
    leaving_.push_back(leaving);
    has_exit_ = has_exit_ || leaving > 0;
  }

  [[nodiscard]] bool has_exit() const { return has_exit_; }

  // Gives the probability that did not get out, because there is no exit or `effort` ran out.
  double solve(double& effort);
  [[nodiscard]] std::span<const double> visits() const { return visits_; }

 private:
  struct Link {
    Id to;
    double chance;
  };

  struct Rows {
    std::vector<Link> items;
    std::vector<size_t> starts{0};

    void clear() {
      items.clear();
      starts.resize(1);
    }
    void end_row() { starts.push_back(items.size()); }
    std::span<const Link> operator[](size_t row) const {
      return {items.data() + starts[row], items.data() + starts[row + 1]};
    }
  };

  [[nodiscard]] double pending() const;
  bool sweep(double goal, size_t most_sweeps, double& effort);
  bool eliminate(double& effort);
  void order_by_distance();
  bool factor(double& effort);

  Rows links_;
  std::vector<double> leaving_;
  std::vector<double> pending_;
  std::vector<double> visits_;
  bool has_exit_ = false;

  // For elimination, which numbers the states by their place in `order_`.
  std::vector<Id> order_;
  std::vector<Id> place_;
  Rows back_;                   // To earlier states,
  Rows onward_;                 // and, as shares of `moving_`, to later ones
  std::vector<double> out_;     // and out of the cycle.
  std::vector<double> moving_;  // The chance of getting further, rather than coming back.
  std::vector<double> row_;
  std::vector<Id> columns_;
};

}  // namespace sw
