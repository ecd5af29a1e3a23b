#include "api/tools/call.h"
#include "report/saves/save_reports.h"

namespace sw {
namespace {

void run_compare(Call& call) {
  const SaveNames names{call.text("first"), call.text("second")};
  const std::array files{call.read_save(names[0]), call.read_save(names[1])};
  const auto differences = call.problems.failed() ? std::nullopt : compare_saves(files, call.problems);
  if (!differences) return;
  if (!differences->empty()) call.problems.fail();
  add_differences(call.reply, *differences, names);
  if (!call.format().empty()) call.print(differences_text(*differences, names, call.style));
}

}  // namespace

Command compare_command() {
  return {.name = "compare",
          .summary = "List where two saves differ, to find a desync",
          .example = "statwright compare server.save client.save",
          .options = {{"first", Option::Text, "SAVE", "A save of a world or of one entity", Option::Argument},
                      {"second", Option::Text, "OTHER", "The save that should be the same", Option::Argument}},
          .run = run_compare};
}

}  // namespace sw
