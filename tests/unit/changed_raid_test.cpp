// Cells, lists, auras and the other values under edited rules. A save and a hot reload must fare alike.
#include <fstream>
#include <sstream>

#include "raid.h"

namespace unit {
namespace {

enum class Way : uint8_t { Load, Reload };

const std::string banner_aura = "gives rallied(bonus = level) to party.members where target.hp > 0";

// An orc with a banner and a whistle, its wolf, and a cat that has shaken off the banner's aura.
class ChangedRaid : public Raid, public testing::WithParamInterface<Way> {
 protected:
  enum Who : uint8_t { Orc, Band, Wolf, Cat };
  using Edits = std::vector<std::pair<std::string, std::string>>;

  void SetUp() override {
    const Entity band = *world.create(party, {morale(1)});
    const Entity wolf = *world.create(creature, {party_link(band)}), cat = *world.create(creature, {party_link(band)});
    world.set(orc, party_link, band);
    world.link(orc, pets, wolf);
    world.set(orc, fire_resist, 0.5);
    world.set(orc, cold_resist, 0.25);
    world.set(orc, first_slots, 1);
    world.set(orc, weapon, sw_dice{{2}, {6}, 1});
    world.set(orc, readied, rules.value(haste));
    world.set(orc, weakness, cold);
    world.add_modifiers(wolf, {statwright::modifier(cold_resist, SW_ADD, 0.125, "Fur")});
    world.apply(orc, banner);
    world.apply(orc, whistle);
    world.remove_all(cat, rallied);
    world.set(cat, speed, 2);
    world.apply(cat, burn);
    world.advance(0.5);
    ASSERT_EQ(world.error(), nullptr) << world.error()->text.data;
    drain();
  }

  // Moves the world to raid.stat with each first text replaced by the second, and with these lines after it.
  statwright::Status edit(const Edits& edits, const std::string& lines = "", uint32_t flags = 0) {
    std::ostringstream read;
    read << std::ifstream("tests/unit/raid.stat").rdbuf();
    std::string text = read.str();
    for (const auto& [from, to] : edits) {
      EXPECT_TRUE(contains(text, from));
      for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    }
    const Rules next = Rules::parse(text + lines);
    EXPECT_TRUE(next.ok()) << next.about().report.data;
    if (GetParam() == Way::Reload) return world.reload(next, flags);
    if (save_.empty()) save_ = *world.save();
    world = World(next, {.notices = all_notices});
    return world.load(save_, flags);
  }

  Entity the(Who who) { return world.entities().value.at(who); }
  double of(Who who, const char* name) { return get(the(who), world.rules().member(name)); }
  std::string shown(Who who, const char* name) {
    return world.rules().format(world.rules().member(name), of(who, name));
  }

 private:
  std::string save_;
};

INSTANTIATE_TEST_SUITE_P(, ChangedRaid, testing::Values(Way::Load, Way::Reload),
                         [](const auto& way) { return way.param == Way::Load ? "Load" : "Reload"; });

TEST_P(ChangedRaid, TheSameRulesChangeNothing) {
  const uint64_t before = hash();
  const std::string save = *world.save();
  ASSERT_TRUE(works(edit({})));
  EXPECT_EQ(hash(), before);
  EXPECT_EQ(*world.save(), save);
  EXPECT_EQ(world.poll(), nullptr);
  EXPECT_TRUE(of(Orc, "attack") == 13 && of(Wolf, "attack") == 26 && of(Cat, "attack") == 11);
  world.advance(0.5);
  EXPECT_EQ(of(Cat, "hp"), 99);
}

TEST_P(ChangedRaid, ANewAuraIsGiven) {
  ASSERT_TRUE(works(edit({{"pets.attack *= 2", "gives ward to pets"}})));
  EXPECT_TRUE(of(Wolf, "resist(fire)") == 0.2 && of(Wolf, "attack") == 13);
}

TEST_P(ChangedRaid, ANewAuraOfAKindIsGiven) {
  ASSERT_TRUE(works(edit({{"members.attack += morale", "gives ward to members"}})));
  EXPECT_TRUE(of(Cat, "resist(fire)") == 0.2 && of(Cat, "attack") == 10);
}

TEST_P(ChangedRaid, AKindGainsAndLosesItsModifiers) {
  ASSERT_TRUE(works(
      edit({{"members.attack += morale", ""}, {"  link party: party", "  link party: party\n  party.morale += 2"}})));
  EXPECT_TRUE(of(Cat, "attack") == 10 && of(Band, "morale") == 7);
}

TEST_P(ChangedRaid, ARemovedAuraTakesWhatItGave) {
  ASSERT_TRUE(works(edit({{banner_aura, ""}})));
  EXPECT_EQ(borne(world, the(Orc)), "banner whistle");
  EXPECT_EQ(of(Wolf, "attack"), 22);
}

TEST_P(ChangedRaid, ARemovedGiverTakesWhatItGave) {
  ASSERT_TRUE(works(edit({}, "remove banner")));
  EXPECT_EQ(borne(world, the(Orc)), "whistle");
  EXPECT_EQ(of(Wolf, "attack"), 22);
}

TEST_P(ChangedRaid, AnAuraTakesItsNewArguments) {
  ASSERT_TRUE(works(edit({{"bonus = level", "bonus = 3 * level"}})));
  EXPECT_TRUE(of(Orc, "attack") == 17 && of(Cat, "attack") == 11);
}

TEST_P(ChangedRaid, AnArgumentThatAnAuraNoLongerGivesTakesItsDefault) {
  ASSERT_TRUE(works(edit({{"rallied(bonus = level)", "rallied"}})));
  EXPECT_EQ(of(Orc, "attack"), 11);
}

TEST_P(ChangedRaid, AnAuraTakesItsNewPathAndCondition) {
  ASSERT_TRUE(works(edit({{"to party.members where", "to pets where"}})));
  EXPECT_TRUE(of(Orc, "attack") == 11 && of(Wolf, "attack") == 26);
  ASSERT_TRUE(works(edit({{"target.hp > 0", "target.hp > 500"}})));
  EXPECT_EQ(of(Wolf, "attack"), 22);
}

TEST_P(ChangedRaid, AnAuraThatGivesSomethingElseStartsAfresh) {
  ASSERT_TRUE(works(edit({{"rallied(bonus = level)", "ward"}})));
  EXPECT_EQ(borne(world, the(Orc)), "banner whistle ward");
  EXPECT_EQ(borne(world, the(Cat)), "burn ward");
}

TEST_P(ChangedRaid, AnAuraIsKnownAfterAnotherIsPutBeforeIt) {
  ASSERT_TRUE(works(edit({{banner_aura, "gives ward to party.members\n" + banner_aura}})));
  EXPECT_EQ(borne(world, the(Orc)), "banner rallied whistle ward");
  EXPECT_EQ(borne(world, the(Cat)), "burn ward");
}

TEST_P(ChangedRaid, RenamesAreFollowed) {
  const std::string renames =
      "rename creature.pets to beasts\nrename creature.resist to guard\nrename element.cold to frost\n"
      "rename haste to hurry\nrename banner to flag\nrename rallied to bold\n"
      "rename party.members to crew";
  ASSERT_TRUE(works(edit({}, renames)));
  EXPECT_EQ(*world.linked(the(Orc), world.rules().member("beasts")), std::vector{the(Wolf)});
  EXPECT_TRUE(of(Orc, "guard(frost)") == 0.25 && of(Wolf, "guard(frost)") == 0.125);
  EXPECT_EQ(world.rules().member("resist(cold)"), world.rules().member("guard(frost)"));
  EXPECT_TRUE(shown(Orc, "readied") == "Hurry" && shown(Orc, "weakness") == "Frost");
  EXPECT_EQ(borne(world, the(Orc)), "flag bold whistle");
  EXPECT_TRUE(of(Wolf, "attack") == 26 && of(Cat, "attack") == 11);
}

TEST_P(ChangedRaid, FormerNamesAreFollowed) {
  ASSERT_TRUE(works(edit({{"pets", "beasts"},
                          {"link beasts", "link beasts was pets"},
                          {"resist", "guard"},
                          {"input guard", "input guard was resist"},
                          {"fire, cold, acid", "acid, frost was cold, fire"},
                          {"effect haste", "effect hurry was haste"},
                          {"effect banner", "effect flag was banner"},
                          {"rallied", "bold"},
                          {"effect bold", "effect bold was rallied"}})));
  EXPECT_EQ(*world.linked(the(Orc), world.rules().member("beasts")), std::vector{the(Wolf)});
  EXPECT_TRUE(of(Orc, "guard(fire)") == 0.5 && of(Orc, "guard(frost)") == 0.25 && of(Wolf, "guard(frost)") == 0.125);
  EXPECT_TRUE(shown(Orc, "readied") == "Hurry" && shown(Orc, "weakness") == "Frost");
  EXPECT_EQ(borne(world, the(Orc)), "flag bold whistle");
  EXPECT_TRUE(of(Wolf, "attack") == 26 && of(Cat, "attack") == 11);
}

TEST_P(ChangedRaid, AListIsKeptWhenItsKindIsRenamed) {
  ASSERT_TRUE(works(edit({}, "rename creature to being")));
  EXPECT_EQ(of(Orc, "pack_size"), 1);
}

TEST_P(ChangedRaid, AListIsKeptWhenItsKindHadAnotherName) {
  ASSERT_TRUE(works(edit({{"creature", "being"}, {"kind being", "kind being was creature"}})));
  EXPECT_EQ(of(Orc, "pack_size"), 1);
}

TEST_P(ChangedRaid, AListIsKeptWhenItMovesToAParent) {
  ASSERT_TRUE(works(edit({{"  link pets: many creature\n", ""},
                          {"kind creature {", "kind keeper { link pets: many creature }\nkind creature: keeper {"}})));
  EXPECT_EQ(of(Orc, "pack_size"), 1);
}

TEST_P(ChangedRaid, AListThatIsGoneIsAMisfit) {
  const Edits without{{"link pets: many creature", ""}, {"count(pets)", "0"}, {"pets.attack *= 2", ""}};
  EXPECT_TRUE(fails(edit(without), SW_BAD_SAVE, "`creature.pets` is no longer a stored list"));
  ASSERT_TRUE(works(edit(without, "", SW_DROP_MISFITS)));
  EXPECT_EQ(of(Wolf, "attack"), 13);
}

TEST_P(ChangedRaid, ARemovedListIsDropped) {
  ASSERT_TRUE(works(edit({{"count(pets)", "0"}, {"pets.attack *= 2", ""}}, "remove creature.pets")));
  EXPECT_EQ(of(Wolf, "attack"), 13);
}

TEST_P(ChangedRaid, AListThatTakesAnotherKindIsAMisfit) {
  const Edits narrower{{"link pets: many creature", "link pets: many beast"}};
  EXPECT_TRUE(fails(edit(narrower, "kind beast: creature"), SW_BAD_SAVE, "`creature.pets`"));
  ASSERT_TRUE(works(edit(narrower, "kind beast: creature", SW_DROP_MISFITS)));
  EXPECT_EQ(of(Orc, "pack_size"), 0);
}

TEST_P(ChangedRaid, NewCellsTakeTheirDefaults) {
  ASSERT_TRUE(works(edit({{"fire, cold", "mud, fire, cold"},
                          {"element) = 0 shown", "element) = 10% shown"},
                          {"int in 1..3", "int in 0..3"}})));
  EXPECT_TRUE(of(Orc, "resist(mud)") == 0.1 && of(Orc, "resist(fire)") == 0.5 && of(Orc, "resist(acid)") == 0);
  EXPECT_TRUE(of(Orc, "slots(0)") == 3 && of(Orc, "slots(1)") == 1);
}

TEST_P(ChangedRaid, CellsThatAreGoneAreMisfits) {
  const Edits fewer{{"fire, cold, acid", "fire, acid"}, {"int in 1..3", "int in 1..2"}};
  EXPECT_TRUE(fails(edit(fewer), SW_BAD_SAVE, "`creature.resist(cold)`"));
  EXPECT_TRUE(contains(view(world.error()->text), "`creature.slots(3)`"));
  ASSERT_TRUE(works(edit(fewer, "", SW_DROP_MISFITS)));
  EXPECT_TRUE(of(Orc, "resist(fire)") == 0.5 && of(Orc, "resist(acid)") == 0 && shown(Orc, "weakness") == "none");
}

TEST_P(ChangedRaid, ARemovedEnumMemberTakesItsCells) {
  ASSERT_TRUE(works(edit({}, "remove element.cold")));
  EXPECT_TRUE(of(Orc, "resist(fire)") == 0.5 && of(Wolf, "resist(acid)") == 0 && shown(Orc, "weakness") == "none");
}

TEST_P(ChangedRaid, AMemberThatGainsAnIndexIsAMisfit) {
  EXPECT_TRUE(fails(edit({{"input seed", "input seed(e: element)"}}), SW_BAD_SAVE, "`creature.seed` now has an index"));
}

TEST_P(ChangedRaid, AnEffectValueThatIsGoneIsAMisfit) {
  const Edits without{{"effect haste", "effect hurry"},
                      {"readied: effect spell = none", "readied: effect spell = burn"}};
  EXPECT_TRUE(fails(edit(without), SW_BAD_SAVE, "`haste` is no longer an effect"));
  ASSERT_TRUE(works(edit(without, "", SW_DROP_MISFITS)));
  EXPECT_EQ(shown(Orc, "readied"), "Burn");
}

TEST_P(ChangedRaid, ARemovedEffectValueTakesTheDefault) {
  ASSERT_TRUE(works(edit({}, "remove haste")));
  EXPECT_EQ(shown(Orc, "readied"), "none");
}

TEST_P(ChangedRaid, AValueOfAnotherTypeIsAMisfit) {
  EXPECT_TRUE(fails(edit({{"weapon: dice = 1d4", "weapon = 1"}}), SW_BAD_SAVE, "`creature.weapon`"));
  EXPECT_TRUE(
      fails(edit({{"weakness: element = none", "weakness: element = fire"}}), SW_BAD_SAVE, "`creature.weakness`"));
  EXPECT_TRUE(fails(edit({{"readied: effect spell", "readied: effect stance"}}), SW_BAD_SAVE, "`creature.readied`"));
}

TEST_P(ChangedRaid, ARewordedTextIsInForce) {
  ASSERT_TRUE(works(edit({{"flamme brûlante.png", "fire.png"}})));
  const Parameter icon = world.rules().parameter(world.rules().effect("burn"), "icon");
  EXPECT_EQ(world.rules().format(icon, *world.get(world.instances(the(Cat)).value.at(0), icon)), "fire.png");
}

TEST_P(ChangedRaid, AnInstanceKeepsItsOwnTimeWhenItsPaceChanges) {
  ASSERT_TRUE(works(edit({{"pace speed", ""}})));
  const auto left = [&] { return (*world.inspect(world.instances(the(Cat)).value.at(0)))->remaining; };
  EXPECT_EQ(left(), 5 * second);
  world.advance(1);
  EXPECT_TRUE(left() == 4 * second && of(Cat, "hp") == 99);
}

TEST_P(ChangedRaid, ANewPaceCountsAtOnce) {
  world.apply(orc, haste);
  world.advance(2);
  ASSERT_TRUE(works(edit({{"lasts 8 seconds", "lasts 8 seconds; pace 3"}})));
  world.advance(1);
  const Effect hurried = world.rules().effect("haste");
  EXPECT_EQ((*world.inspect(world.instances(the(Orc), hurried).value.at(0)))->remaining, 3 * second);
}

TEST_F(Raid, HotReloadKeepsWatchesOnCellsAndGivenInstances) {
  world.set(orc, party_link, *world.create(party));
  world.apply(orc, banner);
  const Instance given = world.instances(orc, rallied).value.at(0);
  world.watch(orc, cold_resist);
  drain();
  const Rules next = modded("rename element.cold to frost\nrename creature.resist to guard", file);
  ASSERT_TRUE(works(world.reload(next)));
  EXPECT_TRUE(world.exists(given));
  world.set(orc, next.member("guard"), 0.5);
  const sw_notice* notice = world.poll();
  ASSERT_TRUE(notice);
  EXPECT_TRUE(notice->id == next.member("guard(frost)").id && notice->before == 0 && notice->after == 0.5);
}

TEST_F(Raid, AnEntitySavedAloneLeavesOthersBehind) {
  const Entity band = *world.create(party, {morale(1)});
  const Entity wolf = *world.create(creature, {party_link(band)});
  world.set(orc, party_link, band);
  for (const Entity pet : {wolf, orc}) world.link(orc, pets, pet);
  for (const Entity bearer : {orc, wolf}) world.apply(bearer, banner);
  world.set(orc, speed, 2);
  world.apply(orc, burn);
  world.advance(0.5);

  World other(rules);
  other.advance(1000);
  const Entity copy = *other.load_entity(*world.save(orc));
  ASSERT_TRUE(copy) << other.error()->text.data;
  EXPECT_EQ(*other.linked(copy, pets), std::vector{copy});
  EXPECT_EQ(borne(other, copy), "banner burn");
  other.advance(0.5);
  EXPECT_EQ(*other.get(copy, hp), 99);

  const Entity new_band = *other.load_entity(*world.save(band));
  EXPECT_TRUE(other.linked(new_band, members).value.empty());
  other.set(copy, party_link, new_band);
  EXPECT_EQ(*other.get(copy, attack), 10 + 2 + 1);
}

}  // namespace
}  // namespace unit
