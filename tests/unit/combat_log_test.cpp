// Notices of each change, with their causes.
#include <sstream>

#include "screens.h"

namespace unit {
namespace {

class CombatLog : public Screens {
 protected:
  [[nodiscard]] std::string name(sw_id id) const {
    return id ? std::string(view(sw_describe(sw_world_rules(world.get()), id)->name)) : "-";
  }
  [[nodiscard]] std::string who(sw_entity entity) const {
    return entity == hero.handle ? "hero" : (entity ? "orc" : "-");
  }

  std::string log() {
    std::ostringstream out;
    while (const sw_notice* notice = world.poll()) {
      out << std::string(2 * static_cast<size_t>(notice->depth), ' ') << who(notice->entity) << ' ' << name(notice->id);
      if (notice->kind == SW_NOTICE_STORED)
        out << ' ' << notice->before << '>' << notice->after << " asked " << notice->asked;
      if (notice->outcome) out << ' ' << notice->outcome->args[1].value;
      out << " by " << name(notice->cause) << " from " << who(notice->source) << '\n';
    }
    return out.str();
  }
};

TEST_F(CombatLog, TellsAHitAWardAndABurnApart) {
  world.set(hero, rules.member("shield"), 4);
  put(hero, "ward");
  put(hero, "burn", orc);
  world.subscribe(hp);
  world.subscribe(rules.member("shield"));
  hit(orc, hero, 10);
  world.advance(1);
  hit(orc, hero, 70);
  EXPECT_EQ(log(),
            "  hero shield 4>0 asked 0 by ward from orc\n"
            "hero hp 60>54 asked 54 by hit from orc\n"
            "hero hp 54>52 asked 52 by burn from orc\n"
            "hero hp 52>0 asked -18 by hit from orc\n");
}

TEST_F(CombatLog, TellsChangesThatCancelOut) {
  put(hero, "burn");
  put(hero, "regeneration");
  world.subscribe(hp);
  world.advance(1);
  EXPECT_EQ(log(), "hero hp 60>58 asked 58 by burn from -\nhero hp 58>60 asked 60 by regeneration from -\n");
}

TEST_F(CombatLog, TellsAHitBeforeItsReflection) {
  world.set(hero, rules.member("shield"), 4);
  put(hero, "thorns");
  put(hero, "ward");
  world.subscribe(hp);
  world.subscribe(rules.event("struck"));
  hit(orc, hero, 10);
  EXPECT_EQ(log(),
            "hero struck 6 by hit from orc\n"
            "  orc struck 3 by thorns from hero\n"
            "  orc hp 60>57 asked 57 by thorns from hero\n"
            "hero hp 60>54 asked 54 by hit from orc\n");
}

TEST_F(CombatLog, TellsOnlyWhatIsSubscribedToAndNothingThatWasUndone) {
  hit(orc, hero, 1);
  world.subscribe(hp);
  world.send(hero, rules.event("stepped"));
  {
    const statwright::Preview what_if = world.preview();
    hit(orc, hero, 5);
  }
  world.set(hero, strength, 5);
  EXPECT_EQ(log(), "hero hp 59>30 asked 59 by - from -\n");
  world.subscribe(hp, false);
  hit(orc, hero, 1);
  EXPECT_EQ(log(), "");
  EXPECT_EQ(world.subscribe(rules.member("max_hp")).status, SW_INVALID);
}

TEST_F(CombatLog, SubscriptionsAndIdsOutliveAReload) {
  world.subscribe(hp);
  ASSERT_TRUE(
      world.reload(edited_screens("input strength:", "pool mana in 0..5\ninput first = 1\ninput strength:")).ok());
  hit(orc, hero, 1);
  const sw_notice* notice = world.poll();
  ASSERT_TRUE(notice);
  EXPECT_EQ(notice->id, hp.id);
  EXPECT_EQ(notice->cause, rules.action("hit").id);
  EXPECT_EQ(*world.get(hero, hp), 59);
}

TEST_F(CombatLog, StartsAndEndsCarryTheirSourceAndUserData) {
  World told(rules, {.notices = SW_NOTICE_STARTED | SW_NOTICE_ENDED});
  const Entity victim = *told.create(rules.kind("entity"));
  const Entity caster = *told.create(rules.kind("entity"));
  told.set_user_data(caster, 7);
  told.set_user_data(*told.apply(victim, rules.effect("burn"), {}, caster), 99);
  told.advance(3);
  EXPECT_EQ(told.poll()->source, caster.handle);
  const sw_notice* ended = told.poll();
  EXPECT_EQ(ended->source, caster.handle);
  EXPECT_EQ(ended->source_user_data, 7U);
  EXPECT_EQ(ended->instance_user_data, 99U);
  EXPECT_EQ(*told.user_data(*told.apply(victim, rules.effect("burn"))), 0U);
}

TEST_F(CombatLog, AWatchComesBackWithItsEntity) {
  statwright::Snapshot snapshot;
  world.take(snapshot);
  world.watch(orc, hp);
  world.destroy(orc);
  world.watch(*world.create(rules.kind("entity")), hp);
  EXPECT_EQ(log(), "");
  world.restore(snapshot);
  world.set(orc, hp, 1);
  EXPECT_EQ(log(), "orc hp by - from -\n");
}

}  // namespace
}  // namespace unit
