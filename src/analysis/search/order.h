// Which pairs of choices may give another outcome when they change places. Only those are tried in both orders.
#pragma once

#include "analysis/search/model.h"
#include "analysis/search/slots.h"

namespace sw::search {

class Order {
 public:
  Order() = default;
  explicit Order(size_t choices)
      : count_(choices), pairs_(choices * choices, true), components_(choices, 0) {}  // All pairs.
  Order(const Problem& problem, const Relevance& relevance, const Slots& slots, Model& model, const Circuit& circuit,
        Value self);

  [[nodiscard]] bool matters(Id a, Id b) const { return pairs_[a * count_ + b]; }
  [[nodiscard]] bool matters(Id choice) const { return components_[choice] != no_id; }

  // Choices that are joined by a chain of such pairs share a component, named after one of them.
  [[nodiscard]] Id component(Id choice) const { return components_[choice]; }

  // Of all orders that are sure to give the same outcome, makes it the one nearest to the order of the list.
  void normalize(std::vector<Id>& choices) const;

 private:
  void join(const std::vector<Id>& some, const std::vector<Id>& others, const Slots& slots);
  void find_components();

  size_t count_ = 0;
  std::vector<bool> pairs_;
  std::vector<Id> components_;
};

}  // namespace sw::search
