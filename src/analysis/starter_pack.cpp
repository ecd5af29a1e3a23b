#include "analysis/starter_pack.h"

#include "analysis/bundled_files.h"
#include "base/text.h"
#include "syntax/lexer.h"

namespace sw {
namespace {

constexpr std::string_view starter_advice = R"(# From this folder, try:
#   statwright test .
#   statwright show . 'knight with rage'
#   statwright explain . 'knight with rage' damage
#   statwright run . ambush
#   statwright odds . 'duel(knight, rat)'
#   statwright table . knight --over level=1..3 --over foe=enemy --column 'Wins: odds(duel(self, foe))'
#   statwright solve . --vary 'crab.strength in 1..20' --goal 'odds(duel(knight, crab)) in 80%..90%'
#   statwright worth . knight 'mean(damage)'
#   statwright best . hero --maximize 'odds(duel(self, crab))' --choose gear
#   statwright frontier . hero --maximize 'mean(damage)' --maximize armor --choose gear
#   statwright diff . --set hp_per_level=5
)";

constexpr std::string_view starter_rules = R"(use "tests.stat"

const hp_per_level = 10

# An input is stored for each character. A stat is a formula, and is always up to date.

## A comment with two hashes is shown by the tools.
input strength "Strength": int in 1..20 = 10
input level "Level": int in 1..10 = 1
input armor "Armor": int in 0..10 = 0
input accuracy "Accuracy" in 0..1 = 70% shown as percent

stat max_hp "Maximum health" = 20 + 5 * strength + hp_per_level * (level - 1)

# A pool is an amount that is spent and refilled. It starts full.
pool hp "Health" in 0..max_hp

# A roll may throw dice. Steps in braces change a value, in their order.
roll damage "Damage" = 1d6 + strength / 2 {
  wounded "Badly wounded": *= 0.5 when hp < max_hp / 4
  whole "Rounded down":    = floor(value)
}

# Items, buffs and diseases are all effects. `gear` is a family of them.

slot hand holds 2

abstract effect gear
effect sword "Sword" (bonus = 2): gear { uses hand; damage += bonus }
effect club "Club": gear { uses hand; damage += 1 }
effect maul "Maul": gear { uses 2 hand; damage += 5 }
effect shield "Shield": gear { uses hand; armor += 2 }

effect rage "Battle rage" {
  lasts 10 seconds
  strength += 4
}

effect poison "Poison" {
  lasts 6 seconds
  stacks up to 3
  every 2 seconds { hp -= 4 * stacks }
}

kind hero "Hero" {}
kind enemy "Enemy" { input depth "Floor": int = 1 }

# A preset is a ready-made character. Each row of a sheet can be one.
preset knight "Knight" = hero(strength = 12) with sword
presets enemy from "enemies.csv"

## One blow. Gives the damage that it dealt.
action attack(attacker: entity, target: entity) {
  if not chance(attacker.accuracy) { return 0 }
  let dealt = max(1, attacker.damage - target.armor)
  target.hp -= dealt
  return dealt
}

## They take turns until one falls. Gives whether the first one won.
action duel(first: entity, second: entity) {
  while true {
    attack(first, second)
    if second.hp == 0 { return true }
    attack(second, first)
    if first.hp == 0 { return false }
  }
}

## A scenario is an action that may let time pass.
scenario ambush() {
  let prey = knight
  apply poison to prey
  wait 3 seconds
  apply rage to prey
  wait 12 seconds
  return prey.hp
}
)";

constexpr std::string_view starter_enemies = R"(name,label,depth,strength,level,armor,accuracy
rat,Giant rat,1,11,1,0,80%
crab,Crab,1,10,1,3,70%
gnoll,Gnoll,2,13,1,1,80%
skeleton,Skeleton,2,12,2,1,75%
)";

constexpr std::string_view starter_tests = R"(# Each test starts in a fresh world.

# `statwright diff` also tells when one of these figures moves.
test "each enemy is a fair fight on its floor" {
  for foe in every preset enemy {
    expect odds(duel(knight(level = foe.depth), foe)) in 55%..90%
  }
}

test "rage wears off" {
  let player = knight with rage
  expect player.max_hp == 100
  wait 10 seconds
  expect player.max_hp == 80
}

test "poison bites three times" {
  let player = knight with poison
  wait 1 minute
  expect player.hp == 80 - 3 * 4
}

test "a maul takes both hands" {
  let player = knight
  expect refused apply maul to player
}
)";

// The folder's last part, as far as the language can use it for a name.
std::string pack_name_for(std::string folder) {
  folder.erase(folder.find_last_not_of("/\\") + 1);
  std::string name;
  for (const char c : folder.substr(folder.find_last_of("/\\") + 1)) {
    const bool is_letter = (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
    if (is_letter || (!name.empty() && c >= '0' && c <= '9')) {
      name += c;
    } else if (!name.empty() && name.back() != '_') {
      name += '_';
    }
  }
  return name.empty() || syntax::is_reserved(name) ? "game" : name;
}

}  // namespace

PackFiles::Texts starter_pack(const std::string& folder) {
  const Named pack{.name = pack_name_for(folder)};
  return {{"pack.stat", join(starter_advice, "\npack ", pack.name, " \"", pack.title(), "\"\n", starter_rules)},
          {"enemies.csv", std::string(starter_enemies)},
          {"tests.stat", std::string(starter_tests)}};
}

PackFiles::Texts copy_of_bundled(const std::string& name) {
  PackFiles::Texts texts;
  for (const BundledFile& file : bundled_files()) {
    if (file.path.substr(0, file.path.find('/')) == name) texts.emplace(file.path.substr(name.size() + 1), file.text);
  }
  return texts;
}

}  // namespace sw
