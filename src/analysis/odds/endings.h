// The different ways in which a question can end, numbered as they are met.
#pragma once

#include <map>
#include <tuple>

#include "analysis/odds/digest_index.h"
#include "analysis/odds/odds.h"

namespace sw {

class Endings {
 public:
  // How a machine's run ended: with `result` if the status is Ok, or else with its failure.
  Id number(const Machine& machine, Status status, Value result);
  Id of_value(Value value);
  Id of_mishap(Status status, const Failure& failure);

  [[nodiscard]] size_t size() const { return list_.size(); }

  // The number here of another list's ending.
  Id adopt(const Endings& other, Id ending);

  // Fills in the outcomes and mishaps from each ending's weight, out of `total`.
  void report(std::span<const double> weights, double total, Odds& odds) const;

 private:
  struct Ending {
    Value value;
    Id mishap;
  };

  std::vector<Ending> list_;
  DigestIndex values_;
  std::vector<Odds::Mishap> mishaps_;
  std::map<std::tuple<Status, const Source*, uint32_t>, Id> places_;
};

}  // namespace sw
