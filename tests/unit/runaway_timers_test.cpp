// Timers that cannot go on are reported and stopped, and the clock still reaches its target.
#include "fixture.h"

namespace unit {
namespace {

class RunawayTimers : public Game {
 protected:
  void start_with(const char* text, const char* effect) {
    rules = Rules::parse(text);
    ASSERT_TRUE(rules.ok()) << rules.about().report.data;
    world = World(rules, {.firing_limit = 10});
    orc = *world.create(rules.kind("entity"));
    ASSERT_TRUE(works(world.apply(orc, rules.effect(effect))));
  }

  std::string faults_in(double seconds) {
    EXPECT_TRUE(works(world.advance(seconds)));
    std::string faults;
    while (const sw_notice* notice = world.poll()) faults += view(notice->fault->message);
    return faults;
  }
};

TEST_F(RunawayTimers, APeriodThatCannotBeComputedStopsItsTimer) {
  start_with("input haste = 1; input beats = 0\neffect drum { every 1 / haste { beats += 1 } }", "drum");
  ASSERT_TRUE(works(world.advance(2)));
  ASSERT_TRUE(works(world.set(orc, rules.member("haste"), 0)));
  EXPECT_TRUE(contains(faults_in(2), "division by zero"));
  EXPECT_EQ(world.now(), 4 * second);
  ASSERT_TRUE(works(world.set(orc, rules.member("haste"), 1)));
  EXPECT_EQ(faults_in(5), "");
  EXPECT_EQ(get(orc, rules.member("beats")), 2);
}

TEST_F(RunawayTimers, AnExpiryTakesPlaceThoughTheWorldCannotSettleAfterIt) {
  start_with(
      "stat glow = 0; pool hp in 0..10 / (1 - glow)\n"
      "effect sun { glow += 1 }\neffect shade { lasts 2 seconds; glow -= 3 }",
      "shade");
  ASSERT_TRUE(works(world.apply(orc, rules.effect("sun"))));
  EXPECT_TRUE(contains(faults_in(3), "division by zero"));
  EXPECT_EQ(world.now(), 3 * second);
  EXPECT_EQ(get(orc, rules.member("glow")), 1);
}

TEST_F(RunawayTimers, APhaseEndsThoughTheWorldCannotSettleAfterIt) {
  start_with("stat room = 1; pool hp in 0..10 / room\neffect vice { phase 1 second; phase forever { room -= 1 } }",
             "vice");
  EXPECT_TRUE(contains(faults_in(3), "division by zero"));
  EXPECT_EQ(get(orc, rules.member("room")), 0);
}

TEST_F(RunawayTimers, AChainAtOneInstantIsCutOff) {
  start_with(R"(
    stat glow = 0
    effect fuse { lasts 1 second; on expire { apply spark } }
    effect spark { lasts 0 seconds; glow += 1; on expire { apply spark } })",
             "fuse");
  EXPECT_TRUE(contains(faults_in(3), "past the limit of 1000 deep"));
  EXPECT_EQ(world.now(), 3 * second);
  EXPECT_EQ(get(orc, rules.member("glow")), 0);
}

}  // namespace
}  // namespace unit
