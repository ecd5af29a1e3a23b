#include <nlohmann/json.hpp>

#include "analysis/bundler.h"
#include "api/tools/call.h"

namespace sw {
namespace {

void run_bundle(Call& call) {
  const std::optional<PackAddress> address = call.locate(call.text("pack"));
  const std::optional<Bundled> bundled = address ? bundle_pack(call.files, *address, call.problems) : std::nullopt;
  if (!bundled) return;
  const std::string out = call.text("out");
  if (!address->entry.bundled && std::ranges::count(bundled->read, normal_path(out)) > 0) {
    call.problems.wrong_call(join(quote(out), " is one of the pack's own files"), "choose another name");
    return;
  }
  call.reply["holds"] = bundled->files;
  call.reply["files"][out] = bundled->text;
  call.print(join("Wrote ", printable(out), ": ", counted(bundled->files.size(), "file"), " in ",
                  counted(bundled->text.size(), "byte"), "\n"));
}

}  // namespace

Command bundle_command() {
  return {.name = "bundle",
          .summary = "Write a pack's rules and sheets as one file, without comments or tests",
          .example = "statwright bundle mygame --out game.stat",
          .options = {options::pack,
                      {"out", Option::Text, "FILE", "Where to put it; only an earlier bundle is replaced",
                       Option::Required}},
          .run = run_bundle};
}

}  // namespace sw
