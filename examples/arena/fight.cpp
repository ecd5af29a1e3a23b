// Taking turns. The rules decide every number; this decides only who acts when.
#include <algorithm>
#include <cstdio>

#include "game.h"

namespace arena {
namespace {

constexpr const char* foes[] = {"rat", "gnoll", "crab", "slime", "thief", "skeleton", "guard", "bat", "brute", "goo"};
constexpr int fights = std::size(foes);

statwright::Preset foe_preset(Game& game) { return game.rules.preset(foes[std::clamp(game.fight(), 1, fights) - 1]); }

bool strike(Game& game, Entity attacker, Entity defender) {
  const auto damage = game.names.actions.attack.call(game.world, {attacker, defender});
  if (!game.check(damage)) return false;
  if (*damage == 0) std::printf("%s dealt no damage.\n", attacker == game.player() ? "You" : foe_name(game));
  show_notices(game);
  return true;
}

// The foe strikes as often as it can in that time. A rules edit could make that without end, hence the limit.
void spend_turns(Game& game, double turns) {
  statwright::World& world = game.world;
  double wait = *world.get(game.run, game.names.run.foe_wait);
  for (int blows = 0; game.foe() && wait < turns && !game.lost() && blows < 20; ++blows) {
    world.advance(wait);
    turns -= wait;
    strike(game, game.foe(), game.player());
    wait = *world.get(game.foe(), game.names.creature.attack_delay);
  }
  world.advance(turns);
  world.set(game.run, game.names.run.foe_wait, std::max(0.0, wait - turns));
}

}  // namespace

bool Game::check(statwright::Status result) {
  if (result.status == SW_REFUSED) {
    std::printf("You can't: %s.\n", world.error()->refusal->reason.data);
  } else if (!result.ok()) {
    std::puts(world.error()->text.data);
  }
  return result.ok();
}

void begin_run(Game& game) {
  const auto player = game.world.create(game.names.presets.gladiator);
  if (!game.check(player)) return;
  game.run = *game.world.create(game.names.run, {game.names.run.player(*player)});
  watch_player(game);
  next_fight(game);
}

void watch_player(Game& game) {
  game.world.subscribe(game.names.creature.hp);
  game.world.watch(game.player(), game.names.hero.level);
  game.world.watch(game.player(), game.names.hero.strength);
}

bool all_beaten(Game& game) { return !game.foe() && game.fight() >= fights; }

const char* foe_name(Game& game) { return game.label(foe_preset(game)); }

void next_fight(Game& game) {
  statwright::World& world = game.world;
  auto all_or_nothing = world.batch();
  world.set(game.run, game.names.run.fight, game.fight() + 1);
  world.set(game.run, game.names.run.foe_wait, 0);
  const auto foe = world.create(foe_preset(game));
  if (!game.check(foe)) return;
  world.set(game.run, game.names.run.foe, *foe);
  if (game.check(all_or_nothing.commit())) {
    std::printf("\nFight %d of %d: %s enters.\n", game.fight(), fights, foe_name(game));
  }
}

void attack(Game& game) {
  if (!strike(game, game.player(), game.foe())) return;
  if (*game.world.get(game.foe(), game.names.creature.hp) > 0) {
    spend_turns(game, *game.world.get(game.player(), game.names.creature.attack_delay));
    return;
  }
  std::printf("%s falls.\n", foe_name(game));
  if (!game.check(game.names.actions.win.call(game.world, {game.run}))) return;
  show_notices(game);
  if (!all_beaten(game)) compare_loot(game);
}

void take_stance(Game& game) {
  if (game.check(game.world.apply(game.player(), game.names.effects.defensive_stance))) spend_turns(game, 1);
}

void drink(Game& game) {
  if (game.check(game.names.actions.drink.call(game.world, {game.run}))) spend_turns(game, 1);
}

}  // namespace arena
