// What ten times the entities, the effects on one bearer, or the declarations cost to load, to run and to keep.
#include <fmt/format.h>

#include "engine.h"
#include "heap.h"

namespace bench {
namespace {

// `load` does all that comes before the first frame, and gives what runs one.
using Run = std::function<void()>;
using Load = std::function<Run()>;

constexpr const char* burning_rules = R"(
input level = 1
input vulnerability = 1
stat damage = 10 + level
pool hp in 0..1e12
effect burning(potency = 1) {
  again separate
  damage += potency * level
  every 1 second { hp -= potency * vulnerability }
}
)";

// A second passes, and every bearer's level changes and its damage is read.
Load burning(int bearers, int effects_each) {
  return [=, rules = load_rules(burning_rules)] {
    const Engine engine(rules);
    const sw_id effect = engine.effect("burning");
    std::vector<sw_entity> entities(bearers);
    for (sw_entity& entity : entities) {
      entity = engine.create();
      for (int i = 0; i < effects_each; ++i) {
        engine.check(sw_apply(engine.world(), entity, effect, nullptr, 0, 0, nullptr));
      }
    }
    return [=, level = engine.member("level"), damage = engine.member("damage"), value = 1.0]() mutable {
      value += 1;
      engine.check(sw_advance(engine.world(), SW_TICKS_PER_UNIT));
      for (const sw_entity entity : entities) {
        engine.check(sw_set(engine.world(), entity, level, value));
        engine.get(entity, damage);
      }
    };
  };
}

Load entities(int count) { return burning(count, 1); }
Load effects(int count) { return burning(1, count); }

// Inputs, stats that form a tree over them, and two effects for each stat. A run applies, reads and removes each
// effect.
Load declarations(int count) {
  const int stats = count / 4;
  std::string text;
  for (int i = 0; i < stats; ++i) {
    text += fmt::format("input base_{0} = {0}\nstat stat_{0} = base_{0} + {1}\n", i,
                        i ? fmt::format("stat_{} / 2", (i - 1) / 10) : "1");
    text += fmt::format("effect gift_{0} {{ base_{0} += 1 }}\neffect boon_{0} {{ stat_{0} *= 1.5 }}\n", i);
  }
  return [=] {
    const Engine engine(load_rules(text));
    const sw_entity entity = engine.create();
    std::vector<std::pair<sw_id, sw_id>> effects_and_stats;
    for (int i = 0; i < stats; ++i) {
      for (const char* effect : {"gift_", "boon_"}) {
        const std::string number = std::to_string(i);
        effects_and_stats.emplace_back(engine.effect(effect + number), engine.member("stat_" + number));
      }
    }
    return [=] {
      for (const auto& [effect, stat] : effects_and_stats) {
        sw_instance instance;
        engine.check(sw_apply(engine.world(), entity, effect, nullptr, 0, 0, &instance));
        engine.get(entity, stat);
        engine.check(sw_remove(engine.world(), instance));
      }
    };
  };
}

double bytes_after_a_run(const Load& load) {
  const double before = heap_bytes();
  const Run run = load();
  run();
  return heap_bytes() - before;
}

void declare_row(const std::string& row, Load (*of_size)(int)) {
  for (const int size : {1'000, 10'000}) {
    const auto name = [&](const char* figure) { return fmt::format("{}/{}_{}", row, figure, size); };
    add_timing(name("load"), 1, [=] { return Contestant{of_size(size)}; });
    add_timing(name("run"), 1, [=] { return Contestant{of_size(size)()}; });
    add_count(name("bytes"), [=] { return bytes_after_a_run(of_size(size)); });
  }
  const auto add_growth = [&](const char* figure, const char* what, double must) {
    add_target({fmt::format("{}: {} for 10,000, over that for 1,000", row, what),
                fmt::format("{}/{}_10000", row, figure), fmt::format("{}/{}_1000", row, figure), Target::AtMost, must});
  };
  add_growth("load", "time to load", 15);
  add_growth("run", "time to run", 15);
  add_growth("bytes", "memory", 11);
}

void declare() {
  declare_row("entities", entities);
  declare_row("effects", effects);
  declare_row("declarations", declarations);
}

const Rows rows(declare);

}  // namespace
}  // namespace bench
