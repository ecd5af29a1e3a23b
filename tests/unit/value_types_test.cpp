// Dice, texts, effects and `none` as values, and the constants of enums and effects.
#include <set>

#include "raid.h"

namespace unit {
namespace {

using statwright::Constant;

TEST_F(Raid, DicePackAndUnpack) {
  const auto shown = [&](sw_dice dice) { return rules.format(weapon, dice); };
  EXPECT_EQ(shown({{2, 1}, {6, 4}, -1}), "2d6 + 1d4 - 1");
  EXPECT_EQ(shown({{1, 2}, {4, 6}, -1}), "2d6 + 1d4 - 1");
  EXPECT_EQ(shown({{1, 2}, {6, 6}, 0}), "3d6");
  EXPECT_EQ(shown({{0, 2}, {0, 6}, 0}), "2d6");
  EXPECT_EQ(shown({{}, {}, 7}), "7");
  EXPECT_EQ(shown({{255, 255}, {1'000, 999}, -30'000}), "255d1000 + 255d999 - 30000");
  for (const sw_dice& wrong : {sw_dice{{256}, {6}, 0},
                               {{-1}, {6}, 0},
                               {{1}, {0}, 0},
                               {{1}, {1'001}, 0},
                               {{200, 56}, {6, 6}, 0},
                               {{1}, {6}, 30'001},
                               {{1}, {6}, INT32_MIN}}) {
    EXPECT_EQ(sw_pack_dice(&wrong), -1);
    EXPECT_TRUE(fails(world.set(orc, weapon, wrong), SW_INVALID, "`weapon` must be"));
  }
  EXPECT_EQ(sw_pack_dice(nullptr), -1);

  sw_dice dice{};
  ASSERT_TRUE(sw_unpack_dice(rules.value(rules.find<Constant>("fireball")), &dice));
  EXPECT_TRUE(dice.count[0] == 8 && dice.sides[0] == 6 && dice.count[1] == 0 && dice.bonus == 0);
  for (const double wrong : {-1.0, 0.5, 1e300, double{NAN}, double{INFINITY}}) {
    EXPECT_FALSE(sw_unpack_dice(wrong, &dice)) << wrong;
    EXPECT_FALSE(sw_unpack_dice(wrong, nullptr));
    EXPECT_EQ(rules.format(weapon, wrong), "");
  }
}

TEST_F(Raid, StoredDiceAreThrownAtEachRoll) {
  EXPECT_EQ(rules.describe(weapon)->type, SW_TYPE_DICE);
  ASSERT_TRUE(works(world.set(orc, weapon, sw_dice{{2}, {3}, 1})));
  const sw_dice held = *world.get<sw_dice>(orc, weapon);
  EXPECT_TRUE(held.count[0] == 2 && held.sides[0] == 3 && held.count[1] == 0 && held.bonus == 1);
  const sw_range range = (*world.explain(orc, damage))->after;
  EXPECT_TRUE(range.low == 13 && range.high == 17);
  EXPECT_EQ(view((*world.explain(orc, weapon))->shown), "2d3 + 1");
  std::set<double> rolled;
  for (int i = 0; i < 200; ++i) rolled.insert(*world.roll(orc, damage));
  EXPECT_EQ(rolled, (std::set<double>{13, 14, 15, 16, 17}));
}

TEST_F(Raid, APlainNumberIsNotTakenForOtherDice) {
  for (const double number : {0, 1, 6, 20}) {
    if (world.set(orc, weapon, number).ok()) {
      EXPECT_EQ(*world.roll(orc, damage), 10 + number);
    }
  }
}

TEST_F(Raid, AHostsModifierReplacesDiceOrAChoice) {
  const sw_dice great{{2}, {6}, 0};
  ASSERT_TRUE(works(world.add_modifiers(orc, {statwright::modifier(weapon, SW_SET, sw_pack_dice(&great), ""),
                                              statwright::modifier(readied, SW_SET, rules.value(burn), ""),
                                              statwright::modifier(weakness, SW_SET, SW_NO_CHOICE, "")})));
  world.set(orc, weakness, cold);
  const Entity copy = *world.load_entity(*world.save(orc));
  for (const Entity entity : {orc, copy}) {
    EXPECT_EQ(rules.format(weapon, get(entity, weapon)), "2d6");
    EXPECT_EQ(get(entity, readied), rules.value(burn));
    EXPECT_EQ(get(entity, weakness), SW_NO_CHOICE);
  }
  for (const Member member : {weapon, readied, weakness})
    EXPECT_TRUE(fails(world.add_modifiers(orc, {statwright::modifier(member, SW_MULTIPLY, 1, "")}), SW_INVALID));
}

TEST_F(Raid, AnEffectIsAValue) {
  const sw_declaration& about = *rules.describe(readied);
  EXPECT_TRUE(about.type == SW_TYPE_EFFECT && about.type_of == rules.effect("spell").id && about.is_optional);
  ASSERT_TRUE(works(world.set(orc, readied, rules.value(haste))));
  EXPECT_EQ(rules.list<Effect>().at(*world.get<size_t>(orc, readied)), haste);
  EXPECT_EQ(rules.format(readied, get(orc, readied)), "Haste");
  ASSERT_TRUE(works(world.call(cast, {caster(orc), cast_spell(get(orc, readied)), victim(orc)})));
  EXPECT_EQ(get(orc, speed), 3);

  for (const double wrong : {rules.value(ward), rules.value(rules.effect("spell")), rules.value(rules.effect("typo")),
                             rules.value(wary) + 1, static_cast<double>(haste.id), 1.5, -2.0}) {
    EXPECT_TRUE(fails(world.set(orc, readied, wrong), SW_INVALID, "`readied`")) << wrong;
    EXPECT_TRUE(fails(world.set_many({orc}, readied, &wrong), SW_INVALID, "`readied`")) << wrong;
    EXPECT_TRUE(fails(world.call(cast, {caster(orc), cast_spell(wrong), victim(orc)}), SW_INVALID, "`s`")) << wrong;
    EXPECT_EQ(rules.format(readied, wrong), "");
  }
}

TEST_F(Raid, NoneGoesOnlyWhereItIsAllowed) {
  EXPECT_TRUE(rules.describe(weakness)->is_optional && rules.describe(hardiest)->is_optional);
  EXPECT_FALSE(rules.describe(ward_of)->is_optional);
  EXPECT_EQ(get(orc, weakness), SW_NO_CHOICE);
  EXPECT_EQ(rules.format(weakness, SW_NO_CHOICE), "none");
  EXPECT_EQ(view((*world.explain(orc, readied))->shown), "none");
  const sw_arg asked = rules.parameter(hardiest, "c")(orc);
  EXPECT_EQ(*world.call(hardiest, {asked}), SW_NO_CHOICE);
  world.set(orc, cold_resist, 0.1);
  EXPECT_EQ(*world.call(hardiest, {asked}), cold);

  world.set(orc, weakness, fire);
  world.watch(orc, weakness);
  drain();
  ASSERT_TRUE(works(world.set(orc, weakness, SW_NO_CHOICE)));
  const sw_notice* notice = world.poll();
  ASSERT_TRUE(notice);
  EXPECT_TRUE(notice->before == fire && notice->after == SW_NO_CHOICE);

  EXPECT_TRUE(fails(world.apply(orc, ward, {ward_of(SW_NO_CHOICE)}), SW_INVALID, "`of`"));
  EXPECT_TRUE(fails(world.call(cast, {caster(orc), cast_spell(SW_NO_CHOICE), victim(orc)}), SW_FAULT, "it is `none`"));
  EXPECT_EQ(rules.format(ward_of, SW_NO_CHOICE), "");
}

TEST_F(Raid, AnEventCarriesThem) {
  const statwright::Event blasted = rules.event("blasted");
  const Parameter die = rules.parameter(blasted, "die"), by_spell = rules.parameter(blasted, "by_spell");
  const sw_outcome* outcome = *world.send(orc, blasted, {by_spell(rules.value(burn))});
  ASSERT_TRUE(outcome && outcome->count == 3);
  EXPECT_EQ(rules.format(die, outcome->args[0].value), "1d6");
  EXPECT_EQ(outcome->args[1].value, SW_NO_CHOICE);
  EXPECT_EQ(outcome->args[2].value, rules.value(burn));
}

TEST_F(Raid, AnEnumsFieldsAreConstants) {
  const auto scroll = rules.find<statwright::Enum>("scroll");
  const auto blank = rules.find<Constant>("blank", scroll), flame = rules.find<Constant>("flame", scroll);
  const auto field = [&](const char* name) { return rules.parameter(scroll, name); };
  EXPECT_EQ(names_of(rules, rules.list<Parameter>(scroll)), "casts price blast title");
  EXPECT_EQ(rules.constant<int>(flame, field("price")), 25);
  EXPECT_EQ(rules.constant(blank, field("price")), 0);
  EXPECT_EQ(rules.constant(flame, field("casts")), rules.value(burn));
  EXPECT_EQ(rules.constant(blank, field("casts")), SW_NO_CHOICE);
  EXPECT_EQ(rules.constant<sw_dice>(flame, field("blast")).value_or(sw_dice{}).sides[0], 6);
  EXPECT_EQ(rules.describe(field("title"))->type, SW_TYPE_TEXT);
  EXPECT_EQ(rules.format(field("title"), rules.constant(flame, field("title")).value_or(-1)), "Of flames");

  EXPECT_FALSE(rules.constant(rules.find<Constant>("fire", rules.find<statwright::Enum>("element")), field("price")));
  EXPECT_FALSE(rules.constant(rules.find<Constant>("fireball"), field("price")));
  EXPECT_FALSE(rules.constant(burn, field("price")));
  EXPECT_FALSE(rules.constant(flame, ward_of));
  EXPECT_FALSE(rules.constant(Constant{}, field("price")));
  EXPECT_FALSE(sw_get_constant(nullptr, flame.id, field("price").id, nullptr));
  EXPECT_TRUE(fails(world.get(*world.apply(orc, haste), field("price")), SW_INVALID, "`price`"));
}

TEST_F(Raid, AnEffectsConstantsAreReadWithoutApplyingIt) {
  const Parameter cost = rules.parameter(burn, "cost"), icon = rules.parameter(burn, "icon");
  EXPECT_EQ(rules.constant(haste, cost), 2);
  EXPECT_EQ(rules.constant(burn, cost), 3);
  EXPECT_EQ(rules.constant(burn, rules.parameter(burn, "power")), 1);
  EXPECT_EQ(rules.format(icon, rules.constant(burn, icon).value_or(-1)), "flamme brûlante.png");
  EXPECT_EQ(rules.format(icon, *world.get(*world.apply(orc, haste), icon)), "boots.png");
  EXPECT_EQ(rules.format(icon, 1e6), "");
  EXPECT_FALSE(rules.constant(ward, cost));
  EXPECT_FALSE(rules.constant(burn, rules.parameter(burn, "stacks")));
  EXPECT_FALSE(rules.constant(burn, caster));
}

TEST(Constants, WhatVariesIsNone) {
  const Rules rules = Rules::parse(R"(
    input level = 1
    abstract effect item(worth = 5, luck = 1d6, heft = 2 * worth, of: stat = level) { let twice = 2 * worth }
    effect ring: item(worth = level)
    effect coin: item(worth = 3))");
  ASSERT_TRUE(rules.ok()) << rules.about().report.data;
  const auto constant = [&](const char* effect, const char* name) {
    return rules.constant(rules.effect(effect), rules.parameter(rules.effect(effect), name));
  };
  EXPECT_FALSE(constant("ring", "worth"));
  EXPECT_FALSE(constant("coin", "luck"));
  EXPECT_FALSE(constant("coin", "of"));
  EXPECT_EQ(constant("coin", "worth"), 3);
}

TEST(Constants, AnEmptyLinkIsZero) {
  const Rules rules = Rules::parse("effect mark(prey: entity = none)");
  const Effect mark = rules.effect("mark");
  EXPECT_EQ(rules.constant(mark, rules.parameter(mark, "prey")).value_or(0), 0);
}

TEST_F(Raid, ADeclarationSaysHowToShowIt) {
  EXPECT_TRUE(rules.describe(rules.member("seed"))->is_hidden);
  EXPECT_TRUE(rules.describe(rules.member("delay"))->lower_is_better);
  EXPECT_FALSE(rules.describe(attack)->is_hidden || rules.describe(attack)->lower_is_better);
}

TEST_F(Raid, APacedInstanceTellsItsOwnTime) {
  const Instance burning = *world.apply(orc, burn);
  world.set(orc, speed, 2);
  world.advance(1.5);
  const sw_instance_info* info = *world.inspect(burning);
  EXPECT_TRUE(info->elapsed == 3 * second && info->remaining == 3 * second);
  world.set_remaining(burning, second);
  world.advance_ticks(second / 2 - 1);
  EXPECT_TRUE(world.exists(burning));
  world.advance_ticks(1);
  EXPECT_FALSE(world.exists(burning));
  EXPECT_EQ(get(orc, hp), 98);
}

}  // namespace
}  // namespace unit
