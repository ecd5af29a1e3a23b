// A comparison of two packs, and a pack's history, in each format.
#pragma once

#include "analysis/diff/balance.h"
#include "analysis/diff/history.h"
#include "analysis/diff/outcomes.h"
#include "report/json.h"
#include "report/style.h"

namespace sw {

struct DiffReport {
  std::string old_name;
  std::string new_name;
  const Comparison& comparison;
  const OutcomeSet& outcomes;
  const BalanceChanges& balance;
};

// Adds `changes`, `renames`, `outcomes`, `unmoved`, `reshaped`, `unmeasured`, `untried` and `balance`.
void add_diff_json(Json& reply, const DiffReport& report);
void add_history_json(Json& reply, const PackHistory& history);

// `format` is "text", "csv", "markdown" or "wiki".
std::string render_diff(const DiffReport& report, std::string_view format, const Style& style);
std::string render_history(const PackHistory& history, std::string_view format, const Style& style);

std::string_view change_word(RuleChange::What what);

}  // namespace sw
