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
#   statwright odds . 'attack(knight, rat)'
)";

constexpr std::string_view starter_rules = R"(use "tests.stat"

# An input is stored for each character. A stat is a formula, and is always up to date.

## A comment with two hashes is shown by the tools.
input strength "Strength": int in 1..20 = 10

stat max_hp "Maximum health" = 20 + 5 * strength

# A pool is an amount that is spent and refilled. It starts full.
pool hp "Health" in 0..max_hp

# A roll may throw dice. Steps in braces change a value, in their order.
roll damage "Damage" = 1d6 + strength / 2 {
  wounded "Badly wounded": *= 0.5 when hp < max_hp / 4
  whole "Rounded down":    = floor(value)
}

# Items, buffs and diseases are all effects.

slot hand holds 1

effect sword "Sword" (bonus = 2) {
  uses hand
  damage += bonus
}

effect rage "Battle rage" {
  lasts 10 seconds
  strength += 4
}

effect poison "Poison" {
  lasts 6 seconds
  stacks up to 3
  every 2 seconds { hp -= 4 * stacks }
}

# A preset is a ready-made character.
preset knight "Knight" = entity(strength = 12) with sword
preset rat "Rat" = entity(strength = 2)

## One blow. Gives the damage that it dealt.
action attack(attacker: entity, target: entity) {
  let dealt = attacker.damage
  target.hp -= dealt
  return dealt
}

## A scenario is an action that may let time pass.
scenario ambush() {
  let hero = knight
  apply poison to hero
  wait 3 seconds
  apply rage to hero
  wait 12 seconds
  return hero.hp
}
)";

constexpr std::string_view starter_tests = R"(# Each test starts in a fresh world.

test "rage wears off" {
  let hero = knight with rage
  expect hero.max_hp == 100
  wait 10 seconds
  expect hero.max_hp == 80
}

test "poison bites three times" {
  let hero = knight with poison
  wait 1 minute
  expect hero.hp == 80 - 3 * 4
}

test "a hand holds one sword" {
  let hero = knight
  expect refused apply sword to hero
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
