// A world of game.stat, with its ids at hand.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <statwright/statwright.hpp>
#include <string>

namespace unit {

using statwright::Effect;
using statwright::Entity;
using statwright::Instance;
using statwright::Member;
using statwright::Parameter;
using statwright::Rules;
using statwright::view;
using statwright::World;

inline constexpr sw_ticks second = SW_TICKS_PER_UNIT;
inline constexpr uint32_t all_notices = 0x3FF;

inline const Rules& game_rules() {
  static const Rules rules = Rules::load("tests/unit/game.stat");
  return rules;
}

// The same, or another file of this folder, with a mod's lines.
inline Rules modded(const std::string& lines, const std::string& file = "game.stat") {
  const sw_string folder = sw_str("tests/unit");
  const Rules rules = Rules::parse("use \"" + file + "\"\n" + lines,
                                   {.name = sw_str("tests/unit/mod.stat"), .folders = &folder, .folder_count = 1});
  EXPECT_TRUE(rules.ok()) << rules.about().report.data;
  return rules;
}

struct GameIds {
  static constexpr const char* file = "game.stat";
  Rules rules = game_rules();
  statwright::Kind creature = rules.kind("creature"), hero = rules.kind("hero");
  Member strength = rules.member("strength"), max_hp = rules.member("max_hp"), hp = rules.member("hp"),
         gold = rules.member("gold"), defense = rules.member("defense"), aim = rules.member("aim"),
         damage = rules.member("damage"), owner = rules.member("owner"), loyalty = rules.member("loyalty"),
         share = rules.member("share"), portion = rules.member("portion"), asleep = rules.member("asleep"),
         depth = rules.member("depth");
  Effect gear = rules.effect("gear"), helmet = rules.effect("helmet"), shield = rules.effect("shield"),
         rage = rules.effect("rage"), poison = rules.effect("poison"), fever = rules.effect("fever"),
         luck = rules.effect("luck");
  statwright::Event struck = rules.event("struck");
  statwright::Action hit = rules.action("hit");
  statwright::Function edge = rules.function("edge");
  Parameter bonus = rules.parameter(helmet, "bonus"), potency = rules.parameter(poison, "potency"),
            stacks = rules.parameter(poison, "stacks"), amount = rules.parameter(struck, "amount"),
            distance = rules.parameter(aim, "distance"), hitter = rules.parameter(hit, "a"),
            target = rules.parameter(hit, "d"), edge_a = rules.parameter(edge, "a"),
            edge_d = rules.parameter(edge, "d");
};

// "first second third"
template <typename Id>
std::string names_of(const Rules& rules, const std::vector<Id>& ids) {
  std::string names;
  for (const Id id : ids) names.append(names.empty() ? "" : " ").append(view(rules.describe(id)->name));
  return names;
}

inline testing::AssertionResult contains(std::string_view text, std::string_view part) {
  if (text.find(part) != std::string_view::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
}

template <typename Ids>
class Playing : public testing::Test, public Ids {
 protected:
  void SetUp() override { ASSERT_TRUE(orc) << world.error()->text.data; }

  testing::AssertionResult works(statwright::Status result) {
    return result.ok() ? testing::AssertionSuccess() : testing::AssertionFailure() << world.error()->text.data;
  }

  // The call failed so, and its message says why.
  testing::AssertionResult fails(statwright::Status result, sw_status status, std::string_view cause = "") {
    if (result.ok()) return testing::AssertionFailure() << "it worked";
    const sw_diagnostic& error = *world.error();
    if (result.status != status || error.status != status || error.message.size == 0) {
      return testing::AssertionFailure() << "status " << result.status << ": " << error.text.data;
    }
    return contains(view(error.text), cause);
  }

  double get(Entity entity, Member member) {
    const auto read = world.get(entity, member);
    EXPECT_TRUE(works(read));
    return *read;
  }

  uint64_t hash() { return *world.hash(); }

  void drain() {
    while (world.poll()) {
    }
  }

  World world{Ids::rules, {.notices = all_notices, .seed = 7}};
  Entity orc = *world.create(Ids::creature);
};

using Game = Playing<GameIds>;

}  // namespace unit
