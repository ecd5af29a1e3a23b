#include "analysis/search/ranking.h"

#include <algorithm>

namespace sw::search {

namespace {

// About eleven digits, but fine enough to keep all whole numbers apart.
double grade_step(double merit) {
  return std::clamp(std::bit_cast<double>(bits_of(merit) & bits_of(infinity)) * 0x1p-38, 0x1p-44, 0x1p-10);
}

}  // namespace

double grade_of(double merit) {
  if (std::fabs(merit) >= 0x1p42) return merit;
  const double step = grade_step(merit);
  return std::floor(merit / step + 0.5) * step;
}

double least_merit_for(double grade) { return grade - 2 * grade_step(grade); }

Ranked::Ranked(Build build_in, double score_in, double sign)
    : build(std::move(build_in)), sorted(build.choices), score(score_in), grade(grade_of(sign * score)) {
  std::sort(sorted.begin(), sorted.end());
}

bool Ranked::operator<(const Ranked& other) const {
  if (grade != other.grade) return grade > other.grade;
  if (sorted.size() != other.sorted.size()) return sorted.size() < other.sorted.size();
  if (build.points != other.build.points) return build.points > other.build.points;
  return sorted != other.sorted ? sorted < other.sorted : build.choices < other.build.choices;
}

void Ranking::offer(const Ranked& entry) {
  const std::lock_guard lock(mutex_);
  if (entries_.size() == length_ && !(entry < *entries_.rbegin())) return;
  const auto [same, fresh] = by_contents_.try_emplace({entry.build.points, entry.sorted});
  if (!fresh && !(entry < *same->second)) return;
  if (!fresh) entries_.erase(same->second);
  same->second = entries_.insert(entry).first;
  if (entries_.size() > length_) {
    const auto dropped = std::prev(entries_.end());
    by_contents_.erase({dropped->build.points, dropped->sorted});
    entries_.erase(dropped);
  }
  version_.fetch_add(1, std::memory_order_release);
}

std::optional<Ranked> Ranking::last() const {
  const std::lock_guard lock(mutex_);
  return entries_.size() == length_ ? std::optional(*entries_.rbegin()) : std::nullopt;
}

std::optional<Ranked> Ranking::first() const {
  const std::lock_guard lock(mutex_);
  return entries_.empty() ? std::nullopt : std::optional(*entries_.begin());
}

std::vector<Ranked> Ranking::all() const {
  const std::lock_guard lock(mutex_);
  return {entries_.begin(), entries_.end()};
}

}  // namespace sw::search
