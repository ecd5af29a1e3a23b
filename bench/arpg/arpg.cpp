// A real game's path, through the C++ API: every row has arguments, handlers and watchers.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <statwright/statwright.hpp>

#include "../harness.h"
#include "plain.h"

namespace bench {
namespace {

namespace sw = statwright;

constexpr int pack_size = 200;  // The monsters on a screen.
constexpr int zone_size = 10'000;
constexpr int affix_count = 12;

// ../lua/arpg.lua has these too.
double level_of(int i) { return 1 + i % 20; }
uint32_t tags_of(int i) { return static_cast<uint32_t>(i * 37 % 256); }
uint32_t needs_of(int affix) { return 1U << affix % 8 | (affix < 8 ? 0 : 1U << affix % 3); }
double amount_of(int affix) { return (1 + affix) / 16.0; }

struct EngineGame {
  explicit EngineGame(int count) {
    if (!rules.ok()) fail(rules.about().report.data);
    for (int i = 0; i < count; ++i) {
      monsters.push_back(take(world.create(brute, {level(level_of(i))})));
      check(world.watch(monsters.back(), hp));
    }
    poll();
  }

  void check(sw::Status status) {
    if (!status.ok()) fail(world.error()->text.data);
  }

  template <typename T>
  T take(const sw::Result<T>& result) {
    check(result);
    return *result;
  }

  void poll() {
    while (world.poll()) ++notices;
  }

  // What each row has computed, and the state that it leaves.
  std::vector<double> values() {
    std::vector<double> all = results;
    for (const sw::Entity monster : monsters) {
      for (const sw::Member member : {hp, rules.member("rage")}) all.push_back(take(world.get(monster, member)));
    }
    all.insert(all.end(),
               {take(world.get(hero, hp)), take(world.get(world.world_entity(), rules.member("kills"))), notices});
    return all;
  }

  sw::Rules rules = sw::Rules::load("bench/arpg/game.stat");
  sw::World world{rules};
  sw::Preset brute = rules.preset("brute");
  sw::Member level = rules.member("level");
  sw::Member hp = rules.member("hp");
  sw::Entity hero = *world.create(rules.kind("creature"), {level(12)});
  std::vector<sw::Entity> monsters;
  std::vector<double> results;
  double notices = 0;
};

struct PlainGame : plain::Game {
  explicit PlainGame(int count) {
    hero.hp = hero.max_hp();
    for (int i = 0; i < count; ++i) monsters.push_back(brute(level_of(i)));
  }

  void poll() {
    for (plain::Creature* creature : changed) {
      creature->hp_changed = false;
      notices += creature != &hero;
    }
    changed.clear();
  }

  [[nodiscard]] std::vector<double> values() const {
    std::vector<double> all = results;
    for (const auto& monster : monsters) all.insert(all.end(), {monster->hp, monster->rage});
    all.insert(all.end(), {hero.hp, kills, notices});
    return all;
  }

  plain::Creature hero{.level = 12};
  std::vector<std::unique_ptr<plain::Creature>> monsters;
  std::vector<double> results;
  double notices = 0;
};

// A step does `work` for each monster, and then drains the notices.
template <typename Game, typename Work>
Contestant for_each_monster(const std::shared_ptr<Game>& game, Work work) {
  game->results.resize(game->monsters.size());
  return {[game, work]() mutable {
            for (size_t i = 0; i < game->results.size(); ++i) game->results[i] = work(*game, static_cast<int>(i));
            game->poll();
            benchmark::ClobberMemory();
          },
          [game] { return game->values(); }};
}

Contestant engine_debuff() {
  const auto game = std::make_shared<EngineGame>(pack_size);
  const sw::Effect sunder = game->rules.effect("sunder");
  return for_each_monster(game, [sunder, amount = game->rules.parameter(sunder, "amount"),
                                 time = game->rules.parameter(sunder, "time"),
                                 armor = game->rules.member("armor")](EngineGame& g, int i) {
    const sw::Instance debuff = g.take(g.world.apply(g.monsters[i], sunder, {amount(i % 53), time(2 + i % 3)}, g.hero));
    const double left = g.take(g.world.get(g.monsters[i], armor));
    g.check(g.world.remove(debuff));
    return left;
  });
}

Contestant plain_debuff() {
  return for_each_monster(std::make_shared<PlainGame>(pack_size), [](PlainGame& g, int i) {
    g.sunder(*g.monsters[i], i % 53, 2 + i % 3, g.hero);
    const double left = g.monsters[i]->armor();
    PlainGame::remove(*g.monsters[i], plain::Buff::Sunder);
    return left;
  });
}

Contestant engine_context() {
  const auto game = std::make_shared<EngineGame>(pack_size);
  const sw::Rules& rules = game->rules;
  for (int i = 0; i < affix_count; ++i) {
    const sw::Effect affix = rules.effect(std::array{"added", "increased", "more"}[i % 3]);
    game->check(game->world.apply(
        game->hero, affix,
        {rules.parameter(affix, "amount")(amount_of(i)), rules.parameter(affix, "needs")(needs_of(i))}));
  }
  const sw::Member damage = rules.member("damage");
  return for_each_monster(game, [damage, tags = rules.parameter(damage, "tags")](EngineGame& g, int i) {
    return g.take(g.world.get(g.hero, damage, {tags(tags_of(i))}));
  });
}

Contestant plain_context() {
  const auto game = std::make_shared<PlainGame>(pack_size);
  for (int i = 0; i < affix_count; ++i) {
    const auto type = static_cast<plain::Buff::Type>(plain::Buff::Added + i % 3);
    game->hero.buffs.push_back({.type = type, .amount = amount_of(i), .needs = needs_of(i)});
  }
  return for_each_monster(game, [](PlainGame& g, int i) { return g.hero.damage(tags_of(i)); });
}

Contestant engine_attack(int auras) {
  const auto game = std::make_shared<EngineGame>(pack_size);
  const sw::Rules& rules = game->rules;
  for (int i = 0; i < auras; ++i) {
    const sw::Entity ally = game->take(game->world.create(rules.kind("creature")));
    game->check(game->world.apply(ally, rules.effect("aura"), {}, game->hero));
    game->take(game->world.get(ally, rules.member("damage")));
  }
  const sw::Action attack = rules.action("attack");
  return for_each_monster(
      game, [attack, a = rules.parameter(attack, "a"), d = rules.parameter(attack, "d")](EngineGame& g, int i) {
        return g.take(g.world.call(attack, {a(g.hero), d(g.monsters[i])}));
      });
}

Contestant plain_attack() {
  return for_each_monster(std::make_shared<PlainGame>(pack_size),
                          [](PlainGame& g, int i) { return g.attack(g.hero, *g.monsters[i]); });
}

Contestant engine_spawn() {
  return for_each_monster(std::make_shared<EngineGame>(pack_size), [](EngineGame& g, int i) {
    const sw::Entity made = g.take(g.world.create(g.brute, {g.level(level_of(i))}));
    const double hp = g.take(g.world.get(made, g.hp));
    g.check(g.world.destroy(made));
    return hp;
  });
}

Contestant plain_spawn() {
  return for_each_monster(std::make_shared<PlainGame>(pack_size), [](PlainGame& g, int i) {
    std::unique_ptr<plain::Creature> made = g.brute(level_of(i));
    benchmark::DoNotOptimize(made.get());
    const double hp = made->hp;
    g.destroy(made);
    return hp;
  });
}

Contestant engine_zone(bool at_once) {
  const auto game = std::make_shared<EngineGame>(zone_size);
  const sw::Member threat = game->rules.member("threat");
  const auto harden = [difficulty = game->rules.member("difficulty"), value = 1.0](EngineGame& g) mutable {
    g.check(g.world.set(g.world.world_entity(), difficulty, ++value));
  };
  Contestant one_by_one = for_each_monster(game, [=, next = harden](EngineGame& g, int i) mutable {
    if (i == 0) next(g);
    return g.take(g.world.get(g.monsters[i], threat));
  });
  if (!at_once) return one_by_one;
  return {[=, next = harden]() mutable {
            next(*game);
            game->check(game->world.get_many(game->monsters, threat, game->results.data()));
            game->poll();
          },
          one_by_one.values};
}

Contestant plain_zone() {
  return for_each_monster(std::make_shared<PlainGame>(zone_size), [](PlainGame& g, int i) {
    g.difficulty += i == 0;
    return g.threat(*g.monsters[i]);
  });
}

void add_row(const std::string& row, int items, std::function<Contestant()> engine, Contestant (*by_hand)(),
             bool must_beat_luajit) {
  add_timing(row + "/engine", items, std::move(engine));
  add_timing(row + "/plain", items, by_hand);
  add_script(row + "/luajit", items, "luajit bench/lua/arpg.lua " + row);
  add_target({row + ": times the time of plain C++", row + "/engine", row + "/plain", Target::AtMost, 12, 3});
  add_target({row + ": times as fast as LuaJIT", row + "/luajit", row + "/engine", Target::AtLeast,
              must_beat_luajit ? std::optional(1.0) : std::nullopt,
              must_beat_luajit ? std::optional(3.0) : std::nullopt});
}

void declare() {
  add_row("debuff", pack_size, engine_debuff, plain_debuff, false);
  add_row("context", pack_size, engine_context, plain_context, false);
  add_row("attack", pack_size, [] { return engine_attack(0); }, plain_attack, true);
  add_timing("attack/engine_auras", pack_size, [] { return engine_attack(500); });
  add_target(
      {"attack: with 500 auras, over the time alone", "attack/engine_auras", "attack/engine", Target::AtMost, 1.1});
  add_row("spawn", pack_size, engine_spawn, plain_spawn, true);
  add_row("zone", zone_size, [] { return engine_zone(true); }, plain_zone, false);
  add_timing("zone/engine_singly", zone_size, [] { return engine_zone(false); });
  add_target({"zone: read one by one, times the time of plain C++", "zone/engine_singly", "zone/plain", Target::AtMost,
              12, 3});
}

const Rows rows(declare);

}  // namespace
}  // namespace bench
