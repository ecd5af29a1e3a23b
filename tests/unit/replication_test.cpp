// A server and its clients. The oracle compares their values in generated games; these are the cases with a story.
#include <map>
#include <sstream>

#include "player.h"

namespace unit {
namespace {

using statwright::Client;

constexpr const char* duel_rules = R"(
input strength = 10
input gold = 0
link mentor: entity
link pets: many entity
stat pack_strength = sum(p in pets: p.strength)
stat max_hp = 6 * strength
stat wealth = 2 * gold
stat skill = if mentor then mentor.strength else 0
pool hp in 0..max_hp
input deaths = 0
whenever hp == 0 { deaths += 1 }
effect burn "Burn" { lasts 3 seconds; every 1 second { hp -= 1 } }
input luck = 10
fn worth(e: entity) = e.wealth + e.luck
fn mentors_worth(e: entity) = worth(e.mentor)
effect greed { let hoard = gold + 1; active when gold > 5; luck += hoard }
effect bribed(price = gold) { luck -= price / 7 }
input loot = 0
stat envy = if mentor then mentor.loot else 0
effect haste { lasts 5 seconds }
action hasten(d: entity) { apply haste to d }
action slay(d: entity) { destroy d }
action train(d: entity) { d.strength += 1 }
kind wisp { input glow = 1 }
action hit(d: entity, amount) { d.hp -= amount }
action gamble(d: entity) { d.hp -= 1d1000 / 100 }
action ignite(d: entity) { apply burn to d; let light = wisp() }
)";

class Replication : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(rules.ok()) << rules.about().report.data;
    server.subscribe(client, hp);
    server.show(client, hero, SW_OWNED);
    server.show(client, orc);
    exchange();
    news();
  }

  std::string update() { return std::string(*server.write_update(client)); }
  void deliver(const std::string& bytes) { ASSERT_TRUE(replica.read_update(bytes).ok()) << replica.error()->text.data; }
  void reply() { ASSERT_TRUE(server.read_reply(client, *replica.write_reply()).ok()) << server.error()->text.data; }
  void exchange() {
    deliver(update());
    reply();
  }

  std::string news() {
    std::ostringstream out;
    while (const sw_notice* notice = replica.poll()) {
      const std::map<sw_notice_kind, const char*> words{
          {SW_NOTICE_STORED, "stored"},     {SW_NOTICE_STARTED, "started"},     {SW_NOTICE_ENDED, "ended"},
          {SW_NOTICE_CREATED, "came"},      {SW_NOTICE_DESTROYED, "went"},      {SW_NOTICE_CHANGED, "changed"},
          {SW_NOTICE_ANSWERED, "answered"}, {SW_NOTICE_CORRECTED, "corrected"}, {SW_NOTICE_RETRACTED, "retracted"},
          {SW_NOTICE_OVERFLOW, "lost"}};
      out << words.at(notice->kind) << ' ' << notice->after << "; ";
    }
    return out.str();
  }

  std::vector<sw_arg> blow(Entity on, double amount) const {
    return {rules.parameter(hit, "d")(on), rules.parameter(hit, "amount")(amount)};
  }
  statwright::Status predict_on_orc(const char* action) {
    return replica.predict(rules.action(action), {rules.parameter(rules.action(action), "d")(orc)});
  }

  Rules rules = Rules::parse(duel_rules);
  Member hp = rules.member("hp"), gold = rules.member("gold"), strength = rules.member("strength"),
         max_hp = rules.member("max_hp");
  statwright::Action hit = rules.action("hit");
  World server{rules, {.seed = 1}};
  World replica{rules, {.replica = true}};
  Entity hero = *server.create(rules.kind("entity")), orc = *server.create(rules.kind("entity"));
  Client client = *server.add_client(SW_NOTICE_STARTED | SW_NOTICE_ENDED);
};

TEST_F(Replication, AReplicaCountsTimeDownAndRunsNoHandler) {
  const Instance burning = *server.apply(orc, rules.effect("burn"), {}, hero);
  exchange();
  EXPECT_EQ((*replica.inspect(burning))->source, hero.handle);
  replica.advance(2);
  EXPECT_EQ((*replica.inspect(burning))->remaining, second);
  EXPECT_EQ(*replica.get(orc, hp), 60);
  server.advance(3);
  exchange();
  EXPECT_FALSE(replica.exists(burning));
  EXPECT_EQ(news(), "started 1; stored 59; stored 58; stored 57; ended 0; ");
  EXPECT_FALSE(server.poll()) << "the server's own host has asked for none";
}

TEST_F(Replication, OnlyAPreviewMayChangeAReplica) {
  EXPECT_EQ(replica.set(orc, hp, 1).status, SW_INVALID);
  EXPECT_EQ(replica.destroy(orc).status, SW_INVALID);
  EXPECT_EQ(replica.call(hit, blow(orc, 1)).status, SW_INVALID);
  EXPECT_EQ(replica.save().status, SW_INVALID);
  {
    const statwright::Preview what_if = replica.preview();
    replica.set(hero, strength, 5);
    EXPECT_EQ(*replica.get(hero, hp), 30);
  }
  EXPECT_EQ(*replica.get(hero, hp), 60);
}

TEST_F(Replication, LostLateAndRepeatedUpdatesTellEachHitOnce) {
  std::vector<std::string> updates;
  for (int i = 0; i < 4; ++i) {
    server.call(hit, blow(orc, 1));
    updates.push_back(update());
  }
  for (const size_t i : {1, 0, 1, 3, 2, 3}) deliver(updates[i]);
  EXPECT_EQ(news(), "stored 59; stored 58; stored 57; stored 56; ");
  reply();
  server.advance(1.0 / 60);
  EXPECT_LT(update().size(), 16U);
}

TEST_F(Replication, ASecretAndWhatRestsOnItGoOnlyToTheOwner) {
  server.share(gold, SW_TO_OWNER);
  server.subscribe(client, gold);
  server.set(hero, gold, 7);
  server.set(orc, gold, 0.123456);
  const std::string bytes = update();
  const double secret = 0.123456;
  EXPECT_EQ(bytes.find(std::string(reinterpret_cast<const char*>(&secret), sizeof secret)), std::string::npos);
  deliver(bytes);
  EXPECT_EQ(news(), "stored 7; ");
  EXPECT_EQ(*replica.get(hero, rules.member("wealth")), 14);
  EXPECT_EQ(replica.get(orc, gold).status, SW_HIDDEN);
  EXPECT_EQ(replica.get(orc, rules.member("wealth")).status, SW_HIDDEN);
}

TEST_F(Replication, NothingIsWorkedOutFromASecretsDefault) {
  const auto greed = rules.effect("greed"), bribed = rules.effect("bribed");
  const auto worth = rules.function("worth"), mentors_worth = rules.function("mentors_worth");
  server.share(gold, SW_TO_OWNER);
  server.set(hero, gold, 7);
  server.set(orc, gold, 14);
  server.set(hero, rules.member("mentor"), orc);
  const auto heros = *server.apply(hero, greed), orcs = *server.apply(orc, greed), bribe = *server.apply(orc, bribed);
  exchange();

  EXPECT_EQ(*replica.call(worth, {rules.parameter(worth, "e")(hero)}), 14 + 10 + 8);
  EXPECT_EQ(replica.call(worth, {rules.parameter(worth, "e")(orc)}).status, SW_HIDDEN);
  EXPECT_EQ(replica.call(mentors_worth, {rules.parameter(mentors_worth, "e")(hero)}).status, SW_HIDDEN);
  EXPECT_EQ(*replica.get(heros, rules.parameter(greed, "hoard")), 8);
  EXPECT_EQ(replica.get(orcs, rules.parameter(greed, "hoard")).status, SW_HIDDEN);
  EXPECT_TRUE(replica.inspect(heros).value->active);
  EXPECT_TRUE(replica.inspect(orcs).value->rests_on_secret);
  EXPECT_TRUE(replica.tooltip(heros).ok());
  EXPECT_EQ(replica.tooltip(orcs).status, SW_HIDDEN);

  // What was worked out when it landed has been sent.
  EXPECT_FALSE(replica.inspect(bribe).value->rests_on_secret);
  EXPECT_TRUE(replica.tooltip(bribe).ok());
  EXPECT_EQ(replica.tooltip(orc, bribed).status, SW_HIDDEN);
}

TEST_F(Replication, OwningOneEntityTellsNothingOfAnothersSecrets) {
  const Member loot = rules.member("loot");
  server.share(loot, SW_TO_OWNER);
  server.set(orc, loot, 777);
  server.set(hero, rules.member("mentor"), orc);
  const sw_modifier find{loot.id, SW_ADD, 5, sw_str("Loot"), SW_STANDARD_LAYER, 0};
  const Instance mine = *server.add_modifiers(hero, {&find, 1}), theirs = *server.add_modifiers(orc, {&find, 1});
  exchange();
  EXPECT_EQ(replica.get(hero, rules.member("envy")).status, SW_HIDDEN);
  EXPECT_TRUE(replica.exists(mine));
  EXPECT_FALSE(replica.exists(theirs));
  server.share(rules.member("envy"), SW_TO_OWNER);
  exchange();
  EXPECT_EQ(*replica.get(hero, rules.member("envy")), 782);
}

TEST_F(Replication, WhatWasHiddenStaysSoThroughASnapshotAndALoad) {
  server.show(client, statwright::any_entity);
  server.show(client, orc, SW_UNSEEN);
  statwright::Snapshot before;
  server.take(before);
  server.destroy(orc);
  server.show(client, *server.create(rules.kind("entity")));
  server.restore(before);
  exchange();
  EXPECT_TRUE(replica.exists(hero));
  EXPECT_FALSE(replica.exists(orc));

  server.load(std::string(*server.save()));
  exchange();
  EXPECT_TRUE(replica.entities().value.empty());
}

TEST_F(Replication, AClientHearsOfWhatHappenedInItsSight) {
  server.set(orc, hp, 50);
  server.show(client, orc, SW_UNSEEN);
  server.set(orc, hp, 40);
  exchange();
  EXPECT_EQ(news(), "stored 50; went 0; ");
  server.set(orc, hp, 30);
  server.show(client, orc);
  server.set(orc, hp, 20);
  exchange();
  EXPECT_EQ(news(), "came 0; stored 20; ");

  server.show(client, statwright::any_entity);
  const Entity spy = *server.create(rules.kind("entity"));
  server.set(spy, hp, 10);
  server.show(client, orc, SW_OWNED);
  server.show(client, spy, SW_UNSEEN);
  exchange();
  EXPECT_EQ(news(), "");
}

TEST_F(Replication, ADeathIsToldInAnUpdateThatHoldsEverything) {
  server.destroy(orc);
  server.share(gold, SW_TO_OWNER);
  exchange();
  EXPECT_EQ(replica.poll()->reason, SW_END_DESTROYED);
}

TEST_F(Replication, PredictionsOfTimedEffectsSurviveManyReplays) {
  server.apply(hero, rules.effect("haste"));
  predict_on_orc("ignite");
  deliver(update());
  predict_on_orc("hasten");
  for (int i = 0; i < 50; ++i) deliver(update());
  EXPECT_EQ(replica.instances(orc).value.size(), 2U);
}

TEST_F(Replication, AWatchOutlivesADeathThatWasOnlyPredicted) {
  replica.watch(orc, max_hp);
  news();
  predict_on_orc("slay");
  news();
  reply();
  server.answer(client, false);
  exchange();
  news();
  server.set(orc, strength, 20);
  exchange();
  EXPECT_EQ(news(), "changed 120; ");
}

TEST_F(Replication, APredictionKeepsTheBoundsThatItWasTold) {
  server.share(strength, SW_TO_NOBODY);
  server.set(orc, strength, 50);
  server.set(orc, hp, 200);
  exchange();
  predict_on_orc("train");
  EXPECT_EQ(*replica.get(orc, hp), 200);
}

TEST_F(Replication, ARequestThatHasTimedOutIsNotCarriedOutLater) {
  predict_on_orc("slay");
  for (int i = 0; i < 302; ++i) exchange();
  EXPECT_EQ(*server.next_request(client), nullptr);
}

TEST_F(Replication, ANewReplicaCanTakeAnOldOnesPlace) {
  replica.ask(hit, blow(orc, 5));
  exchange();
  server.answer(client, true);
  exchange();
  replica = World(rules, {.replica = true});
  exchange();
  exchange();
  EXPECT_EQ(*replica.get(orc, hp), 55);
  replica.ask(hit, blow(orc, 5));
  exchange();
  EXPECT_NE(*server.next_request(client), nullptr);
}

TEST_F(Replication, TheBytesAreTheSameWhateverTheSecretsAre) {
  const auto updates_with = [&](int secret) {
    World world(rules);
    const Entity seen = *world.create(rules.kind("entity"));
    const Entity unseen[] = {*world.create(rules.kind("entity")), *world.create(rules.kind("entity"))};
    const Client spy = *world.add_client(~0U);
    World copy(rules, {.replica = true});
    world.show(spy, seen);
    world.share(gold, SW_TO_OWNER);
    world.share(rules.member("pets"), SW_TO_OWNER);
    std::string all;
    for (int frame = 1; frame < 4; ++frame) {
      world.set(seen, gold, frame * secret);
      world.set(unseen[0], hp, frame + secret);
      world.link(seen, rules.member("pets"), unseen[(frame + secret) % 2]);
      const std::string_view bytes = *world.write_update(spy);
      all += bytes;
      copy.read_update(bytes);
      world.read_reply(spy, *copy.write_reply());
    }
    return all;
  };
  EXPECT_EQ(updates_with(1), updates_with(2));
}

TEST_F(Replication, AValueThatRestsOnASecretCanBeShared) {
  server.share(strength, SW_TO_NOBODY);
  server.share(max_hp, SW_TO_ALL);
  exchange();
  replica.watch(orc, max_hp);
  server.set(orc, strength, 50);
  server.set(orc, hp, 200);
  exchange();
  EXPECT_EQ(news(), "stored 200; changed 300; ");
  EXPECT_EQ(replica.bounds(orc, hp).value.high, 300);
  EXPECT_EQ(replica.explain(orc, max_hp).status, SW_HIDDEN);
  replica.predict(hit, blow(orc, 5));
  EXPECT_EQ(*replica.get(orc, hp), 195);
}

TEST_F(Replication, AnUnseenEntityGivesOnlyWhatSeenNumbersRestOn) {
  const Entity sage = *server.create(rules.kind("entity"), {strength(18), gold(0.654321)});
  server.set(hero, rules.member("mentor"), sage);
  const std::string bytes = update();
  const double secret = 0.654321;
  EXPECT_EQ(bytes.find(std::string(reinterpret_cast<const char*>(&secret), sizeof secret)), std::string::npos);
  deliver(bytes);
  EXPECT_EQ(*replica.get(hero, rules.member("skill")), 18);
  EXPECT_EQ(replica.get(sage, hp).status, SW_HIDDEN);
  server.link(orc, rules.member("pets"), *server.create(rules.kind("entity"), {strength(7)}));
  exchange();
  EXPECT_EQ(*replica.get(orc, rules.member("pack_strength")), 7);
  EXPECT_EQ(*replica.entities(), (std::vector{hero, orc}));
  EXPECT_EQ(news(), "");
}

TEST_F(Replication, EntitiesLeaveSightOrDie) {
  replica.set_user_data(orc, 5);
  server.show(client, hero, SW_UNSEEN);
  server.call(hit, blow(orc, 100));
  server.destroy(orc);
  exchange();
  EXPECT_EQ(replica.poll()->user_data, 5U);
  EXPECT_EQ(replica.poll()->reason, SW_END_REMOVED);
  const sw_notice* death = replica.poll();
  EXPECT_TRUE(death->kind == SW_NOTICE_DESTROYED && death->reason == SW_END_DESTROYED && death->user_data == 5);
  EXPECT_TRUE(replica.entities().value.empty());
}

TEST_F(Replication, APredictionIsToldOnceThroughReplaysAndItsConfirmation) {
  replica.predict(hit, blow(orc, 5));
  replica.set_user_data(orc, 9);
  EXPECT_EQ(news(), "stored 55; ");
  deliver(update());
  deliver(update());
  EXPECT_EQ(*replica.get(orc, hp), 55);
  reply();
  reply();
  EXPECT_EQ((*server.next_request(client))->action, hit.id);
  EXPECT_TRUE(server.answer(client, true).ok());
  EXPECT_FALSE(*server.next_request(client));
  exchange();
  EXPECT_EQ(news(), "answered 1; ");
  EXPECT_EQ(*replica.get(orc, hp), 55);
  EXPECT_EQ(*replica.user_data(orc), 9U);
}

TEST_F(Replication, AWrongGuessIsCorrected) {
  predict_on_orc("gamble");
  news();
  reply();
  server.answer(client, true);
  exchange();
  const sw_notice* notice = replica.poll();
  EXPECT_TRUE(notice->kind == SW_NOTICE_CORRECTED && notice->foretold == SW_NOTICE_STORED && notice->id == hp.id);
  EXPECT_EQ(notice->after, *server.get(orc, hp));
  EXPECT_EQ(*replica.get(orc, hp), *server.get(orc, hp));
}

TEST_F(Replication, APredictionThatIsDeclinedOrNeverAnsweredLeavesNothing) {
  const uint64_t hash = *replica.hash();
  for (const bool declined : {true, false}) {
    ASSERT_TRUE(predict_on_orc("ignite").ok());
    EXPECT_EQ(replica.entities().value.size(), 3U);
    if (declined) reply();
    if (declined) server.answer(client, false);
    for (int i = 0; i < (declined ? 1 : 301); ++i) deliver(update());
    EXPECT_EQ(news(), "started 1; retracted 1; answered 0; ");
    EXPECT_EQ(*replica.hash(), hash);
  }
}

TEST_F(Replication, APredictionDoesNotSetOffWhatTheServerAlreadyHas) {
  server.call(hit, blow(orc, 100));
  exchange();
  predict_on_orc("ignite");
  EXPECT_EQ(*replica.get(orc, rules.member("deaths")), 1);
}

TEST_F(Replication, ARequestCannotNameWhatItsClientIsNotShown) {
  replica.ask(hit, blow(orc, 5));
  reply();
  server.show(client, orc, SW_UNSEEN);
  EXPECT_EQ(server.answer(client, true).status, SW_HIDDEN);
  EXPECT_EQ(*server.get(orc, hp), 60);
}

TEST_F(Replication, TheGeneratorNeverLeavesTheServer) {
  std::vector<std::string> updates;
  for (const uint64_t seed : {1, 2}) {
    server.reseed(seed);
    updates.emplace_back(*server.write_update(*server.add_client()));
  }
  EXPECT_EQ(updates[0], updates[1]);
}

TEST_F(Replication, OtherRulesAndDamageAreRefused) {
  World stranger(Rules::parse(std::string(duel_rules) + "const more = 1"), {.replica = true});
  const Client other = *server.add_client();
  EXPECT_EQ(stranger.read_update(*server.write_update(other)).status, SW_BAD_PACKET);
  EXPECT_TRUE(contains(view(stranger.error()->message), "other rules"));
  EXPECT_EQ(server.read_reply(other, *stranger.write_reply()).status, SW_BAD_PACKET);

  server.call(hit, blow(orc, 1));
  const std::string good = update();
  for (size_t at = 0; at < good.size(); ++at) {
    std::string bad = good;
    bad[at] ^= 4;
    EXPECT_EQ(replica.read_update(bad).status, SW_BAD_PACKET);
    EXPECT_EQ(replica.read_update(good.substr(0, at)).status, SW_BAD_PACKET);
  }
  deliver(good);
  EXPECT_EQ(news(), "stored 59; ");
}

TEST_F(Replication, BothEndsCanReloadAndSecretsStaySecret) {
  server.share(gold, SW_TO_OWNER);
  exchange();
  std::string text = duel_rules;
  const Rules reworded = Rules::parse(text.replace(text.find("Burn"), 4, "Brand"));
  ASSERT_TRUE(replica.reload(reworded).ok());
  EXPECT_EQ(*replica.get(orc, hp), 60);

  const Rules patched = Rules::parse("input fame = 3\n" + text);
  ASSERT_TRUE(server.reload(patched).ok());
  EXPECT_EQ(replica.read_update(update()).status, SW_BAD_PACKET);
  replica.ask(hit, blow(orc, 5));
  ASSERT_TRUE(replica.reload(patched).ok());
  exchange();
  EXPECT_EQ(*replica.get(orc, patched.member("fame")), 3);
  EXPECT_EQ(replica.get(orc, gold).status, SW_HIDDEN);
  EXPECT_EQ(news(), "answered 0; went 0; went 0; came 0; came 0; ");
}

// The server's host subscribes as its client is, so both must hear the same, whatever the link does.
template <typename Who>
void hear_the_same() {
  constexpr uint32_t told =
      SW_NOTICE_STARTED | SW_NOTICE_ENDED | SW_NOTICE_EVENT | SW_NOTICE_RENEWED | SW_NOTICE_PHASE | SW_NOTICE_STORED;
  const auto listen = [&](World& world, std::vector<std::string>& heard) {
    while (const sw_notice* notice = world.poll()) {
      std::ostringstream out;
      out << notice->kind << ' ' << notice->id << ' ' << notice->time << ' ' << notice->entity << ' '
          << notice->instance << ' ' << notice->source << ' ' << notice->cause << ' ' << notice->before << ' '
          << notice->after << ' ' << notice->asked;
      if (notice->kind & told) heard.push_back(out.str());
    }
  };
  for (uint32_t seed = 1; seed <= 5; ++seed) {
    const Who player;
    World server(player.rules, {.notices = told, .seed = seed});
    World replica(player.rules, {.replica = true});
    const Client client = *server.add_client(told);
    server.show(client, statwright::any_entity);
    Dice dice(seed);
    std::vector<std::string> updates;
    std::vector<std::string> heard[2];
    for (int turn = 200; turn >= 0; --turn) {
      player.move(server, dice());
      server.advance(below(dice, 3) / 2.0);
      updates.emplace_back(*server.write_update(client));
      const size_t late = turn == 0 ? 0 : std::min<size_t>(below(dice, 6), updates.size() - 1);
      ASSERT_TRUE(replica.read_update(updates[updates.size() - 1 - late]).ok()) << replica.error()->text.data;
      if (below(dice, 2)) server.read_reply(client, *replica.write_reply());
      listen(server, heard[0]);
      listen(replica, heard[1]);
    }
    EXPECT_GT(heard[0].size(), 50U);
    EXPECT_EQ(heard[0], heard[1]);
    EXPECT_EQ(sheets(player, replica), sheets(player, server));
  }
}

TEST(Property, AClientHearsWhatItsServerDoes) {
  hear_the_same<Player>();
  hear_the_same<Raider>();
}

}  // namespace
}  // namespace unit
