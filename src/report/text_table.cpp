#include "report/text_table.h"

#include <algorithm>

namespace sw {

void TextTable::row(std::vector<Cell> cells) {
  for (Cell& cell : cells) cell.text = printable(cell.text);
  while (!cells.empty() && cells.back().text.empty()) cells.pop_back();
  rows_.push_back({std::move(cells), {}});
}

void TextTable::line(std::string painted) { rows_.push_back({{}, std::move(painted)}); }

std::string TextTable::render(const Style& style) const {
  std::vector<size_t> widths;
  for (const Row& row : rows_) {
    widths.resize(std::max(widths.size(), row.cells.size()));
    for (size_t i = 0; i < row.cells.size(); ++i) widths[i] = std::max(widths[i], display_width(row.cells[i].text));
  }

  constexpr size_t gap = 2;
  std::string out;
  for (const Row& row : rows_) {
    size_t owed = indent_;
    for (size_t i = 0; i < row.cells.size(); ++i) {
      if (widths[i] == 0) continue;
      const Cell& cell = row.cells[i];
      const size_t padding = widths[i] - display_width(cell.text);
      const bool right = i < alignment_.size() && alignment_[i] == 'r';
      out.append(owed + (right ? padding : 0), ' ');
      out += style.paint(cell.ink, cell.text);
      owed = gap + (right ? 0 : padding);
    }
    out += row.line;
    out += '\n';
  }
  return out;
}

}  // namespace sw
