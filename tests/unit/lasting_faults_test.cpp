// What an expiry or a `destroy` leaves behind when it has to take place, and timers and pools across saves.
#include "fixture.h"

namespace unit {
namespace {

constexpr const char* pet_rules = R"(
world { input depth = 1 }
input level = 1
kind pet {
  link owner: entity
  input mood = 0
  pool barks in 0..
  stat fear = world.depth
  stat courage = mood + owner.level
  whenever courage > 5 { barks += 100 }
  whenever mood > 2 { barks += 1 }
}
)";

// The pet's first watcher faults, since its owner is gone.
struct Orphaned {
  Orphaned() { world.destroy(owner); }

  Rules rules = Rules::parse(pet_rules);
  World world{rules};
  Member level = rules.member("level"), mood = rules.member("mood"), link = rules.member("owner");
  Entity owner = *world.create(rules.kind("entity"));
  Entity stranger = *world.create(rules.kind("entity"));
  Entity pet = *world.create(rules.kind("pet"), {link(owner)});
};

TEST(AFaultingWatcher, IsReportedOnceAndFailsNoOtherCall) {
  Orphaned game;
  const sw_notice* notice = game.world.poll();
  ASSERT_TRUE(notice);
  EXPECT_EQ(notice->kind, SW_NOTICE_FAULT);
  EXPECT_TRUE(game.world.set(game.stranger, game.level, 2).ok());
  EXPECT_TRUE(game.world.set(game.pet, game.mood, 3).ok());
  EXPECT_EQ(*game.world.get(game.pet, game.rules.member("barks")), 1);
  EXPECT_FALSE(game.world.poll());
}

TEST(ADestroyWhoseHandlerFails, StillSetsOffOtherWatchers) {
  const Rules rules = Rules::parse(R"(
link ally: entity
input x = 0
effect bad { on end { x = ally.x } }
effect witness { on change (if source then 1 else 0) { x += 1 } }
)");
  World world(rules);
  const Entity doomed = *world.create(rules.kind("entity"));
  const Entity other = *world.create(rules.kind("entity"));
  ASSERT_TRUE(world.apply(doomed, rules.effect("bad")).ok());
  ASSERT_TRUE(world.apply(other, rules.effect("witness"), {}, doomed).ok());
  world.destroy(doomed);
  EXPECT_EQ(*world.get(other, rules.member("x")), 1);
}

TEST(AFaultingWatcher, MakesNoResultDependOnReads) {
  Orphaned read;
  Orphaned unread;
  read.world.get(read.pet, read.rules.member("fear"));
  for (Orphaned* game : {&read, &unread})
    EXPECT_TRUE(game->world.set(game->world.world_entity(), game->rules.member("depth"), 2).ok());
  EXPECT_EQ(*read.world.hash(), *unread.world.hash());
}

TEST(AFaultingWatcher, CountsAgainOnceItHasWorked) {
  Orphaned game;
  {
    const auto preview = game.world.preview();
    ASSERT_TRUE(game.world.set(game.pet, game.link, game.stranger).ok());
  }
  EXPECT_TRUE(game.world.set(game.pet, game.mood, 1).ok());
  ASSERT_TRUE(game.world.set(game.pet, game.link, game.stranger).ok());
  EXPECT_EQ(game.world.set(game.pet, game.link, Entity{}).status, SW_FAULT);
}

TEST(AFaultingWatcher, SurvivesALoadAndAReload) {
  Orphaned game;
  ASSERT_TRUE(game.world.reload(Rules::parse(pet_rules)).ok());
  EXPECT_TRUE(game.world.set(game.pet, game.mood, 1).ok());
  ASSERT_TRUE(game.world.load(*game.world.save()).ok());
  EXPECT_TRUE(game.world.set(game.world.entities().value.back(), game.mood, 2).ok());
}

// A world of some rules, with one entity.
struct Lone {
  explicit Lone(const char* text) : rules(Rules::parse(text)) {}

  double get(const char* member) { return *world.get(entity, rules.member(member)); }
  bool reload(const char* text) { return world.reload(rules = Rules::parse(text)).ok(); }

  Rules rules;
  World world{rules};
  Entity entity = *world.create(rules.kind("entity"));
};

TEST(AFaultyPeriod, StopsOnlyItsOwnTimer) {
  Lone game(R"(input rate = 0; pool a in 0..; pool b in 0..
    effect e { phase 1 second; phase 10 seconds { every rate seconds { b += 1 }; every 1 second { a += 1 } } })");
  game.world.apply(game.entity, game.rules.effect("e"));
  ASSERT_TRUE(game.world.advance(6).ok());
  EXPECT_EQ(game.get("a"), 5);
  EXPECT_EQ(game.get("b"), 0);
  const uint64_t before = *game.world.hash();
  ASSERT_TRUE(game.world.load(*game.world.save()).ok());
  EXPECT_EQ(*game.world.hash(), before);
}

TEST(PoolsThatNeverRest, BlockNeitherTheExpiryNorOthers) {
  Lone game(R"(input k = 0; input z = 0; pool a in (k * (1 - b))..(k * (1 - b)); pool b in a..a
    effect calm { lasts 1 second; k = 0 })");
  const Entity other = *game.world.create(game.rules.kind("entity"));
  const Instance calm = *game.world.apply(game.entity, game.rules.effect("calm"));
  ASSERT_TRUE(game.world.set(game.entity, game.rules.member("k"), 1).ok());
  ASSERT_TRUE(game.world.advance(2).ok());
  EXPECT_FALSE(game.world.exists(calm));
  EXPECT_TRUE(game.world.set(other, game.rules.member("z"), 1).ok());
  EXPECT_TRUE(game.world.destroy(other).ok());
}

TEST(AReload, StartsTheTimersOfThePhaseThatItLeavesAnInstanceIn) {
  Lone game("pool n in 0..; effect e { phase 10 seconds { every 1 second { n += 1 } }; phase 10 seconds }");
  game.world.apply(game.entity, game.rules.effect("e"));
  game.world.advance(12);
  ASSERT_TRUE(
      game.reload("pool n in 0..; effect e { phase 10 seconds; phase 10 seconds { every 1 second { n += 1 } } }"));
  game.world.advance(3);
  EXPECT_EQ(game.get("n"), 13);
  ASSERT_TRUE(game.reload(
      "pool n in 0..; effect e { phase 2 seconds; phase 1 second; phase 9 seconds { every 1 second { n += 1 } } }"));
  game.world.advance(5);
  EXPECT_EQ(game.get("n"), 15);
}

TEST(AReload, FillsNewPoolsThatReadOneAnother) {
  Lone game("input a = 1");
  ASSERT_TRUE(game.reload("input a = 1; pool shield in 0..hp; pool hp in 0..10"));
  EXPECT_EQ(game.get("shield"), 10);
}

TEST(ASave, LoadsAPoolThatLostItsTopInASubKind) {
  Lone game(R"(kind k { input t = 5; pool xp in 0..t { on raise shift; on lower shift } }
    kind j: k { replace pool xp in 0.. })");
  ASSERT_TRUE(game.world.create(game.rules.kind("j")).ok());
  EXPECT_TRUE(game.world.load(*game.world.save()).ok());
}

TEST(AFaultingWatcher, CostsADestroyNoneOfItsHandlers) {
  Lone game(R"(world { pool loot in 0.. }
    kind boss { input level = 5; on end { world.loot += 1 } }
    kind pet { link owner: boss; on change owner.level { } })");
  const Entity boss = *game.world.create(game.rules.kind("boss"));
  ASSERT_TRUE(game.world.create(game.rules.kind("pet"), {game.rules.member("owner")(boss)}).ok());
  ASSERT_TRUE(game.world.destroy(boss).ok());
  EXPECT_EQ(*game.world.get(game.world.world_entity(), game.rules.member("loot")), 1);
}

TEST(AFaultyPeriod, StartsAgainOnceItIsRewritten) {
  Lone game("input rate = 1; pool n in 0..; pool m in 0..; every 1 / rate { n += 1 }");
  game.world.set(game.entity, game.rules.member("rate"), 0);
  game.world.advance(2);
  const double before = game.get("n");
  ASSERT_TRUE(game.reload(
      "input rate = 1; pool n in 0..; pool m in 0..; every 1 / rate { n += 1 }; every 1 second { m += 1 }"));
  ASSERT_TRUE(game.reload(
      "input rate = 1; pool n in 0..; pool m in 0..; every 1 / max(rate, 1) { n += 1 }; every 1 second { m += 1 }"));
  game.world.advance(10);
  EXPECT_EQ(game.get("n"), before + 10);
  EXPECT_EQ(game.get("m"), 10);
}

TEST(AReload, FillsNewPoolsThatReadAYoungerEntity) {
  Lone game("link owner: entity");
  game.world.set(game.entity, game.rules.member("owner"), *game.world.create(game.rules.kind("entity")));
  ASSERT_TRUE(
      game.reload("link owner: entity; pool mana in 0..50; pool shield in 0..(if owner then owner.mana else 0)"));
  EXPECT_EQ(game.get("shield"), 50);
}

TEST(ASave, IsRefusedIfANewPoolCannotStart) {
  Lone game("input wisdom = 5");
  Lone later("input wisdom = 4; pool mana: int in 1..wisdom { starts wisdom / 2 }");
  EXPECT_EQ(later.world.load(*game.world.save()).status, SW_FAULT);
}

TEST(ASave, LoadsUnderLaterRulesThoughABoundFaults) {
  Lone game("input level = 5; kind pet { link owner: entity; pool hp in 0..owner.level }");
  ASSERT_TRUE(game.world.create(game.rules.kind("pet"), {game.rules.member("owner")(game.entity)}).ok());
  game.world.destroy(game.entity);
  Lone later(R"(input level = 5
    kind pet { link owner: entity; pool mp in 0..owner.level; pool hp in 0..owner.level { on raise shift; on lower shift } })");
  ASSERT_TRUE(later.world.load(*game.world.save()).ok());
  later.entity = later.world.entities().value.at(0);
  EXPECT_EQ(later.get("hp"), 5);
}

}  // namespace
}  // namespace unit
