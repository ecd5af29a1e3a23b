#include "analysis/diff/tally.h"

#include <set>

#include "analysis/diff/moves.h"
#include "analysis/wording/printer.h"
#include "base/random.h"

namespace sw {
namespace {

void list_grid(Measurements& out) {
  std::vector<uint32_t> position(out.axes.size());
  for (bool more = true; more; ++out.cases) {
    out.positions.insert(out.positions.end(), position.begin(), position.end());
    more = false;
    for (size_t i = position.size(); i-- > 0 && !more;) {
      more = ++position[i] < out.axes[i].size();
      if (!more) position[i] = 0;
    }
  }
}

void list_sample(Measurements& out, size_t count) {
  std::set<std::vector<uint32_t>> chosen;
  for (size_t pick = 0; chosen.size() < count && pick < 4 * count; ++pick)
    chosen.insert(sample_position(out.axes, pick));
  for (const auto& position : chosen) out.positions.insert(out.positions.end(), position.begin(), position.end());
  out.cases = chosen.size();
  out.whole_grid = false;
}

class Tally {
 public:
  Tally(const Measurements& measurements, size_t column, const Comparison& comparison, Outcome& outcome)
      : in_(measurements), column_(column), comparison_(comparison), out_(outcome) {}

  void run(bool prune) {
    for (size_t axis = 0; axis < in_.axes.size(); ++axis) {
      out_.exhaustive = out_.exhaustive && in_.axes[axis].complete;
      if (prune && in_.whole_grid && !makes_a_difference(axis)) continue;
      kept_.push_back(axis);
      out_.axes.push_back(in_.axes[axis]);
      out_.combinations *= in_.axes[axis].size();
      out_.complete = out_.complete && in_.axes[axis].complete;
    }
    out_.complete = out_.complete && in_.whole_grid;
    out_.exhaustive = out_.exhaustive && in_.whole_grid && out_.held.empty() && !out_.partial;
    for (size_t index = 0; index < in_.cases; ++index) {
      if (stands_for_its_like(index)) add(index);
    }
    for (auto& [group, seen] : points_seen_) {
      for (size_t i = 0; i < kept_.size(); ++i) {
        const Axis& axis = out_.axes[i];
        group->spans.push_back({axis.point(*seen[i].begin()), axis.point(*seen[i].rbegin()), seen[i].size()});
      }
    }
  }

 private:
  [[nodiscard]] Value cell(int side, size_t index) const { return in_.cells[side][index * in_.columns + column_]; }

  [[nodiscard]] bool is_usual(size_t index, size_t axis) const {
    return !in_.usual.empty() && in_.usual[axis] == in_.position(index)[axis];
  }

  [[nodiscard]] bool makes_a_difference(size_t axis) const {
    size_t stride = 1;
    for (size_t i = axis + 1; i < in_.axes.size(); ++i) stride *= static_cast<size_t>(in_.axes[i].size());
    for (size_t index = 0; index < in_.cases; ++index) {
      if (in_.position(index)[axis] == 0) continue;
      for (const int side : {0, 1}) {
        if (bits_of(cell(side, index)) != bits_of(cell(side, index - stride))) return true;
      }
    }
    return false;
  }

  // Cases that differ only on dropped axes are counted once.
  [[nodiscard]] bool stands_for_its_like(size_t index) const {
    size_t next_kept = 0;
    for (size_t axis = 0; axis < in_.axes.size(); ++axis) {
      if (next_kept < kept_.size() && kept_[next_kept] == axis) {
        ++next_kept;
      } else if (in_.position(index)[axis] != 0) {
        return false;
      }
    }
    return true;
  }

  // A value that is not a number, in terms that both packs share.
  [[nodiscard]] std::string identity(int side, Value value) const {
    const Outline& outline = side == 0 ? comparison_.before : comparison_.after;
    if (out_.types[side].is_reference()) return value == none ? "none" : "some";
    return Printer(outline.rules, Printer::Canonical, [&](const Named& named) { return outline.item(named).identity; })
        .value(out_.types[side], value);
  }

  Outcome::Group& group_of(Value before, Value after) {
    if (is_nothing(before) || is_nothing(after)) return out_.differs;
    if (out_.types[0] != number_type || out_.types[1] != number_type) {
      return identity(0, before) == identity(1, after) ? out_.same : out_.differs;
    }
    return same_figure(before, after, out_.chance) ? out_.same : after > before ? out_.rises : out_.falls;
  }

  void add(size_t index) {
    Outcome::Case one{.before = cell(0, index), .after = cell(1, index)};
    if (is_nothing(one.before) && is_nothing(one.after)) return;
    Outcome::Group& group = group_of(one.before, one.after);
    const bool ordered = &group == &out_.rises || &group == &out_.falls;
    const double move = one.after - one.before;
    const auto is_chance = [](Value value) { return value >= 0 && !number::less(1, value); };
    one.points = out_.chance && is_chance(one.before) && is_chance(one.after);
    if (ordered) one.share = share_moved(one.before, one.after, one.points);
    if (&group == &out_.differs) one.share = infinity;

    const auto keep_as = [&](Outcome::Case& kept) {
      kept = one;
      for (const size_t axis : kept_) {
        kept.where.push_back(in_.axes[axis].point(in_.position(index)[axis]));
        kept.usual.push_back(is_usual(index, axis));
      }
    };
    // Of cases in a sample that move as far, the plainest is told.
    const auto beats = [&](double size, double other_size, const Outcome::Case& other) {
      if (in_.whole_grid || exceeds(size, other_size) || exceeds(other_size, size)) return exceeds(size, other_size);
      return std::ranges::count_if(kept_, [&](size_t axis) { return is_usual(index, axis); }) >
             std::ranges::count(other.usual, true);
    };
    ++out_.cases;
    if (&group != &out_.same) {
      // Nine digits, so that the order of a sum makes no difference.
      for (const int side : {0, 1}) {
        const Value value = cell(side, index);
        if (is_nothing(value) || out_.types[side] != number_type) continue;
        int exponent = 0;
        const auto digits = static_cast<uint64_t>(std::llround(std::frexp(value, &exponent) * 1e9));
        out_.digest = scramble(scramble(out_.digest + digits) + static_cast<uint64_t>(exponent));
      }
      out_.digest = scramble(out_.digest + out_.cases);
    }
    const bool farthest = ordered && beats(move, group.most.after - group.most.before, group.most);
    if (++group.count == 1 || farthest) keep_as(group.most);
    if (group.listed.size() < Outcome::Group::most_listed) keep_as(group.listed.emplace_back());
    if (out_.cases == 1 || beats(one.share, out_.largest.share, out_.largest)) keep_as(out_.largest);

    std::vector<std::set<uint32_t>>& seen = points_seen_[&group];
    seen.resize(kept_.size());
    for (size_t i = 0; i < kept_.size(); ++i) seen[i].insert(in_.position(index)[kept_[i]]);
  }

  const Measurements& in_;
  size_t column_;
  const Comparison& comparison_;
  Outcome& out_;
  std::vector<size_t> kept_;
  std::map<Outcome::Group*, std::vector<std::set<uint32_t>>> points_seen_;
};

}  // namespace

std::vector<uint32_t> sample_position(std::span<const Axis> axes, size_t pick) {
  std::vector<uint32_t> position;
  for (const Axis& axis : axes) {
    const auto size = static_cast<uint64_t>(axis.size());
    const uint64_t random = scramble((pick * axes.size() + position.size() + 1) * 0x9E3779B97F4A7C15);
    const uint64_t end = pick < 2 ? pick : random & 1;
    position.push_back(static_cast<uint32_t>(pick < 2 || pick % 4 == 0 ? end * (size - 1) : random % size));
  }
  return position;
}

double Measurements::combinations() const {
  double product = 1;
  for (const Axis& axis : axes) product *= axis.size();
  return product;
}

void Measurements::list_cases(double most) {
  if (combinations() <= most) return list_grid(*this);
  list_sample(*this, static_cast<size_t>(std::min(most, most_sampled_cases)));
}

void tally(const Measurements& measurements, size_t column, bool prune, const Comparison& comparison,
           Outcome& outcome) {
  Tally(measurements, column, comparison, outcome).run(prune);
}

}  // namespace sw
