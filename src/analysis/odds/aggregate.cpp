#include "analysis/odds/aggregate.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "analysis/odds/compensated_sum.h"

namespace sw {
namespace {

using Outcomes = std::vector<Odds::Outcome>;

std::optional<Op> operator_for(Query query) {
  switch (query) {
    case Query::Count:
    case Query::Sum: return Op::Add;
    case Query::Product: return Op::Multiply;
    case Query::Min: return Op::Min;
    case Query::Max: return Op::Max;
    // These stop early, draw, or give a die.
    case Query::Any:
    case Query::All:
    case Query::Newest:
    case Query::Oldest:
    case Query::Highest:
    case Query::Lowest:
    case Query::Pick: break;
  }
  return std::nullopt;
}

Value combined(Op op, Value total, Value term) {
  if (op == Op::Add) return total + term;
  if (op == Op::Multiply) return tidy(total * term);
  return op == Op::Min ? std::min(total, term) : std::max(total, term);
}

// Among the outcomes from `first` on.
void merge_equal(Outcomes& list, size_t first) {
  std::ranges::sort(std::span(list).subspan(first), {}, &Odds::Outcome::value);
  size_t kept = first;
  for (size_t i = first; i < list.size(); ++kept) {
    const Value value = list[i].value;
    CompensatedSum chance;
    for (; i < list.size() && list[i].value == value; ++i) chance.add(list[i].probability);
    list[kept] = {value, chance.value()};
  }
  list.resize(kept);
}

// Sums that lie close together on a grid, as an array of chances.
class DenseTotals {
 public:
  static constexpr size_t cost = 1;

  explicit DenseTotals(Value unit) : unit_(unit) {}

  void start() { chances_.assign(1, 1); }
  void clear() { chances_.clear(); }
  [[nodiscard]] size_t size() const { return chances_.size(); }

  void scale(double factor) {
    for (double& chance : chances_) chance *= factor;
  }

  // Adds another distribution, once these terms have gone into each of its values.
  bool add(const DenseTotals& other, std::span<const Value> terms, double weight) {
    const int64_t first = other.lowest_ + (terms.empty() ? 0 : static_cast<int64_t>(terms[0] / unit_));
    if (chances_.empty()) lowest_ = first;
    if (first < lowest_)
      chances_.insert(chances_.begin(), static_cast<size_t>(std::exchange(lowest_, first) - first), 0);
    const auto offset = static_cast<size_t>(first - lowest_);
    const size_t count = other.size();
    if (offset + count > size()) chances_.resize(offset + count);
    double* const to = chances_.data() + offset;
    const double* const from = other.chances_.data();
    for (size_t i = 0; i < count; ++i) to[i] += from[i] * weight;
    return true;
  }

  [[nodiscard]] Outcomes outcomes() const {
    Outcomes list;
    for (size_t i = 0; i < size(); ++i) {
      if (chances_[i] > 0) list.push_back({static_cast<Value>(lowest_ + static_cast<int64_t>(i)) * unit_, chances_[i]});
    }
    return list;
  }

 private:
  Value unit_;
  int64_t lowest_ = 0;
  std::vector<double> chances_;
};

// Any results, as a sorted list.
class SparseTotals {
 public:
  static constexpr size_t cost = 16;

  // The two lists are for all to work in.
  SparseTotals(Op op, Value identity, std::array<Outcomes, 2>& room) : op_(op), identity_(identity), room_(&room) {}

  void start() { list_.assign(1, {identity_, 1}); }
  void clear() { list_.clear(); }
  [[nodiscard]] size_t size() const { return list_.size(); }

  void scale(double factor) {
    for (Odds::Outcome& outcome : list_) outcome.probability *= factor;
  }

  // The same; false on overflow.
  bool add(const SparseTotals& other, std::span<const Value> terms, double weight) {
    auto& [moved, merged] = *room_;
    moved.clear();
    for (auto [value, chance] : other.list_) {
      for (const Value term : terms) value = combined(op_, value, term);
      if (!terms.empty() && !number::finite(value)) return false;
      if (moved.empty() || moved.back().value != value) moved.push_back({value, 0});
      moved.back().probability += chance * weight;
    }
    // Each operator keeps the order of the values, or reverses it.
    if (moved.front().value > moved.back().value) std::ranges::reverse(moved);

    // What lies outside the new values stays where it is.
    const auto first = std::ranges::lower_bound(list_, moved.front().value, {}, &Odds::Outcome::value);
    auto old = first;
    merged.clear();
    for (const Odds::Outcome& outcome : moved) {
      while (old != list_.end() && old->value < outcome.value) merged.push_back(*old++);
      merged.push_back(outcome);
      if (old != list_.end() && old->value == outcome.value) merged.back().probability += old++->probability;
    }
    const auto rest = merged.begin() + (old - first);
    std::copy(merged.begin(), rest, first);
    list_.insert(old, rest, merged.end());
    return true;
  }

  [[nodiscard]] Outcomes outcomes() const { return list_; }

 private:
  Op op_;
  Value identity_;
  std::array<Outcomes, 2>* room_;
  Outcomes list_;
};

}  // namespace

bool Aggregate::handles(Query query) { return operator_for(query).has_value(); }

Aggregate::Aggregate(Query query, std::span<const Face> faces, size_t dice, Reads reads, Inquiry& inquiry)
    : op_(operator_for(query).value_or(Op::Add)),
      identity_(op_ == Op::Min ? infinity : (op_ == Op::Max ? -infinity : truth(op_ == Op::Multiply))),
      faces_(faces),
      dice_(dice),
      reads_(reads),
      inquiry_(inquiry),
      alike_stride_(reads.alike ? 1 : 0),
      rank_stride_(reads.rank ? (reads.alike ? dice : 1) : 0),
      face_stride_(reads.face ? (reads.alike ? dice : 1) * (reads.rank ? dice : 1) : 0) {}

bool Aggregate::tabulate(const Probe& probe) {
  const size_t faces = reads_.face ? faces_.size() : 1;
  const size_t ranks = reads_.rank ? dice_ : 1;
  const size_t most_alike = reads_.alike ? dice_ : 1;
  if (uint64_t{faces} * ranks * most_alike * sizeof(Odds::Outcome) > inquiry_.most_bytes()) return false;
  terms_.reserve(faces * ranks * most_alike);
  starts_.reserve(faces * ranks * most_alike + 1);
  for (size_t face = 0; face < faces; ++face) {
    for (size_t rank = 0; rank < ranks; ++rank) {
      for (size_t alike = 1; alike <= most_alike; ++alike) {
        if (!probe(faces_[face].value, rank, alike, terms_)) return false;
        if (terms_.size() > starts_.back() + 1) merge_equal(terms_, starts_.back());
        if (terms_.size() * sizeof(Odds::Outcome) > std::min<uint64_t>(inquiry_.most_bytes(), UINT32_MAX)) return false;
        starts_.push_back(static_cast<uint32_t>(terms_.size()));
      }
    }
  }
  return true;
}

// For each face, the rank from which on neither it nor a lower face counts. With "keep the best three" that is 3, and
// a result is final once three dice have shown a face.
std::vector<size_t> Aggregate::find_horizons() const {
  std::vector<size_t> horizons(faces_.size());
  size_t horizon = 0;
  for (size_t face = faces_.size(); face-- > 0;) {
    for (size_t rank = dice_; rank > horizon; --rank) {
      if (std::ranges::any_of(terms_at(place_of(face, rank - 1, 1), reads_.alike ? dice_ : 1),
                              [&](const Odds::Outcome& term) { return term.value != identity_; }))
        horizon = rank;
    }
    horizons[face] = horizon;
  }
  return horizons;
}

// Whether the sums are whole, and fill enough of their range for an array to hold them.
bool Aggregate::find_grid(size_t horizon) {
  any_order_ = op_ == Op::Min || op_ == Op::Max;
  if (op_ != Op::Add) return false;
  int64_t unit = 0;
  Value low = 0;
  Value high = 0;
  for (const auto& [term, chance] : terms_) {
    if (term != std::floor(term) || std::fabs(term) > 1e12) return false;
    if (unit != 1) unit = std::gcd(unit, static_cast<int64_t>(term));
    low = std::min(low, term);
    high = std::max(high, term);
  }
  any_order_ = true;
  unit_ = static_cast<Value>(std::max<int64_t>(unit, 1));
  const double range = (high - low) / unit_ * static_cast<double>(horizon);
  double ways = 1;  // In which the dice that count can fall.
  const size_t kinds = faces_.size() * (terms_.size() / (starts_.size() - 1));
  for (size_t i = 1; i <= horizon && ways < range; ++i)
    ways *= static_cast<double>(kinds + i - 1) / static_cast<double>(i);
  return range <= SparseTotals::cost * (ways + 4) &&
         range * static_cast<double>((horizon + 1) * sizeof(double)) <= static_cast<double>(inquiry_.most_bytes());
}

void Aggregate::add_term(std::vector<Value>& group, Value term) const {
  if (term == identity_) return;
  if (any_order_ && !group.empty()) {
    group[0] = combined(op_, group[0], term);
  } else {
    group.push_back(term);
  }
}

bool Aggregate::spend(size_t additions, size_t outcomes) {
  constexpr double additions_per_step = Inquiry::arithmetic_per_state / Inquiry::steps_per_state;
  additions_ += static_cast<double>(additions + 16);
  if (additions_ < 1024 * additions_per_step) return true;
  if (outcomes * sizeof(Odds::Outcome) > inquiry_.most_bytes())
    return inquiry_.outgrow("one of its formulas has too many outcomes");
  return inquiry_.spend(static_cast<uint64_t>(std::exchange(additions_, 0) / additions_per_step));
}

template <typename Totals>
bool Aggregate::add_die(Totals& totals, std::span<const Odds::Outcome> terms, Totals& spare) {
  std::swap(totals, spare);
  totals.clear();
  return std::ranges::all_of(terms, [&](const Odds::Outcome& term) {
    return totals.add(spare, {&term.value, term.value != identity_}, term.probability) &&
           spend(Totals::cost * spare.size(), totals.size());
  });
}

// For a query that reads only the face, so that the dice need not be sorted.
template <typename Totals>
bool Aggregate::die_by_die(Totals& done) {
  Outcomes terms;
  for (size_t face = 0; face < faces_.size(); ++face) {
    for (const auto& [term, chance] : terms_at(place_of(face, 0, 1)))
      terms.push_back({term, chance * faces_[face].chance});
  }
  merge_equal(terms, 0);
  Totals spare = done;
  done.start();
  for (size_t die = 0; die < dice_; ++die) {
    if (!add_die(done, terms, spare)) return false;
  }
  return true;
}

template <typename Totals>
bool Aggregate::face_by_face(std::span<const size_t> horizons, Totals& done) {
  std::vector<Totals> by_shown(horizons[0] + 1, done);
  by_shown[0].start();
  std::vector<double> showing;
  std::vector<Value> group;
  const bool terms_draw = terms_.size() >= starts_.size();
  Totals drawn = done;  // Then the terms go into a copy, one by one, and not into the group.
  Totals spare = done;
  size_t held = 0;
  for (size_t face = 0; face < faces_.size(); ++face) {
    const size_t horizon = horizons[face];
    const size_t held_before = std::exchange(held, 0);
    for (size_t shown = by_shown.size(); shown-- > 0;) {
      Totals& from = by_shown[shown];
      if (from.size() == 0) continue;
      if (shown >= horizon) {
        done.add(from, {}, 1);
        from.clear();
        continue;
      }
      held += from.size();
      successes(dice_ - shown, faces_[face].share, showing);
      for (size_t alike = 1; alike < showing.size(); ++alike) {
        const bool afresh = alike == 1 || reads_.alike;
        if (afresh) group.clear();
        if (afresh && terms_draw) drawn = from;
        for (size_t rank = afresh ? shown : shown + alike - 1; rank < std::min(shown + alike, horizon); ++rank) {
          const std::span<const Odds::Outcome> terms = terms_at(place_of(face, rank, alike));
          if (!terms_draw) add_term(group, terms[0].value);
          if (terms_draw && !add_die(drawn, terms, spare)) return false;
        }
        const bool is_final = shown + alike >= horizon;
        double chance = showing[alike];
        while (is_final && !reads_.alike && alike + 1 < showing.size()) chance += showing[++alike];
        if (chance == 0) continue;
        if (!(is_final ? done : by_shown[shown + alike]).add(terms_draw ? drawn : from, group, chance) ||
            !spend(Totals::cost * from.size() + group.size(), held_before + done.size()))
          return false;
      }
      showing[0] == 0 ? from.clear() : from.scale(showing[0]);
    }
  }
  return true;
}

template <typename Totals>
bool Aggregate::solve_with(Totals done, std::span<const size_t> horizons, Outcomes& results) {
  const bool unsorted = any_order_ && !reads_.rank && !reads_.alike;
  if (!(unsorted ? die_by_die(done) : face_by_face(horizons, done))) return false;
  results = done.outcomes();
  // The `min` and `max` of nothing.
  for (Odds::Outcome& result : results) {
    if (!number::finite(result.value)) result.value = 0;
  }
  return true;
}

bool Aggregate::solve(Outcomes& results) {
  const std::vector<size_t> horizons = find_horizons();
  if (find_grid(horizons[0])) return solve_with(DenseTotals(unit_), horizons, results);
  std::array<Outcomes, 2> room;
  return solve_with(SparseTotals(op_, identity_, room), horizons, results);
}

}  // namespace sw
