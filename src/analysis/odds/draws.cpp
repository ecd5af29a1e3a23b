#include "analysis/odds/draws.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/odds/compensated_sum.h"

namespace sw {
namespace {

constexpr double additions_per_state = 1000;
constexpr size_t most_remembered_chances = size_t{1} << 22;

void normalize(std::vector<double>& weights) {
  CompensatedSum total;
  for (const double weight : weights) total.add(weight);
  for (double& weight : weights) weight /= total.value();
}

// Counts the ways to throw each sum, a die at a time, with a sliding window. Only the rising half is worked out and
// then mirrored: on the falling half the window would lose its digits to subtraction.
std::vector<double> sum_of_dice(size_t count, size_t sides) {
  std::vector<double> ways(count * (sides - 1) + 1);
  std::vector<double> next(ways.size());
  ways[0] = 1;
  for (size_t die = 1; die <= count; ++die) {
    const size_t last = die * (sides - 1);
    const double scale = ways[last / 2] > 0x1p900 ? 0x1p-100 : 1;
    double window = 0;
    for (size_t sum = 0; sum <= last / 2; ++sum) {
      window += sum < sides ? ways[sum] : ways[sum] - ways[sum - sides];
      next[sum] = next[last - sum] = window * scale;
    }
    ways.swap(next);
  }
  normalize(ways);
  return ways;
}

// A die never stops on its top face, until it may explode no more.
std::vector<double> sum_of_exploding(size_t count, size_t sides, size_t times) {
  std::vector<double> die(sides * (times + 1));
  double chance = 1;
  for (size_t face = 0; face < die.size(); ++face) {
    if (face % sides == 0) chance /= static_cast<double>(sides);
    die[face] = (face + 1) % sides != 0 || face + 1 == die.size() ? chance : 0;
  }
  std::vector<double> sums{1};
  for (size_t thrown = 0; thrown < count; ++thrown) {
    std::vector<double> next(sums.size() + die.size() - 1);
    for (size_t sum = 0; sum < sums.size(); ++sum) {
      for (size_t face = 0; face < die.size(); ++face) next[sum + face] += sums[sum] * die[face];
    }
    sums = std::move(next);
  }
  return sums;
}

// Goes down the faces, asking how many of the remaining dice show each, until enough are kept. Sums are counted as
// their shortfall from the best, so the result is by falling value for the highest dice, and rising for the lowest.
std::vector<double> shortfall_of_best(size_t keep, size_t count, size_t sides) {
  std::vector<double> result(keep * (sides - 1) + 1);
  std::vector<std::vector<double>> by_kept(keep);
  for (size_t kept = 0; kept < keep; ++kept) by_kept[kept].resize(kept * (sides - 1) + 1);
  by_kept[0][0] = 1;
  std::vector<double> showing;
  for (size_t shortfall = 0; shortfall < sides; ++shortfall) {
    for (size_t kept = keep; kept-- > 0;) {
      const std::span<double> from(by_kept[kept].data(), kept * shortfall + 1);
      const auto spread = [&](std::vector<double>& to, size_t dice, double chance) {
        for (size_t sum = 0; sum < from.size(); ++sum) to[sum + dice * shortfall] += from[sum] * chance;
      };
      successes(count - kept, 1 / static_cast<double>(sides - shortfall), showing);
      const size_t wanted = keep - kept;
      spread(result, wanted, std::accumulate(showing.begin() + static_cast<ptrdiff_t>(wanted), showing.end(), 0.0));
      for (size_t dice = 1; dice < wanted; ++dice) spread(by_kept[kept + dice], dice, showing[dice]);
      for (double& chance : from) chance *= showing[0];
    }
  }
  normalize(result);
  return result;
}

// Two continuous numbers are two whole parts and a carry, which is a fair coin.
std::vector<double> triangle(int64_t size) {
  const auto pairs = [&](int64_t sum) {
    return static_cast<double>(std::max<int64_t>(0, size - std::abs(sum + 1 - size)));
  };
  std::vector<double> ways(static_cast<size_t>(size));
  for (int64_t i = 0; i < size; ++i)
    ways[static_cast<size_t>(i)] = pairs(2 * i - 1) + 2 * pairs(2 * i) + pairs(2 * i + 1);
  normalize(ways);
  return ways;
}

double additions_for(const Draw& draw) {
  const auto count = static_cast<double>(draw.count);
  const auto keep = static_cast<double>(draw.keep);
  const auto sides = static_cast<double>(draw.high);
  if (draw.kind == DrawKind::Exploding)
    return (count - 1) * static_cast<double>(draw.highest()) * sides * static_cast<double>(draw.times + 1) / 2;
  if (draw.keep == draw.count) return count * count * (sides - 1) / 2;
  return sides * keep * (10 * count + keep * (keep - 1) * sides / 12);
}

std::vector<double> work_out(const Draw& draw) {
  if (draw.lowest() == draw.highest()) return {1};
  if (draw.kind == DrawKind::Triangular) return triangle(draw.high - draw.low + 1);
  const auto count = static_cast<size_t>(draw.count);
  const auto sides = static_cast<size_t>(draw.high);
  if (draw.kind == DrawKind::Exploding) return sum_of_exploding(count, sides, static_cast<size_t>(draw.times));
  if (draw.keep == draw.count) return sum_of_dice(count, sides);
  std::vector<double> chances = shortfall_of_best(static_cast<size_t>(draw.keep), count, sides);
  if (draw.kind == DrawKind::KeepHighest) std::reverse(chances.begin(), chances.end());
  return chances;
}

}  // namespace

// It is built outwards from the likeliest number, where nothing can underflow.
void successes(size_t count, double probability, std::vector<double>& chances) {
  chances.assign(count + 1, 0);
  const size_t likeliest = std::min(count, static_cast<size_t>(static_cast<double>(count + 1) * probability));
  const auto ratio = [&](size_t n) {
    return static_cast<double>(count - n) * probability / (static_cast<double>(n + 1) * (1 - probability));
  };
  chances[likeliest] = 1;
  for (size_t n = likeliest; n < count; ++n) chances[n + 1] = chances[n] * ratio(n);
  for (size_t n = likeliest; n > 0 && probability < 1; --n) chances[n - 1] = chances[n] / ratio(n - 1);
  normalize(chances);
}

std::span<const double> DrawTables::chances(const Draw& draw, uint64_t most) {
  const auto size = static_cast<uint64_t>(draw.highest() - draw.lowest() + 1);
  if (size > most) return {};
  switch (draw.kind) {
    case DrawKind::Chance: scratch_.assign({1 - draw.probability, draw.probability}); return scratch_;
    case DrawKind::Uniform: scratch_.assign(static_cast<size_t>(size), 1 / static_cast<double>(size)); return scratch_;
    case DrawKind::Pick:
      scratch_.assign(draw.weights.begin(), draw.weights.end());
      normalize(scratch_);
      return scratch_;
    case DrawKind::Exploding:
    case DrawKind::Dice:
    case DrawKind::KeepHighest:
    case DrawKind::KeepLowest:
    case DrawKind::Triangular: break;
  }
  const std::array key{static_cast<int64_t>(draw.kind), draw.count,
                       draw.kind == DrawKind::Exploding ? draw.times : draw.keep, draw.high - draw.low};
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  if (additions_for(draw) > additions_per_state * static_cast<double>(most)) return {};
  remembered_ += static_cast<size_t>(size);
  if (remembered_ > most_remembered_chances) {
    known_.clear();
    remembered_ = static_cast<size_t>(size);
  }
  return known_[key] = work_out(draw);
}

bool DrawCatcher::choose(const Draw& asked, double& /*outcome*/) {
  draw = asked;
  if (asked.kind == DrawKind::Pick) {
    weights_.assign(asked.weights.begin(), asked.weights.end());
    draw.weights = weights_;
  }
  return false;
}

}  // namespace sw
