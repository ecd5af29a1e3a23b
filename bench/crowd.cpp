// Change an input on 100,000 entities, and read back a stat of 12 conditional steps whose flags are random.
#include <algorithm>
#include <array>

#include "engine.h"

namespace bench {
namespace {

constexpr size_t crowd_size = 100'000;
constexpr const char* flag_names[] = {"ringed", "agile",   "braced", "stunned", "burdened", "running",
                                      "padded", "blessed", "hexed",  "dazed",   "warded",   "rooted"};
constexpr size_t flag_count = std::size(flag_names);

std::string rules() {
  std::string text = "input level = 1\ninput ring = 1\ninput padding = 0\n";
  for (const char* flag : flag_names) text += "input " + std::string(flag) + " = false\n";
  return text + R"(
stat evasion = 4 + level {
  s1:  *= ring when ringed
  s2:  *= 4 when agile
  s3:  *= 3 when braced
  s4:  *= 0.5 when stunned
  s5:  *= 0.67 when burdened
  s6:  += level * 0.5 when running
  s7:  += padding when padded
  s8:  *= 1.25 when blessed
  s9:  *= 0.8 when hexed
  s10: *= 0.5 when dazed
  s11: at least 12 when warded
  s12: at most 90 when rooted
}
)";
}

struct Unit {
  double level;
  double ring;
  double padding;
  std::array<bool, flag_count> flags;
};

// Each step stores the other column of levels, so that every level changes.
struct Crowd {
  Crowd() {
    Dice dice;
    for (Unit& unit : units) {
      levels[0].push_back(1 + dice.below(30));
      levels[1].push_back(levels[0].back() + 1);
      unit.ring = 1 + dice.below(8) * 0.125;
      unit.padding = dice.below(10);
      for (bool& flag : unit.flags) flag = dice.one_in(2);
    }
  }

  const double* next_levels() { return levels[steps++ % 2].data(); }

  std::vector<Unit> units = std::vector<Unit>(crowd_size);
  std::vector<double> levels[2];
  std::vector<double> evasions = std::vector<double>(crowd_size);
  size_t steps = 0;
};

template <class Step>
Contestant contestant(const std::shared_ptr<Crowd>& crowd, const Step& step) {
  return {[crowd, step] { step(crowd->next_levels(), crowd->evasions.data()); }, [crowd] { return crowd->evasions; }};
}

Contestant with_engine(const Engine& engine) {
  const auto crowd = std::make_shared<Crowd>();
  std::vector<sw_entity> entities;
  for (const Unit& unit : crowd->units) {
    const sw_entity entity = entities.emplace_back(engine.create());
    const auto set = [&](const char* name, double value) {
      engine.check(sw_set(engine.world(), entity, engine.member(name), value));
    };
    set("ring", unit.ring);
    set("padding", unit.padding);
    for (size_t i = 0; i < flag_count; ++i) set(flag_names[i], unit.flags[i]);
  }
  const sw_id level = engine.member("level");
  const sw_id evasion = engine.member("evasion");
  return contestant(crowd, [=](const double* levels, double* evasions) {
    engine.check(sw_set_many(engine.world(), entities.data(), crowd_size, level, levels));
    engine.check(sw_get_many(engine.world(), entities.data(), crowd_size, evasion, evasions));
  });
}

double evasion_of(const Unit& unit) {
  double value = 4 + unit.level;
  if (unit.flags[0]) value *= unit.ring;
  if (unit.flags[1]) value *= 4;
  if (unit.flags[2]) value *= 3;
  if (unit.flags[3]) value *= 0.5;
  if (unit.flags[4]) value *= 0.67;
  if (unit.flags[5]) value += unit.level * 0.5;
  if (unit.flags[6]) value += unit.padding;
  if (unit.flags[7]) value *= 1.25;
  if (unit.flags[8]) value *= 0.8;
  if (unit.flags[9]) value *= 0.5;
  if (unit.flags[10]) value = std::max(value, 12.0);
  if (unit.flags[11]) value = std::min(value, 90.0);
  return value;
}

Contestant with_ordinary_code() {
  const auto crowd = std::make_shared<Crowd>();
  return contestant(crowd, [units = crowd->units.data()](const double* levels, double* evasions) {
    for (size_t i = 0; i < crowd_size; ++i) units[i].level = levels[i];
    for (size_t i = 0; i < crowd_size; ++i) evasions[i] = evasion_of(units[i]);
  });
}

struct Columns {
  std::vector<double> level, ring, padding;
  std::vector<uint64_t> flags;  // One bit each, in lanes as wide as a double.
};

// Four entities at a time, with no branch.
#if defined(__x86_64__)
[[gnu::target_clones("avx2", "default")]]
#endif
void tuned_evasions(const Columns& columns, double* evasions) {
  using Numbers = double __attribute__((vector_size(32), aligned(8), may_alias));
  using Bits = uint64_t __attribute__((vector_size(32), aligned(8), may_alias));
  static_assert(crowd_size % 4 == 0);
  const Numbers one = {1, 1, 1, 1};
  for (size_t i = 0; i < crowd_size; i += 4) {
    const Numbers level = *reinterpret_cast<const Numbers*>(&columns.level[i]);
    const Numbers ring = *reinterpret_cast<const Numbers*>(&columns.ring[i]);
    const Numbers padding = *reinterpret_cast<const Numbers*>(&columns.padding[i]);
    const Bits flags = *reinterpret_cast<const Bits*>(&columns.flags[i]);
    Numbers value = 4 + level;
    value = (flags & 1) == 0 ? value : value * ring;
    value = (flags & 2) == 0 ? value : value * 4;
    value = (flags & 4) == 0 ? value : value * 3;
    value = (flags & 8) == 0 ? value : value * 0.5;
    value = (flags & 16) == 0 ? value : value * 0.67;
    value = (flags & 32) == 0 ? value : value + level * 0.5;
    value = (flags & 64) == 0 ? value : value + padding;
    value = (flags & 128) == 0 ? value : value * 1.25;
    value = (flags & 256) == 0 ? value : value * 0.8;
    value = (flags & 512) == 0 ? value : value * 0.5;
    value = (flags & 1024) == 0 ? value : (value < 12 * one ? 12 * one : value);
    value = (flags & 2048) == 0 ? value : (value > 90 * one ? 90 * one : value);
    *reinterpret_cast<Numbers*>(&evasions[i]) = value;
  }
}

Contestant with_tuned_code() {
  const auto crowd = std::make_shared<Crowd>();
  const auto columns = std::make_shared<Columns>();
  for (const Unit& unit : crowd->units) {
    columns->ring.push_back(unit.ring);
    columns->padding.push_back(unit.padding);
    uint64_t& bits = columns->flags.emplace_back();
    for (size_t i = 0; i < flag_count; ++i) bits |= uint64_t{unit.flags[i]} << i;
  }
  return contestant(crowd, [columns](const double* levels, double* evasions) {
    columns->level.assign(levels, levels + crowd_size);
    tuned_evasions(*columns, evasions);
  });
}

void declare() {
  add_engine_timings("crowd", crowd_size, rules(), unborne_effects("entity", {"evasion", "level"}), with_engine);
  add_timing("crowd/ordinary", crowd_size, with_ordinary_code);
  add_timing("crowd/tuned", crowd_size, with_tuned_code);
  add_script("crowd/lua", crowd_size, "lua5.4 bench/lua/crowd.lua");
  add_script("crowd/luajit", crowd_size, "luajit bench/lua/crowd.lua");
  add_script("crowd/luajit_tuned", crowd_size, "luajit bench/lua/crowd.lua branchless");
  add_target({"crowd: times as fast as ordinary C++", "crowd/ordinary", "crowd/engine", Target::AtLeast, 2});
  add_target({"crowd: times as fast as hand-tuned C++", "crowd/tuned", "crowd/engine", Target::AtLeast, {}, 1});
  add_target({"crowd: times as fast as Lua 5.4", "crowd/lua", "crowd/engine", Target::AtLeast, 10});
  add_target({"crowd: times as fast as LuaJIT", "crowd/luajit", "crowd/engine"});
  add_target({"crowd: times as fast as hand-tuned LuaJIT", "crowd/luajit_tuned", "crowd/engine"});
}

const Rows rows(declare);

}  // namespace
}  // namespace bench
