// Trees of sw_line, as explanations and tooltips lend them.
#pragma once

#include <deque>
#include <vector>

#include "api/core/boundary.h"
#include "runtime/explain/explain.h"

namespace sw::api {

class HeldLines {
 public:
  // Where the next line of a list goes.
  using Link = const sw_line**;

  void clear();
  sw_line& add(Link& link, sw_role role);
  sw_string keep(std::string text) { return text.empty() ? empty_string : lend(texts_.emplace_back(std::move(text))); }
  const sw_arg* keep(std::vector<sw_arg> args) { return args_.emplace_back(std::move(args)).data(); }
  void place(sw_line& line, const Location& location);

 private:
  std::deque<sw_line> lines_;
  std::deque<std::string> texts_;
  std::deque<std::vector<sw_arg>> args_;
};

inline sw_range to_range(Extent extent) { return {to_host(extent.low), to_host(extent.high)}; }

}  // namespace sw::api
