#include "analysis/command_limits.h"

#include <algorithm>

#include "base/text.h"

namespace sw {

CommandBudget::CommandBudget(const CommandLimits& limits_in) : limits(limits_in), work(limits_in.work) {
  work.advice = "if the question needs that much, raise the budget with `--max-work`";
}

WorldOptions CommandBudget::world_options() {
  return {.memory_limit = limits.memory, .work = {.steps = limits.call_work, .shared = &work}};
}

Diagnostic CommandBudget::error(std::span<const Diagnostic> found) const {
  const auto placed = std::ranges::find(found, work.advice, &Diagnostic::hint);
  Diagnostic spent = placed == found.end() ? Diagnostic{.hint = work.advice} : *placed;
  spent.severity = Severity::Error;
  spent.message = join("this command is past its budget of ", work.limit, " steps of work");
  return spent;
}

void name_limit_flag(Diagnostic& diagnostic) {
  constexpr std::pair<std::string_view, std::string_view> flags[] = {{"`memory_limit`", "it with `--max-memory`"},
                                                                     {"`work_budget`", "it with `--max-call-work`"}};
  for (const auto& [option, flag] : flags) {
    if (const size_t at = diagnostic.hint.find(option); at != std::string::npos)
      diagnostic.hint.replace(at, option.size(), flag);
  }
}

}  // namespace sw
