// The host's way of rounding, and its traps, stay outside the library.
#include <cfenv>

#include "fixture.h"

namespace unit {
namespace {

class FloatMode : public testing::Test {
 protected:
  void TearDown() override { std::fesetenv(FE_DFL_ENV); }
};

TEST_F(FloatMode, RoundsToNearestWhateverTheHostDoes) {
  std::fesetround(FE_UPWARD);
  const Rules rules = Rules::parse(R"(
    input parts = 3
    input kept = 0
    stat third = 1 / parts
    stat folded = 1 / 3
    effect keeper { on start { kept = 1 / parts } })");
  World world(rules);
  const Entity entity = *world.create(rules.kind("entity"));
  ASSERT_TRUE(world.apply(entity, rules.effect("keeper")).ok());
  for (const char* name : {"third", "folded", "kept"}) {
    EXPECT_EQ(*world.get(entity, rules.member(name)), 0x1.5555555555555p-2) << name;
  }
  const volatile double three = 3;
  EXPECT_EQ(1 / three, 0x1.5555555555556p-2);
}

#if defined(__GLIBC__) && defined(__x86_64__)
TEST_F(FloatMode, AnOverflowIsAFaultAndNoTrap) {
  feenableexcept(FE_OVERFLOW | FE_DIVBYZERO | FE_INVALID);
  const Rules rules = Rules::parse("input large = 1e200\nstat square = large * large");
  World world(rules);
  EXPECT_EQ(world.get(*world.create(rules.kind("entity")), rules.member("square")).status, SW_FAULT);
}
#endif

}  // namespace
}  // namespace unit
