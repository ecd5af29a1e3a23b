// Tooltips, refusals as data, and what a buff bar shows.
#include "screens.h"

namespace unit {
namespace {

using Tooltips = Screens;

std::string words_of(const sw_line* tooltip) {
  std::string words;
  for (const sw_line* line = tooltip->children; line; line = line->next)
    words.append(view(line->text)).append(line->applied ? "\n" : " (no)\n");
  return words;
}

const sw_line* first_line(const sw_line* tooltip, sw_role role) {
  const sw_line* line = tooltip->children;
  while (line->role != role) line = line->next;
  return line;
}

TEST_F(Tooltips, ListWhatAnItemWouldDoAndLeaveTheWorldAlone) {
  const uint64_t hash = *world.hash();
  const sw_line* tooltip = *world.tooltip(hero, ruby, {power(0.12)});
  ASSERT_TRUE(tooltip) << world.error()->text.data;
  EXPECT_EQ(view(tooltip->label), "Ruby ring");
  EXPECT_FALSE(tooltip->applied);
  EXPECT_EQ(words_of(tooltip),
            "Power: 0.12\nNeeded: 18\nArmor bonus: 0\n"
            "+12% Damage (Spell)\n"
            "+30% Resist (Flame)\n"
            "×1.5 Damage when hp < 10 (no)\n"
            "+(2 * distance) Damage\n"
            "+2 to 12 Blow\n"
            "Requires strength >= 18 (no)\n"
            "Uses Ring finger\n"
            "Does not go with Frozen\n");
  const sw_line& line = *first_line(tooltip, SW_LINE_MODIFIER);
  EXPECT_EQ(line.id, damage.id);
  EXPECT_EQ(line.op, SW_INCREASE);
  EXPECT_EQ(line.amount.low, 0.12);
  EXPECT_EQ(sw_arg_value(line.context, line.context_count, tags.id), 1);
  EXPECT_EQ(line.next->id, rules.member("resist(fire)").id);
  EXPECT_TRUE(line.next->next->next->varies);
  EXPECT_EQ(view(first_line(tooltip, SW_LINE_REQUIREMENT)->why_not), "You are too weak");
  EXPECT_EQ(*world.hash(), hash);
}

TEST_F(Tooltips, GiveTheRangeOfWhatWouldBeDrawnWithNoEntity) {
  EXPECT_TRUE(contains(words_of(*world.tooltip({}, ruby)), "+8% to 15% Damage (Spell)\n"));
  EXPECT_EQ(words_of(*world.tooltip({}, rules.effect("curse"))), "Force: 10\n-10 Strength\n");
  EXPECT_EQ(words_of(*world.tooltip({}, rules.effect("band"))), "+5 Max hp\nUses Ring finger\n");
  EXPECT_EQ(words_of(*world.tooltip({}, rules.effect("banner"))),
            "+10% Resist (Cold) for Friends\nGives Cheered for Friends\n");
}

TEST(Tooltip, AnAuraTellsWhatItGivesAndToWhom) {
  const Rules rules = Rules::parse(R"(
input level = 3
stat speed = 10
link pals: many entity
effect rallied(bonus = 0) { speed += bonus }
effect banner(power = 2) { gives rallied(bonus = power * level) to pals where target.level > 5 }
effect mirror { gives rallied(bonus = target.level) to pals }
effect gas by entity { speed -= source.level })");
  World world(rules);
  const sw_line* const banner = first_line(*world.tooltip({}, rules.effect("banner")), SW_LINE_AURA);
  EXPECT_EQ(view(banner->text), "Gives Rallied for Pals when target.level > 5");
  EXPECT_EQ(words_of(banner), "+6 Speed\n");
  const sw_line* const mirror = first_line(*world.tooltip({}, rules.effect("mirror")), SW_LINE_AURA);
  EXPECT_TRUE(mirror->varies);
  EXPECT_EQ(view(mirror->text), "Gives rallied(bonus = target.level) for Pals");
  EXPECT_EQ(words_of(*world.tooltip({}, rules.effect("gas"))), "-3 Speed\n");
}

TEST(Explanation, ReadsDiceOnceAndUnthrown) {
  const Rules rules = Rules::parse("input weapon: dice = 2d6\nroll blow = weapon");
  World world(rules);
  const sw_line* const reading =
      (*world.explain(*world.create(rules.kind("entity")), rules.member("blow")))->children->children;
  EXPECT_EQ(view(reading->shown), "2d6");
  EXPECT_EQ(reading->next, nullptr);
}

TEST_F(Tooltips, FollowAnInstanceThroughItsPhases) {
  const Effect fury = rules.effect("fury");
  const Instance raging = *world.apply(hero, fury, {rules.parameter(fury, "stacks")(2)});
  const auto at_first = *world.inspect(raging);
  world.advance(0.5);
  world.send(hero, rules.event("stepped"));
  EXPECT_EQ(words_of(*world.tooltip(raging)),
            "+2 Strength during Rising\n-1 Strength during Fading (no)\n5.5 seconds left\nRising: 1.5 seconds\n"
            "Fading: 4 seconds\nLasts for 2 × Stepped\n");
  const auto now = *world.inspect(raging);
  const auto other = *world.inspect(put(hero, "frozen"));
  EXPECT_EQ(now->max_stacks, 5);
  EXPECT_EQ(now->charges, 2);
  EXPECT_EQ(now->phase_remaining, 3 * second / 2);
  EXPECT_EQ(at_first->charges, 3);
  EXPECT_EQ(other->max_stacks, -1);
  EXPECT_EQ(other->charges, -1);
  EXPECT_EQ(other->phase_remaining, SW_NEVER);
  EXPECT_EQ(static_cast<const sw_instance_info*>(now)->effect, fury.id);
}

TEST_F(Tooltips, RefusalsAreData) {
  const auto refusal = [&](statwright::Status status) {
    EXPECT_EQ(status.status, SW_REFUSED);
    return *world.error()->refusal;
  };
  EXPECT_EQ(view(refusal(world.apply(hero, ruby)).reason), "You are too weak");
  world.set(hero, strength, 18);
  const Instance ice = put(hero, "frozen");
  EXPECT_EQ(refusal(world.apply(hero, ruby)).instance, ice.handle);
  world.remove(ice);
  const Instance first = put(hero, "band");
  put(hero, "band");
  const sw_refusal full = refusal(world.apply(hero, ruby));
  EXPECT_EQ(full.kind, SW_REFUSAL_SLOT);
  EXPECT_EQ(full.effect, ruby.id);
  EXPECT_EQ(full.instance, first.handle);
  EXPECT_EQ(view(sw_describe(rules.get(), full.slot)->name), "finger");
  EXPECT_EQ(view(full.reason), "No room in Ring finger");
  EXPECT_TRUE(contains(words_of(*world.tooltip(hero, ruby)), "Uses Ring finger (no)\n"));
  const statwright::Action rest = rules.action("rest");
  EXPECT_EQ(view(refusal(world.call(rest, {rules.parameter(rest, "who")(hero)})).reason), "You cannot rest now");
}

TEST_F(Tooltips, APreviewCanIgnoreRequirements) {
  EXPECT_EQ(sw_ignore_requirements(world.get()), SW_INVALID);
  {
    const statwright::Preview what_if = world.preview();
    what_if.ignore_requirements();
    ASSERT_TRUE(world.apply(hero, ruby, {power(0.5)}).ok());
    EXPECT_EQ(*world.get(hero, damage, {tags(1)}), 153);
  }
  EXPECT_EQ(world.apply(hero, ruby).status, SW_REFUSED);
}

TEST_F(Tooltips, AnExplanationPrintsWithItsPlaces) {
  put(hero, "band");
  EXPECT_EQ(statwright::text_of(*world.explain(hero, rules.member("max_hp"))),
            "Max hp: 65  (rules.stat:6)\n"
            "  Base 6 * strength = 60\n"
            "    Strength: 10\n"
            "  Flat = 65\n"
            "    Band +5 = 65  (rules.stat:30)\n"
            "      armor_bonus: 5\n");
}

}  // namespace
}  // namespace unit
