#include <nlohmann/json.hpp>

#include "analysis/starter_pack.h"
#include "api/tools/call.h"
#include "base/text.h"
#include "report/formats/escape.h"

namespace sw {
namespace {

void run_new(Call& call) {
  std::string folder = call.text("folder");
  const PackFiles::Texts texts = call.has("from") ? copy_of_bundled(call.text("from")) : starter_pack(folder);
  if (texts.empty()) {
    const std::vector<std::string> bundled = call.files.bundled_names();
    const std::vector<std::string_view> names(bundled.begin(), bundled.end());
    call.problems.wrong_call(join("there is no bundled pack ", quote(call.text("from"))),
                             "choose " + list_names(names));
    return;
  }

  folder.erase(folder.find_last_not_of('/') + 1);
  Json files = Json::object();
  for (const auto& [path, text] : texts) {
    files[join(folder, "/", path)] = text;
    call.print(join("Wrote ", printable(folder), "/", path, "\n"));
  }
  call.reply["files"] = std::move(files);
  call.print(join("Next: ", call.style.paint(Ink::Accent, "statwright test " + shell_word(printable(folder))), "\n"));
}

}  // namespace

Command new_command() {
  return {.name = "new",
          .summary = "Write a small commented pack to start from",
          .example = "statwright new mygame",
          .options = {{"folder", Option::Text, "FOLDER", "Where to put it; no file is overwritten", Option::Argument},
                      {"from", Option::Text, "NAME", "Copy this bundled pack instead"}},
          .run = run_new};
}

}  // namespace sw
