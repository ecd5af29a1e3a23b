// Loot: gear from the rules, and charms that the game makes up. Comparing an item is equipping it in a preview.
#include <cstdio>
#include <vector>

#include "game.h"

namespace arena {
namespace {

struct Item {
  std::string name;
  statwright::Effect family;  // None for a charm.
  statwright::Effect effect;
  double level = 0;
};

// The effects of a family whose tier suits the fight. Parameters can be read only from an instance, so each is tried
// on.
std::vector<statwright::Effect> gear_of_tier(Game& game, statwright::Effect family) {
  statwright::World& world = game.world;
  const double wanted = *world.get(game.run, game.rules.member(game.names.run, "loot_tier"));
  std::vector<statwright::Effect> suited;
  for (const statwright::Effect effect : game.rules.list<statwright::Effect>(family)) {
    const auto trial = world.preview();
    const statwright::Instance worn = *world.apply(*world.create(game.names.hero), effect);
    const auto read = [&](const char* name) { return world.get(worn, game.rules.parameter(effect, name)); };
    if (!read("tier").ok() || (*read("tier") == wanted && *read("thrown") == 0)) suited.push_back(effect);
  }
  return suited;
}

Item dropped_item(Game& game) {
  constexpr const char* families[] = {"charm", "weapon", "armor", "ring"};
  const auto fight = *game.world.get<size_t>(game.run, game.names.fight);
  Item item{"Lucky charm", game.rules.effect(families[fight % std::size(families)])};
  item.level = *game.world.get(game.run, game.rules.member(game.names.run, "loot_level"));
  if (const auto choices = gear_of_tier(game, item.family); !choices.empty()) {
    item.effect = choices[*game.world.get<size_t>(game.run, game.names.loot) % choices.size()];
    item.name = game.label(item.effect);
  }
  item.name += " +" + std::to_string(static_cast<int>(item.level));
  return item;
}

statwright::Status put_on_charm(Game& game, const Item& charm) {
  const auto stat = [&](const char* name) { return game.rules.member(game.names.hero, name); };
  const int luck = *game.world.get<int>(game.run, game.names.loot);
  // The run is the source of every charm, which is how the old one is found.
  game.world.remove_all(game.player(), statwright::any_effect, game.run);
  return game.world.add_modifiers(
      game.player(),
      {statwright::modifier(stat("max_hp"), SW_ADD, charm.level * (2 + luck % 3), charm.name),
       statwright::modifier(stat(luck % 2 ? "evasion" : "accuracy"), SW_INCREASE, charm.level / 10, charm.name)},
      game.run);
}

statwright::Status put_on_gear(Game& game, const Item& item) {
  const auto apply = [&] {
    return game.world.apply(game.player(), item.effect, {game.rules.parameter(item.effect, "level")(item.level)});
  };
  const statwright::Status first_try = apply();
  const auto worn = *game.world.instances(game.player(), item.family);
  if (first_try.status != SW_REFUSED || worn.empty()) return first_try;
  game.world.remove(worn.front());
  return apply();
}

// In a batch, so that health is not clipped while the old item is off, and a refusal leaves that one on.
bool equip(Game& game, const Item& item) {
  auto swap = game.world.batch();
  return game.check(item.effect ? put_on_gear(game, item) : put_on_charm(game, item)) && game.check(swap.commit());
}

std::vector<std::string> read_sheet(Game& game) {
  std::vector<std::string> texts;
  for (const char* name : sheet)
    texts.push_back(stat_text(game, game.player(), game.rules.member(game.names.hero, name)));
  return texts;
}

}  // namespace

void compare_loot(Game& game) {
  const Item item = dropped_item(game);
  std::printf("\nOn the floor: %s\n", item.name.c_str());
  const std::vector<std::string> before = read_sheet(game);
  const auto what_if = game.world.preview();
  if (!equip(game, item)) return;
  const std::vector<std::string> after = read_sheet(game);
  for (size_t i = 0; i < before.size(); ++i) {
    if (before[i] == after[i]) continue;
    std::printf("  %-16s %s -> %s\n", game.label(game.rules.member(game.names.hero, sheet[i])), before[i].c_str(),
                after[i].c_str());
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
