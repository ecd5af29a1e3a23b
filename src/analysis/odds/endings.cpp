#include "analysis/odds/endings.h"

#include <algorithm>
#include <cmath>

namespace sw {
namespace {

// 0.1 + 0.2 and 0.3 are one outcome to a reader. This is far stricter than `==`, so that small values stay apart.
void merge_float_noise(std::vector<Odds::Outcome>& outcomes) {
  if (outcomes.empty()) return;
  const double least_scale =
      std::min(1.0, std::max(std::fabs(outcomes.front().value), std::fabs(outcomes.back().value)));
  size_t kept = 0;
  for (size_t i = 1; i < outcomes.size(); ++i) {
    Odds::Outcome& last = outcomes[kept];
    const Odds::Outcome next = outcomes[i];
    const double gap = next.value - last.value;
    if (gap > 0x1p-48 * std::max(least_scale, std::fabs(next.value)) || gap > 0x1p-10) {
      outcomes[++kept] = next;
      continue;
    }
    if (next.probability > last.probability) last.value = next.value;
    last.probability += next.probability;
  }
  outcomes.resize(kept + 1);
}

}  // namespace

Id Endings::number(const Machine& machine, Status status, Value result) {
  if (status != Status::Ok) return of_mishap(status, machine.failure);
  if (is_reference(result)) return of_value(truth(machine.state.exists(result)));
  return of_value(is_nothing(result) ? 0 : tidy(result));
}

Id Endings::of_value(Value value) {
  const Id ending = values_.find_or_add({.low = scramble(bits_of(value))}, static_cast<Id>(list_.size()));
  if (ending == list_.size()) list_.push_back({value, no_id});
  return ending;
}

Id Endings::of_mishap(Status status, const Failure& failure) {
  const auto [found, added] =
      places_.try_emplace({status, failure.place.source, failure.place.begin}, static_cast<Id>(list_.size()));
  if (added) {
    list_.push_back({0, static_cast<Id>(mishaps_.size())});
    mishaps_.push_back({status, failure, 0});
  }
  return found->second;
}

Id Endings::adopt(const Endings& other, Id ending) {
  const auto [value, mishap] = other.list_[ending];
  return mishap == no_id ? of_value(value) : of_mishap(other.mishaps_[mishap].status, other.mishaps_[mishap].failure);
}

void Endings::report(std::span<const double> weights, double total, Odds& odds) const {
  for (size_t i = 0; i < list_.size(); ++i) {
    if (weights[i] == 0) continue;
    if (list_[i].mishap == no_id) {
      odds.outcomes.push_back({list_[i].value, weights[i]});
    } else {
      odds.mishaps.push_back(mishaps_[list_[i].mishap]);
      odds.mishaps.back().probability = std::min(weights[i] / total, 1.0);
    }
  }
  std::ranges::sort(odds.outcomes, {}, &Odds::Outcome::value);
  merge_float_noise(odds.outcomes);
  for (Odds::Outcome& outcome : odds.outcomes) outcome.probability = std::min(outcome.probability / total, 1.0);
  std::ranges::stable_sort(odds.mishaps, std::greater{}, &Odds::Mishap::probability);
}

}  // namespace sw
