#include "api/tools/call.h"
#include "report/gettext.h"

namespace sw {
namespace {

void run_strings(Call& call) {
  const std::optional<PackAddress> address = call.locate(call.text("pack"));
  const std::optional<Strings> strings = address ? collect_strings(call.files, *address, call.problems) : std::nullopt;
  if (!strings) return;
  add_strings(call.reply, *strings);
  if (!call.format().empty()) call.print(gettext_template(*strings));
}

}  // namespace

Command strings_command() {
  return {.name = "strings",
          .summary = "Print a gettext catalogue of a pack's labels, descriptions and reasons",
          .example = "statwright strings mygame > mygame.pot\nstatwright docs mygame --translation de.po",
          .options = {options::pack},
          .run = run_strings};
}

}  // namespace sw
