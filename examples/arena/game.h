// The arena's state, all of which lives in one world.
#pragma once

#include <string>

#include "arena_names.hpp"  // Made by `statwright bindings`, so the compiler checks each name.

namespace arena {

using statwright::Entity;
using statwright::Member;

struct Game {
  Game(const statwright::Rules& loaded, const sw_world_options& options)
      : rules(loaded), world(loaded, options), names(arena_rules::bind(loaded)) {}

  Entity player() { return *names.run.player.get(world, run); }
  Entity foe() { return *names.run.foe.get(world, run); }
  bool lost() { return *names.hero.hp.get(world, player()) == 0; }
  int fight() { return *world.get<int>(run, names.run.fight); }

  // The stats on the character sheet.
  [[nodiscard]] std::vector<Member> sheet() const {
    const auto& hero = names.hero;
    return {hero.strength, hero.max_hp,     hero.accuracy,     hero.evasion,
            hero.damage,   hero.armor_roll, hero.attack_delay, hero.speed};
  }

  template <typename Id>
  [[nodiscard]] const char* label(Id id) const {
    const sw_declaration* declared = rules.describe(id);
    return declared ? declared->label.data : "?";
  }

  // Tells the player why a call failed. Gives whether it worked.
  bool check(statwright::Status result);

  statwright::Rules rules;
  statwright::World world;
  arena_rules::Names names;
  Entity run;
};

// fight.cpp
void begin_run(Game& game);
void watch_player(Game& game);
bool all_beaten(Game& game);
const char* foe_name(Game& game);
void next_fight(Game& game);
void attack(Game& game);
void take_stance(Game& game);
void drink(Game& game);

// loot.cpp
void compare_loot(Game& game);
void take_loot(Game& game);

// screen.cpp
std::string stat_text(Game& game, Entity who, Member stat);
void show_status(Game& game);
void show_sheet(Game& game);
void show_explanation(Game& game, Entity who, const std::string& stat);
void show_tooltip(const sw_line* tooltip);
void show_notices(Game& game);

}  // namespace arena
