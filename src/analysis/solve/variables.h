// What `--vary` names.
#pragma once

#include "analysis/setup/settings.h"
#include "analysis/setup/setup_plan.h"
#include "analysis/solve/dial.h"

namespace sw::solve {

struct Variable {
  std::string name;  // As it was typed.
  Tunable tunable;
  Dial dial;
  bool is_cut = false;  // The rules allow only a part of the range that was given.
};

// `NAME`, `NAME in LOW..HIGH`, `NAME: int in LOW..HIGH` or `NAME in LOW..HIGH step S`. Nothing after an error.
std::optional<Variable> read_variable(const std::shared_ptr<const Pack>& pack, const std::string& text,
                                      const WorldOptions& options, Problems& problems);

}  // namespace sw::solve
