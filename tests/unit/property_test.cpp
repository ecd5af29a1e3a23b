// Two worlds play the same random game. One is also read, watched, previewed, rolled back, saved, loaded and reloaded,
// and takes its time in pieces. None of that may change its hash.
#include "player.h"

namespace unit {
namespace {

template <typename Who>
class Meddler {
 public:
  Meddler(World& world, uint32_t seed) : world_(world), dice_(seed) {}

  void meddle() {
    for (uint32_t times = below(dice_, 4); times > 0; --times) meddle_once();
  }

  void advance_in_pieces(sw_ticks ticks) {
    while (ticks > 0) {
      const sw_ticks piece = below(dice_, 3) ? below(dice_, static_cast<size_t>(ticks)) : ticks;
      ASSERT_TRUE(world_.advance_ticks(piece).ok());
      ticks -= piece;
      if (below(dice_, 2)) meddle_once();
    }
  }

 private:
  void wander(bool with_time) {
    for (uint32_t moves = below(dice_, 6); moves > 0; --moves) {
      player_.move(world_, dice_());
      if (with_time) world_.advance(below(dice_, 5));
      if (below(dice_, 2)) std::ignore = sheets(player_, world_);
    }
  }

  void meddle_once() {
    const std::vector<Entity> all = *world_.entities(player_.creature);
    if (all.empty()) return;
    const Entity one = all[below(dice_, all.size())];
    const Member stat = player_.stats[below(dice_, player_.stats.size())];
    std::vector<double> values(all.size());
    switch (below(dice_, 13)) {
      case 0: world_.get(one, stat); break;
      case 1: world_.get_many(all, stat, values.data()); break;
      case 2: world_.explain(one, below(dice_, 2) ? stat : player_.damage, {}, 3); break;
      case 3: player_.call_a_function(world_, one, all[0]); break;
      case 4: world_.watch(one, stat); break;
      case 5: world_.unwatch(one, stat); break;
      case 6:
        while (world_.poll()) {
        }
        break;
      case 7: {
        const auto preview = world_.preview();
        wander(true);
        break;
      }
      case 8: {
        const auto abandoned = world_.batch();
        wander(false);
        break;
      }
      case 9:
        ASSERT_TRUE(world_.take(snapshot_).ok());
        wander(true);
        ASSERT_TRUE(world_.restore(snapshot_).ok());
        break;
      case 10:
        ASSERT_TRUE(world_.reload(below(dice_, 2) ? player_.rules : same_rules_).ok()) << world_.error()->text.data;
        break;
      case 11: world_.set_user_data(one, dice_()); break;
      default: {
        const std::string save = *world_.save();
        wander(true);
        if (below(dice_, 2)) world_ = World(player_.rules, {.notices = all_notices});
        ASSERT_TRUE(world_.load(save).ok()) << world_.error()->text.data;
      }
    }
  }

  Who player_;
  World& world_;
  Dice dice_;
  statwright::Snapshot snapshot_;
  Rules same_rules_ = modded("", Who::file);
};

template <typename Who>
void play_with_and_without_meddling() {
  const char* const wanted = std::getenv("STATWRIGHT_GAMES");
  const unsigned long games = wanted ? std::strtoul(wanted, nullptr, 10) : 25;
  for (uint32_t seed = 1; seed <= games; ++seed) {
    const Who player;
    World plain(player.rules, {.seed = seed});
    World meddled(player.rules, {.notices = all_notices, .notice_capacity = 16, .seed = seed});
    Meddler<Who> meddler(meddled, seed + 1000000);
    Dice script(seed);
    int worked = 0;
    for (int turn = 0; turn < 150; ++turn) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", turn " + std::to_string(turn));
      const auto choice = static_cast<uint32_t>(script());
      const sw_status status = player.move(plain, choice).status;
      ASSERT_EQ(player.move(meddled, choice).status, status);
      worked += status == SW_OK;
      ASSERT_NO_FATAL_FAILURE(meddler.meddle());

      const sw_ticks pause = below(script, 3) * second / 2;
      ASSERT_TRUE(plain.advance_ticks(pause).ok());
      ASSERT_NO_FATAL_FAILURE(meddler.advance_in_pieces(pause));
      ASSERT_EQ(*meddled.hash(), *plain.hash());

      // The plain world is read only through a copy, which starts with no caches.
      if (turn % 10 != 9) continue;
      World copy(player.rules);
      ASSERT_TRUE(copy.load(*plain.save()).ok());
      ASSERT_EQ(sheets(player, meddled), sheets(player, copy));
    }
    EXPECT_GT(worked, 100);
  }
}

TEST(Property, MeddlingNeverChangesTheHash) { play_with_and_without_meddling<Player>(); }
TEST(Property, MeddlingNeverChangesTheHashOfARaid) { play_with_and_without_meddling<Raider>(); }

TEST_F(Game, TheHashSeesEveryPartOfTheState) {
  std::vector<uint64_t> seen{hash()};
  const auto is_new = [&](statwright::Status result) {
    seen.push_back(hash());
    return result.ok() && std::ranges::count(seen, seen.back()) == 1;
  };
  EXPECT_TRUE(is_new(world.set(orc, hp, 3)));
  EXPECT_TRUE(is_new(world.set(orc, owner, orc)));
  EXPECT_TRUE(is_new(world.roll(orc, damage)));
  EXPECT_TRUE(is_new(world.advance_ticks(1)));
  const auto bite = world.apply(orc, poison, {}, orc);
  EXPECT_TRUE(is_new(bite));
  EXPECT_TRUE(is_new(world.set(*bite, potency, 2)));
  EXPECT_TRUE(is_new(world.set(*bite, stacks, 2)));
  EXPECT_TRUE(is_new(world.set_remaining(*bite, second)));
  for (const double size : {1, 2}) {
    const auto added = world.add_modifiers(orc, {statwright::modifier(defense, SW_ADD, size, "")});
    EXPECT_TRUE(is_new(added));
    world.remove(*added);
  }
}

}  // namespace
}  // namespace unit
