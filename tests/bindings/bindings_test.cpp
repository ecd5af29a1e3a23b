// Compiles and runs what `statwright bindings` prints. The C# and JavaScript packages do the same with these rules.
#include <gtest/gtest.h>

#include <cerrno>
#include <fstream>

#include "after.hpp"
#include "before.hpp"
#include "raid.hpp"
#include "shattered.hpp"

namespace {

using camp_rules::element;
using camp_rules::stance;
using statwright::Entity;
using statwright::Rules;

class Bindings : public testing::Test {
 protected:
  const Rules rules = Rules::load("tests/bindings/before.stat");
  const camp_rules::Names game = camp_rules::bind(rules);
  statwright::World world{rules, {.notices = SW_NOTICE_EVENT}};
  const Entity orc = *world.create(game.creature, {game.creature.strength(12), game.creature.stance(stance::wild)});
};

TEST_F(Bindings, MembersHaveTheirOwnTypes) {
  ASSERT_EQ(game.error(), "");
  const auto& creature = game.creature;
  EXPECT_EQ(*creature.max_hp.get(world, orc), 24);
  EXPECT_EQ(*world.get(orc, creature.max_hp), 24);
  EXPECT_EQ(*creature.stance.get(world, orc), stance::wild);
  EXPECT_EQ(*game.world.depth.get(world, world.world_entity()), 3);

  creature.resists.set(world, orc, {element::fire, element::class_});
  EXPECT_EQ(*world.get(orc, creature.resists), 1 + 4);
  EXPECT_TRUE((*creature.resists.get(world, orc)).contains(element::class_));
  EXPECT_FALSE((*creature.resists.get(world, orc)).contains(element::cold));
  creature.weapon.set(world, orc, {{2}, {6}, 1});
  EXPECT_EQ((*creature.weapon.get(world, orc)).sides[0], 6);

  const Entity wolf = *world.create(game.presets.wolf, {creature.owner(orc)});
  EXPECT_EQ(*creature.owner.get(world, wolf), orc);
  EXPECT_TRUE(world.link(orc, creature.pets, wolf).ok());
  EXPECT_EQ(*creature.aim.get(world, orc), 100);
  EXPECT_EQ(*creature.aim.get(world, orc, {.distance = 5, .moving = true}), 10);
  EXPECT_EQ(*creature.damage.roll(world, orc, {.bonus = 2}), 1 + 12 + 2);
}

TEST_F(Bindings, CellsGoByTheirIndex) {
  const auto& creature = game.creature;
  EXPECT_TRUE(creature.resist.cell({element::cold}).set(world, orc, 0.25).ok());
  EXPECT_EQ(*creature.taken.get(world, orc, {element::cold}), 0.75);
  EXPECT_EQ(*creature.taken.cell({element::fire}).get(world, orc), 1);
  EXPECT_EQ(*creature.slots_.cell({.circle = 2, .upcast = true}).get(world, orc), 21);
  EXPECT_EQ(*creature.slots_.cell({.circle = 3, .upcast = false}).get(world, orc), 30);
  for (const double circle : {0.0, 1.5, 4.0}) {
    EXPECT_EQ(creature.slots_.cell({circle, false}).get(world, orc).status, SW_INVALID);
  }
  EXPECT_EQ(creature.resist.cell({element::none}).set(world, orc, 1).status, SW_INVALID);
}

TEST_F(Bindings, EffectsEventsAndCallsTakeStructs) {
  const statwright::Instance shield = *game.effects.shield.apply(world, orc, {.new_ = 4, .stacks = 2});
  EXPECT_EQ(*game.effects.shield.parameters.stacks.get(world, shield), 2);
  const auto blow = *game.events.struck.send(world, orc, {.amount = 10, .attacker = orc, .with = element::cold});
  EXPECT_EQ(std::tuple(blow.args.amount, blow.args.attacker, blow.args.with), std::tuple(6.0, orc, element::cold));
  EXPECT_FALSE(blow.cancelled);
  const sw_notice& notice = *world.poll();
  EXPECT_EQ(game.events.struck.read(notice)->args.amount, 6);
  EXPECT_FALSE(game.events.rested.read(notice));
  EXPECT_TRUE((*game.events.struck.send(world, orc, {.amount = 51})).cancelled);

  EXPECT_EQ(*game.actions.struck.call(world, {.target = orc}), 5 - 4);
  EXPECT_EQ(*game.functions.edge.call(world, {.a = orc, .d = *world.create(game.presets.wolf)}), 12 - 6);
  game.creature.asleep.set(world, orc, true);
  EXPECT_EQ(game.actions.struck.call(world, {.target = orc, .operator_ = 1}).status, SW_REFUSED);
}

TEST_F(Bindings, RequestsAreReadByParameter) {
  const statwright::Client client = *world.add_client();
  world.show(client, orc);
  statwright::World replica(rules, {.replica = true});
  replica.read_update(*world.write_update(client));
  const auto& action = game.actions.struck;
  replica.ask(action, action.args({.target = orc}));
  world.read_reply(client, *replica.write_reply());
  const sw_request* request = *world.next_request(client);
  ASSERT_NE(request, nullptr);
  EXPECT_EQ(action.parameters.target.read(*request), orc);
  EXPECT_EQ(action.parameters.operator_.read(*request), std::nullopt);
}

TEST_F(Bindings, EffectsAreValues) {
  game.actions.ready.call(world, {.c = orc, .what = game.effects.slow});
  const statwright::Effect readied = *game.functions.favourite.call(world, {orc});
  EXPECT_EQ(readied, game.effects.slow);
  EXPECT_EQ(game.effects.spell.parameters.cost.of(rules, readied), 3);
  EXPECT_TRUE(game.creature.readied.set(world, orc, {}).ok());
  EXPECT_EQ(game.creature.readied.get(world, orc).value.id, 0U);
}

TEST_F(Bindings, ConstantsAndFieldsNeedNoWorld) {
  EXPECT_EQ(game.constants.per_point.value, 2);
  EXPECT_EQ(game.constants.home.value, element::cold);
  EXPECT_EQ(game.enums.element.fields(element::cold).weight, 2);
  EXPECT_EQ(statwright::view(rules.describe(game.enums.stance[stance::none_])->name), "None");
}

TEST_F(Bindings, AwkwardNamesStayApart) {
  const Entity hero = *world.create(game.presets.names);
  const auto& of = game.hero;
  double expected = 0;
  for (const auto& member : {of.max_hp_3, of.max_hp_2, of.int_, of.id_, of.errno_, of.proto, of.declaration,
                             of.to_string, of.create, of.hero_kind_}) {
    EXPECT_EQ(*member.get(world, hero), ++expected);
  }
  EXPECT_EQ(*of.max_hp.get(world, hero), 40);
  EXPECT_EQ(*game.effects_.strength.get(world, *world.create(game.effects_)), 50);
}

TEST(StaleBindings, NameAllThatDiffers) {
  const Rules rules = Rules::load("tests/bindings/after.stat");
  const camp_rules::Names game = camp_rules::bind(rules);
  std::string expected = "the rules do not fit the bindings; run `statwright bindings` again:";
  std::ifstream problems("tests/bindings/problems.txt");
  for (std::string line; std::getline(problems, line);) expected += "\n  " + line;
  EXPECT_FALSE(game.ok());
  EXPECT_EQ(game.error(), expected);

  // A host that goes on regardless gets errors, and no zeros that look right.
  statwright::World world(rules);
  const Entity orc = *world.create(rules.kind("creature"));
  EXPECT_EQ(game.events.struck.send(world, orc).status, SW_INVALID);
  EXPECT_NE(camp_rules::bind(Rules::parse("input")).error().find("did not load"), std::string::npos);
}

template <typename Names>
constexpr bool reads_asleep = requires(Names game) { game.creature.asleep; };
template <typename Names>
constexpr bool reads_attacker =
    requires(typename decltype(Names().events.struck)::Outcome blow) { blow.args.attacker; };
template <typename Names>
constexpr bool sets_hp = requires(Names game, statwright::World world) { game.creature.hp.set(world, {}, 1); };

static_assert(reads_asleep<camp_rules::Names> && !reads_asleep<camp::after::Names>);
static_assert(reads_attacker<camp_rules::Names> && !reads_attacker<camp::after::Names>);
static_assert(sets_hp<camp_rules::Names> && !sets_hp<camp::after::Names>);
static_assert(!std::is_default_constructible_v<camp_rules::edge_function_args>);

TEST(FreshBindings, FitTheirRules) {
  EXPECT_EQ(camp::after::bind(Rules::load("tests/bindings/after.stat")).error(), "");
  EXPECT_EQ(raid::bind(Rules::load("tests/determinism/raid.stat")).error(), "");
  EXPECT_EQ(shattered_rules::bind(Rules::load("packs/shattered")).error(), "");
}

}  // namespace
