// game.stat as a programmer would write it by hand: structs, a vector of buffs, and `if` statements.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace bench::plain {

struct Creature;

struct Buff {
  enum Type : uint8_t { Sunder, Thorns, Bleed, Tough, Frenzy, Added, Increased, More };

  Type type;
  double amount = 0;
  double ends = 1e300;
  Creature* source = nullptr;
  uint32_t needs = 0;
  int stacks = 1;
};

struct Creature {
  double level = 1;
  double base_strength = 10;
  double base_armor = 50;
  double crit_chance = 0.1;
  double hp = 0;
  double rage = 0;
  bool wounded = false;
  bool exposed = false;
  bool hp_changed = false;
  std::vector<Buff> buffs;

  [[nodiscard]] double total(Buff::Type type) const {
    double sum = 0;
    for (const Buff& buff : buffs) sum += buff.type == type ? buff.amount : 0;
    return sum;
  }
  [[nodiscard]] double strength() const { return base_strength * (1 + total(Buff::Frenzy)); }
  [[nodiscard]] double armor() const { return base_armor - total(Buff::Sunder); }
  [[nodiscard]] double max_hp() const { return 1e9 + 10 * level + total(Buff::Tough); }

  [[nodiscard]] double damage(uint32_t tags) const {
    double added = 0;
    double increased = 0;
    double more = 1;
    for (const Buff& buff : buffs) {
      if ((buff.needs & ~tags) != 0) continue;
      if (buff.type == Buff::Added) added += buff.amount;
      if (buff.type == Buff::Increased) increased += buff.amount;
      if (buff.type == Buff::More && !wounded) more *= 1 + buff.amount;
    }
    return (5 + strength() + added) * (1 + increased) * more;
  }

  Buff* find(Buff::Type type) {
    const auto found = std::ranges::find(buffs, type, &Buff::type);
    return found == buffs.end() ? nullptr : &*found;
  }

  void check_armor() {
    const bool was = std::exchange(exposed, armor() < 0);
    if (exposed && !was) rage += 1;
  }
};

struct Game {
  double now = 0;
  double difficulty = 1;
  double kills = 0;
  uint64_t seed = 0;
  std::vector<Creature*> changed;

  bool chance(double probability) {
    uint64_t x = seed += 0x9E3779B97F4A7C15;
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
    return static_cast<double>((x ^ (x >> 31)) >> 11) * 0x1p-53 < probability;
  }

  [[nodiscard]] double threat(const Creature& of) const {
    return (of.level + of.strength() / 2) * (1 + difficulty / 10);
  }

  void hurt(Creature& victim, double amount) {
    const double top = victim.max_hp();
    victim.hp = std::clamp(victim.hp - amount, 0.0, top);
    const bool was = std::exchange(victim.wounded, victim.hp < top / 2);
    if (victim.wounded && !was) victim.rage += 10;
    if (!std::exchange(victim.hp_changed, true)) changed.push_back(&victim);
  }

  void sunder(Creature& victim, double amount, double time, Creature& source) const {
    const Buff fresh{Buff::Sunder, amount, now + time, &source};
    if (Buff* old = victim.find(Buff::Sunder)) {
      *old = fresh;
    } else {
      victim.buffs.push_back(fresh);
      victim.rage += 1;
    }
    victim.check_armor();
  }

  static void remove(Creature& bearer, Buff::Type type) {
    std::erase_if(bearer.buffs, [&](const Buff& buff) { return buff.type == type; });
    bearer.check_armor();
  }

  double attack(Creature& a, Creature& d) {
    const double accuracy = 80 + 2 * a.level;
    if (!chance(accuracy / (accuracy + (10 + d.level)))) return 0;
    double amount = a.damage(0);
    if (chance(a.crit_chance)) amount *= 2;
    amount *= 100 / (100 + d.armor());
    if (const Buff* thorns = d.find(Buff::Thorns)) hurt(a, amount * thorns->amount);
    hurt(d, amount);
    if (Buff* old = d.find(Buff::Bleed)) {
      *old = {Buff::Bleed, amount / 10, now + 6, &a, 0, std::min(old->stacks + 1, 5)};
    } else {
      d.buffs.push_back({Buff::Bleed, amount / 10, now + 6, &a});
    }
    return amount;
  }

  [[nodiscard]] std::unique_ptr<Creature> brute(double level) const {
    auto made = std::make_unique<Creature>(Creature{.level = level, .base_strength = 14, .rage = 5});
    made->buffs = {{Buff::Tough, 40}, {Buff::Thorns, 0.05}, {Buff::Frenzy, 0.2, now + 30}};
    made->hp = made->max_hp();
    return made;
  }

  void destroy(std::unique_ptr<Creature>& creature) {
    kills += 1;
    creature.reset();
  }
};

}  // namespace bench::plain
