// An allocator that fails, and frames that must not allocate at all.
#include <cstdlib>
#include <functional>
#include <new>

#include "player.h"

namespace unit {
namespace {

size_t heap_allocations = 0;

struct CountingAllocator {
  static void* reallocate(void* user, void* block, size_t old_size, size_t new_size) {
    auto& self = *static_cast<CountingAllocator*>(user);
    if (new_size > 0 && ++self.calls == self.failing_call) return nullptr;
    self.bytes += new_size - old_size;
    if (new_size > 0) return std::realloc(block, new_size);
    std::free(block);
    return nullptr;
  }

  [[nodiscard]] sw_world_options options() {
    return {.notices = all_notices, .seed = 3, .reallocate = reallocate, .user = this};
  }

  size_t failing_call = 0;
  size_t calls = 0;
  size_t bytes = 0;
};

// Plays one game, in which each call that runs out of memory must change nothing and work when it is made again.
uint64_t play_through_failure(const auto& player, CountingAllocator& allocator) {
  World world(player.rules, allocator.options());
  if (world.error()) {
    EXPECT_EQ(world.error()->status, SW_MEMORY);
    EXPECT_EQ(world.create(player.creature).status, SW_MEMORY);
    world = World(player.rules, allocator.options());
  }
  const auto hash = [&] {
    const size_t failing = std::exchange(allocator.failing_call, 0);
    const size_t calls = allocator.calls;
    const uint64_t found = *world.hash();
    allocator.failing_call = failing;
    allocator.calls = calls;
    return found;
  };
  const auto insist = [&](const std::function<statwright::Status()>& call) {
    const uint64_t before = hash();
    if (call().status != SW_MEMORY) return;
    EXPECT_EQ(hash(), before);
    EXPECT_NE(call().status, SW_MEMORY);
  };

  statwright::Snapshot snapshot;
  for (uint32_t turn = 0; turn < 60; ++turn) {
    insist([&] { return player.move(world, turn); });
    // An advance keeps the timers that fired before it failed.
    const sw_ticks until = world.now() + second / 2;
    if (world.advance_ticks(second / 2).status == SW_MEMORY) {
      EXPECT_TRUE(world.advance_ticks(until - world.now()).ok());
    }
    if (turn % 20 != 10) continue;

    Entity first;
    insist([&] {
      auto all = world.entities(player.creature);
      if (all.ok()) first = all.value.at(0);
      return all;
    });
    insist([&] { return world.hash(); });
    insist([&] { return world.watch(first, player.hp); });
    insist([&] { return world.explain(first, player.damage, {}, 2); });
    insist([&] { return world.instances(first); });
    insist([&] { return world.take(snapshot); });
    insist([&] {
      const auto save = world.save(first);
      return statwright::Status{save.ok() ? world.load_entity(*save).status : save.status};
    });
    insist([&] { return world.restore(snapshot); });
    insist([&] { return world.reload(player.rules); });
    insist([&] {
      const auto save = world.save();
      return statwright::Status{save.ok() ? world.load(*save).status : save.status};
    });
    while (world.poll()) {
    }
  }
  return hash();
}

void fail_each_allocation(const auto& player) {
  CountingAllocator ample;
  const uint64_t expected = play_through_failure(player, ample);
  EXPECT_GT(ample.calls, 30U);
  EXPECT_EQ(ample.bytes, 0U);
  for (size_t failing = 1; failing <= ample.calls && !testing::Test::HasFailure(); ++failing) {
    SCOPED_TRACE("failing allocation " + std::to_string(failing));
    CountingAllocator allocator{.failing_call = failing};
    EXPECT_EQ(play_through_failure(player, allocator), expected);
    EXPECT_EQ(allocator.bytes, 0U);
  }
}

TEST(Memory, EachAllocationMayFail) { fail_each_allocation(Player()); }
TEST(Memory, EachAllocationOfARaidMayFail) { fail_each_allocation(Raider()); }

void expect_no_allocation_once_warm(World& game, const CountingAllocator& allocator, const auto& frame) {
  for (size_t number = 0; number < 600; ++number) frame(number);
  const size_t before = allocator.calls;
  const size_t heap_before = heap_allocations;
  for (size_t number = 0; number < 300; ++number) frame(number);
  EXPECT_EQ(heap_allocations, heap_before);
  EXPECT_EQ(allocator.calls, before);
  EXPECT_GT(heap_before, 0U);
  EXPECT_EQ(game.error(), nullptr) << game.error()->text.data;
}

TEST_F(Game, AWarmFrameAllocatesNothing) {
  CountingAllocator allocator;
  World game(rules, allocator.options());
  std::vector<Entity> crowd(50);
  std::vector<double> values(crowd.size(), 12);
  for (Entity& unit : crowd) {
    unit = *game.create(creature);
    game.apply(unit, rules.effect("tithe"));
    game.watch(unit, gold);
  }
  statwright::Snapshot snapshot;
  const auto frame = [&](size_t number) {
    const Entity one = crowd[number % crowd.size()];
    const Entity minion = *game.create(creature, {owner(one)});
    game.set_many(crowd, strength, values.data());
    game.get_many(crowd, strength, values.data());
    game.get(minion, loyalty);
    game.get(one, aim, {distance(2)});
    game.roll(one, damage);
    game.set(one, hp, 20);
    game.apply(minion, poison, {potency(2)}, one);
    const Instance loot =
        *game.add_modifiers(one, {statwright::modifier(defense, SW_ADD, 1, "A label too long to fit in place")});
    game.inspect(loot);
    game.remove(loot);
    game.send(one, struck, {amount(1)});
    game.call(hit, {hitter(minion), target(one)});
    game.call(edge, {edge_a(minion), edge_d(one)});
    {
      const auto preview = game.preview();
      game.apply(one, helmet);
      game.get(one, max_hp);
    }
    sw_instance worn[4];
    sw_list_instances(game.get(), one.handle, SW_ANY, worn, 4, nullptr);
    game.destroy(minion);
    game.take(snapshot);
    game.restore(snapshot);
    game.advance(0.1);
    game.hash();
    while (game.poll()) {
    }
  };
  expect_no_allocation_once_warm(game, allocator, frame);
}

TEST_F(Raid, AWarmFrameAllocatesNothing) {
  CountingAllocator allocator;
  World game(rules, allocator.options());
  const Entity bands[] = {*game.create(party), *game.create(party)};
  std::vector<Entity> crowd(10);
  std::vector<double> values(crowd.size());
  for (Entity& unit : crowd) {
    unit = *game.create(creature, {party_link(bands[0])});
    game.apply(unit, whistle);
    game.watch(unit, attack);
    game.watch(unit, fire_taken);
  }
  game.apply(crowd[0], banner);
  const Parameter icon = rules.parameter(burn, "icon"), asked = rules.parameter(hardiest, "c");
  statwright::Snapshot snapshot;
  const auto frame = [&](size_t number) {
    const Entity one = crowd[number % crowd.size()];
    const Entity pet = *game.create(creature, {party_link(bands[1]), fire_resist(0.5)});
    game.apply(pet, banner);
    game.link(one, pets, pet);
    game.link(pet, pets, one);
    game.set(one, party_link, bands[number / crowd.size() % 2]);
    game.set(bands[0], morale, number % 3);
    game.set(one, level, 1 + number % 3);
    game.set(one, slots, 1);
    game.set(one, hp, 100);
    game.set(one, speed, 1 + number % 3);
    game.set(one, weapon, sw_dice{{2}, {6}, 1});
    game.roll(one, damage);
    game.call(cast, {caster(one), cast_spell(rules.value(burn)), victim(one)});
    game.call(hardiest, {asked(pet)});
    game.apply(one, number / crowd.size() % 2 ? fierce : wary);
    game.remove(*game.add_modifiers(one, {statwright::modifier(fire_resist, SW_ADD, 0.1, "")}));
    game.get_many(crowd, fire_taken, values.data());
    game.get(bands[0], might);
    std::ignore = rules.constant(burn, icon);
    sw_entity listed[16];
    sw_list_linked(game.get(), bands[0].handle, members.id, listed, 16, nullptr);
    {
      const auto preview = game.preview();
      game.set(pet, party_link, bands[0]);
    }
    game.unlink(pet, pets, one);
    game.destroy(pet);
    game.take(snapshot);
    game.restore(snapshot);
    game.advance(0.1);
    game.hash();
    while (game.poll()) {
    }
  };
  expect_no_allocation_once_warm(game, allocator, frame);
}

}  // namespace
}  // namespace unit

// Counts the C++ heap's allocations. Out of line, or GCC takes the malloc and the delete for a mismatch.
[[gnu::noinline]] void* operator new(size_t size, const std::nothrow_t&) noexcept {
  ++unit::heap_allocations;
  return std::malloc(size ? size : 1);
}
[[gnu::noinline]] void* operator new(size_t size) {
  void* block = operator new(size, std::nothrow);
  if (!block) throw std::bad_alloc();
  return block;
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, size_t) noexcept { std::free(block); }
