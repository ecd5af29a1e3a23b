#include "odds_actions.h"

#include "grammar.h"

namespace actions {
namespace {

constexpr std::string_view skeleton = R"(
world { input depth = 0; input tally = 0 }
input power = 1
link ally: entity
pool hp in 0..6
stat force = power + world.depth
event hit(blunt = 0, sharp = 0)
kind bomb {
  stat blast = power + 2 * world.depth
  on hit { <kind's end>; world.tally += <draw> + <kind's read> }
}
effect mark(charge = 1, other: entity = none) {
  let bonus = power + world.depth
  stacks up to 3
  on hit { <effect's end>; <handling>; <handling> }
}
effect ward { power += 2; on end { world.tally += 1d2 * force } }
action play() {
  let a = entity()
  let b = entity()
  let c = entity(power = 2)
  let t = <target>
  let x = 0
  let y = 0
  apply mark(other = b) to t by b
  if chance(50%) { <change> } else { <change> }
  <statement>
  let blow = emit hit() on t
  <statement>
  return <result>
}
)";

const grammar::Forms forms{
    {"target", {"entity(ally = b)", "bomb(ally = b)", "entity(ally = b) with ward"}},
    {"draw", {"1d2", "1d2", "uniform(0, 1)", "pick { 0: 1, 2: 3 }"}},
    {"local", {"x", "y"}},
    {"parameter", {"blunt", "sharp"}},
    {"kind's end", {"destroy self", "destroy self", "hp -= 1"}},
    {"kind's read", {"blast", "force", "hp", "(if ally then ally.power else 7)"}},
    {"effect's end", {"remove this", "remove this", "destroy self", "stacks -= 1", "charge += 1d2"}},
    {"effect's read",
     {"bonus", "charge", "stacks", "force", "(if source then source.power else 7)",
      "(if other then other.power else 7)"}},
    {"handling",
     {"world.tally += <draw> + <effect's read>", "world.tally += <effect's read>", "blunt *= 2",
      "<parameter> += <draw> * <effect's read>",
      "if chance(50%) { <parameter> += <draw> } else { <parameter> += <draw> }"}},
    {"change",
     {"world.depth += 3", "t.power += 4", "destroy a", "destroy b", "destroy c; b.power = 2", "t.hp -= 2", "t.ally = c",
      "apply ward to t", "apply mark(other = c) to t by c", "remove ward from t", "<local> += 1"}},
    {"move",
     {"<local> += <draw>", "<local> += <draw>", "<local> -= <draw>", "<local> = <draw> - <local>",
      "<local> = max(<local>, <draw>)", "if t { t.hp -= <draw> }"}},
    {"branch",
     {"if chance(50%) { <move> } else { <move> }", "if x > y { <move> } else { <move> }", "if chance(25%) { <move> }"}},
    {"statement",
     {"<branch>", "<branch>", "<move>", "repeat 2 { <branch>; <local> *= 2 }", "<move>; <branch>",
      "if chance(50%) { <change> }"}},
    {"result",
     {"x + 100 * y", "if x > y then world.tally else -1", "world.tally + 100 * x",
      "blow.blunt + 100 * blow.sharp + 10000 * world.tally", "world.tally + 100 * (if t then t.hp else y)"}},
};

}  // namespace

std::string small_action(uint64_t seed) {
  std::mt19937_64 bits(seed);
  return grammar::expand(skeleton, forms, bits);
}

}  // namespace actions
