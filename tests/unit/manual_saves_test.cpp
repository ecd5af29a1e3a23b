// The two saves that docs/debugging.md looks into, and the game that they come from.
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "fixture.h"

namespace unit {
namespace {

// The client applies the poison late, and lets a goblin strike.
World skirmish(const Rules& rules, bool as_client) {
  World world(rules, {.seed = 1});
  const Entity hero = *world.create(rules.kind("hero"), {rules.member("strength")(12)});
  world.set_user_data(hero, 1);
  world.apply(hero, rules.effect("axe"));
  std::vector<Entity> goblins;
  for (uint64_t id = 11; id <= 13; ++id)
    world.set_user_data(goblins.emplace_back(*world.create(rules.kind("goblin"), {rules.member("strength")(4)})), id);
  const double delay = as_client ? 0.5 : 0;
  world.advance(delay);
  world.apply(goblins[1], rules.effect("poison"), {}, hero);
  world.advance(3 - delay);
  const statwright::Action strike = rules.action("strike");
  if (as_client)
    world.call(strike, {rules.parameter(strike, "attacker")(goblins[0]), rules.parameter(strike, "defender")(hero)});
  return world;
}

// To write them anew: STATWRIGHT_WRITE_SAVES=1 ctest --preset dev -R '^unit$'.
TEST(ManualSaves, HoldTheGameThatTheManualTellsOf) {
  const Rules rules = Rules::load("docs/debugging/game.stat");
  for (const std::string side : {"server", "client"}) {
    const std::string path = "docs/debugging/" + side + ".save";
    const std::string todays = *skirmish(rules, side == "client").save();
    if (std::getenv("STATWRIGHT_WRITE_SAVES")) std::ofstream(path, std::ios::binary) << todays;
    std::ostringstream committed;
    committed << std::ifstream(path, std::ios::binary).rdbuf();
    EXPECT_TRUE(committed.str() == todays) << path << " needs writing anew";
  }
}

}  // namespace
}  // namespace unit
