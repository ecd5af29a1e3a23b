// What an entity of 40 values, 6 effects, 8 modifiers and 3 timers costs to keep, and to snapshot and restore.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <cstring>

#include "engine.h"
#include "heap.h"

namespace bench {
namespace {

constexpr size_t snapshot_count = 1'000;
constexpr size_t memory_count = 10'000;

std::string rules() {
  std::string text;
  for (int i = 0; i < 20; ++i) text += fmt::format("input base_{0} = {0}\n", i);
  for (int i = 0; i < 19; ++i) text += fmt::format("stat stat_{0} = 100 + 2 * base_{0} + base_{1}\n", i, i + 1);
  return text + R"(
pool hp in 0..stat_0
effect sword(level = 1) { stat_1 += 3 * level; stat_2 increased by 10% }
effect shield { stat_3 += 5; stat_4 *= 0.9 }
effect talent { base_5 += 1 }
effect rage { lasts 30 seconds; stat_1 increased by 50% }
effect haste { lasts 20 seconds; stat_4 *= 1.5 }
effect poison { every 1 second { hp -= 1 }; stat_6 -= 2 }
)";
}

void populate(const Engine& engine, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const sw_entity entity = engine.create();
    for (const char* effect : {"sword", "shield", "talent", "rage", "haste", "poison"}) engine.apply(entity, effect);
    for (int stat = 0; stat < 19; ++stat) engine.get(entity, engine.member(fmt::format("stat_{}", stat)));
  }
}

// All that the world takes from the heap, room to grow included.
double bytes_an_entity(const std::string& text) {
  const Rules loaded = load_rules(text);
  const double before = heap_bytes();
  const Engine engine(loaded);
  populate(engine, memory_count);
  return (heap_bytes() - before) / memory_count;
}

std::shared_ptr<sw_snapshot> first_snapshot(const Engine& engine) {
  populate(engine, snapshot_count);
  std::shared_ptr<sw_snapshot> snapshot(sw_snapshot_new(engine.world()), sw_snapshot_free);
  engine.check(sw_take_snapshot(engine.world(), snapshot.get()));
  return snapshot;
}

Contestant with_engine(const Engine& engine) {
  return {[engine, snapshot = first_snapshot(engine)] {
    engine.check(sw_take_snapshot(engine.world(), snapshot.get()));
    engine.check(sw_restore(engine.world(), snapshot.get()));
  }};
}

Contestant with_memcpy() {
  const size_t size = sw_snapshot_size(first_snapshot(Engine(load_rules(rules()))).get());
  return {[size, world = std::vector<char>(size, 1), copy = std::vector<char>(size)]() mutable {
    std::memcpy(copy.data(), world.data(), size);
    benchmark::ClobberMemory();
    std::memcpy(world.data(), copy.data(), size);
    benchmark::ClobberMemory();
  }};
}

void declare() {
  const std::string unborne = unborne_effects("entity", {"stat_1", "stat_4", "stat_9", "base_5"});
  add_engine_timings("snapshot", 1, rules(), unborne, with_engine);
  add_timing("snapshot/memcpy", 1, with_memcpy);
  add_target({"snapshot: time over memcpy's", "snapshot/engine", "snapshot/memcpy", Target::AtMost, 3, 1.5});

  add_count("memory/engine", [] { return bytes_an_entity(rules()); });
  add_count("memory/engine_unborne", [unborne] { return bytes_an_entity(rules() + unborne); });
  add_target({"memory: bytes an entity", "memory/engine", "", Target::AtMost, 1024, 600});
  add_target({"memory: bytes with 10,000 unborne effects, over bytes without", "memory/engine_unborne", "memory/engine",
              Target::AtMost, 1.1});
}

const Rows rows(declare);

}  // namespace
}  // namespace bench
