#include "grammar.h"
#include "search_puzzles.h"

namespace puzzles {
namespace {

// Few effects have handlers, since one handler that matters turns off most of the short cuts under test.
constexpr std::string_view fleeting_rules = R"(
world { input echo = 0 }
input power = 4
input gold = 0
input limit = 1
slot hand holds 2
event hit()
abstract effect charm(size = 1)
effect spark(size = 0) { <short life>; <modifier>; <ending> }
effect own: charm { <life>; <modifier>; <own clause> }
effect first: charm { <life>; <modifier>; <clause> }
effect second: charm { <life>; <modifier>; <clause> }
effect third: charm { <modifier>; <quiet clause> }
effect guard { <short life>; power += 3; let size = 0 }
preset foe = entity() with guard
action die(who: entity) { destroy who; return world.echo }
action flurry(who: entity) { repeat 3 { emit hit() on who }; return who.power + who.gold }
action cast(who: entity) { apply spark to who; return who.gold + world.echo }
scenario work(who: entity) { wait 5 seconds; return who.gold + who.power + world.echo }
)";

const grammar::Forms fleeting_forms{
    {"short life",
     {"lasts 0 seconds", "lasts size seconds", "lasts uniform(0, 1) seconds", "lasts size of hit",
      "phase size seconds { power += 2 }; phase forever { }"}},
    {"life", {"<short life>", "let plain = 0", "let plain = 0", "stacks up to limit", "lasts 2 seconds"}},
    {"modifier", {"power += 2", "power -= 1", "power += size * stacks", "limit += 2", "limit -= 1", "let idle = 0"}},
    {"ending",
     {"on end { world.echo = power }", "on expire { gold += power }", "on end { gold += 1 }", "let mute = 0"}},
    {"own clause",
     {"<ending>", "on hit { stacks += 1 }", "uses size hand; again refresh",
      "every max(1, power) seconds { gold += 1 }", "let quiet = 0"}},
    {"quiet clause", {"uses hand", "uses 2 hand", "uses (size - 1) hand", "requires power > 4", "let quiet = 0"}},
    {"clause",
     {"<own clause>", "<own clause>", "<quiet clause>", "<quiet clause>", "<ending>", "on start { apply spark }",
      "on applying(e: charm) { e.size = 0 }", "every 1d2 seconds { gold += 1 }", "on change power { gold += 1 }"}},
    {"size", {"", "", "(size = 0)", "(size = 2)"}},
    {"objective",
     {"power", "power + gold", "gold + world.echo", "mean(die(self))", "mean(flurry(self))", "mean(cast(self))",
      "mean(work(self))", "mean(abs(power - foe.power))"}},
};

}  // namespace

Puzzle fleeting(uint64_t seed) {
  std::mt19937_64 bits(seed);
  const auto expand = [&](std::string_view text) { return grammar::expand(text, fleeting_forms, bits); };
  return {.rules = expand(fleeting_rules),
          .worn = {expand("own<size>")},
          .choices = {expand("first<size>"), expand("second<size>"), expand("third<size>"), expand("own<size>")},
          .objective = expand("<objective>"),
          .minimize = bits() % 4 == 0,
          .at_most = 3};
}

}  // namespace puzzles
