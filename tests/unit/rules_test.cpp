// Loading rules and listing what they declare.
#include <map>

#include "fixture.h"

namespace unit {
namespace {

double first_max_hp(const Rules& rules) {
  World world(rules);
  return *world.get(*world.create(rules.kind("creature")), rules.member("max_hp"));
}

TEST(Loading, TellsOfThePack) {
  const sw_rules_info& about = game_rules().about();
  ASSERT_TRUE(about.ok) << about.report.data;
  EXPECT_EQ(view(about.report), "");
  EXPECT_EQ(view(about.name), "game");
  EXPECT_EQ(view(about.title), "Test game");
  EXPECT_TRUE(contains(view(about.doc), "A little of everything"));
  EXPECT_FALSE(about.counts_turns);
  ASSERT_EQ(about.file_count, 1U);
  EXPECT_EQ(view(about.files[0]), "tests/unit/game.stat");
  EXPECT_EQ(sw_version()->abi, uint32_t{SW_ABI_VERSION});
}

TEST(Loading, TakesAFolderAndANamedPack) {
  EXPECT_EQ(view(Rules::load("packs/shattered").about().name), "shattered");
  const sw_string folders[] = {sw_str("tests/unit"), sw_str("packs")};
  const Rules rules = Rules::parse("use shattered", {.folders = folders, .folder_count = 2});
  ASSERT_TRUE(rules.ok()) << rules.about().report.data;
  EXPECT_TRUE(rules.about().counts_turns);
  EXPECT_EQ(view(rules.about().files[0]), "packs/shattered/pack.stat");
}

TEST(Loading, ReadsOnlyWhereItMay) {
  const sw_string folder = sw_str("packs");
  EXPECT_FALSE(Rules::parse("use \"tests/unit/game.stat\"").ok());
  EXPECT_FALSE(Rules::load("tests/unit/game.stat", {.folders = &folder, .folder_count = 1}).ok());
  EXPECT_FALSE(Rules::load("packs/../tests/unit/game.stat", {.folders = &folder, .folder_count = 1}).ok());
  EXPECT_TRUE(contains(view(Rules::load("no/such.stat").about().report), "no/such.stat"));
}

TEST(Loading, AsksTheHostForFiles) {
  const std::map<std::string, std::string> files = {{"mod/pack.stat", "use core\nuse \"more.stat\""},
                                                    {"mod/more.stat", "stat b = a + 1"},
                                                    {"pack:core/pack.stat", "input a = 2"},
                                                    {"lost.stat", "use \"gone.stat\""}};
  const auto read = [&](std::string_view path, bool in_pack, std::string& bytes) {
    const auto found = files.find((in_pack ? "pack:" : "") + std::string(path));
    bytes = found == files.end() ? "not in the archive" : found->second;
    return found != files.end();
  };
  const Rules rules = Rules::load_from("mod", read);
  World world(rules);
  EXPECT_EQ(*world.get(*world.create(rules.kind("entity")), rules.member("b")), 3) << rules.about().report.data;
  EXPECT_TRUE(contains(view(Rules::load_from("lost.stat", read).about().report), "not in the archive"));
}

TEST(Loading, TakesASelection) {
  const Rules tough = Rules::load("tests/unit/game.stat", {.selection = sw_str("@base+tough")});
  EXPECT_EQ(first_max_hp(tough), 30);
  EXPECT_EQ(first_max_hp(game_rules()), 20);
  EXPECT_EQ(tough.describe(tough.find<statwright::Revision>("buff"))->value, 0);
  EXPECT_EQ(tough.describe(tough.find<statwright::Variant>("tough"))->value, 1);
  EXPECT_FALSE(Rules::load("tests/unit/game.stat", {.selection = sw_str("tough")}).ok());
  EXPECT_FALSE(Rules::load("tests/unit/game.stat", {.selection = sw_str("+tuff")}).ok());
}

TEST(Loading, BrokenRulesCarryEveryErrorAndPassItOn) {
  const Rules rules = Rules::parse("input level = 1\nstat a = levl\nstat b = nope", {.name = sw_str("bad.stat")});
  ASSERT_FALSE(rules.ok());
  const sw_diagnostic* first = rules.about().diagnostics;
  EXPECT_EQ(first->status, SW_BAD_RULES);
  EXPECT_EQ(view(first->file), "bad.stat");
  EXPECT_EQ(first->line, 2U);
  EXPECT_EQ(first->column, 10U);
  EXPECT_TRUE(contains(view(first->hint), "level"));
  ASSERT_TRUE(first->next);
  EXPECT_EQ(first->next->line, 3U);
  EXPECT_FALSE(rules.member("level"));

  World world(rules);
  EXPECT_EQ(world.create(rules.kind("entity")).status, SW_BAD_RULES);
  EXPECT_EQ(world.get(Entity{}, Member{}).status, SW_BAD_RULES);
  EXPECT_TRUE(contains(view(world.error()->text), "bad.stat:3:10"));
}

TEST(Loading, AWorldThatFaultsAtOnceSaysWhere) {
  const World world(Rules::parse("world {\n input n = 0\n pool mana in 0..(1 / n)\n}"));
  ASSERT_TRUE(world.error());
  EXPECT_EQ(world.error()->status, SW_FAULT);
  EXPECT_EQ(world.error()->line, 3U);
}

TEST(Loading, OptionsMayBeOlderOrNewer) {
  const auto status_with = [](const sw_world_options& options) {
    sw_world* world = sw_world_new(game_rules().get(), &options);
    const sw_status status = sw_advance(world, 1);
    sw_world_free(world);
    return status;
  };
  struct {
    sw_world_options known;
    uint64_t later;
  } newer{};
  newer.known.size = sizeof newer;
  EXPECT_EQ(status_with(newer.known), SW_OK);
  newer.later = 1;
  EXPECT_EQ(status_with(newer.known), SW_INVALID);
  EXPECT_EQ(status_with({}), SW_INVALID);
  const auto never = [](void*, void*, size_t, size_t) -> void* { return nullptr; };
  EXPECT_EQ(status_with({.size = offsetof(sw_world_options, reallocate), .reallocate = never}), SW_OK);
}

TEST(Listing, GivesEachSort) {
  const GameIds ids;
  const Rules& rules = ids.rules;
  EXPECT_EQ(names_of(rules, rules.list<statwright::Kind>()), "world entity creature hero");
  EXPECT_EQ(names_of(rules, rules.list<statwright::Kind>(ids.creature)), "creature hero");
  EXPECT_EQ(names_of(rules, rules.list<statwright::Preset>(ids.creature)), "wolf");
  EXPECT_EQ(names_of(rules, rules.list<statwright::Preset>(ids.hero)), "");
  EXPECT_EQ(names_of(rules, rules.list<Member>(rules.kind("world"))), "depth");
  EXPECT_EQ(rules.list<Member>(ids.hero).size(), rules.list<Member>(ids.creature).size() + 1);
  EXPECT_EQ(names_of(rules, rules.list<Effect>(ids.gear)), "helmet shield");
  EXPECT_EQ(names_of(rules, rules.list<Parameter>(ids.helmet)), "bonus");
  EXPECT_EQ(names_of(rules, rules.list<Parameter>(ids.struck)), "amount attacker");
  EXPECT_EQ(names_of(rules, rules.list<statwright::Phase>(ids.fever)), "rising peak");
  EXPECT_EQ(names_of(rules, rules.list<statwright::Action>()), "hit summon toil");
  EXPECT_EQ(names_of(rules, rules.list<statwright::Layer>()), "flat percent factor override limits items");
  EXPECT_EQ(names_of(rules, rules.list<statwright::Constant>()), "per_point");
  EXPECT_EQ(names_of(rules, rules.list<statwright::Constant>(rules.find<statwright::Enum>("element"))),
            "fire cold acid");
  EXPECT_EQ(names_of(rules, rules.list<Effect>(rules.effect("typo"))), "");

  sw_id two[3] = {};
  EXPECT_EQ(sw_list(rules.get(), SW_KIND, 0, two, 2), 4U);
  EXPECT_EQ(two[2], 0U);
  EXPECT_EQ(sw_list(rules.get(), 99, 0, two, 2), 0U);
  EXPECT_EQ(sw_find(rules.get(), -1, 0, sw_str("hp")), 0U);
  EXPECT_EQ(sw_find(rules.get(), SW_KIND, 0, sw_str(nullptr)), 0U);
}

TEST(Listing, DescribesAndFormats) {
  const GameIds ids;
  const Rules& rules = ids.rules;
  const sw_declaration& might = *rules.describe(ids.strength);
  EXPECT_EQ(view(might.label), "Might");
  EXPECT_EQ(view(might.doc), "Raw power.");
  EXPECT_EQ(view(might.file), "tests/unit/game.stat");
  EXPECT_EQ(might.line, 17U);
  EXPECT_EQ(might.owner, ids.creature.id);
  EXPECT_TRUE(might.form == SW_INPUT && might.type == SW_TYPE_NUMBER && might.whole && might.low == 1 &&
              might.high == 30);
  EXPECT_LT(might.id, uint64_t{1} << 53);
  EXPECT_EQ(view(rules.describe(ids.max_hp)->label), "Max hp");
  EXPECT_EQ(rules.describe(ids.owner)->type_of, ids.creature.id);
  EXPECT_EQ(rules.describe(rules.member("head"))->form, SW_SLOT);
  EXPECT_TRUE(rules.describe(ids.gear)->is_abstract);
  EXPECT_EQ(rules.describe(rules.find<statwright::Constant>("acid", rules.find<statwright::Enum>("element")))->value,
            2);
  EXPECT_EQ(rules.describe(Member{}), nullptr);
  EXPECT_EQ(rules.describe(Member{SW_ANY}), nullptr);

  EXPECT_EQ(rules.format(rules.member("dodge"), 0.25), "25%");
  EXPECT_EQ(rules.format(rules.member("resists"), 0b101), "[Fire, Acid]");
  EXPECT_EQ(rules.format(rules.member("mood"), 1), "Wild");
  EXPECT_EQ(rules.format(rules.member("mood"), 2), "");
  char cut[3];
  EXPECT_EQ(sw_format(rules.get(), ids.hp.id, 12345, cut, sizeof cut), 5U);
  EXPECT_STREQ(cut, "12");
}

TEST(Listing, AMemberOfSeveralKindsNeedsItsKind) {
  const Rules rules = Rules::parse("kind a { input size = 1 }\nkind b { input size = 2 }");
  EXPECT_FALSE(rules.member("size"));
  EXPECT_NE(rules.member(rules.kind("a"), "size"), rules.member(rules.kind("b"), "size"));
}

}  // namespace
}  // namespace unit
