// Wrong calls: each gets the right status and a message, and changes nothing.
#include <functional>
#include <limits>

#include "fixture.h"

namespace unit {
namespace {

class Misuse : public Game {
 protected:
  void TearDown() override { EXPECT_EQ(hash(), untouched); }

  Entity ghost = *world.create(creature);
  Instance old_rage = *world.apply(ghost, rage);
  bool destroyed = world.destroy(ghost).ok();
  Entity heir = *world.create(creature);  // Takes the ghost's place in memory.
  Instance cap = *world.apply(orc, helmet);
  uint64_t untouched = hash();
};

TEST_F(Misuse, AnEntityThatIsGoneOrNeverWas) {
  double value = 5;
  for (const Entity gone : {ghost, Entity{}, Entity{cap.handle}, Entity{12345}, Entity{SW_ANY}, Entity{~uint64_t{0}}}) {
    SCOPED_TRACE(gone.handle);
    const std::vector<std::function<statwright::Status()>> calls = {
        [&] { return world.destroy(gone); },
        [&] { return world.set_user_data(gone.handle == cap.handle ? ghost : gone, 1); },
        [&] { return world.user_data(gone.handle == cap.handle ? ghost : gone); },
        [&] { return world.get(gone, hp); },
        [&] { return world.get(gone, aim, {distance(2)}); },
        [&] { return world.base(gone, strength); },
        [&] { return world.bounds(gone, hp); },
        [&] { return world.roll(gone, damage); },
        [&] { return world.set(gone, hp, 1); },
        [&] { return world.get_many({gone}, hp, &value); },
        [&] { return world.set_many({gone}, hp, &value); },
        [&] { return world.explain(gone, hp); },
        [&] { return world.apply(gone, rage); },
        [&] { return world.add_modifiers(gone, {statwright::modifier(max_hp, SW_ADD, 1, "")}); },
        [&] { return world.remove_all(gone, gear); },
        [&] { return world.instances(gone); },
        [&] { return world.send(gone, struck); },
        [&] { return world.watch(gone, hp); },
        [&] { return world.save(gone); }};
    for (size_t i = 0; i < calls.size(); ++i) EXPECT_TRUE(fails(calls[i](), SW_STALE)) << "call " << i;
    EXPECT_FALSE(world.kind_of(gone));
  }
  EXPECT_TRUE(fails(world.set(orc, owner, ghost), SW_STALE));
  EXPECT_TRUE(fails(world.create(creature, {owner(ghost)}), SW_STALE));
  EXPECT_TRUE(fails(world.apply(orc, poison, {}, ghost), SW_STALE));
  EXPECT_TRUE(fails(world.call(hit, {hitter(ghost), target(orc)}), SW_STALE));
  EXPECT_TRUE(fails(world.call(edge, {edge_a(ghost), edge_d(orc)}), SW_STALE));
  EXPECT_TRUE(fails(world.remove_all(orc, gear, Entity{}), SW_STALE, "SW_ANY"));
}

TEST_F(Misuse, AnInstanceThatIsGoneOrNeverWas) {
  for (const Instance gone : {old_rage, Instance{}, Instance{orc.handle}, Instance{~uint64_t{0}}}) {
    EXPECT_TRUE(fails(world.remove(gone), SW_STALE));
    EXPECT_TRUE(fails(world.inspect(gone), SW_STALE));
    EXPECT_TRUE(fails(world.get(gone, bonus), SW_STALE));
    EXPECT_TRUE(fails(world.get(gone, stacks), SW_STALE));
    EXPECT_TRUE(fails(world.set(gone, bonus, 1), SW_STALE));
    EXPECT_TRUE(fails(world.set_remaining(gone, 1), SW_STALE));
  }
}

TEST_F(Misuse, AWrongId) {
  EXPECT_TRUE(fails(world.get(orc, rules.member("typo")), SW_INVALID, "the id is 0"));
  EXPECT_TRUE(fails(world.remove_all(orc, rules.effect("typo")), SW_INVALID, "the id is 0"));
  EXPECT_TRUE(fails(world.get(orc, Member{rage.id}), SW_INVALID, "`rage` is an effect"));
  EXPECT_TRUE(fails(world.get(orc, Rules::parse("input a = 1").member("a")), SW_INVALID, "not one of these rules"));
  EXPECT_TRUE(fails(world.get(orc, rules.member("level")), SW_INVALID, "level"));
  EXPECT_TRUE(fails(world.get(cap, potency), SW_INVALID, "potency"));
  EXPECT_TRUE(fails(world.set(orc, max_hp, 1), SW_INVALID, "max_hp"));
  EXPECT_TRUE(fails(world.bounds(orc, strength), SW_INVALID, "strength"));
  EXPECT_TRUE(fails(world.watch(orc, damage), SW_INVALID, "damage"));
  EXPECT_TRUE(fails(world.apply(orc, gear), SW_INVALID, "gear"));
  EXPECT_TRUE(fails(world.create(rules.kind("world")), SW_INVALID));
  EXPECT_TRUE(fails(world.create(statwright::Kind{hp.id}), SW_INVALID, "a kind or a preset"));
  EXPECT_TRUE(fails(world.destroy(world.world_entity()), SW_INVALID));
  EXPECT_TRUE(fails(world.call(statwright::Action{struck.id}), SW_INVALID, "`struck` is an event"));
}

TEST_F(Misuse, AWrongArgument) {
  EXPECT_TRUE(fails(world.send(orc, struck, {hitter(orc)}), SW_INVALID, "`a` is a parameter of `hit`"));
  EXPECT_TRUE(fails(world.apply(heir, helmet, {potency(1)}), SW_INVALID, "potency"));
  EXPECT_TRUE(fails(world.apply(heir, helmet, {amount(1)}), SW_INVALID, "amount"));
  EXPECT_TRUE(fails(world.apply(heir, helmet, {bonus(1), bonus(2)}), SW_INVALID, "argument 2"));
  EXPECT_TRUE(fails(world.apply(heir, helmet, {bonus(51)}), SW_FAULT, "51"));
  EXPECT_TRUE(fails(world.apply(heir, poison), SW_REFUSED, "source"));
  EXPECT_TRUE(fails(world.create(creature, {max_hp(3)}), SW_INVALID, "max_hp"));
  EXPECT_TRUE(fails(world.create(creature, {bonus(3)}), SW_INVALID, "bonus"));
  EXPECT_TRUE(fails(world.get(orc, hp, {distance(3)}), SW_INVALID, "distance"));
  EXPECT_TRUE(fails(world.call(hit, {hitter(orc)}), SW_INVALID, "`d`"));
  EXPECT_TRUE(fails(world.call(edge, {edge_a(orc)}), SW_INVALID, "`d`"));
  EXPECT_TRUE(fails(world.call(edge, {edge_a(orc), edge_a(orc)}), SW_INVALID, "twice"));
  EXPECT_TRUE(fails(world.call(edge, {edge_a(orc), edge_d(cap)}), SW_INVALID, "`d`"));
  EXPECT_TRUE(fails(world.call(hit, {hitter(orc), target(world.world_entity())}), SW_INVALID, "`d`"));
  EXPECT_TRUE(fails(world.explain(orc, hp, {}, 0), SW_INVALID, "depth"));
}

TEST_F(Misuse, AWrongValue) {
  for (const double odd : {std::nan(""), std::nan("1"), -std::numeric_limits<double>::infinity()}) {
    EXPECT_TRUE(fails(world.set(orc, share, odd), SW_INVALID, "share"));
    EXPECT_TRUE(fails(world.set(orc, hp, odd), SW_INVALID, "hp"));
    EXPECT_TRUE(fails(world.set(orc, owner, odd), SW_INVALID, "owner"));
    EXPECT_TRUE(fails(world.set(cap, bonus, odd), SW_INVALID, "bonus"));
    EXPECT_TRUE(fails(world.get(orc, aim, {distance(odd)}), SW_INVALID, "distance"));
    EXPECT_TRUE(fails(world.add_modifiers(orc, {statwright::modifier(max_hp, SW_ADD, odd, "")}), SW_INVALID));
    EXPECT_TRUE(fails(world.advance(odd), SW_INVALID));
  }
  EXPECT_TRUE(fails(world.set(orc, strength, 1.5), SW_FAULT, "1.5"));
  EXPECT_TRUE(fails(world.set(orc, asleep, 2), SW_INVALID, "asleep"));
  EXPECT_TRUE(fails(world.set(orc, rules.member("mood"), 2), SW_INVALID, "mood"));
  EXPECT_TRUE(fails(world.set(orc, rules.member("resists"), 8), SW_INVALID, "resists"));
  EXPECT_TRUE(fails(world.set(orc, owner, 0.5), SW_INVALID, "not a handle"));
  EXPECT_TRUE(fails(world.advance_ticks(SW_NEVER), SW_INVALID));
  EXPECT_TRUE(fails(world.set_remaining(cap, -1), SW_INVALID));
  EXPECT_TRUE(fails({sw_load(world.get(), sw_str(""), 8)}, SW_INVALID, "flags"));
}

TEST_F(Misuse, AWrongModifier) {
  const auto add = [&](const sw_modifier& bad) {
    return world.add_modifiers(orc, {statwright::modifier(max_hp, SW_ADD, 1, "fine"), bad});
  };
  EXPECT_TRUE(fails(add(statwright::modifier(hp, SW_ADD, 1, "")), SW_INVALID, "hp"));
  EXPECT_TRUE(fails(add(statwright::modifier(rules.member("level"), SW_ADD, 1, "")), SW_INVALID, "level"));
  EXPECT_TRUE(fails(add(statwright::modifier(max_hp, 10, 1, "")), SW_INVALID, "operator"));
  EXPECT_TRUE(fails(add(statwright::modifier(max_hp, SW_DIVIDE, 0, "")), SW_INVALID));
  EXPECT_TRUE(fails(add(statwright::modifier(max_hp, SW_ADD, 1, "", rules.layer("items"))), SW_INVALID, "items"));
  EXPECT_TRUE(fails(add(statwright::modifier(max_hp, SW_ADD, 1, "", rules.layer("typo"))), SW_INVALID, "the id is 0"));
  EXPECT_TRUE(fails(add(statwright::modifier(defense, SW_MULTIPLY, 2, "", rules.layer("items"))), SW_INVALID, "items"));
  EXPECT_TRUE(fails(add(statwright::modifier(asleep, SW_ADD, 1, "")), SW_INVALID, "`+=`"));
  EXPECT_TRUE(fails(add(statwright::modifier(max_hp, SW_ADD, 1, std::string(5000, 'x'))), SW_INVALID, "label"));
}

TEST_F(Misuse, ANullPointer) {
  sw_world* const raw = world.get();
  double value = 5;
  EXPECT_EQ(sw_get(nullptr, orc.handle, hp.id, &value), SW_INVALID);
  EXPECT_EQ(value, 0);
  EXPECT_EQ(sw_advance(nullptr, 1), SW_INVALID);
  EXPECT_EQ(sw_error(nullptr)->status, SW_INVALID);
  EXPECT_EQ(sw_poll(nullptr), nullptr);
  EXPECT_FALSE(sw_rules_about(nullptr)->ok);
  EXPECT_EQ(World(Rules()).error()->status, SW_INVALID);
  EXPECT_TRUE(fails({sw_create(raw, creature.id, nullptr, 1, nullptr)}, SW_INVALID, "null"));
  EXPECT_TRUE(fails({sw_get_many(raw, nullptr, 1, hp.id, &value)}, SW_INVALID, "null"));
  EXPECT_TRUE(fails({sw_set_many(raw, &orc.handle, 1, hp.id, nullptr)}, SW_INVALID, "null"));
  EXPECT_TRUE(fails({sw_add_modifiers(raw, orc.handle, nullptr, 1, 0, nullptr)}, SW_INVALID, "null"));
  EXPECT_TRUE(fails({sw_take_snapshot(raw, nullptr)}, SW_INVALID, "null"));
  EXPECT_TRUE(fails({sw_reload(raw, nullptr, 0)}, SW_INVALID, "null"));
  EXPECT_TRUE(fails({sw_load(raw, {nullptr, 9}, 0)}, SW_BAD_SAVE));
  sw_world_free(nullptr);
  sw_rules_release(nullptr);
  sw_snapshot_free(nullptr);
}

TEST_F(Misuse, AScopeOutOfOrder) {
  sw_world* const raw = world.get();
  EXPECT_TRUE(fails({sw_end_batch(raw)}, SW_INVALID));
  EXPECT_TRUE(fails({sw_cancel_batch(raw)}, SW_INVALID));
  EXPECT_TRUE(fails({sw_end_preview(raw)}, SW_INVALID));
  statwright::Snapshot snapshot;
  world.take(snapshot);
  const std::string save = *world.save();

  const auto preview = world.preview();
  EXPECT_TRUE(fails({sw_end_batch(raw)}, SW_INVALID));
  EXPECT_TRUE(fails(world.take(snapshot), SW_INVALID));
  EXPECT_TRUE(fails(world.restore(snapshot), SW_INVALID));
  EXPECT_TRUE(fails(world.save(), SW_INVALID));
  EXPECT_TRUE(fails(world.load(save), SW_INVALID));
  EXPECT_TRUE(fails(world.reload(rules), SW_INVALID));
  const auto batch = world.batch();
  EXPECT_TRUE(fails({sw_end_preview(raw)}, SW_INVALID));
}

TEST_F(Game, AFaultOrAnEndlessLoopLeavesTheWorldUsable) {
  world = World(rules, {.statement_budget = 1000});
  orc = *world.create(creature, {share(0)});
  const uint64_t before = hash();
  EXPECT_TRUE(fails(world.get(orc, portion), SW_FAULT, "12 / share"));
  EXPECT_EQ(view(world.error()->file), "tests/unit/game.stat");
  const statwright::Action toil = rules.action("toil");
  EXPECT_TRUE(fails(world.call(toil, {rules.parameter(toil, "c")(orc)}), SW_BUDGET));
  EXPECT_EQ(hash(), before);
  world.set(orc, share, 4);
  EXPECT_EQ(get(orc, portion), 3);
}

}  // namespace
}  // namespace unit
