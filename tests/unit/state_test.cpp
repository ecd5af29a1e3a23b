// Batches, previews, snapshots, saves and hot reload.
#include "fixture.h"

namespace unit {
namespace {

// An orc at 28 of 30 health thanks to a helmet, poisoned by its own wolf, with three seconds on the clock.
class Midgame : public Game {
 protected:
  void SetUp() override {
    wolf = *world.create(rules.preset("wolf"), {owner(orc)});
    world.set_user_data(wolf, 99);
    world.set(orc, owner, wolf);
    cap = *world.apply(orc, helmet);
    world.set(orc, hp, 30);
    bite = *world.apply(orc, poison, {stacks(2)}, wolf);
    world.apply(wolf, rage);
    world.add_modifiers(orc, {statwright::modifier(defense, SW_MULTIPLY, 2, "Warded")});
    world.advance(3);
    ASSERT_EQ(get(orc, hp), 28);
    drain();
  }

  double get_by_name(Entity entity, const char* name) { return get(entity, world.rules().member(name)); }

  Entity wolf;
  Instance cap, bite;
};

TEST_F(Midgame, ABatchClipsNoPoolAndIsUndoneUnlessCommitted) {
  const uint64_t before = hash();
  {
    const auto abandoned = world.batch();
    world.remove(cap);
    EXPECT_EQ(world.poll(), nullptr);
  }
  EXPECT_EQ(hash(), before);
  EXPECT_EQ(world.poll(), nullptr);

  auto swap = world.batch();
  world.remove(cap);
  world.apply(orc, helmet, {bonus(9)});
  EXPECT_TRUE(works(swap.commit()));
  EXPECT_EQ(get(orc, hp), 28);
  EXPECT_EQ(get(orc, max_hp), 29);
}

TEST_F(Midgame, APreviewLeavesNoTrace) {
  world.watch(orc, max_hp);
  const uint64_t before = hash();
  Entity imagined;
  {
    const auto preview = world.preview();
    ASSERT_TRUE(preview.ok());
    imagined = *world.create(hero);
    world.remove(cap);
    world.destroy(wolf);
    EXPECT_TRUE(works(world.advance(30)));
    EXPECT_EQ(get(orc, max_hp), 20);
    EXPECT_EQ(world.poll(), nullptr);
  }
  EXPECT_EQ(hash(), before);
  EXPECT_EQ(world.poll(), nullptr);
  EXPECT_EQ(get(orc, max_hp), 30);
  EXPECT_TRUE(world.exists(cap) && world.exists(wolf));
  world.create(hero);
  EXPECT_FALSE(world.exists(imagined));
}

TEST_F(Midgame, APreviewRevealsNoRoll) {
  const auto rolls = [&] {
    std::vector<double> drawn(30);
    for (double& value : drawn) value = *world.roll(orc, damage);
    return drawn;
  };
  std::vector<double> previewed;
  {
    const auto preview = world.preview();
    previewed = rolls();
  }
  EXPECT_NE(rolls(), previewed);
}

TEST_F(Midgame, ASnapshotRollsBack) {
  const auto play = [&](World& in) {
    in.apply(orc, luck);
    in.call(hit, {hitter(wolf), target(orc)});
    in.destroy(wolf);
    in.advance(20);
    return *in.hash();
  };
  statwright::Snapshot snapshot;
  EXPECT_EQ(snapshot.size(), 0U);
  ASSERT_TRUE(works(world.take(snapshot)));
  EXPECT_GT(snapshot.size(), 0U);
  const uint64_t start = hash();
  const uint64_t end = play(world);
  EXPECT_NE(end, start);
  const Entity later = *world.create(creature);

  ASSERT_TRUE(works(world.restore(snapshot)));
  EXPECT_EQ(hash(), start);
  EXPECT_EQ(*world.user_data(wolf), 99U);
  EXPECT_EQ(play(world), end);
  EXPECT_NE(*world.create(creature), later);

  World twin(rules);
  ASSERT_TRUE(twin.restore(snapshot).ok());
  EXPECT_EQ(play(twin), end);
  EXPECT_EQ(World(modded("")).restore(snapshot).status, SW_INVALID);
}

TEST_F(Midgame, ASaveCarriesOnAsTheWorldWould) {
  const std::string save = *world.save();
  World loaded(rules);
  const Entity replaced = *loaded.create(hero);
  ASSERT_TRUE(loaded.load(save).ok()) << loaded.error()->text.data;
  EXPECT_FALSE(loaded.exists(replaced));
  EXPECT_EQ(*loaded.hash(), hash());
  EXPECT_EQ(*loaded.save(), save);

  const std::vector<Entity> both = *loaded.entities();
  ASSERT_EQ(both.size(), 2U);
  EXPECT_EQ(*loaded.get(both[0], hp), 28);
  EXPECT_EQ(*loaded.get(both[0], defense), (11 * 2) + 4);
  EXPECT_EQ(*loaded.get(both[1], gold), 1) << "`on start` ran again";
  EXPECT_EQ(*loaded.user_data(both[1]), 99U);
  loaded.advance(10);
  EXPECT_EQ(*loaded.get(both[0], hp), 24);
  EXPECT_EQ(*loaded.roll(both[0], damage), *world.roll(orc, damage));
}

TEST_F(Midgame, AnEntityMovesToAnotherWorldAndTime) {
  World other(rules);
  other.advance(1000);
  const auto copy = other.load_entity(*world.save(orc));
  ASSERT_TRUE(copy.ok()) << other.error()->text.data;
  EXPECT_EQ(*other.get(*copy, hp), 28);
  EXPECT_FALSE(*other.get<Entity>(*copy, owner));
  EXPECT_EQ((*other.inspect(other.instances(*copy, poison).value.at(0)))->remaining, 3 * second);
  other.advance(1);
  EXPECT_EQ(*other.get(*copy, hp), 26);

  EXPECT_TRUE(fails(world.load(*world.save(orc)), SW_BAD_SAVE));
  EXPECT_TRUE(fails(world.load_entity(*world.save()), SW_BAD_SAVE));
}

TEST_F(Midgame, ADamagedSaveChangesNothing) {
  const std::string save = *world.save();
  world.advance(1);
  const uint64_t before = hash();
  for (size_t at = 0; at < save.size(); ++at) {
    ASSERT_TRUE(fails(world.load(std::string_view(save).substr(0, at)), SW_BAD_SAVE)) << "cut at " << at;
    std::string flipped = save;
    flipped[at] = static_cast<char>(flipped[at] ^ (1 << at % 8));
    ASSERT_TRUE(fails(world.load(flipped), SW_BAD_SAVE)) << "flipped at " << at;
  }
  EXPECT_TRUE(fails(world.load(save + "x"), SW_BAD_SAVE));
  EXPECT_EQ(hash(), before);
  EXPECT_TRUE(world.exists(cap));
}

TEST_F(Midgame, ASaveFollowsRenamesAndTakesNewDefaults) {
  const std::string save = *world.save();
  world =
      World(modded("rename creature.strength to brawn\nrename helmet to hat\nkind newcomer { input age = 3 }\n"
                   "input stamina = 7\nreplace const per_point = 3"));
  ASSERT_TRUE(works(world.load(save)));
  EXPECT_TRUE(world.misfits().empty());
  const std::vector<Entity> both = *world.entities();
  EXPECT_EQ(get_by_name(both[1], "brawn"), 10);
  EXPECT_EQ(get_by_name(both[1], "strength"), 10);
  EXPECT_EQ(get_by_name(both[0], "max_hp"), 40);
  EXPECT_EQ(get_by_name(both[0], "hp"), 28);
  EXPECT_EQ(get_by_name(both[0], "stamina"), 7);
}

TEST_F(Game, WhatNoLongerFitsIsListed) {
  const Rules old_rules = Rules::parse("input a = 1\ninput b = 2\ninput c = 50\neffect curse\neffect charm");
  World old_world(old_rules);
  const Entity old_entity =
      *old_world.create(old_rules.kind("entity"), {old_rules.member("a")(9), old_rules.member("b")(8)});
  old_world.apply(old_entity, old_rules.effect("curse"));
  old_world.apply(old_entity, old_rules.effect("charm"));
  const std::string save = *old_world.save();

  const Rules next = Rules::parse("input a = 1\ninput c: number in 0..10 = 5\neffect charm");
  world = World(next);
  EXPECT_TRUE(fails(world.load(save), SW_BAD_SAVE, "curse"));
  EXPECT_TRUE(world.entities().value.empty());
  const std::vector<std::string> misfits = world.misfits();
  ASSERT_EQ(misfits.size(), 3U);
  for (const char* name : {"entity.b", "entity.c", "curse"})
    EXPECT_TRUE(contains(misfits[0] + misfits[1] + misfits[2], name));

  ASSERT_TRUE(works(world.load(save, SW_DROP_MISFITS)));
  EXPECT_EQ(world.misfits(), misfits);
  const Entity entity = world.entities().value.at(0);
  EXPECT_EQ(get(entity, next.member("a")), 9);
  EXPECT_EQ(get(entity, next.member("c")), 5);
  EXPECT_EQ(world.instances(entity).value.size(), 1U);

  world = World(Rules::parse(
      "input a = 1\ninput b = 2\ninput c = 0\neffect curse\neffect charm\nrevision trim { remove b; remove curse }"));
  EXPECT_TRUE(works(world.load(save)));
}

TEST_F(Midgame, HotReloadKeepsHandlesTimersAndWatches) {
  world.watch(orc, hp);
  ASSERT_TRUE(works(world.reload(modded("replace const per_point = 3"))));
  EXPECT_EQ(get(orc, max_hp), 40) << "the same names have the same ids";
  EXPECT_EQ((*world.inspect(bite))->remaining, 3 * second);
  EXPECT_EQ(*world.user_data(wolf), 99U);

  ASSERT_TRUE(works(world.reload(modded("input added = 1"))));
  EXPECT_EQ(get(orc, max_hp), 30);
  EXPECT_EQ(get_by_name(orc, "added"), 1);
  drain();
  world.advance(1);
  const sw_notice* notice = world.poll();
  ASSERT_TRUE(notice);
  EXPECT_TRUE(notice->id == world.rules().member("hp").id && notice->before == 28 && notice->after == 26);
  EXPECT_TRUE(works(world.remove(cap)));
  EXPECT_EQ(get_by_name(orc, "hp"), 20);
}

TEST_F(Midgame, ABrokenEditKeepsTheOldRules) {
  const uint64_t before = hash();
  EXPECT_TRUE(fails(world.reload(Rules::parse("stat a = (")), SW_BAD_RULES, "rules.stat:1"));
  EXPECT_TRUE(fails(world.reload(Rules::parse("kind creature { input strength = 1 }")), SW_BAD_SAVE));
  EXPECT_FALSE(world.misfits().empty());
  EXPECT_EQ(hash(), before);
  EXPECT_EQ(get(orc, max_hp), 30);
}

}  // namespace
}  // namespace unit
