// A sweep worked out in full.
#pragma once

#include "analysis/sweep/sweep.h"

namespace sw {

struct SweepTable {
  std::shared_ptr<const Pack> pack;
  std::unique_ptr<Sweep> sweep;
  size_t rows = 0;           // One for each combination, the last axis changing fastest.
  size_t skipped = 0;        // The combinations before its first row.
  std::vector<Value> cells;  // Row by row. One that failed is `nothing`.

  [[nodiscard]] std::vector<uint32_t> position(size_t row) const;
  [[nodiscard]] Value cell(size_t row, size_t column) const { return cells[row * sweep->columns.size() + column]; }
};

// Nothing if the request cannot be answered. Cells that fail are errors too, but leave the rest of the table.
std::optional<SweepTable> make_table(std::shared_ptr<const Pack> pack, const SweepRequest& request, double most_cells,
                                     const Progress& progress, Problems& problems);

// False, with a wrong call that tells the size, if the sweep has more than `most_cells`.
bool check_sweep_size(const Sweep& sweep, double most_cells, Problems& problems);

}  // namespace sw
