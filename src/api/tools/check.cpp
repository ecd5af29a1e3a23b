#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/test_runner.h"
#include "api/tools/call.h"
#include "base/text.h"

namespace sw {
namespace {

void run_check(Call& call) {
  const std::optional<PackAddress> address = call.locate(call.text("pack"));
  if (!address) return;
  check_pack(call.files, *address, call.problems);

  const std::vector<Diagnostic>& found = call.problems.list();
  const auto errors = static_cast<size_t>(
      std::count_if(found.begin(), found.end(), [](const Diagnostic& one) { return one.severity == Severity::Error; }));
  const size_t warnings = found.size() - errors;
  call.reply["errors"] = errors;
  call.reply["warnings"] = warnings;
  const Ink ink = errors > 0 ? Ink::Bad : warnings > 0 ? Ink::Warning : Ink::Good;
  call.print(call.style.paint(ink, join(counted(errors, "error"), ", ", counted(warnings, "warning"))) + "\n");
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "Report every error and warning in a pack and its tests",
          .example = "statwright check mygame",
          .options = {options::pack},
          .run = run_check};
}

}  // namespace sw
