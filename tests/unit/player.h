// Play game.stat and raid.stat at random. A move names entities by their age, so any two worlds that are alike take it
// alike.
#pragma once

#include <array>
#include <random>

#include "raid.h"

namespace unit {

// Only the raw words of std::mt19937 are the same in every standard library.
using Dice = std::mt19937;
inline uint32_t below(Dice& dice, size_t limit) { return static_cast<uint32_t>(dice() % limit); }

class Player : public GameIds {
 public:
  std::vector<Member> stats{strength, max_hp, hp, gold, defense, loyalty, portion};

  void call_a_function(World& world, Entity one, Entity other) const { world.call(edge, {edge_a(one), edge_d(other)}); }

  // Makes the one call that `seed` stands for. None of them moves the clock.
  statwright::Status move(World& world, uint32_t seed) const {
    Dice dice(seed);
    auto listed = world.entities();
    if (!listed.ok()) return listed;
    const std::vector<Entity>& all = *listed;
    if (all.size() < 3) return world.create(below(dice, 2) ? creature : hero);
    const Entity one = all[below(dice, all.size())];
    const Entity other = all[below(dice, all.size())];
    const uint32_t small = below(dice, 12);
    switch (below(dice, 18)) {
      case 0: return world.call(rules.action("summon"), {rules.parameter(rules.action("summon"), "master")(one)});
      case 1: return all.size() > 6 ? world.destroy(one) : world.create(rules.preset("wolf"));
      case 2: return world.set(one, strength, 3 * small);  // Sometimes out of range.
      case 3: return world.set(one, owner, other);
      case 4: return world.set(one, hp, 5 * small);
      case 5: return world.set(one, share, small % 3);  // A zero makes timers fail.
      case 6: return world.set(world.world_entity(), depth, small);
      case 7: return world.apply(one, helmet, {bonus(small)});
      case 8:
      case 9: return world.apply(one, poison, {potency(small / 7.0)}, other);
      case 10:
      case 11:
      case 12: return world.apply(one, std::array{rage, fever, luck, shield, luck, rules.effect("tithe")}[small % 6]);
      case 13:
        return world.add_modifiers(one, {statwright::modifier(max_hp, small % 2 ? SW_ADD : SW_MULTIPLY, 0.9, "Odd")},
                                   other);
      case 14: return small % 2 ? world.remove_all(one, gear) : world.remove_all(one, statwright::any_effect, other);
      case 15: return world.roll(one, damage);
      case 16: return world.set_many({one, other}, gold, std::array{1.0, 2.0}.data());
      default: return world.call(hit, {hitter(one), target(other)});
    }
  }
};

class Raider : public RaidIds {
 public:
  std::vector<Member> stats{attack, hp, speed, fire_resist, fire_taken, first_slots, pack_size, weapon, readied};

  void call_a_function(World& world, Entity one, Entity /*other*/) const {
    world.call(hardiest, {rules.parameter(hardiest, "c")(one)});
  }

  statwright::Status move(World& world, uint32_t seed) const {
    Dice dice(seed);
    auto parties = world.entities(party);
    if (!parties.ok()) return parties;
    if (parties.value.size() < 2) return world.create(party);
    auto listed = world.entities(creature);
    if (!listed.ok()) return listed;
    const std::vector<Entity>& all = *listed;
    const Entity band = parties.value[below(dice, 2)];
    if (all.size() < 3) return world.create(creature, {party_link(band)});
    const Entity one = all[below(dice, all.size())];
    const Entity other = all[below(dice, all.size())];
    const uint32_t small = below(dice, 12);
    switch (below(dice, 20)) {
      case 0: return all.size() > 5 ? world.destroy(one) : world.create(rules.preset("imp"), {party_link(band)});
      case 1: return small == 0 ? world.destroy(band) : world.set(band, morale, small);
      case 2: return world.set(one, party_link, small < 3 ? Entity{} : band);
      case 3:
      case 4: return world.link(one, pets, other);
      case 5: return world.unlink(one, pets, other);
      case 6: return world.set(one, level, small);  // Sometimes out of range.
      case 7: return world.set(one, hp, 10 * (small % 4));
      case 8: return world.set(one, speed, small % 4 / 1.5);
      case 9: return world.set(one, std::array{resist, fire_resist, slots, first_slots}[small % 4], small % 3);
      case 10: return world.set(one, weapon, sw_dice{{static_cast<int32_t>(small), 1}, {6, 4}, -1});
      case 11: return world.set(one, readied, small % 2 ? rules.value(burn) : SW_NO_CHOICE);
      case 12: return world.apply(one, ward, {ward_of(small % 3)});
      case 13:
      case 14: return world.apply(one, std::array{banner, whistle, fierce, wary, burn, burn}[small % 6]);
      case 15:
        return world.add_modifiers(one, {statwright::modifier(small % 2 ? resist : fire_resist, SW_ADD, 0.1, "")});
      case 16: return world.remove_all(one, std::array{banner, rallied, statwright::any_effect}[small % 3]);
      case 17: return world.roll(one, damage);
      default: return world.call(cast, {caster(one), cast_spell(rules.value(small % 2 ? haste : burn)), victim(other)});
    }
  }
};

// Every stat of every creature, so that a wrong cache shows even where the stored state is right.
inline std::vector<double> sheets(const auto& player, World& world) {
  std::vector<double> values;
  for (const Entity entity : *world.entities(player.creature)) {
    for (const Member stat : player.stats) values.push_back(*world.get(entity, stat));
  }
  return values;
}

}  // namespace unit
