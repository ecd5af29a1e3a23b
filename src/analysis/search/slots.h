// What slots and `excludes` are sure to rule out. The world has the last word on the rest. Also ruled out is a choice
// that would end an earlier one, since a build is what the entity keeps.
#pragma once

#include "analysis/search/model.h"
#include "analysis/search/subproblem.h"

namespace sw::search {

class Slots {
 public:
  Slots() = default;
  explicit Slots(const Problem& problem);  // Rules out only the latter.
  Slots(const Problem& problem, const Relevance& relevance, Model& model, Circuit& circuit, Value self);

  // Whether no build can have both.
  [[nodiscard]] bool clash(Id a, Id b) const;

  // The empty build, with those of `choices` open that fit at all.
  [[nodiscard]] Subproblem start(const std::vector<Id>& choices, size_t at_most) const;

  // Adds an open choice, and closes those that no longer fit.
  void take(Subproblem& subproblem, Id choice) const;

 private:
  struct Use {
    Id slot;  // A position in `free_`.
    double count;
  };

  struct Item {
    std::vector<Use> uses;
    const Effect* effect = nullptr;  // Null if it may be gone again, and so keeps nothing off.
    std::vector<Id> excludes;
    Id run = 0;
  };

  void add_replacements();
  void find_runs();
  [[nodiscard]] bool bars(Id earlier, Id later) const;
  [[nodiscard]] bool excludes(Id a, Id b) const;
  [[nodiscard]] double free_after(const std::vector<Id>& taken, Id slot) const;

  const Problem* problem_ = nullptr;
  std::vector<double> free_;  // The most room that each slot can have for choices.
  std::vector<bool> mixed_;   // Whether the room of its run does not tell all.
  std::vector<Item> items_;
  bool exclusions_ = false;
};

}  // namespace sw::search
