// Entities, values, effects, events, time, notices and explanations.
#include "fixture.h"

namespace unit {
namespace {

using statwright::modifier;

TEST_F(Game, CreatesAndDestroys) {
  const Entity wolf = *world.create(rules.preset("wolf"), {owner(orc), hp(5)});
  const Entity knight = *world.create(hero, {strength(15)});
  EXPECT_EQ(get(wolf, max_hp), 12);
  EXPECT_EQ(get(wolf, hp), 5);
  EXPECT_EQ(*world.get<Entity>(wolf, owner), orc);
  EXPECT_EQ(get(knight, hp), 30);
  EXPECT_EQ(world.kind_of(knight), hero);
  EXPECT_LT(knight.handle, uint64_t{1} << 53);
  EXPECT_EQ(*world.entities(), (std::vector{orc, wolf, knight}));
  EXPECT_EQ(*world.entities(hero), std::vector{knight});

  EXPECT_TRUE(works(world.set_user_data(wolf, ~uint64_t{0})));
  EXPECT_EQ(*world.user_data(wolf), ~uint64_t{0});
  EXPECT_TRUE(works(world.destroy(orc)));
  EXPECT_FALSE(world.exists(orc));
  EXPECT_FALSE(world.kind_of(orc));
  EXPECT_FALSE(*world.get<Entity>(wolf, owner));
  EXPECT_EQ(world.error(), nullptr);
}

TEST_F(Game, ReadsAndWrites) {
  const Entity pet = *world.create(creature);
  EXPECT_TRUE(works(world.set(pet, owner, orc)));
  EXPECT_TRUE(works(world.set(world.world_entity(), depth, 5)));
  EXPECT_TRUE(works(world.set(orc, strength, 7)));
  world.apply(orc, rage);
  EXPECT_EQ(get(pet, loyalty), 11);
  EXPECT_EQ(get(orc, defense), 16);
  EXPECT_EQ(*world.base(orc, strength), 7);
  EXPECT_EQ(get(orc, hp), 14);
  EXPECT_EQ(world.bounds(orc, hp).value.high, 22);
  EXPECT_TRUE(std::isinf(world.bounds(orc, gold).value.high));
  EXPECT_EQ(get(orc, aim), 100);
  EXPECT_EQ(*world.get(orc, aim, {distance(4)}), 25);
  EXPECT_EQ(sw_get(world.get(), orc.handle, hp.id, nullptr), SW_OK);
}

TEST(WholeNumbers, ForgiveFloatNoiseAndStayInRange) {
  const Rules rules = Rules::parse("input x = 0");
  World world(rules);
  const auto holding = [&](double value) { return *world.create(rules.kind("entity"), {rules.member("x")(value)}); };
  const std::pair<double, int32_t> cases[] = {{100 * 1.15, 115}, {-100 * 1.15, -115}, {2.9, 2},
                                              {-2.9, -2},        {1e20, INT32_MAX},   {-1e20, INT32_MIN}};
  for (const auto& [value, whole] : cases) EXPECT_EQ(*world.get<int32_t>(holding(value), rules.member("x")), whole);
  EXPECT_EQ(*world.get<uint64_t>(holding(-1), rules.member("x")), 0U);
  EXPECT_EQ(*world.get<uint64_t>(holding(0x1p53 - 1), rules.member("x")), (uint64_t{1} << 53) - 1);
}

TEST(NewWorld, SaysWhyItCouldNotStart) {
  const auto status_of = [](const char* handler) {
    World world(Rules::parse(std::string("world { input x = 0; on start { ") + handler + " } }"),
                {.statement_budget = 100});
    return world.error() ? world.error()->status : SW_OK;
  };
  EXPECT_EQ(status_of("let y = x"), SW_OK);
  EXPECT_EQ(status_of("let y = 1 / x"), SW_FAULT);
  EXPECT_EQ(status_of("while x == 0 { let y = 1 }"), SW_BUDGET);
}

TEST(AWatch, HearsWhatALayerReadsOfTheWorld) {
  const Rules rules =
      Rules::parse("world { input k = 1 }; layer items: flat { each amount * world.k }; input x = 10 { layer items }");
  World world(rules);
  const Entity entity = *world.create(rules.kind("entity"));
  world.add_modifiers(entity, {modifier(rules.member("x"), SW_ADD, 5, "", rules.layer("items"))});
  world.watch(entity, rules.member("x"));
  ASSERT_FALSE(world.poll());
  world.set(world.world_entity(), rules.member("k"), 2);
  const sw_notice* notice = world.poll();
  ASSERT_TRUE(notice);
  EXPECT_EQ(notice->after, 20);
}

TEST_F(Game, CallsNoScenario) {
  const Rules waiting = modded("scenario nap { wait 5 seconds }");
  ASSERT_TRUE(works(world.reload(waiting)));
  EXPECT_TRUE(fails(world.call(waiting.action("nap")), SW_INVALID, "`nap` is a scenario"));
  EXPECT_EQ(sw_now(world.get()), 0);
}

TEST_F(Game, ListsAllOfASortForAnyOwner) { EXPECT_EQ(sw_list(rules.get(), SW_EVENT, SW_ANY, nullptr, 0), 1U); }

TEST_F(Game, ReadsAndWritesCrowds) {
  std::vector<Entity> crowd;
  std::vector<double> values;
  for (int i = 0; i < 100; ++i) {
    crowd.push_back(*world.create(i % 7 ? creature : hero));
    values.push_back(1 + i % 30);
  }
  ASSERT_TRUE(works(world.set_many(crowd, strength, values.data())));
  world.apply(crowd[40], helmet);
  ASSERT_TRUE(works(world.get_many(crowd, max_hp, values.data())));
  for (int i = 0; i < 100; ++i) EXPECT_EQ(values[i], 2 * (1 + i % 30) + (i == 40 ? 10 : 0)) << i;

  const uint64_t before = hash();
  values.assign(100, 3);
  values[99] = 31;
  EXPECT_TRUE(fails(world.set_many(crowd, strength, values.data()), SW_FAULT, "31"));
  values[99] = std::nan("7");
  EXPECT_TRUE(fails(world.set_many(crowd, share, values.data()), SW_INVALID));
  EXPECT_EQ(hash(), before);

  values.assign(100, static_cast<double>(orc.handle));
  ASSERT_TRUE(works(world.set_many(crowd, owner, values.data())));
  std::vector<double> owners(100);
  ASSERT_TRUE(works(world.get_many(crowd, owner, owners.data())));
  EXPECT_EQ(owners, values);
  world.destroy(crowd[50]);
  EXPECT_TRUE(fails(world.get_many(crowd, max_hp, values.data()), SW_STALE));
}

TEST_F(Game, RollsFollowTheSeed) {
  const auto rolls = [&](uint64_t seed) {
    world.reseed(seed);
    std::vector<double> drawn(60);
    for (double& value : drawn) value = *world.roll(orc, damage);
    return drawn;
  };
  const std::vector<double> first = rolls(1);
  EXPECT_EQ(*std::ranges::min_element(first), 11);
  EXPECT_EQ(*std::ranges::max_element(first), 16);
  EXPECT_EQ(rolls(1), first);
  EXPECT_NE(rolls(2), first);
  EXPECT_TRUE(fails(world.get(orc, damage), SW_INVALID, "roll"));
}

TEST_F(Game, AppliesInspectsAndRemoves) {
  const Entity snake = *world.create(creature);
  const Entity spider = *world.create(creature);
  const Instance bite = *world.apply(orc, poison, {potency(2), stacks(2)}, snake);
  const Instance sting = *world.apply(orc, poison, {}, spider);
  const Instance heat = *world.apply(orc, fever);
  const Instance cap = *world.apply(orc, helmet, {bonus(3)});
  world.advance(3.5);
  EXPECT_EQ(get(orc, hp), 18 - 2 * 2 - 1);
  EXPECT_EQ(*world.instances(orc), (std::vector{bite, sting, heat, cap}));
  EXPECT_EQ(*world.instances(orc, gear), std::vector{cap});

  const sw_instance_info info = **world.inspect(bite);
  EXPECT_TRUE(info.effect == poison.id && info.bearer == orc.handle && info.source == snake.handle && info.active);
  EXPECT_EQ(info.stacks, 2);
  EXPECT_EQ(info.elapsed, second * 7 / 2);
  EXPECT_EQ(info.remaining, second * 5 / 2);
  EXPECT_EQ((*world.inspect(cap))->remaining, SW_NEVER);
  EXPECT_EQ((*world.inspect(heat))->phase, rules.find<statwright::Phase>("peak", fever).id);

  EXPECT_TRUE(works(world.set(cap, bonus, 5)));
  EXPECT_TRUE(works(world.set(bite, stacks, 4)));
  EXPECT_TRUE(works(world.set_remaining(bite, second)));
  EXPECT_EQ(get(orc, max_hp), 2 * 7 + 5);
  EXPECT_EQ(*world.get(cap, bonus), 5);
  EXPECT_EQ(*world.get(bite, stacks), 4);
  EXPECT_EQ((*world.inspect(bite))->remaining, second);

  sw_instance first_only[2] = {};
  size_t count = 0;
  EXPECT_EQ(sw_list_instances(world.get(), orc.handle, SW_ANY, first_only, 1, &count), SW_OK);
  EXPECT_TRUE(count == 4 && first_only[0] == bite.handle && first_only[1] == 0);

  EXPECT_EQ(*world.remove_all(orc, statwright::any_effect, spider), 1U);
  EXPECT_EQ(*world.remove_all(orc, gear), 1U);
  EXPECT_TRUE(works(world.remove(heat)));
  EXPECT_EQ(*world.instances(orc), std::vector{bite});
}

TEST_F(Game, TellsARefusalFromACancellation) {
  world.apply(orc, helmet);
  EXPECT_TRUE(fails(world.apply(orc, helmet), SW_REFUSED, "head"));
  world.apply(orc, rules.effect("immune"));
  const auto cancelled = world.apply(orc, poison, {}, orc);
  EXPECT_TRUE(works(cancelled));
  EXPECT_FALSE(*cancelled);
}

TEST_F(Game, TheHostsModifiersStackWithTheRules) {
  world.apply(orc, helmet);
  const Instance loot =
      *world.add_modifiers(orc, {modifier(defense, SW_ADD, 10, "of the Bear", rules.layer("items")),
                                 modifier(max_hp, SW_INCREASE, 0.5, "Stout"), modifier(asleep, SW_SET, 1, "Drowsy")});
  EXPECT_EQ(get(orc, defense), (11 + 10 + 4 / 2.0) / 2);
  EXPECT_EQ(get(orc, max_hp), (20 + 10) * 1.5);

  const sw_instance_info& info = **world.inspect(loot);
  ASSERT_EQ(info.modifier_count, 3U);
  EXPECT_EQ(info.effect, 0U);
  EXPECT_STREQ(info.modifiers[1].label.data, "Stout");
  EXPECT_EQ(info.modifiers[1].layer, rules.layer("percent").id);
  const Entity twin = *world.create(creature);
  EXPECT_TRUE(works(world.add_modifiers(twin, {info.modifiers, info.modifier_count})));
  EXPECT_EQ(get(twin, max_hp), 30);

  const sw_line& line = *(*world.explain(orc, defense))->children->next->children;
  EXPECT_EQ(view(line.label), "of the Bear");
  EXPECT_EQ(line.instance, loot.handle);
  world.remove(loot);
  EXPECT_EQ(get(orc, defense), 15);
}

TEST_F(Game, EmitsEventsAndCallsActionsAndFunctions) {
  world.apply(orc, shield);
  const Parameter attacker = rules.parameter(struck, "attacker");
  const sw_outcome* blow = *world.send(orc, struck, {attacker(orc), amount(8)});
  ASSERT_TRUE(blow);
  EXPECT_EQ(sw_arg_value(blow->args, blow->count, amount.id), 4);
  EXPECT_EQ(sw_arg_value(blow->args, blow->count, attacker.id), static_cast<double>(orc.handle));
  EXPECT_FALSE(blow->cancelled);
  EXPECT_TRUE((*world.send(orc, struck, {amount(51)}))->cancelled);

  const statwright::Action summon = rules.action("summon");
  const Entity imp = *world.call<Entity>(summon, {rules.parameter(summon, "master")(orc)});
  EXPECT_EQ(*world.call(edge, {edge_d(orc), edge_a(imp)}), 4);
  EXPECT_EQ(*world.call(edge, {edge_a(orc), edge_d(imp), rules.parameter(edge, "bonus")(1)}), -3);
  const double dealt = *world.call(hit, {hitter(imp), target(orc)});
  EXPECT_TRUE(dealt >= 15 / 8.0 && dealt <= 20 / 8.0) << dealt;
  EXPECT_EQ(get(orc, hp), 20 - dealt);

  world.set(imp, asleep, true);
  EXPECT_TRUE(fails(world.call(hit, {hitter(imp), target(orc)}), SW_REFUSED, "the attacker is asleep"));
}

TEST_F(Game, TheClockIsExactAndCanBeResumed) {
  for (int frame = 0; frame < 600; ++frame) world.advance(1.0 / 60);
  EXPECT_EQ(world.now(), 10 * second);

  world = World(rules, {.firing_limit = 10});
  orc = *world.create(creature);
  world.apply(orc, rules.effect("tithe"));
  EXPECT_TRUE(fails(world.advance(25), SW_UNFINISHED));
  EXPECT_LT(world.now(), 25 * second);
  while (world.advance_ticks(25 * second - world.now()).status == SW_UNFINISHED) {
  }
  EXPECT_EQ(get(orc, gold), 25 * 6);
}

TEST_F(Game, QueuesNotices) {
  world.set_user_data(orc, 42);
  drain();
  const auto next = [&](sw_notice_kind kind, sw_id id) {
    const sw_notice* notice = world.poll();
    EXPECT_TRUE(notice && notice->kind == kind && notice->id == id)
        << "wanted " << kind << ", got " << (notice ? notice->kind : 0);
    return notice ? *notice : sw_notice{};
  };
  const Instance heat = *world.apply(orc, fever);
  world.advance(9);
  EXPECT_EQ(next(SW_NOTICE_STARTED, fever.id).instance, heat.handle);
  EXPECT_EQ(next(SW_NOTICE_PHASE, fever.id).time, 3 * second);
  EXPECT_EQ(next(SW_NOTICE_ENDED, fever.id).reason, SW_END_EXPIRED);

  world.send(orc, struck, {amount(3)});
  const sw_outcome* outcome = next(SW_NOTICE_EVENT, struck.id).outcome;
  ASSERT_TRUE(outcome);
  EXPECT_EQ(outcome->args[0].value, 3);

  world.apply(orc, poison, {}, orc);
  world.apply(orc, poison, {}, orc);
  world.destroy(orc);
  next(SW_NOTICE_STARTED, poison.id);
  EXPECT_EQ(next(SW_NOTICE_RENEWED, poison.id).after, 2);
  EXPECT_EQ(next(SW_NOTICE_ENDED, poison.id).reason, SW_END_DESTROYED);
  EXPECT_EQ(next(SW_NOTICE_DESTROYED, creature.id).user_data, 42U);
  EXPECT_EQ(world.poll(), nullptr);
}

TEST_F(Game, AWatchSumsUpWhatHappenedSinceTheLastPoll) {
  const Entity pet = *world.create(creature, {owner(orc)});
  drain();
  EXPECT_TRUE(works(world.watch(pet, loyalty)));
  world.set(orc, strength, 11);
  world.set(orc, strength, 12);
  const sw_notice* notice = world.poll();
  ASSERT_TRUE(notice);
  EXPECT_TRUE(notice->kind == SW_NOTICE_CHANGED && notice->id == loyalty.id && notice->entity == pet.handle);
  EXPECT_TRUE(notice->before == 10 && notice->after == 12);
  EXPECT_EQ(world.poll(), nullptr);

  world.set(orc, strength, 1);
  world.set(orc, strength, 12);
  EXPECT_EQ(world.poll(), nullptr);
  EXPECT_TRUE(works(world.unwatch(pet, loyalty)));
  world.set(orc, strength, 5);
  EXPECT_EQ(world.poll(), nullptr);
}

TEST_F(Game, AFailedTimerIsANoticeAndAFullQueueSaysSo) {
  world = World(rules, {.notices = SW_NOTICE_CREATED, .notice_capacity = 4});
  orc = *world.create(creature, {share(0)});
  world.apply(orc, rules.effect("tithe"));
  drain();
  EXPECT_TRUE(works(world.advance(1.5)));
  const sw_notice* notice = world.poll();
  ASSERT_TRUE(notice && notice->fault);
  EXPECT_TRUE(contains(view(notice->fault->text), "6 / share"));
  EXPECT_EQ(notice->entity, orc.handle);
  drain();

  for (int i = 0; i < 7; ++i) world.create(creature);
  for (int i = 0; i < 4; ++i) EXPECT_EQ(world.poll()->kind, SW_NOTICE_CREATED);
  notice = world.poll();
  ASSERT_TRUE(notice);
  EXPECT_TRUE(notice->kind == SW_NOTICE_OVERFLOW && notice->after == 3);
  EXPECT_EQ(world.poll(), nullptr);
}

TEST_F(Game, AFailedTimerClipsNobodyElsesPool) {
  const Rules swapping = modded(R"(
    effect drop for creature { every 1 second { remove helmet } }
    effect fetch for creature { every 1 second { apply helmet } }
    effect slip for creature { every 1 second { share = 0 }; whenever portion > 100 { } })");
  for (const bool fails_in_settling : {false, true}) {
    World other(swapping);
    const Entity victim =
        *other.create(swapping.kind("creature"), {swapping.member("share")(fails_in_settling ? 1 : 0)});
    ASSERT_TRUE(other.apply(victim, swapping.effect(fails_in_settling ? "slip" : "tithe")).ok());
    const Entity bystander = *other.create(swapping.kind("creature"));
    for (const char* effect : {"helmet", "drop", "fetch"}) other.apply(bystander, swapping.effect(effect));
    other.set(bystander, swapping.member("hp"), 30);
    ASSERT_TRUE(other.advance(1).ok());
    const sw_notice* notice = other.poll();
    ASSERT_TRUE(notice && notice->fault && notice->entity == victim.handle);
    EXPECT_EQ(other.poll(), nullptr);
    // To find which firing it cannot settle after, the world has to settle after each.
    EXPECT_EQ(*other.get(bystander, swapping.member("hp")), fails_in_settling ? 20 : 30);
  }
}

TEST_F(Game, Explains) {
  world.apply(orc, helmet, {bonus(3)});
  world.apply(orc, rage);
  world.advance(4);
  const uint64_t before = hash();
  const sw_line* whole = *world.explain(orc, defense, {}, 2);
  ASSERT_TRUE(whole);
  EXPECT_EQ(view(whole->shown), "19");

  const sw_line& base = *whole->children;
  EXPECT_EQ(view(base.formula), "strength + world.depth");
  EXPECT_EQ(base.after.low, 15);
  const sw_line& might = *base.children;
  EXPECT_TRUE(might.role == SW_LINE_READING && might.id == strength.id && might.after.low == 14);
  const sw_line& raging = *might.children->next->children;
  EXPECT_EQ(view(raging.label), "Battle rage");
  EXPECT_EQ(raging.remaining, 6 * second);

  const sw_line& items = *base.next;
  EXPECT_TRUE(items.role == SW_LINE_LAYER && items.id == rules.layer("items").id);
  const sw_line& cap = *items.children;
  EXPECT_TRUE(cap.role == SW_LINE_MODIFIER && cap.id == helmet.id && cap.op == SW_ADD && cap.rank == 0);
  EXPECT_TRUE(cap.before.low == 15 && cap.amount.low == 4 && cap.counted.low == 4 && cap.after.low == 19);
  EXPECT_EQ(view(cap.parameters), "bonus = 3");

  const sw_line& sleep = *items.next;
  EXPECT_TRUE(sleep.role == SW_LINE_STEP && !sleep.applied && !sleep.next);
  EXPECT_EQ(view(sleep.condition), "asleep");
  EXPECT_NE(view(sleep.why_not), "");

  EXPECT_EQ(view((*world.explain(orc, damage))->shown), "15 to 20");
  EXPECT_EQ(view((*world.explain(orc, aim, {distance(8)}))->shown), "12.5");
  EXPECT_EQ(hash(), before);
}

}  // namespace
}  // namespace unit
