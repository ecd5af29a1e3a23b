// Links to many, and the modifiers and auras that go along them.
#include "raid.h"

namespace unit {
namespace {

using Entities = std::vector<Entity>;

// An orc and its wolf in one party.
class Party : public Raid {
 protected:
  void SetUp() override {
    ASSERT_TRUE(works(world.set(orc, party_link, band)));
    ASSERT_TRUE(works(world.link(orc, pets, wolf)));
    drain();
  }

  Entity band = *world.create(party);
  Entity wolf = *world.create(creature, {party_link(band)});
};

TEST_F(Party, AListIsDeclaredAsOne) {
  const sw_declaration& list = *rules.describe(pets);
  EXPECT_TRUE(list.form == SW_MANY && list.type == SW_TYPE_ENTITY && list.type_of == creature.id);
  EXPECT_EQ(rules.describe(members)->form, SW_MANY);
}

TEST_F(Party, AStoredListKeepsTheOrderAdded) {
  const Entity cat = *world.create(creature);
  for (const Entity pet : {cat, orc, wolf, Entity{}}) ASSERT_TRUE(works(world.link(orc, pets, pet)));
  EXPECT_EQ(*world.linked(orc, pets), (Entities{wolf, cat, orc}));
  for (int times = 0; times < 2; ++times) ASSERT_TRUE(works(world.unlink(orc, pets, wolf)));
  world.link(orc, pets, wolf);
  EXPECT_EQ(*world.linked(orc, pets), (Entities{cat, orc, wolf}));
  world.destroy(cat);
  EXPECT_EQ(*world.linked(orc, pets), (Entities{orc, wolf}));
  EXPECT_EQ(get(orc, pack_size), 2);
}

TEST_F(Party, AListByALinkHasTheOldestFirst) {
  EXPECT_EQ(*world.linked(band, members), (Entities{orc, wolf}));
  sw_entity room[2] = {};
  size_t count = 0;
  EXPECT_EQ(sw_list_linked(world.get(), band.handle, members.id, room, 1, &count), SW_OK);
  EXPECT_TRUE(count == 2 && room[0] == orc.handle && room[1] == 0);
  world.set(orc, party_link, Entity{});
  EXPECT_EQ(*world.linked(band, members), Entities{wolf});
}

TEST_F(Party, WatchesFollowLinks) {
  world.apply(orc, whistle);
  world.watch(band, might);
  drain();
  world.unlink(orc, pets, wolf);
  const sw_notice* notice = world.poll();
  ASSERT_TRUE(notice);
  EXPECT_TRUE(notice->id == might.id && notice->before == 30 && notice->after == 20);
  EXPECT_EQ(world.poll(), nullptr);
}

TEST_F(Party, AnExplanationNamesWhoBearsAModifier) {
  const Instance blown = *world.apply(orc, whistle);
  world.set(band, morale, 3);
  const sw_line* whole = *world.explain(wolf, attack);
  EXPECT_EQ(view(whole->shown), "26");
  const sw_line* flat = first_line(whole, SW_LINE_LAYER);
  ASSERT_TRUE(flat && flat->next);
  const sw_line &of_the_kind = *flat->children, &of_the_effect = *flat->next->children;
  EXPECT_TRUE(of_the_kind.id == 0 && of_the_kind.instance == 0 && of_the_kind.entity == band.handle);
  EXPECT_TRUE(view(of_the_kind.name) == "party" && view(of_the_kind.label) == "Party");
  EXPECT_TRUE(of_the_effect.id == whistle.id && of_the_effect.instance == blown.handle);
  EXPECT_EQ(of_the_effect.entity, orc.handle);
}

TEST_F(Party, AnAuraGivesOrdinaryInstances) {
  const Instance raised = *world.apply(orc, banner);
  const Instance given = world.instances(wolf, rallied).value.at(0);
  EXPECT_EQ((*world.inspect(given))->source, orc.handle);
  world.set(orc, level, 5);
  EXPECT_EQ(*world.get(given, rules.parameter(rallied, "bonus")), 5);

  world.remove(given);
  EXPECT_EQ(get(wolf, attack), 10) << "it is not given again until the wolf has left";
  world.set(wolf, party_link, Entity{});
  world.set(wolf, party_link, band);
  EXPECT_EQ(get(wolf, attack), 15);
  world.remove(raised);
  EXPECT_EQ(borne(world, wolf), "");
}

TEST_F(Party, TheRulesDeclareOnlyWhatWasWritten) {
  EXPECT_EQ(names_of(rules, rules.list<Effect>()), "spell haste burn ward rallied banner whistle stance fierce wary");
  for (const char* name : {"creature.pets", "kind party", "banner gives rallied"})
    EXPECT_FALSE(rules.effect(name)) << name;
  for (const Parameter parameter : rules.list<Parameter>()) {
    const sw_declaration& about = *rules.describe(parameter);
    EXPECT_TRUE(view(about.name) == "stacks" || sw_describe(rules.get(), about.owner)) << about.name.data;
  }
  EXPECT_TRUE(fails(world.apply(orc, Effect{wary.id + 1}), SW_INVALID));
}

TEST_F(Party, OnlyDeclaredEffectsAreListedAndRemoved) {
  world.apply(orc, banner);
  world.set(band, morale, 3);
  EXPECT_EQ(borne(world, orc), "banner rallied");
  EXPECT_EQ(borne(world, wolf), "rallied");
  EXPECT_EQ(borne(world, band), "");
  EXPECT_EQ(*world.remove_all(orc, statwright::any_effect, wolf), 0U);
  EXPECT_EQ(*world.remove_all(band, statwright::any_effect), 0U);
  EXPECT_EQ(*world.remove_all(orc, statwright::any_effect), 2U);
  EXPECT_EQ(*world.linked(orc, pets), Entities{wolf});
  EXPECT_EQ(get(wolf, attack), 13);
}

TEST_F(Party, OnlyDeclaredEffectsLeaveNotices) {
  const Entity other_band = *world.create(party);
  world.link(wolf, pets, orc);
  world.apply(orc, banner);
  world.set(orc, level, 3);
  world.set(wolf, party_link, other_band);
  world.unlink(wolf, pets, orc);
  for (const Entity doomed : {wolf, other_band, orc}) world.destroy(doomed);
  std::string told;
  while (const sw_notice* notice = world.poll()) {
    if (notice->kind & (SW_NOTICE_CREATED | SW_NOTICE_DESTROYED)) continue;
    ASSERT_TRUE(rules.describe(Effect{notice->id}));
    told.append(notice->kind == SW_NOTICE_STARTED ? " +" : " -").append(view(rules.describe(Effect{notice->id})->name));
  }
  EXPECT_EQ(told, " +banner +rallied +rallied -rallied -banner -rallied");
}

TEST_F(Party, LeavingAndReturningInABatchChangesNothing) {
  world.apply(orc, banner);
  drain();
  const uint64_t before = hash();
  auto batch = world.batch();
  world.set(wolf, party_link, Entity{});
  EXPECT_EQ(*world.linked(band, members), Entities{orc});
  world.set(wolf, party_link, band);
  ASSERT_TRUE(works(batch.commit()));
  EXPECT_EQ(hash(), before);
  EXPECT_EQ(world.poll(), nullptr);
}

TEST_F(Party, ADestroyedEntityLeavesListsEvenInABatch) {
  world.apply(wolf, banner);
  const uint64_t before = hash();
  {
    const auto abandoned = world.batch();
    world.destroy(wolf);
    EXPECT_EQ(*world.linked(orc, pets), Entities{});
    EXPECT_EQ(*world.linked(band, members), Entities{orc});
    EXPECT_EQ(get(orc, pack_size), 0);
  }
  EXPECT_EQ(hash(), before);
  EXPECT_TRUE(get(orc, pack_size) == 1 && get(band, might) == 24);
}

TEST_F(Party, TheHashSeesListsAndWhatAnAuraRemembers) {
  std::vector<uint64_t> seen{hash()};
  const auto is_new = [&] {
    seen.push_back(hash());
    return std::ranges::count(seen, seen.back()) == 1;
  };
  world.link(orc, pets, orc);
  EXPECT_TRUE(is_new());
  world.unlink(orc, pets, wolf);
  world.link(orc, pets, wolf);
  EXPECT_TRUE(is_new()) << "the same pets in another order";
  world.apply(orc, banner);
  EXPECT_TRUE(is_new());
  world.remove_all(wolf, rallied);
  EXPECT_TRUE(is_new());
  world.apply(wolf, rallied, {rules.parameter(rallied, "bonus")(2)}, orc);
  EXPECT_TRUE(is_new()) << "the same instance, but no aura holds it";
}

TEST_F(Party, WrongCallsOnListsChangeNothing) {
  const Entity gone = *world.create(creature);
  world.destroy(gone);
  const Instance worn = *world.apply(orc, ward);
  const uint64_t before = hash();
  double value = 0;
  EXPECT_TRUE(fails(world.link(band, members, orc), SW_INVALID, "follows from the link `party`"));
  EXPECT_TRUE(fails(world.unlink(band, members, orc), SW_INVALID, "follows from the link `party`"));
  EXPECT_TRUE(fails(world.link(orc, party_link, band), SW_INVALID, "`party` is not a `many` link"));
  EXPECT_TRUE(fails(world.linked(orc, fire_resist), SW_INVALID, "is not a `many` link"));
  EXPECT_TRUE(fails(world.linked(band, pets), SW_INVALID, "has no `pets`"));
  EXPECT_TRUE(fails(world.linked(orc, Member{}), SW_INVALID, "the id is 0"));
  EXPECT_TRUE(fails(world.link(orc, pets, band), SW_INVALID, "`pets` must be"));
  EXPECT_FALSE(world.link(orc, pets, Entity{worn.handle}).ok());
  EXPECT_TRUE(fails(world.link(orc, pets, gone), SW_STALE));
  EXPECT_TRUE(fails(world.link(gone, pets, orc), SW_STALE));
  EXPECT_TRUE(fails(world.linked(gone, pets), SW_STALE));
  EXPECT_TRUE(fails(world.get(orc, pets), SW_INVALID, "list it instead"));
  EXPECT_TRUE(fails(world.get_many({orc}, pets, &value), SW_INVALID, "list it instead"));
  EXPECT_TRUE(fails(world.roll(orc, pets), SW_INVALID, "`pets`"));
  EXPECT_TRUE(fails(world.base(orc, pets), SW_INVALID, "`pets`"));
  EXPECT_TRUE(fails(world.explain(orc, pets), SW_INVALID, "`pets`"));
  EXPECT_TRUE(fails(world.watch(orc, pets), SW_INVALID, "`pets`"));
  EXPECT_TRUE(fails(world.set(orc, pets, wolf), SW_INVALID, "link and unlink"));
  EXPECT_TRUE(fails(world.set_many({orc}, pets, &value), SW_INVALID, "link and unlink"));
  EXPECT_TRUE(fails(world.create(creature, {pets(wolf)}), SW_INVALID, "link and unlink"));
  EXPECT_TRUE(fails(world.add_modifiers(orc, {statwright::modifier(pets, SW_SET, 0, "")}), SW_INVALID, "`pets`"));
  EXPECT_EQ(sw_link(nullptr, orc.handle, pets.id, wolf.handle), SW_INVALID);
  EXPECT_EQ(sw_list_linked(nullptr, orc.handle, pets.id, nullptr, 0, nullptr), SW_INVALID);
  EXPECT_EQ(hash(), before);
}

}  // namespace
}  // namespace unit
