// A small action RPG, for the tests of what its screens need.
#pragma once

#include "fixture.h"

namespace unit {

inline constexpr const char* screens_rules = R"(
enum element { physical, fire "Flame", cold }
enum tag { spell, melee, area }
input strength: int in 1..30 = 10
input resist(e: element) = 0 shown as percent
stat max_hp = 6 * strength
stat damage(tags: set of tag = [], distance = 1) = 100
roll blow = 1
pool hp in 0..max_hp
pool shield in 0..100 { starts 0 }
slot finger "Ring finger" holds 2
link friends: many entity

event struck(attacker: entity = none, amount = 0)
event stepped

action hit(a: entity, d: entity, amount) {
  let landed = emit struck(a, amount) on d
  d.hp -= landed.amount
}
action hurt(victim: entity, amount) { victim.hp -= amount }
action rest(who: entity) { refuse "You cannot rest now" }

effect ward { on struck { let absorbed = min(shield, amount); shield -= absorbed; amount -= absorbed } }
effect burn { lasts 3 seconds; every 1 second { hurt(self, 2) } }
effect regeneration { every 1 second { hp += 2 } }
effect thorns { on struck { if attacker { hit_back(attacker) } } }
action hit_back(victim: entity) { let back = emit struck(none, 3) on victim; victim.hp -= back.amount }

abstract effect ring(armor_bonus = 0) { uses finger; max_hp += armor_bonus }
effect ruby "Ruby ring" (power = uniform(8, 15) / 100, needed = 18): ring {
  requires strength >= needed else "You are too weak"
  excludes frozen
  damage increased by power when spell in tags
  resist(fire) += 30%
  damage *= 1.5 when hp < 10
  damage += 2 * distance
  blow += 2d6
}
effect band: ring(armor_bonus = 5)
effect frozen
effect cheered { strength += 1 }
effect banner { gives cheered to friends; friends.resist(cold) += 10% }
effect curse(force = source.strength) by entity { strength -= force }
effect fury {
  stacks up to 5
  lasts 3 of stepped
  phase rising 2 seconds { strength += stacks }
  phase fading 4 seconds { strength -= 1 }
}
)";

class Screens : public testing::Test {
 protected:
  void SetUp() override { ASSERT_TRUE(rules.ok()) << rules.about().report.data; }

  statwright::Status hit(Entity attacker, Entity defender, double amount) {
    const statwright::Action action = rules.action("hit");
    return world.call(action, {rules.parameter(action, "a")(attacker), rules.parameter(action, "d")(defender),
                               rules.parameter(action, "amount")(amount)});
  }

  Instance put(Entity on, const char* effect, Entity source = {}) {
    return *world.apply(on, rules.effect(effect), {}, source);
  }

  Rules rules = Rules::parse(screens_rules);
  World world{rules, {.seed = 3}};
  Member hp = rules.member("hp"), strength = rules.member("strength"), damage = rules.member("damage");
  Effect ruby = rules.effect("ruby");
  Parameter power = rules.parameter(ruby, "power"), tags = rules.parameter(damage, "tags");
  Entity hero = *world.create(rules.kind("entity")), orc = *world.create(rules.kind("entity"));
};

// The same rules with one piece of text replaced.
inline Rules edited_screens(std::string_view from, std::string_view to) {
  std::string text = screens_rules;
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  const Rules rules = Rules::parse(text);
  EXPECT_TRUE(rules.ok()) << rules.about().report.data;
  return rules;
}

}  // namespace unit
