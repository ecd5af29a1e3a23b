// Working out formulas at load time.
#pragma once

#include <optional>

#include "base/diagnostics.h"
#include "base/ticks.h"
#include "rules/model/rules.h"

namespace sw {

using KnownLocal = std::pair<const Local*, Value>;

inline constexpr std::string_view empty_range = "there is no such number in this range, and a number cannot be `none`";

// Nothing if the formula reads anything that can change, or faults. `diagnostics`, if given, is told which;
// `what` names the thing that had to be constant.
std::optional<Value> constant_value(const Rules& rules, const Expr& formula, Diagnostics* diagnostics = nullptr,
                                    std::string_view what = {}, std::span<const KnownLocal> known = {});

// The ticks of a duration that is constant and within the limits.
std::optional<Ticks> constant_length(const Rules& rules, const Expr& duration);

// Calls `visit` on a formula and on everything inside it, without entering functions.
template <typename Visit>
void walk(const Expr& expr, const Visit& visit) {
  visit(expr);
  for (const Expr* operand : expr.operands) {
    if (operand) walk(*operand, visit);
  }
  for (const Assignment& argument : expr.arguments) walk(*argument.value, visit);
}

}  // namespace sw
