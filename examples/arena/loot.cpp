// Loot: gear from the rules, and charms that the game makes up. Comparing an item is equipping it in a preview.
#include <cstdio>
#include <vector>

#include "game.h"

namespace arena {
namespace {

// With no effect, it is a charm.
struct Item {
  std::string name;
  statwright::Effect effect;
  std::vector<sw_arg> args;
  double level = 0;
  uint64_t seed = 0;
};

// The effects of a family whose tier suits the fight.
std::vector<statwright::Effect> gear_of_tier(Game& game, statwright::Effect family) {
  const double wanted = *game.names.run.loot_tier.get(game.world, game.run);
  std::vector<statwright::Effect> suited;
  for (const statwright::Effect effect : game.rules.list<statwright::Effect>(family)) {
    const auto read = [&](const char* name) { return game.rules.constant(effect, game.rules.parameter(effect, name)); };
    if (!read("tier") || (read("tier") == wanted && read("thrown") != 1)) suited.push_back(effect);
  }
  return suited;
}

Item dropped_item(Game& game) {
  const auto& effects = game.names.effects;
  const statwright::Effect families[] = {{}, effects.weapon, effects.armor, effects.ring, effects.amulet};
  const statwright::Effect family = families[static_cast<size_t>(game.fight()) % std::size(families)];
  Item item{"Lucky charm"};
  item.level = *game.names.run.loot_level.get(game.world, game.run);
  item.seed = *game.world.get<uint64_t>(game.run, game.names.run.loot);
  if (const auto choices = gear_of_tier(game, family); !choices.empty()) {
    item.effect = choices[item.seed % choices.size()];
    item.name = game.label(item.effect);
    if (family != effects.amulet) item.args.push_back(game.rules.parameter(item.effect, "level")(item.level));
    item.args = *game.world.roll_arguments(item.effect, item.seed, item.args);
  }
  if (family != effects.amulet) item.name += " +" + std::to_string(static_cast<int>(item.level));
  return item;
}

statwright::Result<statwright::Instance> put_on_charm(Game& game, const Item& charm) {
  const auto& hero = game.names.hero;
  // The run is the source of every charm, which is how the old one is found.
  game.world.remove_all(game.player(), statwright::any_effect, game.run);
  return game.world.add_modifiers(
      game.player(),
      {statwright::modifier(hero.max_hp, SW_ADD, charm.level * static_cast<double>(2 + charm.seed % 3), charm.name),
       statwright::modifier(hero.accuracy, SW_INCREASE, charm.level / 10, charm.name),
       statwright::when(hero.accuracy.parameters.distance(1))},
      game.run);
}

// A refusal names what is in the way, so that is taken off.
statwright::Result<statwright::Instance> put_on_gear(Game& game, const Item& item) {
  for (;;) {
    const auto worn = game.world.apply(game.player(), item.effect, item.args);
    if (worn.status != SW_REFUSED || game.world.error()->refusal->instance == 0) return worn;
    game.world.remove(statwright::Instance{game.world.error()->refusal->instance});
  }
}

// In a batch, so that health is not clipped while the old item is off, and a refusal leaves that one on.
statwright::Instance equip(Game& game, const Item& item) {
  auto swap = game.world.batch();
  const auto worn = item.effect ? put_on_gear(game, item) : put_on_charm(game, item);
  if (!game.check(worn)) return {};
  game.world.set_user_data(*worn, static_cast<uint64_t>(game.fight()));
  return game.check(swap.commit()) ? *worn : statwright::Instance{};
}

std::vector<std::string> read_sheet(Game& game) {
  std::vector<std::string> texts;
  for (const Member stat : game.sheet()) texts.push_back(stat_text(game, game.player(), stat));
  return texts;
}

}  // namespace

void compare_loot(Game& game) {
  const Item item = dropped_item(game);
  std::printf("\nOn the floor: %s\n", item.name.c_str());
  if (item.effect) show_tooltip(*game.world.tooltip(game.player(), item.effect, item.args));
  const std::vector<std::string> before = read_sheet(game);
  const auto what_if = game.world.preview();
  what_if.ignore_requirements();
  const statwright::Instance worn = equip(game, item);
  if (!worn) return;
  if (!item.effect) show_tooltip(*game.world.tooltip(worn));
  const std::vector<std::string> after = read_sheet(game);
  for (size_t i = 0; i < before.size(); ++i) {
    if (before[i] != after[i])
      std::printf("  %-16s %s -> %s\n", game.label(game.sheet()[i]), before[i].c_str(), after[i].c_str());
  }
  if (before == after) std::puts("  It would change nothing.");
}

void take_loot(Game& game) {
  const Item item = dropped_item(game);
  if (!equip(game, item)) return;
  std::printf("You put on: %s\n", item.name.c_str());
  next_fight(game);
}

}  // namespace arena
