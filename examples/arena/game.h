// The arena's state, all of which lives in one world.
#pragma once

#include <statwright/statwright.hpp>
#include <string>

namespace arena {

using statwright::Entity;
using statwright::Member;

// The ids that each turn needs. They are looked up once, and again after a reload.
struct Names {
  explicit Names(const statwright::Rules& rules)
      : run(rules.kind("run")),
        hero(rules.kind("hero")),
        player(rules.member(run, "player")),
        foe(rules.member(run, "foe")),
        fight(rules.member(run, "fight")),
        foe_wait(rules.member(run, "foe_wait")),
        loot(rules.member(run, "loot")),
        hp(rules.member(hero, "hp")),
        level(rules.member(hero, "level")),
        strength(rules.member(hero, "strength")),
        attack_delay(rules.member(hero, "attack_delay")),
        attack(rules.action("attack")),
        attacker(rules.parameter(attack, "a")),
        defender(rules.parameter(attack, "d")) {}

  statwright::Kind run, hero;
  Member player, foe, fight, foe_wait, loot, hp, level, strength, attack_delay;
  statwright::Action attack;
  statwright::Parameter attacker, defender;
};

struct Game {
  Game(const statwright::Rules& loaded, const sw_world_options& options)
      : rules(loaded), world(loaded, options), names(loaded) {}

  Entity player() { return *world.get<Entity>(run, names.player); }
  Entity foe() { return *world.get<Entity>(run, names.foe); }
  bool lost() { return *world.get(player(), names.hp) == 0; }

  template <typename Id>
  [[nodiscard]] const char* label(Id id) const {
    const sw_declaration* declared = rules.describe(id);
    return declared ? declared->label.data : "?";
  }

  // Tells the player why a call failed. Gives whether it worked.
  bool check(statwright::Status result);

  statwright::Rules rules;
  statwright::World world;
  Names names;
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
void show_tooltip(Game& game, Entity who, const std::string& stat);
void show_notices(Game& game);

// The stats on the character sheet.
inline constexpr const char* sheet[] = {"strength", "max_hp",     "accuracy",     "evasion",
                                        "damage",   "armor_roll", "attack_delay", "speed"};

}  // namespace arena
