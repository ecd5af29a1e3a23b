// A world of raid.stat, with its ids at hand.
#pragma once

#include "fixture.h"

namespace unit {

inline const Rules& raid_rules() {
  static const Rules rules = Rules::load("tests/unit/raid.stat");
  return rules;
}

struct RaidIds {
  static constexpr const char* file = "raid.stat";
  static constexpr double fire = 0, cold = 1, acid = 2;
  Rules rules = raid_rules();
  statwright::Kind creature = rules.kind("creature"), party = rules.kind("party");
  Member members = rules.member("members"), morale = rules.member("morale"), might = rules.member("might"),
         party_link = rules.member("party"), pets = rules.member("pets"), pack_size = rules.member("pack_size"),
         level = rules.member("level"), attack = rules.member("attack"), speed = rules.member("speed"),
         hp = rules.member("hp"), weapon = rules.member("weapon"), weakness = rules.member("weakness"),
         readied = rules.member("readied"), damage = rules.member("damage"), resist = rules.member("resist"),
         fire_resist = rules.member("resist(fire)"), cold_resist = rules.member("resist(cold)"),
         taken = rules.member("taken"), fire_taken = rules.member("taken(fire)"), slots = rules.member("slots"),
         first_slots = rules.member("slots(1)");
  Effect haste = rules.effect("haste"), burn = rules.effect("burn"), ward = rules.effect("ward"),
         rallied = rules.effect("rallied"), banner = rules.effect("banner"), whistle = rules.effect("whistle"),
         fierce = rules.effect("fierce"), wary = rules.effect("wary");
  statwright::Action cast = rules.action("cast");
  statwright::Function hardiest = rules.function("hardiest");
  Parameter ward_of = rules.parameter(ward, "of"), caster = rules.parameter(cast, "c"),
            cast_spell = rules.parameter(cast, "s"), victim = rules.parameter(cast, "t");
};

using Raid = Playing<RaidIds>;

// The effects that an entity bears, oldest first.
inline std::string borne(World& world, Entity entity) {
  std::vector<Effect> effects;
  for (const Instance instance : *world.instances(entity)) effects.push_back({(*world.inspect(instance))->effect});
  return names_of(world.rules(), effects);
}

// The first line of an explanation that has this role, or null.
inline const sw_line* first_line(const sw_line* line, sw_role role) {
  for (; line; line = line->next) {
    if (line->role == role) return line;
    if (const sw_line* inner = first_line(line->children, role)) return inner;
  }
  return nullptr;
}

}  // namespace unit
