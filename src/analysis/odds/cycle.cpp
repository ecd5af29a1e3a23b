#include "analysis/odds/cycle.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "base/number.h"

namespace sw {
namespace {

constexpr size_t small_cycle = 24;
constexpr size_t first_sweeps = 400;
constexpr size_t most_fill = 12'000'000;
constexpr double below_rounding = 0x1p-55;

}  // namespace

void Cycle::clear() {
  links_.clear();
  leaving_.clear();
  pending_.clear();
  has_exit_ = false;
}

double Cycle::pending() const { return std::accumulate(pending_.begin(), pending_.end(), 0.0); }

// Sweeping is quick when probability leaves quickly. Elimination does not mind how slowly it leaves, but can fill
// memory, so a large cycle gets it only once sweeping has proved slow.
double Cycle::solve(double& effort) {
  visits_.assign(pending_.size(), 0);
  if (!has_exit_) return pending();
  const double goal = pending() * below_rounding;
  if (pending_.size() > small_cycle && sweep(goal, first_sweeps, effort)) return 0;
  return eliminate(effort) || sweep(goal, SIZE_MAX, effort) ? 0 : pending();
}

// Moves what is pending along the links, so what is still pending is exactly the error.
bool Cycle::sweep(double goal, size_t most_sweeps, double& effort) {
  for (size_t done = 0; done < most_sweeps && effort > 0; ++done) {
    for (size_t state = 0; state < pending_.size(); ++state) {
      const double amount = pending_[state];
      pending_[state] = 0;
      visits_[state] += amount;
      for (const Link& link : links_[state]) pending_[link.to] += amount * link.chance;
    }
    if (pending() <= goal) return true;
    effort -= static_cast<double>(links_.items.size() + 2 * pending_.size());
  }
  return false;
}

bool Cycle::eliminate(double& effort) {
  order_by_distance();
  if (!factor(effort)) return false;
  const size_t size = order_.size();
  for (size_t i = 0; i < size; ++i) row_[i] = pending_[order_[i]];
  for (size_t i = 0; i < size; ++i) {
    for (const Link& link : onward_[i]) row_[link.to] += row_[i] * link.chance;
  }
  for (size_t i = size; i-- > 0;) {
    row_[i] /= moving_[i];
    if (!number::finite(row_[i])) return false;
    for (const Link& link : back_[i]) row_[link.to] += row_[i] * link.chance;
  }
  for (size_t i = 0; i < size; ++i) visits_[order_[i]] += row_[i];
  return true;
}

// Furthest first, as in reverse Cuthill-McKee: neighbours get near numbers, so elimination adds few links.
void Cycle::order_by_distance() {
  const auto size = static_cast<Id>(pending_.size());
  place_.assign(size, no_id);
  order_.assign(1, 0);
  place_[0] = size - 1;
  for (size_t i = 0; i < order_.size(); ++i) {
    for (const Link& link : links_[order_[i]]) {
      if (place_[link.to] != no_id) continue;
      place_[link.to] = size - 1 - static_cast<Id>(order_.size());
      order_.push_back(link.to);
    }
  }
  std::reverse(order_.begin(), order_.end());
}

// Takes the earlier states out of each state's links. As Grassmann, Taksar and Heyman do, it adds up the ways of
// getting further instead of subtracting the way back from 1, so even a tiny chance of leaving keeps all its digits.
bool Cycle::factor(double& effort) {
  const size_t size = order_.size();
  back_.clear();
  onward_.clear();
  out_.resize(size);
  moving_.resize(size);
  row_.assign(size, 0);
  columns_.clear();
  const auto add = [&](Id column, double chance) {
    if (row_[column] == 0 && chance > 0) {
      columns_.push_back(column);
      std::push_heap(columns_.begin(), columns_.end(), std::greater{});
    }
    row_[column] += chance;
  };

  for (size_t i = 0; i < size; ++i) {
    for (const Link& link : links_[order_[i]]) add(place_[link.to], link.chance);
    double out = leaving_[order_[i]];
    double onward = 0;
    while (!columns_.empty()) {
      std::pop_heap(columns_.begin(), columns_.end(), std::greater{});
      const Link link{columns_.back(), row_[columns_.back()]};
      columns_.pop_back();
      row_[link.to] = 0;
      if (link.to < i) {
        back_.items.push_back(link);
        out += link.chance * out_[link.to];
        for (const Link& further : onward_[link.to]) add(further.to, link.chance * further.chance);
        effort -= static_cast<double>(onward_[link.to].size());
      } else if (link.to > i) {
        onward_.items.push_back(link);
        onward += link.chance;
      }
    }
    moving_[i] = out + onward;
    if (moving_[i] == 0) return false;
    if (size > small_cycle && (effort <= 0 || back_.items.size() + onward_.items.size() > most_fill)) return false;
    out_[i] = out / moving_[i];
    for (size_t k = onward_.starts.back(); k < onward_.items.size(); ++k) onward_.items[k].chance /= moving_[i];
    back_.end_row();
    onward_.end_row();
  }
  return true;
}

}  // namespace sw
