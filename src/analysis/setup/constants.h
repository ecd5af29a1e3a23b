// A `let` of a constant's name sets that constant, for every rule that reads it.
#pragma once

#include "analysis/setup/setup_plan.h"

namespace sw {

// The pack with the constants that a plan sets, whose steps are dropped from the plan. `values` are those of `given`.
// Where one is `nothing`, the constants that depend on it are left for a later call. Null after an error.
std::shared_ptr<const Pack> set_constants(std::shared_ptr<const Pack> pack, SetupPlan& plan,
                                          const SetupPlan::Variables& given, std::span<const Value> values,
                                          const WorldOptions& options, Problems& problems);

// Whether a constant that the plan has yet to set depends on this name.
bool constants_read(const Rules& rules, const SetupPlan& plan, const SetupPlan::Variables& given,
                    std::string_view name);

}  // namespace sw
