// Hundreds of effects come and go on one bearer, and a plain list of them says what its stats must be.
#include <random>

#include "fixture.h"

namespace unit {
namespace {

constexpr const char* crowded_rules = R"(
input level = 1
input power = 100
stat speed = 10
input title = 0
link friend: entity
stat envy = if friend then friend.power else 0
event asked(answers = 0)
abstract effect charm
effect ring: charm { again separate; power += 2 }
effect cloak: charm { again separate; power increased by 25%; speed += 1 }
effect tattoo { again separate; speed += level; power at most 1e9 }
effect medal(grade = 1) { again separate; title = grade }
effect parrot { again separate; on asked { answers += 1 } }
)";

class CrowdedBearer : public testing::TestWithParam<uint32_t> {
 protected:
  enum Sort : uint8_t { Ring, Cloak, Tattoo, Medal, Parrot, Loot, Sorts };

  struct Worn {
    Sort sort;
    Instance instance;
    double grade;
  };

  void put_on() {
    const auto sort = static_cast<Sort>(dice() % Sorts);
    const auto grade = static_cast<double>(dice() % 1000);
    const auto added = sort == Loot    ? world.add_modifiers(bearer, {statwright::modifier(speed, SW_ADD, 4, "")})
                       : sort == Medal ? world.apply(bearer, effects[sort], {medal_grade(grade)})
                                       : world.apply(bearer, effects[sort]);
    ASSERT_TRUE(added.ok());
    worn.push_back({sort, *added, grade});
  }

  void take_off() {
    if (worn.empty()) return;
    const auto chosen = worn.begin() + static_cast<ptrdiff_t>(dice() % worn.size());
    ASSERT_TRUE(world.remove(chosen->instance).ok());
    worn.erase(chosen);
  }

  void change(uint32_t percent_on) { dice() % 100 < percent_on ? put_on() : take_off(); }

  void check() {
    std::array<double, Sorts> count{};
    std::vector<Instance> oldest_first;
    double newest_grade = 0;
    for (const Worn& one : worn) {
      ++count[one.sort];
      oldest_first.push_back(one.instance);
      if (one.sort == Medal) newest_grade = one.grade;
    }
    const double expected_power = (100 + 2 * count[Ring]) * (1 + 0.25 * count[Cloak]);
    ASSERT_EQ(*world.get(bearer, rules.member("power")), expected_power);
    ASSERT_EQ(*world.get(admirer, rules.member("envy")), expected_power);
    ASSERT_EQ(*world.get(bearer, speed), 10 + count[Cloak] + 3 * count[Tattoo] + 4 * count[Loot]);
    ASSERT_EQ(*world.get(bearer, rules.member("title")), newest_grade);
    ASSERT_EQ(*world.instances(bearer), oldest_first);
    ASSERT_EQ(world.instances(bearer, rules.effect("charm")).value.size(), count[Ring] + count[Cloak]);
    const sw_outcome* outcome = nullptr;
    ASSERT_EQ(sw_emit(world.get(), bearer.handle, rules.event("asked").id, nullptr, 0, &outcome), SW_OK);
    ASSERT_EQ(outcome->args[0].value, count[Parrot]);
  }

  Rules rules = Rules::parse(crowded_rules);
  World world{rules, {.notices = GetParam()}};
  Member speed = rules.member("speed");
  std::array<Effect, Loot> effects{rules.effect("ring"), rules.effect("cloak"), rules.effect("tattoo"),
                                   rules.effect("medal"), rules.effect("parrot")};
  Parameter medal_grade = rules.parameter(effects[Medal], "grade");
  Entity bearer = *world.create(rules.kind("entity"), {rules.member("level")(3)});
  Entity admirer = *world.create(rules.kind("entity"), {rules.member("friend")(bearer)});
  std::vector<Worn> worn;
  std::minstd_rand dice{GetParam() + 1};
};

TEST_P(CrowdedBearer, AgreesWithAPlainList) {
  for (const uint32_t percent_on : {90, 50, 10, 80, 0}) {
    for (int turn = 0; turn < 250; ++turn) {
      for (int i = 0; i < 3; ++i) ASSERT_NO_FATAL_FAILURE(change(percent_on));
      ASSERT_NO_FATAL_FAILURE(check());
      if (turn % 25 != 0) continue;
      const std::vector<Worn> before = worn;
      {
        const auto preview = world.preview();
        for (int i = 0; i < 400; ++i) ASSERT_NO_FATAL_FAILURE(change(i < 200 ? 5 : 95));
        ASSERT_NO_FATAL_FAILURE(check());
      }
      worn = before;
      ASSERT_NO_FATAL_FAILURE(check());
    }
  }
  EXPECT_TRUE(worn.empty());
}

// With no notices wanted, simple effects take a shorter way.
INSTANTIATE_TEST_SUITE_P(WithAndWithoutNotices, CrowdedBearer, testing::Values(0, all_notices));

// Each of these keeps a simple effect from the shorter way, which would skip what the rules ask for.
TEST(SimpleEffects, StillObeyAllThatConcernsThem) {
  const Rules rules = Rules::parse(R"(
kind plant { input size = 1 }
kind beast { input vigor = 10; pool hp in 0..vigor; input speed = 1; input alarms = 0 }
kind warden: beast { on applying(e: haste) { cancel } }
effect haste for beast { lasts 2 seconds; speed *= 3 }
effect frailty for beast { vigor -= 4 }
effect ward for beast { on applying(e: haste) { cancel } }
effect sentry for beast { whenever speed > 2 { alarms += 1 } }
)");
  World world(rules);
  const Effect haste = rules.effect("haste");
  const Member speed = rules.member("speed");
  const auto beast = [&] { return *world.create(rules.kind("beast")); };

  EXPECT_EQ(world.apply(*world.create(rules.kind("plant")), haste).status, SW_REFUSED);
  EXPECT_FALSE(*world.apply(*world.create(rules.kind("warden")), haste));
  const Entity warded = beast();
  world.apply(warded, rules.effect("ward"));
  EXPECT_FALSE(*world.apply(warded, haste));

  const Entity frail = beast();
  world.remove(*world.apply(frail, rules.effect("frailty")));
  EXPECT_EQ(*world.get(frail, rules.member("hp")), 6);

  const Entity guarded = beast();
  world.apply(guarded, rules.effect("sentry"));
  world.remove(*world.apply(guarded, haste));
  world.apply(guarded, haste);
  EXPECT_EQ(*world.get(guarded, rules.member("alarms")), 2);

  const Entity runner = beast();
  const Instance first = *world.apply(runner, haste, {}, frail);
  EXPECT_EQ(world.inspect(first).value->source, frail.handle);
  world.advance(1);
  EXPECT_EQ(*world.apply(runner, haste), first);
  world.advance(1.5);
  EXPECT_EQ(*world.get(runner, speed), 3);
  world.advance(0.5);
  EXPECT_EQ(*world.get(runner, speed), 1);

  const Instance second_run = *world.apply(runner, haste);
  world.advance(2);
  EXPECT_EQ(world.remove(second_run).status, SW_STALE);
  world.destroy(frail);
  EXPECT_EQ(world.apply(runner, haste, {}, frail).status, SW_STALE);
}

}  // namespace
}  // namespace unit
