// Which cells of an input with an index are read, and so have to be varied.
#pragma once

#include "analysis/diff/changes.h"
#include "rules/access/summary.h"

namespace sw {

struct CellsRead {
  std::set<Id> named;       // By a constant index.
  bool in_context = false;  // The one at the index that the figure itself is asked at.
  bool any = false;

  static CellsRead by(const Rules& rules, const Access& read);

  void add(const CellsRead& more);
  // Takes cells of either pack as those of the new one.
  void add(const Comparison& comparison, int side, const CellsRead& more);
};

// What gets a variable of its own. A member with an index stands for all its cells at once.
struct CellPlan {
  std::vector<Twins> targets;
  bool covers_all = true;  // False if the cells are too many to vary each by itself.
};

// `read` is in terms of the new pack. A member without an index is its own target.
CellPlan plan_cells(const Comparison& comparison, Twins member, const CellsRead& read, size_t most_apart);

// A cell's id in each pack; no_id where one lacks it.
Twins cell_ids(const Comparison& comparison, int side, Id cell);

}  // namespace sw
