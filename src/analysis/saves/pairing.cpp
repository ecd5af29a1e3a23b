#include "analysis/saves/pairing.h"

#include <algorithm>
#include <cstdint>

namespace sw {
namespace {

using Pairs = std::vector<std::pair<size_t, size_t>>;
using Unlike = std::function<double(size_t, size_t)>;

// Needleman and Wunsch's alignment, in a band around the diagonal. The first list is no longer than the second.
Pairs align_in_band(size_t first, size_t second, const Unlike& unlike) {
  constexpr double gap = 0.6;  // Two cost more than any change, so an item is not called both lost and new.
  constexpr size_t slack = 16;
  constexpr size_t most_cells = 5'000'000;
  const size_t width = second - first + 2 * slack + 1;
  Pairs pairs;
  if (first > most_cells / width) {
    for (size_t i = 0; i < first; ++i) pairs.emplace_back(i, i);
    return pairs;
  }
  enum Move : uint8_t { Both, FirstAlone, SecondAlone };
  std::vector<Move> moves((first + 1) * width);
  std::vector<double> above(width);
  std::vector<double> row(width);
  for (size_t i = 0; i <= first; ++i, above.swap(row)) {
    std::ranges::fill(row, 1e18);
    for (size_t j = std::max(i, slack) - slack; j <= second && j + slack - i < width; ++j) {
      const size_t k = j + slack - i;
      const auto consider = [&](double cost, Move move) {
        if (cost >= row[k]) return;
        row[k] = cost;
        moves[i * width + k] = move;
      };
      if (i == 0 && j == 0) row[k] = 0;
      if (i > 0 && k + 1 < width) consider(above[k + 1] + gap, FirstAlone);
      if (j > 0 && k > 0) consider(row[k - 1] + gap, SecondAlone);
      if (i > 0 && j > 0) consider(above[k] + unlike(i - 1, j - 1), Both);
    }
  }
  for (size_t i = first, j = second; i > 0 && j > 0;) {
    const Move move = moves[i * width + j + slack - i];
    i -= move != SecondAlone;
    j -= move != FirstAlone;
    if (move == Both) pairs.emplace_back(i, j);
  }
  std::ranges::reverse(pairs);
  return pairs;
}

}  // namespace

Pairs pair_in_order(size_t first, size_t second, const Unlike& unlike) {
  Pairs pairs;
  size_t same = 0;
  for (; same < std::min(first, second) && unlike(same, same) == 0; ++same) pairs.emplace_back(same, same);
  if (same == std::min(first, second)) return pairs;

  const bool swapped = first > second;
  const auto in_lists = [&](size_t i, size_t j) {
    return swapped ? std::pair(same + j, same + i) : std::pair(same + i, same + j);
  };
  const auto rest_unlike = [&](size_t i, size_t j) { return unlike(in_lists(i, j).first, in_lists(i, j).second); };
  for (const auto& [i, j] : align_in_band(std::min(first, second) - same, std::max(first, second) - same, rest_unlike))
    pairs.push_back(in_lists(i, j));
  return pairs;
}

}  // namespace sw
