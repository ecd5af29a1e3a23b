// An aura over a party, a cell of an indexed stat, and a ship with its modules. Each row changes something and reads
// what follows from it, and is run again in a world ten times as large.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>

#include "engine.h"

namespace bench {
namespace {

constexpr int groups = 50;  // Those that are worked on.
constexpr int party_size = 5;
constexpr int module_count = 20;
constexpr std::array elements = {"fire", "cold", "lightning", "poison"};

constexpr const char* rules = R"(
enum element { fire, cold, lightning, poison }

kind party { link members: many creature by party }
kind creature {
  link party: party
  input level = 1
  input attack = 10
  input resist(e: element) = 0 { cap: at most 75% }
  stat taken(e: element) = 100 * (1 - resist(e))
}
effect rallied(bonus = 0) for creature { attack += bonus }
effect banner for creature { gives rallied(bonus = 2 * level) to party.members }
effect drum for creature { party.members.attack += 2 * level }
effect ruby for creature { resist(fire) += 0.25 }
effect prism for creature { resist += 0.125 }

kind ship {
  link modules: many module by ship
  input skill = 4
  stat cpu_used = sum(m in modules where m.online: m.cpu)
  for m in modules where m.turret { m.damage increased by skill / 16 }
}
kind module {
  link ship: ship
  input turret = false
  input online = true
  input cpu = 10
  input damage = 20
}
effect gyro for module { for m in ship.modules where m.turret { m.damage *= 1.125 when online } }
)";

// `work` takes the number of the step and of the group.
template <typename Work>
Contestant for_each_group(const Work& work) {
  const auto results = std::make_shared<std::vector<double>>(groups);
  return {[=, step = 0]() mutable {
            ++step;
            for (int i = 0; i < groups; ++i) (*results)[i] = work(step, i);
            benchmark::ClobberMemory();
          },
          [results] { return *results; }};
}

Contestant engine_party(int size, const char* effect) {
  const Engine engine(load_rules(rules));
  std::vector<sw_entity> members;
  for (int i = 0; i < size * groups; ++i) {
    const auto party = static_cast<double>(engine.create("party"));
    for (int k = 0; k < party_size; ++k) {
      engine.check(
          sw_set(engine.world(), members.emplace_back(engine.create("creature")), engine.member("party"), party));
      if (k == 0) engine.apply(members.back(), effect);
    }
  }
  return for_each_group([=, level = engine.member("level"), attack = engine.member("attack")](int step, size_t i) {
    engine.check(sw_set(engine.world(), members[i * party_size], level, step % 20));
    double total = 0;
    for (size_t k = 0; k < party_size; ++k) total += engine.get(members[i * party_size + k], attack);
    return total;
  });
}

Contestant plain_party() {
  struct Creature {
    const std::vector<std::unique_ptr<Creature>>* party = nullptr;
    double level = 1;
    double base_attack = 10;
    bool has_banner = false;

    [[nodiscard]] double attack() const {
      double total = base_attack;
      for (const auto& ally : *party) total += ally->has_banner ? 2 * ally->level : 0;
      return total;
    }
  };
  const auto parties = std::make_shared<std::vector<std::vector<std::unique_ptr<Creature>>>>(groups);
  for (auto& party : *parties) {
    for (int k = 0; k < party_size; ++k)
      party.push_back(std::make_unique<Creature>(Creature{.party = &party, .has_banner = k == 0}));
  }
  return for_each_group([parties](int step, int i) {
    (*parties)[i][0]->level = step % 20;
    double total = 0;
    for (const auto& member : (*parties)[i]) total += member->attack();
    return total;
  });
}

Contestant engine_cell(int size) {
  const Engine engine(load_rules(rules));
  std::vector<sw_entity> creatures;
  for (int i = 0; i < size * groups; ++i) {
    creatures.push_back(engine.create("creature"));
    for (const char* effect : {"ruby", "prism"}) engine.apply(creatures.back(), effect);
  }
  std::array<sw_id, elements.size()> resist{};
  std::array<sw_id, elements.size()> taken{};
  for (size_t e = 0; e < elements.size(); ++e) {
    resist[e] = engine.member(std::string("resist(") + elements[e] + ")");
    taken[e] = engine.member(std::string("taken(") + elements[e] + ")");
  }
  return for_each_group([=](int step, int i) {
    const size_t e = i % elements.size();
    engine.check(sw_set(engine.world(), creatures[i], resist[e], step % 16 / 16.0));
    return engine.get(creatures[i], taken[e]);
  });
}

Contestant plain_cell() {
  struct Bonus {
    int element;  // Below 0 for all.
    double amount;
  };
  struct Creature {
    std::array<double, elements.size()> resist{};
    std::vector<Bonus> bonuses{{0, 0.25}, {-1, 0.125}};
  };
  return for_each_group([creatures = std::make_shared<std::vector<Creature>>(groups)](int step, int i) {
    Creature& creature = (*creatures)[i];
    const int e = i % static_cast<int>(elements.size());
    double resist = creature.resist[e] = step % 16 / 16.0;
    for (const Bonus& bonus : creature.bonuses) resist += bonus.element < 0 || bonus.element == e ? bonus.amount : 0;
    return 100 * (1 - std::min(resist, 0.75));
  });
}

// Modules 0 to 5 are turrets, and 6 to 8 gyros.
bool is_turret(int module) { return module < 6; }
bool is_gyro(int module) { return module >= 6 && module < 9; }

Contestant engine_ship(int size) {
  const Engine engine(load_rules(rules));
  std::vector<sw_entity> ships;
  std::vector<sw_entity> modules;
  for (int i = 0; i < size * groups; ++i) {
    ships.push_back(engine.create("ship"));
    for (int k = 0; k < module_count; ++k) {
      modules.push_back(engine.create("module"));
      engine.check(sw_set(engine.world(), modules.back(), engine.member("ship"), static_cast<double>(ships.back())));
      engine.check(sw_set(engine.world(), modules.back(), engine.member("turret"), is_turret(k)));
      if (is_gyro(k)) engine.apply(modules.back(), "gyro");
    }
  }
  return for_each_group([=, online = engine.member("online"), used = engine.member("cpu_used"),
                         damage = engine.member("damage")](int step, size_t i) {
    const sw_entity* const fitted = &modules[i * module_count];
    engine.check(sw_set(engine.world(), fitted[6], online, step % 2 == 0));
    double total = engine.get(ships[i], used);
    for (int k = 0; is_turret(k); ++k) total += engine.get(fitted[k], damage);
    return total;
  });
}

Contestant plain_ship() {
  struct Module {
    bool turret = false;
    bool gyro = false;
    bool online = true;
    double cpu = 10;
    double damage = 20;
  };
  struct Ship {
    std::vector<std::unique_ptr<Module>> modules;
    double skill = 4;
  };
  const auto ships = std::make_shared<std::vector<Ship>>(groups);
  for (Ship& ship : *ships) {
    for (int k = 0; k < module_count; ++k)
      ship.modules.push_back(std::make_unique<Module>(Module{is_turret(k), is_gyro(k)}));
  }
  return for_each_group([ships](int step, int i) {
    const Ship& ship = (*ships)[i];
    ship.modules[6]->online = step % 2 == 0;
    double total = 0;
    for (const auto& module : ship.modules) total += module->online ? module->cpu : 0;
    for (const auto& gun : ship.modules) {
      if (!gun->turret) continue;
      double factor = 1;
      for (const auto& module : ship.modules) factor *= module->gyro && module->online ? 1.125 : 1;
      total += gun->damage * (1 + ship.skill / 16) * factor;
    }
    return total;
  });
}

void add_row(const std::string& row, const std::function<Contestant(int)>& engine, Contestant (*by_hand)()) {
  add_timing(row + "/engine", groups, [engine] { return engine(1); });
  add_timing(row + "/engine_large", groups, [engine] { return engine(10); });
  add_timing(row + "/plain", groups, by_hand);
  add_target({row + ": times the time of plain C++", row + "/engine", row + "/plain", Target::AtMost, 12});
  add_target({row + ": in a world ten times as large, over the time before", row + "/engine_large", row + "/engine",
              Target::AtMost, 1.2});
}

void declare() {
  add_row("aura", [](int size) { return engine_party(size, "banner"); }, plain_party);
  add_row("party", [](int size) { return engine_party(size, "drum"); }, plain_party);
  add_row("cell", engine_cell, plain_cell);
  add_row("ship", engine_ship, plain_ship);
}

const Rows rows(declare);

}  // namespace
}  // namespace bench
