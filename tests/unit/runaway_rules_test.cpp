// The limits of memory and of work, which hold for a host that sets nothing. Smaller ones keep these tests quick.
#include "fixture.h"

namespace unit {
namespace {

class RunawayRules : public Game {
 protected:
  void start(const std::string& text, const sw_world_options& options, const char* kind = "entity") {
    rules = Rules::parse(text);
    ASSERT_TRUE(rules.ok()) << rules.about().report.data;
    world = World(rules, options);
    orc = *world.create(rules.kind(kind));
    ASSERT_TRUE(orc) << world.error()->text.data;
  }

  size_t count_notices(uint32_t kind) {
    size_t count = 0;
    while (const sw_notice* notice = world.poll()) count += notice->kind == kind;
    return count;
  }
};

TEST_F(RunawayRules, SlimesStopAtTheLimitOfMemory) {
  start("link child: slime\nkind slime { input age = 0; every 1 second { age += 1; child = slime() } }",
        {.memory_limit = 1 << 20}, "slime");
  EXPECT_TRUE(fails(world.advance(60), SW_MEMORY, "limit of 1 MiB of memory"));
  EXPECT_TRUE(contains(view(world.error()->hint), "`memory_limit`"));

  // They double each second, and the second that did not fit left nothing behind.
  const sw_ticks reached = world.now();
  ASSERT_GT(reached, 5 * second);
  EXPECT_EQ(get(orc, rules.member("age")), reached / second);
  EXPECT_EQ(get(*world.get<Entity>(orc, rules.member("child")), rules.member("age")), 0);
  EXPECT_EQ((*world.entities()).size(), size_t{1} << reached / second);
  EXPECT_TRUE(works(world.save()));
  EXPECT_TRUE(works(world.destroy(orc)));
}

// A firing takes 4 * 100 dice at two steps each, and a little more.
constexpr const char* dice_timer = "input x = 0; input beats = 0\nevery 1 ms { repeat 4 { x = 100d6 }; beats += 1 }";

TEST_F(RunawayRules, AnAdvanceHasOneBudgetForAllItsFirings) {
  start(dice_timer, {.work_budget = 80'000});
  EXPECT_TRUE(fails(world.advance(3600), SW_UNFINISHED, "budget of 80000 steps"));
  const double beats = get(orc, rules.member("beats"));
  EXPECT_GT(beats, 50);
  EXPECT_LE(beats, 100);
  EXPECT_EQ(world.now(), static_cast<sw_ticks>(beats) * (second / 1000));
}

TEST_F(RunawayRules, AResumedAdvanceGivesTheStateOfShortSteps) {
  start(dice_timer, {.seed = 3, .work_budget = 80'000});
  int calls = 1;
  while (calls < 100 && world.advance_ticks(second - world.now()).status == SW_UNFINISHED) ++calls;
  EXPECT_GE(calls, 10);
  EXPECT_EQ(get(orc, rules.member("beats")), 1000);
  EXPECT_EQ(count_notices(SW_NOTICE_FAULT), 0U);

  World stepped(rules, {.seed = 3});
  ASSERT_TRUE(stepped.create(rules.kind("entity")).ok());
  for (int step = 0; step < 1000; ++step) ASSERT_TRUE(stepped.advance_ticks(second / 1000).ok());
  EXPECT_EQ(hash(), *stepped.hash());
}

TEST_F(RunawayRules, AnInstantThatNeedsMoreThanACallIsReportedAndPassed) {
  start(dice_timer, {.work_budget = 80'000});
  for (int i = 0; i < 200; ++i) ASSERT_TRUE(works(world.create(rules.kind("entity"))));
  EXPECT_TRUE(works(world.advance_ticks(second / 1000)));
  EXPECT_EQ(world.now(), second / 1000);
  EXPECT_EQ(get(orc, rules.member("beats")), 0);
  const sw_notice* notice = world.poll();
  ASSERT_TRUE(notice && notice->kind == SW_NOTICE_FAULT);
  EXPECT_TRUE(contains(view(notice->fault->message), "budget of 80000 steps"));
}

TEST_F(RunawayRules, ALargeFormulaInALoopCountsForItsSize) {
  std::string large = "sum";
  for (int term = 0; term < 300; ++term) large += " + n";
  start(
      "action small(n) { let sum = 0; repeat n { sum = sum + n }; return sum }\n"
      "action large(n) { let sum = 0; repeat n { sum = " +
          large + " }; return sum }",
      {.work_budget = 80'000});
  const auto call = [&](const char* name) {
    return world.call(rules.action(name), {rules.parameter(rules.action(name), "n")(100)});
  };
  EXPECT_EQ(*call("small"), 100 * 100);
  EXPECT_TRUE(fails(call("large"), SW_BUDGET, "budget of 10000 steps"));
}

constexpr const char* monsters = R"(
  event died
  pool hp in 0..10
  effect burning { every 1 second { hp -= 10 } }
  kind monster { whenever hp == 0 { emit died; destroy self } })";

TEST_F(RunawayRules, NoDeathOfACrowdGoesUntold) {
  start(monsters, {.notices = all_notices});
  for (int i = 0; i < 2000; ++i)
    ASSERT_TRUE(works(world.apply(*world.create(rules.kind("monster")), rules.effect("burning"))));
  ASSERT_TRUE(works(world.advance(1)));
  int deaths = 0;
  while (const sw_notice* notice = world.poll()) {
    EXPECT_NE(notice->kind, SW_NOTICE_OVERFLOW);
    deaths += notice->kind == SW_NOTICE_EVENT && notice->id == rules.event("died").id;
  }
  EXPECT_EQ(deaths, 2000);
}

TEST_F(RunawayRules, AHostThatNeverPollsKeepsItsWorld) {
  start("event beat(n = 0); input beats = 0\nevery 1 ms { beats += 1; emit beat(beats) }",
        {.notices = all_notices, .memory_limit = 1 << 20});
  ASSERT_TRUE(works(world.advance(50)));
  EXPECT_EQ(get(orc, rules.member("beats")), 50'000);
  EXPECT_TRUE(works(world.create(rules.kind("entity"))));
  EXPECT_EQ(count_notices(SW_NOTICE_OVERFLOW), 1U);
}

}  // namespace
}  // namespace unit
