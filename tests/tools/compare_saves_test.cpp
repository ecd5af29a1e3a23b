// Two worlds that have come apart in one known way, and what `compare` says of their saves.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "analysis/session.h"
#include "api/tools/given_files.h"
#include "api/tools/tools.h"

namespace sw {
namespace {

constexpr std::string_view camp = R"(
enum element { fire, cold }
input level = 1
input resist(e: element) = 0
input die: dice = 1d6
link friend: entity
link pets: many entity
pool hp in 0..10
kind wolf { whenever level > 5 { hp = 1 } }
effect ward(against: element = fire) { again separate; stacks up to 3; lasts 10 seconds }
effect calm
)";

std::string save_after(const std::string& steps, std::string_view rules = camp) {
  Problems problems;
  const auto session = Session::open(load_text(rules).pack, {.steps = {steps}}, problems);
  std::string bytes;
  EXPECT_TRUE(session && session->world().save(bytes) == Status::Ok) << render(problems.list().at(0));
  return bytes;
}

Json reply_with(Json request, const std::string& first, const std::string& second = {}) {
  request["files"] = {{"a", file_json(first)}, {"b", file_json(second)}, {"camp.stat", camp}};
  return Json::parse(call_tools(request.dump()));
}

using Sentences = std::vector<std::string>;

Sentences differences_of(const std::string& first, const std::string& second) {
  const Json reply = reply_with({{"command", "compare"}, {"first", "a"}, {"second", "b"}}, first, second);
  Sentences found;
  for (const Json& difference : reply.at("differences")) found.push_back(difference["text"]);
  EXPECT_EQ(reply["exit_code"], found.empty() ? 0 : 1);
  return found;
}

Sentences apart(const std::string& first, const std::string& second) {
  const std::string start = "let x = wolf(); let y = wolf(level = 2); let z = wolf(level = 3); z.friend = z; ";
  return differences_of(save_after(start + first), save_after(start + second));
}

TEST(CompareSaves, NamesEachSortOfDifference) {
  EXPECT_EQ(apart("x.hp = 3", "x.hp = 3"), Sentences());
  EXPECT_EQ(apart("y.resist(cold) = 0.3", "y.resist(cold) = 0.1 + 0.2"),
            Sentences{"resist(cold) of wolf_2 is 0.3 in a, and 0.30000000000000004 in b"});
  EXPECT_EQ(apart("x.die = 2d4", "x.friend = y"),
            (Sentences{"die of wolf_1 is 2d4 in a, and 1d6 in b", "friend of wolf_1 is none in a, and wolf_2 in b"}));
  EXPECT_EQ(apart("wait 1", "wait 1.5"), Sentences{"the clock is 1 second in a, and 1.5 seconds in b"});
  EXPECT_EQ(apart("apply ward to x", "apply ward(against = cold, stacks = 2) to x by y"),
            (Sentences{"for ward on wolf_1, against is fire in a, and cold in b",
                       "for ward on wolf_1, source is none in a, and wolf_2 in b",
                       "for ward on wolf_1, stacks is 1 in a, and 2 in b"}));
  EXPECT_EQ(apart("apply ward(fire) to x; apply ward(cold) to x", "apply ward(cold) to x"),
            Sentences{"ward on wolf_1 is only in a"});
  EXPECT_EQ(apart("x.pets += z", "x.pets += y; x.pets += z"), Sentences{"place in pets on wolf_1 is only in b"});
  EXPECT_EQ(apart("apply ward to x; apply calm to x", "apply calm to x; apply ward to x"),
            Sentences{"for calm on wolf_1, age beside ward on wolf_1 is younger in a, and older in b"});
  EXPECT_EQ(apart("x.level = 6; x.hp = 10", "").at(1),
            "for wolf_1, what `whenever level > 5` last saw is true in a, and false in b");
  EXPECT_TRUE(apart("", "let a = chance(50%); let b = chance(50%)").at(0).ends_with("(2 steps ahead) in b"));
}

TEST(CompareSaves, AMissingEntityDoesNotShiftTheRest) {
  EXPECT_EQ(apart("", "destroy y"), Sentences{"wolf_2 is only in a"});
  EXPECT_EQ(apart("", "destroy x; z.hp = 9"),
            (Sentences{"wolf_1 is only in a", "hp of wolf_3 (wolf_2 in b) is 10 in a, and 9 in b"}));

  // As many on each side: one died, and one came.
  const std::string pack = "for n in 1..500 { let w = wolf(hp = 5, level = -n) }; ";
  EXPECT_EQ(differences_of(save_after(pack),
                           save_after(pack + "destroy oldest(w in every wolf where w.level == -7); let w = wolf()")),
            (Sentences{"wolf_7 is only in a", "wolf_500 is only in b"}));
}

TEST(CompareSaves, TheLayoutOfTheRulesIsNoDifference) {
  std::string spaced(camp);
  spaced.replace(spaced.find("level > 5"), 9, "level>5.0");
  EXPECT_EQ(differences_of(save_after("let w = wolf()"), save_after("let w = wolf()", spaced)), Sentences());
}

TEST(CompareSaves, OtherRulesComeFirst) {
  const Sentences found =
      differences_of(save_after("wait 1"), save_after("wait 2", join(camp, "stat twice = 2 * level")));
  ASSERT_EQ(found.size(), 2U);
  EXPECT_TRUE(found[0].starts_with("the rules' fingerprint is ")) << found[0];
}

TEST(SavesInQuestions, AnyOfThousandsCanBeAskedAbout) {
  const std::string save = save_after("for n in 1..3000 { let w = entity(level = n) }");
  const Json request{{"command", "eval"}, {"pack", "camp.stat"}, {"save", "a"}, {"formula", "entity_2999.level"}};
  EXPECT_EQ(reply_with(request, save)["value"], 2999);
  const Json run{{"command", "run"}, {"pack", "camp.stat"}, {"save", "a"}, {"scenario", "entity_2999.hp -= 1"}};
  EXPECT_EQ(reply_with(run, save)["timeline"].at(0)["entity"], "entity_2999");
}

TEST(SavesInQuestions, AWorldDrawsOnUnlessItIsSeeded) {
  const auto drawn = [](Json request, const std::string& save) {
    request.update({{"command", "eval"}, {"pack", "camp.stat"}, {"formula", "1d1000000"}});
    return reply_with(request, save).at("value");
  };
  const std::string save = save_after("let first = 1d1000000");
  EXPECT_EQ(drawn({{"save", "a"}}, save), drawn({{"do", "let first = 1d1000000"}}, save));
  EXPECT_EQ(drawn({{"save", "a"}, {"seed", 4}}, save), drawn({{"seed", 4}}, save));
}

}  // namespace
}  // namespace sw
