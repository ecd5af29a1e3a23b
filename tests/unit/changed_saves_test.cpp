// Saves that meet rules in which one part of a kind or an effect has changed.
#include "fixture.h"

namespace unit {
namespace {

const std::string rules_as_saved = R"(
  kind creature { input luck = 1; input speed = 1 }
  kind hero: creature
  kind chest { input luck = 1 }
  stat might = 0
  abstract effect item(bonus = 0, weight = 0) { might += bonus }
  effect ring: item
  effect hex by entity { might -= 1 }
  action start {
    let player = hero(luck = 7, speed = 3) with ring(bonus = 5, weight = 2)
    apply hex to player by (chest(luck = 9))
  }
)";

class ChangedSave : public Game {
 protected:
  statwright::Status load_under(const std::string& changes, uint32_t flags = 0) {
    const Rules before = Rules::parse(rules_as_saved);
    World old_world(before);
    EXPECT_TRUE(old_world.call(before.action("start")).ok());
    rules = Rules::parse(rules_as_saved + "remove start\n" + changes);
    EXPECT_TRUE(rules.ok()) << rules.about().report.data;
    world = World(rules);
    return world.load(*old_world.save(), flags);
  }

  double of_player(const char* member) { return get(world.entities().value.at(0), rules.member(member)); }
};

TEST_F(ChangedSave, ARemovalFromAParentExplainsWhatItsChildrenLose) {
  ASSERT_TRUE(works(load_under("remove creature.luck\nremove item.weight")));
  EXPECT_EQ(of_player("speed"), 3);
  EXPECT_EQ(of_player("might"), 5 - 1);
}

TEST_F(ChangedSave, ARemovalCoversAParametersFormerName) {
  ASSERT_TRUE(works(load_under("rename item.weight to mass\nremove item.mass\nrename item.bonus to power")));
  EXPECT_EQ(of_player("might"), 5 - 1);
}

TEST_F(ChangedSave, HandlersAreMatchedByTheirTokens) {
  const std::string inputs = "input slow = 0; input quick = 0; input pause = 4\n";
  const Rules before = Rules::parse(inputs + "every pause*2.50 { slow += 1 }\nevery (pause-1) { quick += 1 }");
  World old_world(before);
  ASSERT_TRUE(old_world.create(before.kind("entity")).ok());
  old_world.advance(2);
  // In their order, the 8 seconds that `slow` has left would go to `quick`.
  rules = Rules::parse(inputs + "every (pause # less one\n - 1) { quick += 1 }\nevery pause * 2.5 { slow += 1 }");
  world = World(rules);
  ASSERT_TRUE(works(world.load(*old_world.save())));
  world.advance(5);
  EXPECT_EQ(of_player("quick"), 2);
  EXPECT_EQ(of_player("slow"), 0);
}

TEST_F(ChangedSave, ARemovalFromAnotherKindExplainsNothing) {
  EXPECT_TRUE(fails(load_under("remove creature.luck\nreplace kind chest"), SW_BAD_SAVE, "chest.luck"));
}

TEST_F(ChangedSave, AnEffectWhoseSourceNoLongerFitsIsDropped) {
  const std::string stricter = "replace effect hex by creature { might -= 1 }";
  EXPECT_TRUE(fails(load_under(stricter), SW_BAD_SAVE, "its source is of the wrong kind"));
  ASSERT_TRUE(works(load_under(stricter, SW_DROP_MISFITS)));
  EXPECT_EQ(of_player("might"), 5);
}

}  // namespace
}  // namespace unit
