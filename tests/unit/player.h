// Plays game.stat at random. A move names entities by their age, so any two worlds that are alike take it alike.
#pragma once

#include <array>
#include <random>

#include "fixture.h"

namespace unit {

class Player : public GameIds {
 public:
  // Only the raw words of std::mt19937 are the same in every standard library.
  using Dice = std::mt19937;
  static uint32_t below(Dice& dice, size_t limit) { return static_cast<uint32_t>(dice() % limit); }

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

  // Every stat of every entity, so that a wrong cache shows even where the stored state is right.
  [[nodiscard]] std::vector<double> sheets(World& world) const {
    std::vector<double> values;
    for (const Entity entity : *world.entities()) {
      for (const Member stat : {strength, max_hp, hp, gold, defense, loyalty, portion})
        values.push_back(*world.get(entity, stat));
    }
    return values;
  }
};

}  // namespace unit
