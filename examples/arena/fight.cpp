// Taking turns. The rules decide every number; this decides only who acts when.
#include <algorithm>
#include <cstdio>

#include "game.h"

namespace arena {
namespace {

constexpr const char* foes[] = {"rat", "gnoll", "crab", "slime", "thief", "skeleton", "guard", "bat", "brute", "goo"};
constexpr int fights = std::size(foes);

statwright::Preset foe_preset(Game& game) {
  return game.rules.preset(foes[std::clamp(*game.world.get<int>(game.run, game.names.fight), 1, fights) - 1]);
}

bool call_on_run(Game& game, const char* name) {
  const statwright::Action action = game.rules.action(name);
  return game.check(game.world.call(action, {game.rules.parameter(action, "r")(game.run)}));
}

bool strike(Game& game, Entity attacker, Entity defender) {
  const Names& names = game.names;
  const auto damage = game.world.call(names.attack, {names.attacker(attacker), names.defender(defender)});
  if (!game.check(damage)) return false;
  const char* const who = attacker == game.player() ? "You" : foe_name(game);
  *damage > 0 ? std::printf("%s dealt %g damage.\n", who, *damage) : std::printf("%s dealt no damage.\n", who);
  return true;
}

// The foe strikes as often as it can in that time. A rules edit could make that without end, hence the limit.
void spend_turns(Game& game, double turns) {
  statwright::World& world = game.world;
  double wait = *world.get(game.run, game.names.foe_wait);
  for (int blows = 0; game.foe() && wait < turns && !game.lost() && blows < 20; ++blows) {
    world.advance(wait);
    turns -= wait;
    strike(game, game.foe(), game.player());
    wait = *world.get(game.foe(), game.names.attack_delay);
  }
  world.advance(turns);
  world.set(game.run, game.names.foe_wait, std::max(0.0, wait - turns));
}

}  // namespace

bool Game::check(statwright::Status result) {
  if (result.status == SW_REFUSED) {
    std::printf("You can't: %s.\n", world.error()->message.data);
  } else if (!result.ok()) {
    std::puts(world.error()->text.data);
  }
  return result.ok();
}

void begin_run(Game& game) {
  const auto player = game.world.create(game.rules.preset("gladiator"));
  if (!game.check(player)) return;
  game.run = *game.world.create(game.names.run, {game.names.player(*player)});
  watch_player(game);
  next_fight(game);
}

void watch_player(Game& game) {
  game.world.watch(game.player(), game.names.level);
  game.world.watch(game.player(), game.names.strength);
}

bool all_beaten(Game& game) { return !game.foe() && *game.world.get(game.run, game.names.fight) >= fights; }

const char* foe_name(Game& game) { return game.label(foe_preset(game)); }

void next_fight(Game& game) {
  statwright::World& world = game.world;
  auto all_or_nothing = world.batch();
  world.set(game.run, game.names.fight, *world.get(game.run, game.names.fight) + 1);
  world.set(game.run, game.names.foe_wait, 0);
  const auto foe = world.create(foe_preset(game));
  if (!game.check(foe)) return;
  world.set(game.run, game.names.foe, *foe);
  if (game.check(all_or_nothing.commit())) {
    std::printf("\nFight %d of %d: %s enters.\n", *world.get<int>(game.run, game.names.fight), fights, foe_name(game));
  }
}

void attack(Game& game) {
  if (!strike(game, game.player(), game.foe())) return;
  if (*game.world.get(game.foe(), game.names.hp) > 0) {
    spend_turns(game, *game.world.get(game.player(), game.names.attack_delay));
    return;
  }
  std::printf("%s falls.\n", foe_name(game));
  if (!call_on_run(game, "win")) return;
  show_notices(game);
  if (!all_beaten(game)) compare_loot(game);
}

void take_stance(Game& game) {
  if (game.check(game.world.apply(game.player(), game.rules.effect("defensive_stance")))) spend_turns(game, 1);
}

void drink(Game& game) {
  if (call_on_run(game, "drink")) spend_turns(game, 1);
}

}  // namespace arena
