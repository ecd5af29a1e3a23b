// What is played must follow what is computed.
#include <cmath>
#include <map>

#include "analysis/odds/summary.h"
#include "odds_support.h"

namespace sw {
namespace {

// Pearson's statistic in standard deviations above its mean. Rare outcomes are pooled with their neighbours.
double surprise(const Odds& odds, std::map<double, double> counts, double trials) {
  double statistic = 0;
  double cells = 0;
  double expected = 0;
  double seen = 0;
  for (const auto& [value, probability] : odds.outcomes) {
    expected += trials * probability;
    seen += counts[value];
    counts.erase(value);
    if (expected < 20) continue;
    statistic += (seen - expected) * (seen - expected) / expected;
    ++cells;
    expected = seen = 0;
  }
  EXPECT_TRUE(counts.empty()) << "an impossible outcome was drawn";
  return (statistic - (cells - 1)) / std::sqrt(2 * (cells - 1));
}

constexpr const char* skirmish_rules = R"(
pool hp in 0..12
every 2 seconds { hp += 1 }
effect burn { lasts 1d3 seconds; every 1 second { hp -= 1d2 } }
scenario skirmish() {
  let foe = entity()
  let blows = 0
  while foe.hp > 0 {
    if chance(60%) { foe.hp -= 1d4; apply burn to foe }
    blows += 1
    wait 1
  }
  return blows
}
)";

TEST(OddsAndPlay, TheGamesGeneratorFollowsTheOdds) {
  constexpr int trials = 20'000;
  for (const char* formula :
       {"3d6", "40d4", "keep_highest(3, 4, 6)", "keep_lowest(2, 7, 10)", "uniform(-3, 13)", "triangular(0, 4)",
        "triangular(5, 30)", "chance(3%)", "pick { 1: 70, 2: 0, 3: 29.5, 4: 0.5 }", "explode(2d4 + 1, 2)",
        "pick(i in 1..5: i * i)", "sum(d in throw(4, 1d6) where d.rank < 3: d.face + d.alike)", "skirmish()"}) {
    SCOPED_TRACE(formula);
    const OddsQuestion question(skirmish_rules, formula);
    ASSERT_TRUE(question.compiled());
    Odds odds;
    ASSERT_EQ(question.ask(odds), Status::Ok);
    World& world = question.session->world();
    Snapshot empty;
    ASSERT_EQ(world.take_snapshot(empty), Status::Ok);
    std::map<double, double> counts;
    for (int trial = 0; trial < trials; ++trial) {
      Value value = 0;
      ASSERT_EQ(question.session->run(*question.snippet, value), Status::Ok);
      ++counts[value];
      if (world.now() == 0) continue;
      ASSERT_EQ(world.restore(empty), Status::Ok);
      ASSERT_EQ(world.reseed(static_cast<uint64_t>(trial) + 1), Status::Ok);
    }
    EXPECT_LT(surprise(odds, counts, trials), 4);
  }
}

TEST(OddsAndPlay, TrialsFollowTheOddsAtAnyThreadCount) {
  constexpr int trials = 5'000;
  const OddsQuestion question(skirmish_rules, "skirmish()");
  ASSERT_TRUE(question.compiled());
  OddsOptions& options = question.session->explorer().options;
  const auto counts_with = [&](unsigned threads, uint64_t seed) {
    options.progress.threads = threads;
    options.seed = seed;
    Odds sampled;
    EXPECT_EQ(question.ask(sampled, trials), Status::Ok);
    std::map<double, double> counts;
    for (const auto& [value, probability] : sampled.outcomes) counts[value] = probability * trials;
    return counts;
  };
  Odds exact;
  ASSERT_EQ(question.ask(exact), Status::Ok);
  const std::map<double, double> alone = counts_with(1, 0);
  EXPECT_LT(surprise(exact, alone, trials), 4);
  EXPECT_EQ(counts_with(3, 0), alone);
  EXPECT_NE(counts_with(3, 1), alone);
}

TEST(OddsAndPlay, WilsonsInterval) {
  // By hand: the roots of (0.1 - p)² = 1.96² p (1 - p) / 100, and 1.96² / (100 + 1.96²).
  EXPECT_NEAR(chance_interval(0.1, 100).low, 0.0552, 1e-4);
  EXPECT_NEAR(chance_interval(0.1, 100).high, 0.1744, 1e-4);
  EXPECT_EQ(chance_interval(0, 100).low, 0);
  EXPECT_NEAR(chance_interval(0, 100).high, 0.0370, 1e-4);
}

TEST(OddsAndPlay, ACancelledQuestionLeavesTheWorldAsItWas) {
  const OddsQuestion question(skirmish_rules, "skirmish() + 1d1000 * 1d1000");
  ASSERT_TRUE(question.compiled());
  question.session->explorer().options.progress.is_cancelled = [] { return true; };
  World& world = question.session->world();
  uint64_t before = 0;
  ASSERT_EQ(world.hash(before), Status::Ok);
  for (const uint64_t trials : {0, 1'000'000}) {
    Odds odds;
    EXPECT_EQ(question.ask(odds, trials), Status::Unfinished);
    uint64_t after = 0;
    ASSERT_EQ(world.hash(after), Status::Ok);
    EXPECT_EQ(after, before);
  }
}

}  // namespace
}  // namespace sw
