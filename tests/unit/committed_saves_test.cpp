// The saves in tests/unit/saves, which every later version must load whole.
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "raid.h"

namespace unit {
namespace {

// To write a new format's saves: STATWRIGHT_WRITE_SAVES=1 ctest --preset dev -R '^unit$'. It never replaces a file.
std::string committed(const char* name, uint32_t format, const std::string& todays) {
  const std::string path = "tests/unit/saves/" + std::string(name) + "-" + std::to_string(format) + ".save";
  if (std::getenv("STATWRIGHT_WRITE_SAVES") && format == sw_version()->save && !std::ifstream(path)) {
    std::ofstream(path, std::ios::binary) << todays;
  }
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  EXPECT_TRUE(format != sw_version()->save || bytes.str() == todays)
      << path << " differs: the format needs a new number";
  return bytes.str();
}

class CommittedSaves : public Game {
 protected:
  void SetUp() override {
    world = World(frozen, {.seed = 1});
    const Entity snake = *world.create(frozen.kind("entity"), {frozen.member("strength")(3)});
    orc = *world.create(frozen.kind("entity"), {frozen.member("friend")(snake), frozen.member("resists")(0b10)});
    world.set(world.world_entity(), frozen.member("depth"), 0.1);
    world.set_user_data(orc, 0x0123456789ABCDEF);
    world.apply(orc, frozen.effect("helmet"), {frozen.parameter(frozen.effect("helmet"), "bonus")(7)});
    world.add_modifiers(orc, {statwright::modifier(frozen.member("max_hp"), SW_ADD, 3, "Amulett för häxor")});
    world.set(orc, frozen.member("hp"), 30);
    world.apply(orc, frozen.effect("fever"));
    for (int i = 0; i < 2; ++i) world.apply(orc, frozen.effect("poison"), {}, snake);
    world.roll(orc, frozen.member("die"));
    world.advance(3);
    ASSERT_EQ(world.error(), nullptr) << world.error()->text.data;
  }

  void expect_the_orc(World& in, Entity loaded) {
    const auto read = [&](const char* name) { return *in.get(loaded, frozen.member(name)); };
    EXPECT_TRUE(read("hp") == 28 && read("max_hp") == 30 && read("starts_seen") == 1 && read("resists") == 0b10);
    EXPECT_EQ(view((*in.inspect(in.instances(loaded).value.at(1)))->modifiers[0].label), "Amulett för häxor");
    in.advance(10);
    EXPECT_EQ(read("hp"), 24);
  }

  Rules frozen = Rules::load("tests/unit/saves/rules.stat");
};

TEST_F(CommittedSaves, EveryFormatStillLoads) {
  for (uint32_t format = 1; format <= sw_version()->save; ++format) {
    World loaded(frozen);
    ASSERT_TRUE(loaded.load(committed("world", format, *world.save())).ok()) << loaded.error()->text.data;
    EXPECT_EQ(*loaded.hash(), hash());
    EXPECT_EQ(*loaded.get(loaded.world_entity(), frozen.member("depth")), 0.1);
    const Entity loaded_orc = loaded.entities().value.at(1);
    EXPECT_EQ(*loaded.user_data(loaded_orc), 0x0123456789ABCDEFU);
    expect_the_orc(loaded, loaded_orc);
    expect_the_orc(loaded, *loaded.load_entity(committed("entity", format, *world.save(orc))));
  }
}

// What format 2 added.
class CommittedRaid : public Game {
 protected:
  void SetUp() override {
    world = World(frozen, {.seed = 1});
    const Entity snake = *world.create(frozen.kind("creature"));
    orc = *world.create(frozen.kind("creature"));
    const Entity cat = *world.create(frozen.kind("creature"));
    for (const Entity pet : {cat, orc, snake}) world.link(orc, member("pets"), pet);
    world.set(orc, member("resist(cold, true)"), 0.25);
    world.set(orc, member("slots(2)"), 1);
    world.set(orc, member("weapon"), sw_dice{{2, 1}, {6, 4}, -1});
    world.set(orc, member("readied"), frozen.value(frozen.effect("burn")));
    world.add_modifiers(orc, {statwright::modifier(member("resist(fire, false)"), SW_ADD, 0.5, "Ruby")});
    world.apply(orc, frozen.effect("banner"));
    world.remove_all(cat, frozen.effect("rallied"));
    world.apply(orc, frozen.effect("burn"));
    world.advance(1);
    world.set(orc, member("speed"), 0.5);
    world.advance(1);
    ASSERT_EQ(world.error(), nullptr) << world.error()->text.data;
  }

  [[nodiscard]] Member member(const char* name) const { return frozen.member(name); }

  void expect_the_orc(World& in, Entity loaded) {
    std::string sheet;
    for (const char* name : {"resist(fire, false)", "resist(fire, true)", "resist(cold, true)", "slots(1)", "slots(2)",
                             "weapon", "weakness", "readied", "attack"})
      sheet += frozen.format(member(name), *in.get(loaded, member(name))) + "; ";
    EXPECT_EQ(sheet, "0.5; 0; 0.25; 3; 1; 2d6 + 1d4 - 1; none; Burn; 13; ");
    const Instance burning = in.instances(loaded, frozen.effect("burn")).value.at(0);
    const Parameter icon = frozen.parameter(frozen.effect("burn"), "icon");
    EXPECT_EQ(frozen.format(icon, *in.get(burning, icon)), "brûlé.png");
    EXPECT_EQ((*in.inspect(burning))->remaining, 9 * second / 2);
    in.advance(1);
    EXPECT_EQ(*in.get(loaded, member("hp")), 9);
  }

  Rules frozen = Rules::load("tests/unit/saves/raid.stat");
};

TEST_F(CommittedRaid, EveryFormatStillLoads) {
  for (uint32_t format = 2; format <= sw_version()->save; ++format) {
    World loaded(frozen);
    ASSERT_TRUE(loaded.load(committed("raid-world", format, *world.save())).ok()) << loaded.error()->text.data;
    EXPECT_EQ(*loaded.hash(), hash());
    const std::vector<Entity> all = *loaded.entities();
    ASSERT_EQ(all.size(), 3U);
    EXPECT_EQ(*loaded.linked(all[1], member("pets")), (std::vector{all[2], all[1], all[0]}));
    EXPECT_EQ(borne(loaded, all[0]), "rallied");
    EXPECT_EQ(borne(loaded, all[2]), "");
    expect_the_orc(loaded, all[1]);
    expect_the_orc(loaded, *loaded.load_entity(committed("raid-entity", format, *world.save(orc))));
  }
}

}  // namespace
}  // namespace unit
