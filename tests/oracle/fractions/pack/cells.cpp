// The cells of members that have an index.
#include "pack/pack.h"

namespace oracle {
namespace {

std::optional<Range> indices_of(const Parameter& parameter) {
  if (parameter.type.sort == Type::Element) return Range{0, element_count - 1};
  return parameter.type.sort == Type::Bool ? Range{0, 1} : parameter.range;
}

}  // namespace

bool Pack::is_indexed(int member) const {
  const Member& of = members[member];
  return of.form != Member::Roll && !of.context.empty() &&
         std::ranges::all_of(of.context, [](const Parameter& each) { return indices_of(each).has_value(); });
}

bool Pack::has_default_cell(int member) const {
  return std::ranges::all_of(members[member].context, [](const Parameter& each) { return bool(each.preset); });
}

std::vector<Cell> Pack::cells_of(int member) const {
  std::vector<Cell> cells{{member}};
  for (const Parameter& parameter : members[member].context) {
    const Range range = *indices_of(parameter);
    std::vector<Cell> longer;
    for (const Cell& cell : cells) {
      for (int i = range.low; i <= range.high; ++i) longer.emplace_back(cell).index.push_back(i);
    }
    cells = longer;
  }
  return cells;
}

std::vector<Formula> Pack::index_of(const Cell& cell) const {
  std::vector<Formula> written;
  for (const int i : cell.index) {
    const Parameter& of = members[cell.member].context[written.size()];
    const Formula value = of.range ? whole_number(i) : of.type.sort == Type::Bool ? truth_value(i != 0) : element(i);
    written.push_back({Op::Positional, {value}, 0, of.name});
  }
  return written;
}

}  // namespace oracle
