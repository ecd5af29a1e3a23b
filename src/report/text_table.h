// Columns of text that line up.
#pragma once

#include <string>
#include <vector>

#include "report/style.h"

namespace sw {

class TextTable {
 public:
  struct Cell {
    std::string text;
    Ink ink = Ink::Plain;
  };

  // A letter for each column: `r` aligns it to the right. The others, and those past the end, go to the left.
  explicit TextTable(std::string alignment = {}, size_t indent = 0)
      : alignment_(std::move(alignment)), indent_(indent) {}

  void row(std::vector<Cell> cells);

  // A line that is printed as it is, outside the columns: a heading, or nothing for a gap.
  void line(std::string painted = {});

  [[nodiscard]] bool empty() const { return rows_.empty(); }

  // Cells are made printable, columns that are empty throughout take no room, and no line ends in a space.
  [[nodiscard]] std::string render(const Style& style) const;

 private:
  struct Row {
    std::vector<Cell> cells;
    std::string line;
  };

  std::string alignment_;
  size_t indent_;
  std::vector<Row> rows_;
};

}  // namespace sw
