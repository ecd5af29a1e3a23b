// The search of `solve` on functions whose answers are known, by algebra or by trying every point.
#include <gtest/gtest.h>

#include <cmath>

#include "analysis/solve/tuner.h"
#include "base/number.h"
#include "base/random.h"
#include "base/value.h"

namespace sw::solve {
namespace {

using Figures = std::function<std::vector<Reading>(const Point&)>;

Reading between(double figure, double low, double high) {
  return {figure, low, high, !number::less(figure, low) && !number::less(high, figure)};
}

// Each try is as dear as a duel, so that nothing is found by mere plenty of tries.
Notebook notebook_of(std::vector<Dial> dials, const Figures& figures, size_t most_tries = 20'000) {
  return {std::move(dials), [=](const Point& at) { return Measurement{.readings = figures(at), .work = 2e7}; },
          most_tries};
}

double noise(uint64_t seed, double at) {
  return static_cast<double>(scramble(seed * 7919 + bits_of(at)) % 1000) / 1000;
}

TEST(Solve, ClaimsOnlyWhatTryingEveryPointShows) {
  int proofs = 0;
  int doubts = 0;
  for (uint64_t seed = 0; seed < 90; ++seed) {
    SCOPED_TRACE(seed);
    const std::vector<Dial> dials = {{0, std::floor(3 + 40 * noise(seed, 1)), 1, 30 * noise(seed, 2)},
                                     {-2, 2.0 * static_cast<double>(seed % 9) - 2, 2, 0}};
    const double wanted = 8 * noise(seed, 3);
    const Figures bumpy = [=](const Point& at) {
      return std::vector{between(std::floor(at[0] / 7) + 2 * noise(seed, 100 * at[0] + at[1]), wanted, wanted + 0.05)};
    };
    double least = infinity;
    for (int x = 0; x <= dials[0].high; ++x) {
      for (int y = -2; y <= dials[1].high; y += 2) {
        const Point at = {1.0 * x, 1.0 * y};
        if (bumpy(at)[0].met) least = std::min(least, distance(dials, at, {dials[0].origin, 0}));
      }
    }
    Notebook notebook = notebook_of(dials, bumpy, seed % 3 == 0 ? 25 : 20'000);
    const Tuning tuning = tune(notebook, seed % 3 == 1);
    ASSERT_TRUE(tuning.answer);
    EXPECT_EQ(tuning.answer->met, bumpy(tuning.answer->point)[0].met);
    EXPECT_TRUE(tuning.proven || seed % 3 != 1);
    ++(tuning.proven ? proofs : doubts);
    if (!tuning.proven) continue;
    EXPECT_EQ(tuning.answer->met, least != infinity);
    EXPECT_TRUE(least == infinity || std::fabs(tuning.answer->change - least) < 1e-9);
  }
  EXPECT_GT(proofs, 30);
  EXPECT_GT(doubts, 10);
}

TEST(Solve, FindsTheNearerRootInFewTries) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const double lower = 0.5 + 3 * noise(seed, 1) + 1e-5;
    const double upper = 6 + 3 * noise(seed, 2) + 1e-5;
    const double origin = 10 * noise(seed, 3);
    Notebook notebook = notebook_of({{0, 10, 0, origin}}, [=](const Point& at) {
      return std::vector{between((at[0] - lower) * (at[0] - upper), 0, 0)};
    });
    const Tuning tuning = tune(notebook, false);
    EXPECT_TRUE(tuning.answer->met && !tuning.proven) << seed;
    EXPECT_NEAR(tuning.answer->point[0], std::fabs(origin - lower) < std::fabs(origin - upper) ? lower : upper, 1e-7)
        << seed;
    EXPECT_LT(notebook.tries(), 45U) << seed;
  }
}

TEST(Solve, FindsTheFootOfThePerpendicularToAPlane) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const Point slope = {0.5 + noise(seed, 1), -0.5 - noise(seed, 2), noise(seed, 3)};
    const auto height = [=](const Point& at) { return slope[0] * at[0] + slope[1] * at[1] + slope[2] * at[2]; };
    const double wanted = height({5, 5, 5}) + 2;
    Notebook notebook = notebook_of(std::vector(3, Dial{0, 10, 0, 5}), [=](const Point& at) {
      return std::vector{between(height(at), wanted, seed % 2 == 0 ? wanted : infinity)};
    });
    const Tuning tuning = tune(notebook, false);
    EXPECT_TRUE(tuning.answer->met) << seed;
    for (size_t i = 0; i < slope.size(); ++i)
      EXPECT_NEAR(tuning.answer->point[i], 5 + 2 * slope[i] / height(slope), 0.01) << seed;
  }
}

// The goals are made from a point, so they can be met.
TEST(Solve, MeetsSeveralGoalsThatCurveOrStep) {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    const bool steps = seed % 2 == 1;
    const auto figures = [=](const Point& at) {
      const double harm = at[0] * (1 + at[1] / 10) + at[2];
      const double life = 30 + at[1] * at[1] - 2 * at[0];
      return steps ? Point{std::floor(harm), std::floor(life / 4)} : Point{harm, life};
    };
    const Point wanted = figures({10 * noise(seed, 1), 10 * noise(seed, 2), std::floor(6 * noise(seed, 3))});
    Notebook notebook = notebook_of({{0, 10, 0, 2}, {0, 10, 0, 3}, {0, 5, 1, 1}}, [=](const Point& at) {
      return std::vector{between(figures(at)[0], wanted[0], wanted[0]), between(figures(at)[1], wanted[1], wanted[1])};
    });
    EXPECT_TRUE(tune(notebook, false).answer->met) << seed;
  }
}

// No slope or crossing leads to a needle.
TEST(Solve, SpendsItsTriesBeforeItGivesUp) {
  const Figures needle = [](const Point& at) { return std::vector{between(at == Point{31, 4} ? 1 : 0, 1, 1)}; };
  Notebook enough = notebook_of(std::vector(2, Dial{0, 500, 1, 10}), needle, 5'000);
  const Tuning tuning = tune(enough, true);
  EXPECT_EQ(tuning.answer->point, (Point{31, 4}));
  EXPECT_TRUE(tuning.proven);

  const Figures flat = [](const Point&) { return std::vector{between(0, 1, 1)}; };
  for (const double step : {0, 1}) {
    Notebook in_vain = notebook_of(std::vector(2, Dial{0, 500, step, 10}), flat, 3'000);
    EXPECT_FALSE(tune(in_vain, true).proven);
    EXPECT_EQ(in_vain.tries(), 3'000U);
  }
}

TEST(Solve, ProvesNothingPastAPointThatWasTooDearToMeasure) {
  Notebook notebook(
      {{0, 5, 1, 0}},
      [](const Point& at) {
        return at[0] == 2 ? Measurement{Measurement::Unknown} : Measurement{.readings = {between(at[0], 4, 9)}};
      },
      100);
  const Tuning tuning = tune(notebook, true);
  EXPECT_EQ(tuning.answer->point, Point{4});
  EXPECT_FALSE(tuning.proven);
}

}  // namespace
}  // namespace sw::solve
