#include "api/tools/call.h"
#include "base/text.h"
#include "report/catalog.h"

namespace sw {
namespace {

void run_list(Call& call) {
  const std::shared_ptr<const Pack> pack = call.open_pack();
  if (!pack) return;
  const std::string wanted = call.text("text");
  const CatalogFilter filter(wanted);
  add_catalog(call.reply, *pack, filter);
  if (call.format().empty()) return;
  const std::string text = catalog_text(*pack, filter, call.style);
  if (text.empty()) {
    call.problems.warning(wanted.empty() ? "this pack declares nothing"
                                         : join("nothing here mentions ", quote(wanted)));
  }
  call.print(text);
}

}  // namespace

Command list_command() {
  return {.name = "list",
          .summary = "List a pack's kinds, stats, effects and revisions, with their docs",
          .example = "statwright list mygame\nstatwright list mygame poison",
          .options = {options::pack,
                      {"text", Option::Text, "TEXT", "Only what mentions this, or belongs to this kind or family",
                       Option::OptionalArgument}},
          .run = run_list};
}

}  // namespace sw
