#include "api/tools/call.h"
#include "report/changes/diff_report.h"

namespace sw {
namespace {

void run_history(Call& call) {
  const std::optional<PackAddress> address = call.locate(call.text("pack"));
  const auto history = address ? read_history(call.files, *address, call.progress, call.problems) : std::nullopt;
  if (!history) return;
  add_history_json(call.reply, *history);
  if (!call.format().empty()) call.print(render_history(*history, call.format(), call.style));
}

}  // namespace

Command history_command() {
  return {.name = "history",
          .summary = "List a pack's revisions, each with its date and its changes",
          .example = "statwright history mygame --format wiki",
          .options = {options::pack},
          .formats = {"text", "csv", "markdown", "wiki"},
          .run = run_history};
}

}  // namespace sw
