// What the fuzzers found in the runtime, cut down. Findings in rules text are in tests/errors.
#include "fixture.h"

namespace unit {
namespace {

TEST(FuzzFindings, ASaveLoadsThoughAWatcherFaults) {
  for (const char* watcher : {"whenever owner.level > 5 { }", "pool hp in 0..owner.level { on lower scale }"}) {
    const Rules rules = Rules::parse(std::string("input level = 3\nkind pet { link owner: entity\n") + watcher + " }");
    World world(rules);
    const Entity owner = *world.create(rules.kind("entity"));
    const Entity pet = *world.create(rules.kind("pet"), {rules.member("owner")(owner)});
    sw_string save{};
    ASSERT_EQ(sw_save_entity(world.get(), pet.handle, &save), SW_OK);
    EXPECT_EQ(sw_load_entity(World(rules).get(), save, 0, nullptr), SW_OK) << watcher;
    ASSERT_TRUE(world.destroy(owner).ok());
    ASSERT_EQ(sw_save(world.get(), &save), SW_OK);
    World loaded(rules);
    EXPECT_EQ(sw_load(loaded.get(), save, 0), SW_OK) << watcher;
    EXPECT_EQ(*loaded.hash(), *world.hash());
  }
}

TEST(FuzzFindings, ASaveLoadsThoughAnEffectIsOlderThanTheClock) {
  const Rules rules = Rules::parse("effect curse\npreset victim = entity with curse");
  World first(rules);
  const Entity victim = *first.create(rules.preset("victim"));
  ASSERT_TRUE(first.advance(4e9).ok());
  sw_string save{};
  ASSERT_EQ(sw_save_entity(first.get(), victim.handle, &save), SW_OK);
  World later(rules);
  ASSERT_EQ(sw_load_entity(later.get(), save, 0, nullptr), SW_OK);
  ASSERT_TRUE(later.advance(4e9).ok());
  ASSERT_EQ(sw_save(later.get(), &save), SW_OK);
  EXPECT_EQ(sw_load(first.get(), save, 0), SW_OK);
  EXPECT_EQ(*first.hash(), *later.hash());
}

}  // namespace
}  // namespace unit
