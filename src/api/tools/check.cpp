#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/check_history.h"
#include "analysis/test_runner.h"
#include "api/tools/call.h"
#include "base/text.h"

namespace sw {
namespace {

void run_check(Call& call) {
  const std::optional<PackAddress> address = call.locate(call.text("pack"));
  if (!address) return;
  std::vector<std::string> unchecked;
  if (const auto pack = check_pack(call.files, *address, call.problems); pack && address->selection == Selection())
    unchecked = check_history(*pack, call.flag("all"), call.progress, call.problems);
  call.reply["unchecked"] = unchecked;
  if (!unchecked.empty()) {
    const std::vector<std::string_view> names(unchecked.begin(), unchecked.end());
    call.print(join("Not checked without --all: ", printable(list_names(names, "and")), "\n"));
  }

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
  return {
      .name = "check",
      .summary = "Report every error and warning in a pack, its tests and its variants",
      .example = "statwright check mygame",
      .options = {options::pack, {"all", Option::Flag, "", "Load every variant and revision, however long that takes"}},
      .run = run_check};
}

}  // namespace sw
