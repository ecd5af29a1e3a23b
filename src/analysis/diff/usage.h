// How a pack itself uses its parameters and effects, which tells what is worth trying where no range does.
#pragma once

#include <map>
#include <set>

#include "rules/model/rules.h"

namespace sw {

class Usage {
 public:
  explicit Usage(const Rules& rules);

  // The constants that are given for a parameter or a field, rising. Of many, a few from end to end.
  [[nodiscard]] std::span<const double> passed(const Named& parameter) const;

  // Its limit of stacks. Without a constant one, as many as it is likely to gather.
  [[nodiscard]] double most_stacks(const Effect& effect) const;

  // The effects that modify a member. Of many, those with the least and greatest amounts, and the first few others.
  [[nodiscard]] std::span<const Id> modifying(Id member) const { return modifying_[member]; }

  // Whether any rule asks if a link is filled, or to what it leads.
  [[nodiscard]] bool is_tested(Id link) const { return tested_.contains(link); }

 private:
  void note_arguments(const Expr& expr);
  void note_tests(const Expr& expr);
  void note(const Named& parameter, const Expr* argument);
  void note_stacks(Id family, const Expr* amount);
  void find_modifying();

  const Rules& rules_;
  std::map<const Named*, std::vector<double>> passed_;
  std::map<Id, double> stacks_;  // By family.
  std::vector<std::vector<Id>> modifying_;
  std::set<Id> tested_;
};

// Leaves at most `most` of some numbers: rising, distinct, and evenly spread from the least to the greatest.
void thin_out(std::vector<double>& numbers, size_t most);

}  // namespace sw
