#include <nlohmann/json.hpp>

#include "api/tools/call.h"
#include "api/tools/given_files.h"
#include "base/text.h"
#include "report/layout.h"
#include "report/wiki/markers.h"

namespace sw {
namespace {

void run_fmt(Call& call) {
  const bool only_checks = call.flag("check");
  Json changed = Json::array();
  Json texts = Json::object();
  Json replaces = Json::object();
  for (const std::string& path : call.texts("file")) {
    std::string bytes;
    std::string problem;
    if (!call.files.read({normal_path(path)}, bytes, problem)) {
      call.problems.wrong_call(join("cannot read ", quote(path), ": ", problem));
      continue;
    }
    const std::optional<std::string> text = laid_out(normal_path(path), bytes, call.problems);
    if (!text || *text == bytes) continue;
    changed.push_back(path);
    texts[path] = file_json(*text);
    replaces[path] = short_code(bytes);
    call.print(join(only_checks ? "Not formatted: " : "Formatted ", printable(path), "\n"));
    if (only_checks) call.problems.fail();
  }
  call.reply["changed"] = std::move(changed);
  if (only_checks) return;
  call.reply["files"] = std::move(texts);
  call.reply["replaces"] = std::move(replaces);
}

}  // namespace

Command fmt_command() {
  return {.name = "fmt",
          .summary = "Lay out rules files in the one style",
          .example = "statwright fmt mygame/pack.stat\nstatwright fmt --check mygame",
          .options = {{"file", Option::Texts, "FILE", "A rules file, or a folder of them", Option::Argument},
                      {"check", Option::Flag, "", "Change nothing, and fail if a file would change"}},
          .run = run_fmt};
}

}  // namespace sw
