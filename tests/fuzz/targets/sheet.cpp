// Any bytes as a sheet of effects, of presets, and of a table.
#include "player.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr std::string_view readers[] = {
      R"(enum element { fire, cold }; input hp = 1
         abstract effect item(level: int = 0, xp = 0, rare = false, tags: set of element = []) { hp += level * xp }
         effects item from "a.csv")",
      R"(enum element { fire, cold }; input level: int in 0..99 = 0; input xp = 0; input rare = false
         input tags: set of element = []; presets entity from "a.csv")",
      R"(table curve = linear from "a.csv" (level, xp); stat hp = curve(2))"};
  for (const std::string_view text : readers) {
    const fuzz::Rules rules = fuzz::load(text, fuzz::text_of(data, size));
    if (!rules) continue;
    fuzz::Choices defaults({});
    fuzz::Player player(fuzz::make_world(rules.get()), defaults);
    player.tour();
    player.audit();
  }
  return 0;
}
