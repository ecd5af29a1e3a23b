#include "analysis/diff/alignment.h"

#include <algorithm>
#include <cstdint>

namespace sw {

std::vector<std::pair<size_t, size_t>> common_run(const std::vector<std::string>& a,
                                                  const std::vector<std::string>& b) {
  std::vector<std::pair<size_t, size_t>> run;
  const size_t shorter = std::min(a.size(), b.size());
  size_t head = 0;
  for (; head < shorter && a[head] == b[head]; ++head) run.emplace_back(head, head);
  size_t tail = 0;
  while (head + tail < shorter && a[a.size() - 1 - tail] == b[b.size() - 1 - tail]) ++tail;

  const size_t rows = a.size() - head - tail;
  const size_t columns = b.size() - head - tail;
  constexpr uint64_t most_cells = 4'000'000;
  if (uint64_t{rows + 1} * (columns + 1) <= most_cells) {
    std::vector<uint32_t> lengths((rows + 1) * (columns + 1));
    const auto from = [&](size_t i, size_t j) -> uint32_t& { return lengths[i * (columns + 1) + j]; };
    for (size_t i = rows; i-- > 0;) {
      for (size_t j = columns; j-- > 0;) {
        from(i, j) = a[head + i] == b[head + j] ? from(i + 1, j + 1) + 1 : std::max(from(i + 1, j), from(i, j + 1));
      }
    }
    for (size_t i = 0, j = 0; i < rows && j < columns;) {
      if (a[head + i] == b[head + j]) {
        run.emplace_back(head + i++, head + j++);
      } else if (from(i + 1, j) >= from(i, j + 1)) {
        ++i;
      } else {
        ++j;
      }
    }
  }
  for (; tail > 0; --tail) run.emplace_back(a.size() - tail, b.size() - tail);
  return run;
}

}  // namespace sw
