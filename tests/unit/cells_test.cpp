// Members with an index, as a host meets them.
#include "raid.h"

namespace unit {
namespace {

using statwright::modifier;

TEST_F(Raid, ACellIsFoundByName) {
  const sw_declaration& cell = *rules.describe(fire_resist);
  EXPECT_EQ(view(cell.name), "resist(fire)");
  EXPECT_EQ(view(cell.label), "Resist (Fire)");
  EXPECT_TRUE(cell.indexed == resist.id && cell.owner == creature.id && cell.form == SW_INPUT);
  EXPECT_EQ(rules.describe(resist)->indexed, 0U);
  EXPECT_EQ(rules.format(fire_resist, 0.25), "25%");
  EXPECT_TRUE(rules.describe(first_slots)->whole);
  EXPECT_EQ(rules.member(creature, "resist(fire)"), fire_resist);
  EXPECT_TRUE(contains(names_of(rules, rules.list<Member>(creature)), "slots slots(1) slots(2) slots(3) taken"));
  for (const char* wrong : {"resist(mud)", "resist()", "resist(fire", "resist(fire, cold)", "resist(0)", "slots(0)",
                            "slots(4)", "slots(1.5)", "slots(fire)", "level(1)", "(fire)", ")", "resist(fire))"})
    EXPECT_FALSE(rules.member(wrong)) << wrong;
  EXPECT_FALSE(rules.member(party, "resist(fire)"));
}

TEST(Cells, ANameMayBeSpacedAsInTheRules) {
  const Rules rules = Rules::parse("enum e { a, b }\ninput x(of: e, on: bool, n: int in -1..1) = 0");
  const Member cell = rules.member("x(b, true, -1)");
  ASSERT_TRUE(cell);
  for (const char* name : {"x(b,true,-1)", "x( b, true, -1 )", "x(b , true , -1)"})
    EXPECT_EQ(rules.member(name), cell) << name;
}

TEST_F(Raid, ACellIsReadAndWritten) {
  ASSERT_TRUE(works(world.set(orc, resist, 0.25)));
  ASSERT_TRUE(works(world.set(orc, fire_resist, 0.875)));
  EXPECT_EQ(get(orc, cold_resist), 0.25);
  EXPECT_EQ(get(orc, fire_resist), 0.75);
  EXPECT_EQ(*world.base(orc, fire_resist), 0.875);
  EXPECT_EQ(get(orc, fire_taken), 0.25);
  EXPECT_EQ(*world.get(orc, resist, {rules.parameter(resist, "e")(fire)}), 0.75);
  EXPECT_EQ(*world.get(orc, taken, {rules.parameter(taken, "e")(acid)}), 0.75);
}

TEST_F(Raid, ACreationSetsOneCellOrAll) {
  for (const auto& args : {std::vector{resist(0.25), fire_resist(0.125)}, {fire_resist(0.125), resist(0.25)}}) {
    const Entity made = *world.create(creature, args);
    EXPECT_EQ(get(made, fire_resist), 0.125);
    EXPECT_EQ(get(made, cold_resist), 0.25);
  }
  const statwright::Preset imp = rules.preset("imp");
  EXPECT_EQ(get(*world.create(imp, {cold_resist(0.25)}), fire_resist), 0.5);
  EXPECT_EQ(get(*world.create(imp, {fire_resist(0.25)}), fire_resist), 0.25);
  const Entity tired = *world.create(creature, {level(5), first_slots(1)});
  EXPECT_EQ(get(tired, first_slots), 1);
  EXPECT_EQ(get(tired, rules.member("slots(3)")), 3);
}

TEST_F(Raid, AHostsArgumentWinsOverAPresetsCell) {
  EXPECT_EQ(get(*world.create(rules.preset("imp"), {resist(0.25)}), fire_resist), 0.25);
}

TEST_F(Raid, EachCellOfAPoolHasItsBounds) {
  const Member second_slots = rules.member("slots(2)");
  EXPECT_EQ((*world.bounds(orc, first_slots)).high, 2);
  EXPECT_EQ((*world.bounds(orc, second_slots)).high, 1);
  EXPECT_EQ(*world.get(orc, slots, {rules.parameter(slots, "circle")(2)}), 1);
  world.set(orc, level, 1);
  EXPECT_TRUE(get(orc, first_slots) == 1 && get(orc, second_slots) == 0);
  world.set(orc, level, 3);
  ASSERT_TRUE(works(world.set(orc, slots, 9)));
  EXPECT_TRUE(get(orc, first_slots) == 3 && get(orc, second_slots) == 2);
}

TEST_F(Raid, AWatchSeesOnlyItsCell) {
  for (const Member cell : {fire_taken, first_slots}) ASSERT_TRUE(works(world.watch(orc, cell)));
  world.apply(orc, ward, {ward_of(cold)});
  world.set(orc, rules.member("slots(2)"), 0);
  while (const sw_notice* notice = world.poll()) EXPECT_NE(notice->kind, SW_NOTICE_CHANGED);

  world.set(orc, fire_resist, 0.5);
  const sw_notice* notice = world.poll();
  ASSERT_TRUE(notice);
  EXPECT_TRUE(notice->id == fire_taken.id && notice->before == 1 && notice->after == 0.5);
  world.set(orc, slots, 0);
  ASSERT_TRUE(notice = world.poll());
  EXPECT_TRUE(notice->id == first_slots.id && notice->before == 2 && notice->after == 0);
  world.unwatch(orc, fire_taken);
  world.set(orc, fire_resist, 0);
  EXPECT_EQ(world.poll(), nullptr);
}

TEST_F(Raid, ACrowdsCellsAreReadAndWrittenAtOnce) {
  std::vector<Entity> crowd(70);
  std::vector<double> values(crowd.size());
  for (size_t i = 0; i < crowd.size(); ++i) {
    crowd[i] = *world.create(creature);
    values[i] = static_cast<double>(i) / 64;
    if (i % 3 == 0) world.add_modifiers(crowd[i], {modifier(resist, SW_ADD, 0.125, "")});
  }
  for (const Member written : {fire_resist, resist}) {
    ASSERT_TRUE(works(world.set_many(crowd, written, values.data())));
    std::vector<double> read(crowd.size());
    ASSERT_TRUE(
        works(world.get_many(crowd, written == resist ? rules.member("taken(acid)") : fire_taken, read.data())));
    for (size_t i = 0; i < crowd.size(); ++i) EXPECT_EQ(read[i], 1 - std::min(values[i] + (i % 3 ? 0 : 0.125), 0.75));
  }
}

TEST_F(Raid, AHostsModifierServesOneCellOrAll) {
  const Instance ruby = *world.add_modifiers(
      orc, {modifier(fire_resist, SW_ADD, 0.25, "Ruby"), modifier(fire_taken, SW_MULTIPLY, 0.5, "Ruby")});
  world.add_modifiers(orc, {modifier(resist, SW_ADD, 0.125, "Prism")});
  EXPECT_EQ(get(orc, fire_resist), 0.375);
  EXPECT_EQ(get(orc, cold_resist), 0.125);
  EXPECT_EQ(get(orc, fire_taken), 0.3125);
  EXPECT_EQ(*world.get(orc, taken, {rules.parameter(taken, "e")(fire)}), 0.3125);
  EXPECT_EQ((*world.inspect(ruby))->modifiers[0].member, fire_resist.id);

  const Entity copy = *world.load_entity(*world.save(orc));
  EXPECT_TRUE(get(copy, fire_taken) == 0.3125 && get(copy, cold_resist) == 0.125);
  world.remove(ruby);
  EXPECT_EQ(get(orc, fire_taken), 0.875);
}

TEST_F(Raid, ACellIsExplained) {
  world.set(orc, fire_resist, 0.5);
  world.apply(orc, ward);
  world.add_modifiers(orc, {modifier(fire_resist, SW_ADD, 0.25, "Ruby")});
  const sw_line* whole = *world.explain(orc, fire_resist);
  ASSERT_TRUE(whole);
  EXPECT_EQ(view(whole->shown), "75%");
  EXPECT_EQ(whole->before.low, 0.5);
  const sw_line* warded = first_line(whole, SW_LINE_MODIFIER);
  ASSERT_TRUE(warded && warded->next);
  EXPECT_TRUE(warded->id == ward.id && warded->applied && view(warded->shown) == "70%");
  EXPECT_TRUE(view(warded->next->label) == "Ruby" && view(warded->next->shown) == "95%");

  whole = *world.explain(orc, cold_resist);
  EXPECT_EQ(view(whole->shown), "0%");
  for (const sw_line* line = first_line(whole, SW_LINE_MODIFIER); line; line = line->next) EXPECT_FALSE(line->applied);
}

TEST_F(Raid, AnExplanationNamesTheCell) {
  const sw_line* whole = *world.explain(orc, fire_taken, {}, 2);
  ASSERT_TRUE(whole);
  EXPECT_EQ(whole->id, fire_taken.id);
  EXPECT_EQ(view(whole->label), "Taken (Fire)");
  const sw_line* reading = first_line(whole, SW_LINE_READING);
  while (reading && reading->id == 0) reading = reading->next;
  ASSERT_TRUE(reading);
  EXPECT_EQ(reading->id, fire_resist.id);
  EXPECT_EQ(view(reading->label), "Resist (Fire)");
}

TEST_F(Raid, WrongCallsOnCellsChangeNothing) {
  const Entity band = *world.create(party);
  const uint64_t before = hash();
  const Parameter element = rules.parameter(resist, "e"), circle = rules.parameter(slots, "circle");
  double value = 0;
  EXPECT_TRUE(fails(world.get(orc, resist), SW_INVALID, "`resist` needs a value for `e`"));
  EXPECT_TRUE(fails(world.get_many({orc}, resist, &value), SW_INVALID, "`resist`"));
  EXPECT_TRUE(fails(world.explain(orc, resist), SW_INVALID, "`resist`"));
  EXPECT_TRUE(fails(world.base(orc, resist), SW_INVALID, "such as `resist(fire)`"));
  EXPECT_TRUE(fails(world.bounds(orc, slots), SW_INVALID, "such as `slots(1)`"));
  EXPECT_TRUE(fails(world.watch(orc, resist), SW_INVALID, "`resist`"));
  EXPECT_TRUE(fails(world.get(orc, fire_resist, {element(cold)}), SW_INVALID));
  for (const double index : {3.0, 0.5, SW_NO_CHOICE})
    EXPECT_TRUE(fails(world.get(orc, resist, {element(index)}), SW_INVALID, "`e`"));
  for (const double index : {0.0, 4.0, 1.5})
    EXPECT_TRUE(fails(world.get(orc, slots, {circle(index)}), SW_FAULT, "`circle`"));
  EXPECT_TRUE(fails(world.set(orc, fire_taken, 1), SW_INVALID, "`taken(fire)` is computed"));
  EXPECT_TRUE(fails(world.set(orc, taken, 1), SW_INVALID, "`taken` is computed"));
  EXPECT_TRUE(fails(world.set(orc, resist, NAN), SW_INVALID));
  EXPECT_TRUE(fails(world.get(band, fire_resist), SW_INVALID, "has no `resist(fire)`"));
  EXPECT_TRUE(fails(world.set(band, resist, 1), SW_INVALID, "has no `resist`"));
  EXPECT_TRUE(fails(world.create(creature, {fire_resist(0), fire_resist(1)}), SW_INVALID, "repeats"));
  EXPECT_TRUE(fails(world.add_modifiers(orc, {modifier(first_slots, SW_ADD, 1, "")}), SW_INVALID, "slots(1)"));
  EXPECT_EQ(hash(), before);
}

}  // namespace
}  // namespace unit
