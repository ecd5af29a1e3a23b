// The build search: five slots of 100 items against hand-written brute force, and six of 24 items in order.
#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "analysis/search/best.h"
#include "base/random.h"
#include "base/text.h"
#include "harness.h"

namespace bench {
namespace {

using sw::join;

// A question that is loaded once, and searched at each step.
class Searcher {
 public:
  Searcher(const std::string& rules, sw::search::Question question) : question_(std::move(question)) {
    const sw::Loaded loaded = sw::load_text(rules);
    if (!loaded.pack) fail(render(loaded.diagnostics[0]));
    session_ = sw::Session::open(loaded.pack, {}, problems_);
  }

  // Reading the question and planning are part of it.
  sw::search::Best search() {
    const auto problem = sw::search::read_question(*session_, question_, problems_);
    if (!problem) fail(render(problems_.list().back()));
    sw::search::Best best = sw::search::find_best(*problem, {}, {.threads = 1}, problems_);
    if (!best.proven || best.results.empty()) fail("the search proved nothing");
    return best;
  }

 private:
  sw::search::Question question_;
  sw::Problems problems_;
  std::unique_ptr<sw::Session> session_;
};

// Five slots.

constexpr int slots = 5;
constexpr int items_per_slot = 100;
constexpr int slice_width = 10;  // The brute force takes only this many items in each of two slots,
constexpr double slice_builds = 1e8;
constexpr double all_builds = 1e10;  // and so tries a hundredth of the builds.

enum Stat : uint8_t { Attack, AttackShare, CritChance, CritDamage, Bonus, Recharge, StatCount };
using Stats = std::array<double, StatCount>;
constexpr Stats bare{800, 0, 0.05, 0.5, 0, 1};
constexpr double least_recharge = 2.00005;  // Between the steps that sums can take.

// Each item has one large stat and four small ones, so that no item is best at everything.
Stats item(int slot, int number) {
  constexpr Stats large{310, 0.46, 0.31, 0.62, 0.46, 0.52};
  uint64_t state = sw::scramble(static_cast<uint64_t>(slot) * items_per_slot + number);
  const auto below = [&](uint64_t count) { return sw::scramble(++state) % count; };
  Stats stats{};
  for (int roll = 0; roll < 5; ++roll) {
    const uint64_t stat = below(StatCount);
    const double share = static_cast<double>(roll == 0 ? 100 : 10 + below(40)) / 100;
    stats[stat] += large[stat] * share;
  }
  return stats;
}

int width_of(int slot, bool slice) { return slice && slot < 2 ? slice_width : items_per_slot; }

std::shared_ptr<Searcher> slot_searcher(bool slice) {
  std::string rules = R"(
stat attack = 800
stat crit_chance = 5%
stat crit_damage = 50%
stat bonus = 0
stat recharge = 100%
stat damage = attack * (1 + min(crit_chance, 1) * crit_damage) * (1 + bonus)
abstract effect item
)";
  constexpr const char* lines[] = {
      "attack += ", "attack increased by ", "crit_chance += ", "crit_damage += ", "bonus += ", "recharge += "};
  for (int slot = 0; slot < slots; ++slot) {
    rules += join("slot slot_", slot, " holds 1\n");
    for (int number = 0; number < width_of(slot, slice); ++number) {
      rules += join("effect item_", slot, "_", number, ": item { uses slot_", slot);
      const Stats stats = item(slot, number);
      for (int stat = 0; stat < StatCount; ++stat) {
        if (stats[stat] != 0) rules += join("; ", lines[stat], stats[stat]);
      }
      rules += " }\n";
    }
  }
  return std::make_shared<Searcher>(rules,
                                    sw::search::Question{.who = "entity()",
                                                         .objective = "damage",
                                                         .choose = "item",
                                                         .requirements = {join("recharge >= ", least_recharge)}});
}

// Sums are carried down the loops, and the last slot is a branchless loop over columns that compilers vectorize.
class BruteForce {
 public:
  BruteForce() {
    for (int slot = 0; slot < slots; ++slot) {
      for (int number = 0; number < items_per_slot; ++number) items_[slot][number] = item(slot, number);
    }
    for (int number = 0; number < items_per_slot; ++number) {
      for (int stat = 0; stat < StatCount; ++stat) last_[stat][number] = items_[slots - 1][number][stat];
    }
  }

  double best() {
    tops_.fill(0);
    fill(0, bare);
    return *std::max_element(tops_.begin(), tops_.end());
  }

 private:
  void fill(int slot, const Stats& sum) {
    if (slot == slots - 1) return finish(sum);
    for (int number = 0; number < width_of(slot, true); ++number) {
      Stats next = sum;
      for (int stat = 0; stat < StatCount; ++stat) next[stat] += items_[slot][number][stat];
      fill(slot + 1, next);
    }
  }

  void finish(const Stats sum) {
    for (int i = 0; i < items_per_slot; ++i) {
      const double attack = (sum[Attack] + last_[Attack][i]) * (1 + sum[AttackShare] + last_[AttackShare][i]);
      const double chance = sum[CritChance] + last_[CritChance][i];
      const double capped = (chance + 1 - std::fabs(chance - 1)) / 2;
      const double damage =
          attack * (1 + capped * (sum[CritDamage] + last_[CritDamage][i])) * (1 + sum[Bonus] + last_[Bonus][i]);
      const double counted = std::copysign(damage, sum[Recharge] + last_[Recharge][i] - least_recharge);
      tops_[i] = counted > tops_[i] ? counted : tops_[i];
    }
  }

  std::array<std::array<Stats, items_per_slot>, slots> items_{};
  std::array<std::array<double, items_per_slot>, StatCount> last_{};
  std::array<double, items_per_slot> tops_{};
};

Contestant brute_force() {
  const auto brute = std::make_shared<BruteForce>();
  const auto best = std::make_shared<double>();
  return {[brute, best] { *best = brute->best(); }, [best] { return std::vector{*best}; }};
}

// It is timed on the whole, and checked on the slice that the brute force can finish.
Contestant slot_search() {
  return {[searcher = slot_searcher(false)] { searcher->search(); },
          [] { return std::vector{slot_searcher(true)->search().results[0].score}; }};
}

// Six in order.

constexpr int chain_items = 24;
constexpr int chain_length = 6;

double chain_sequences() {
  double all = 1;
  double of_length = 1;
  for (int length = 0; length < chain_length; ++length) all += of_length *= chain_items - length;
  return all;
}

sw::search::Best chain_search() {
  std::string rules = R"(
layer items: flat {
  order applied
  each if rank == 0 then amount else if amount > 0 then floor(amount / (rank + 1))
    else if amount < 0 then amount * rank else -rank
}
abstract effect item
)";
  constexpr int stats = 5;
  for (int stat = 0; stat < stats; ++stat) rules += join("input s", stat, " = 13 { layer items }\n");
  for (int number = 0; number < chain_items; ++number) {
    rules += join("effect item_", number, ": item {\n");
    for (int stat = 0; stat < stats; ++stat) {
      const auto amount = static_cast<int>(sw::scramble(1 + static_cast<uint64_t>(number) * stats + stat) % 10) - 3;
      rules += join("  s", stat, " += ", amount, " into items\n");
    }
    rules += "}\n";
  }
  return Searcher(rules,
                  {.who = "entity()", .objective = "s0 * s1 * s2 * s3 * s4", .choose = "item", .at_most = chain_length})
      .search();
}

void declare() {
  add_timing("slots/brute", slice_builds, brute_force);
  add_timing("slots/engine", all_builds, slot_search);
  add_target({"best of 10^10 builds: times as fast as brute force (timed on 10^8)", "slots/brute", "slots/engine",
              Target::AtLeast, 30, 300});

  add_count("chain/applied", [] { return 100 * static_cast<double>(chain_search().applied) / chain_sequences(); });
  add_target({"6 of 24 in order: % of the sequences applied", "chain/applied", "", Target::AtMost, 1, 0.1});
}

const Rows rows(declare);

}  // namespace
}  // namespace bench
