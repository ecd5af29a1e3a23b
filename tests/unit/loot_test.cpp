// Generated items, and what becomes of them and of ids under changed rules.
#include <set>

#include "screens.h"

namespace unit {
namespace {

using Loot = Screens;

TEST_F(Loot, ArgumentsAreRolledFromTheSeedAlone) {
  const auto rolled = [&](World& in, uint64_t seed) {
    const std::vector<sw_arg> args = *in.roll_arguments(ruby, seed);
    return sw_arg_value(args.data(), args.size(), power.id);
  };
  World other(rules, {.seed = 99});
  const uint64_t hash = *world.hash();
  std::set<double> seen;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    EXPECT_EQ(rolled(world, seed), rolled(other, seed));
    seen.insert(rolled(world, seed));
  }
  EXPECT_EQ(seen, (std::set{0.08, 0.09, 0.10, 0.11, 0.12, 0.13, 0.14, 0.15}));
  EXPECT_EQ(*world.hash(), hash);
  world.set(hero, strength, 18);
  EXPECT_EQ(*world.get(*world.apply(hero, ruby, *world.roll_arguments(ruby, 5)), power), rolled(world, 5));
}

TEST_F(Loot, AHostsModifierKeepsItsContextAndUserDataThroughASave) {
  const Instance affix =
      *world.add_modifiers(hero, {statwright::modifier(damage, SW_INCREASE, 0.12, "Of sorcery"),
                                  statwright::when(tags(1)), statwright::modifier(damage, SW_ADD, 10, "Of sorcery")});
  world.set_user_data(affix, 1234);
  EXPECT_EQ((*world.inspect(affix))->modifiers[1].op, SW_WHEN);
  EXPECT_EQ(view((*world.tooltip(affix))->children->text), "+12% Damage (Spell)");

  World later(edited_screens("{ spell, melee, area }", "{ area, melee, spell }"));
  const Entity loaded = *later.load_entity(*world.save(hero));
  EXPECT_EQ(*later.get(loaded, damage), 110);
  EXPECT_EQ(*later.get(loaded, damage, {tags(1)}), 110);
  EXPECT_DOUBLE_EQ(*later.get(loaded, damage, {tags(6)}), 123.2);
  EXPECT_EQ(*later.user_data((*later.instances(loaded)).at(0)), 1234U);

  EXPECT_EQ(world.add_modifiers(hero, {statwright::when(tags(1))}).status, SW_INVALID);
  EXPECT_EQ(
      world.add_modifiers(hero, {statwright::modifier(strength, SW_ADD, 1, ""), statwright::when(tags(1))}).status,
      SW_INVALID);
  EXPECT_EQ(world.add_modifiers(hero, {statwright::modifier(damage, SW_ADD, 1, ""), statwright::when(tags(8))}).status,
            SW_INVALID);
}

TEST_F(Loot, AValueOutsideANarrowedRangeCanBeClamped) {
  world.set(hero, strength, 28);
  const std::string save = *world.save(hero);
  World later(edited_screens("1..30", "1..20"));
  EXPECT_EQ(later.load_entity(save).status, SW_BAD_SAVE);
  EXPECT_EQ(*later.get(*later.load_entity(save, SW_CLAMP_MISFITS), strength), 20);
  EXPECT_EQ(later.misfits(), std::vector<std::string>{"`entity.strength` was 28, and is clamped to 20"});
}

TEST_F(Loot, ASlotThatHasShrunkIsReported) {
  put(hero, "band");
  put(hero, "band");
  ASSERT_TRUE(world.reload(edited_screens("holds 2", "holds 1")).ok());
  EXPECT_EQ(world.misfits(), std::vector<std::string>{"`entity.finger` holds 1, but has 2 in use"});
  const sw_notice* notice = world.poll();
  ASSERT_TRUE(notice);
  EXPECT_EQ(notice->kind, SW_NOTICE_OVERFULL);
  EXPECT_EQ(notice->entity, hero.handle);
  EXPECT_EQ(notice->after - notice->before, 1);
}

TEST_F(Loot, TheFingerprintFollowsWhatTheRulesDo) {
  const uint64_t fingerprint = rules.about().fingerprint;
  for (const auto& [from, to] : {std::pair{"Ruby ring", "Rubinring"},
                                 {"You are too weak", "Zu schwach"},
                                 {"6 * strength", "(6*strength)  # six"}})
    EXPECT_EQ(edited_screens(from, to).about().fingerprint, fingerprint) << from;
  for (const auto& [from, to] : {std::pair{"6 * strength", "7 * strength"},
                                 {"holds 2", "holds 3"},
                                 {"hp += 2", "hp -= 2"},
                                 {"2 seconds", "3 seconds"},
                                 {"cold)", "fire)"},
                                 {"1..30", "1..31"},
                                 {"excludes", "replaces"},
                                 {"bonus = 5", "bonus = 6"},
                                 {"starts 0", "starts 1"}})
    EXPECT_NE(edited_screens(from, to).about().fingerprint, fingerprint) << from;

  World other(edited_screens("6 * strength", "7 * strength"));
  const std::string save = *world.save();
  EXPECT_EQ(other.load(save, SW_SAME_RULES).status, SW_BAD_SAVE);
  EXPECT_TRUE(other.load(save).ok());
  EXPECT_TRUE(world.load(save, SW_SAME_RULES).ok());
}

TEST_F(Loot, AnIdFollowsARenameAndAFailedOneIsNamed) {
  EXPECT_FALSE(world.get(hero, rules.member("max_hpp")).ok());
  EXPECT_TRUE(contains(view(world.error()->message), "a member `max_hpp` (did you mean `max_hp`?)"));

  const Member shield = rules.member("shield");
  const Rules renamed = Rules::parse("input might was strength = 1\npool hp in 0..60");
  ASSERT_TRUE(world.reload(renamed, SW_DROP_MISFITS).ok());
  EXPECT_EQ(renamed.member("might"), strength);
  EXPECT_EQ(*world.get(hero, strength), 10);
  EXPECT_FALSE(world.get(hero, shield).ok());
  EXPECT_TRUE(contains(view(world.error()->message), "the reload took `shield` away"));
}

}  // namespace
}  // namespace unit
