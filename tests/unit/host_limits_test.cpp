// The limits that only a host can reach. tests/limits has the others.
#include "fixture.h"

namespace unit {
namespace {

TEST(HostLimits, AnAdvanceStopsAfterAMillionFirings) {
  const Rules rules = Rules::parse("pool beats in 0..\nevery 1 second { beats += 1 }");
  World world(rules);
  const Entity clock = *world.create(rules.kind("entity"));
  EXPECT_EQ(world.advance_ticks(1'000'001 * second).status, SW_UNFINISHED);
  EXPECT_TRUE(contains(view(world.error()->message), "limit of 1000000 timer firings"));
  EXPECT_EQ(*world.get(clock, rules.member("beats")), 1'000'000);
  EXPECT_TRUE(world.advance_ticks(1'000'001 * second - world.now()).ok());
  EXPECT_EQ(*world.get(clock, rules.member("beats")), 1'000'001);
}

TEST_F(Game, AModifiersLabelIsLimited) {
  const auto add = [&](const std::string& label) {
    const sw_modifier modifier{.member = sw_find(rules.get(), SW_MEMBER, 0, sw_str("max_hp")),
                               .label = sw_str(label.c_str()),
                               .layer = SW_STANDARD_LAYER};
    return sw_add_modifiers(world.get(), orc.handle, &modifier, 1, 0, nullptr);
  };
  EXPECT_EQ(add(std::string(1'000, 'a')), SW_OK);
  EXPECT_EQ(add(std::string(1'001, 'a')), SW_INVALID);
  EXPECT_TRUE(contains(view(world.error()->message), "limited to 1000 bytes"));
}

}  // namespace
}  // namespace unit
