// How a sweep is set out for people: the style of each column, ranges in one cell, and the order of the rows.
#pragma once

#include "analysis/sweep/table.h"
#include "report/figure_style.h"

namespace sw {

struct TableRequest {
  SweepRequest sweep;  // An axis may have a label, and it or a column may end in `shown as ...`.
  std::vector<std::string> sort = {};
  std::string caption = {};
  std::optional<double> infinite = {};
  double most_cells = Sweep::most_cells;
  bool marks_assumptions = false;
};

struct ShownColumn {
  std::string name;
  std::string title;
  Type type;
  FigureStyle style;
  size_t low = 0;  // The sweep's columns. They differ for a range.
  size_t high = 0;
  bool is_chance = false;
  std::vector<bool> is_assumed = {};  // By row. Empty if its title says so for all, or if nobody asked.
};

struct ShownTable {
  SweepTable data;
  std::vector<ShownColumn> columns = {};
  std::vector<std::optional<FigureStyle>> axis_styles = {};
  std::vector<size_t> order = {};  // Of the rows.
  bool is_sorted = false;
  std::string caption = {};

  [[nodiscard]] const Rules& rules() const { return data.pack->rules; }
  [[nodiscard]] const std::vector<Axis>& axes() const { return data.sweep->axes; }
  [[nodiscard]] Extent extent(size_t row, const ShownColumn& column) const {
    return {data.cell(row, column.low), data.cell(row, column.high)};
  }
  [[nodiscard]] Span cell(size_t row, const ShownColumn& column, int chance_decimals = 1) const;
  [[nodiscard]] Span point(size_t axis, size_t index) const;
};

// Nothing if the request cannot be answered. Cells that fail are errors too, but leave the rest of the table.
std::optional<ShownTable> lay_out_table(std::shared_ptr<const Pack> pack, const TableRequest& request,
                                        const Progress& progress, Problems& problems);

}  // namespace sw
