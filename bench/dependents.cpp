// Entities that depend on each other: ten times as many must cost at most 15 times as much.
#include <fmt/format.h>

#include "engine.h"

namespace bench {
namespace {

constexpr const char* raid_rules = R"(
world { input kills = 0; input depth = 1 }
kind guild { input level = 1 }
kind unit {
  link guild: guild
  input power = 1
  input armor = 0
  stat max_hp = 1e9 + 10 * world.depth + (if guild then guild.level else 0)
  pool hp in 0..max_hp
  on end { world.kills += 1 }
}
event turn
effect command for unit by unit {
  lasts while source
  armor += source.power
  every 1 second { source.hp -= 1 }
}
effect aura for unit by unit { lasts while source }
effect marked for unit by unit { lasts 2 of turn on source }
effect siege for unit by unit { lasts while source; armor -= 1 }
)";

struct Raid : Engine {
  explicit Raid(int count) : Engine(load_rules(raid_rules)), units(count) {
    for (sw_entity& each : units) each = make();
  }

  [[nodiscard]] sw_entity make() const {
    sw_entity made = 0;
    check(sw_create(world(), unit, nullptr, 0, &made));
    return made;
  }

  void give(sw_entity bearer, sw_id given, sw_entity source) const {
    check(sw_apply(world(), bearer, given, nullptr, 0, source, nullptr));
  }

  sw_id unit = id(SW_KIND, "unit");
  sw_entity boss = make();
  std::vector<sw_entity> units;
};

// Each minion hits the giver of its aura once a second, at an instant of its own.
Contestant minions(int count) {
  const Raid raid(count);
  for (const sw_entity minion : raid.units) {
    raid.give(minion, raid.effect("command"), raid.boss);
    raid.check(sw_advance(raid.world(), 1));
  }
  return {[=] { raid.check(sw_advance(raid.world(), SW_TICKS_PER_UNIT)); }};
}

// The giver of the auras marks each bearer, and takes the two turns that end the marks.
Contestant marks(int count) {
  const Raid raid(count);
  for (const sw_entity bearer : raid.units) raid.give(bearer, raid.effect("aura"), raid.boss);
  return {[=, marked = raid.effect("marked"), turn = raid.id(SW_EVENT, "turn")] {
    for (const sw_entity bearer : raid.units) raid.give(bearer, marked, raid.boss);
    for (int i = 0; i < 2; ++i) raid.check(sw_emit(raid.world(), raid.boss, turn, nullptr, 0, nullptr));
  }};
}

// Attackers come, each puts an effect on the boss, and they fall one by one.
Contestant attackers(int count) {
  return {[raid = Raid(0), count]() mutable {
    const sw_id siege = raid.effect("siege");
    raid.units.clear();
    for (int i = 0; i < count; ++i) raid.give(raid.boss, siege, raid.units.emplace_back(raid.make()));
    for (const sw_entity attacker : raid.units) raid.check(sw_destroy(raid.world(), attacker));
  }};
}

// Each monster dies, which the world counts, and another takes its place.
Contestant kills(int count) {
  return {[raid = Raid(count)]() mutable {
    for (sw_entity& monster : raid.units) {
      raid.check(sw_destroy(raid.world(), monster));
      monster = raid.make();
    }
  }};
}

// Members are dealt to the guilds in turn, and each guild gains a level. The size is rounded to whole guilds.
Contestant guilds(int count) {
  constexpr int members = 300;
  const Raid raid(count * 9 / 10);
  std::vector<sw_entity> all(raid.units.size() / members);
  for (sw_entity& guild : all) guild = raid.create("guild");
  const sw_id link = raid.id(SW_MEMBER, "guild", raid.unit);
  for (size_t i = 0; i < raid.units.size(); ++i)
    raid.check(sw_set(raid.world(), raid.units[i], link, static_cast<double>(all[i % all.size()])));
  return {[=, level = raid.id(SW_MEMBER, "level", raid.id(SW_KIND, "guild")), value = 1.0]() mutable {
    value += 1;
    for (const sw_entity guild : all) raid.check(sw_set(raid.world(), guild, level, value));
  }};
}

Contestant saves(int count) {
  const Raid raid(count);
  for (const sw_entity bearer : raid.units) raid.give(bearer, raid.effect("aura"), raid.boss);
  return {[=] {
    sw_string bytes;
    for (const sw_entity each : raid.units) raid.check(sw_save_entity(raid.world(), each, &bytes));
  }};
}

void declare() {
  const std::pair<const char*, Contestant (*)(int)> rows[] = {{"minions", minions},     {"marks", marks},
                                                              {"attackers", attackers}, {"kills", kills},
                                                              {"guilds", guilds},       {"saves", saves}};
  for (const auto& [row, prepare] : rows) {
    for (const int size : {1'000, 10'000})
      add_timing(fmt::format("{}/{}", row, size), 1, [make = prepare, size] { return make(size); });
    add_target({fmt::format("{}: time for 10,000, over that for 1,000", row), fmt::format("{}/10000", row),
                fmt::format("{}/1000", row), Target::AtMost, 15});
  }
}

const Rows rows(declare);

}  // namespace
}  // namespace bench
