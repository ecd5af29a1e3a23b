// Exact odds of generated fights against a plain enumerator, which keeps a whole world for each state, plays every path
// of a round from it, and remembers nothing.
#include <map>

#include "base/text.h"
#include "grammar.h"
#include "odds_paths.h"
#include "odds_support.h"

namespace sw {
namespace {

// Each way in which a step can depend on a number, or wake a watcher, so that a read that is not noted gives a step of
// one state to another.
constexpr std::string_view fight_rules = R"(
clock turns
world { link a: fighter; link b: fighter; link c: fighter; input storm = 0 }
event struck(amount = 0)
kind fighter {
  input might = 0
  input tough = 0
  input wary = false
  link foe: fighter
  link pals: many fighter
  stat max_hp = 3 + tough
  pool hp: int in 0..max_hp
  pool focus: int in 0..1 + tough { on raise shift; on lower shift }
  stat hurt = hp < 3
  stat guard = 0
  roll hit = 1d2 + might - guard
}
kind troll: fighter { every 2 turns { if hp > 0 { hp += 1 } } }
kind shade: fighter { whenever wary and foe and foe.hp < 3 { hp -= 1 } }
kind sailor: fighter { replace stat max_hp = 4 - world.storm }
kind monk: fighter { on change hp { if new < old { focus -= 1 } } }
effect venom for fighter { lasts 2 turns; stacks up to 2; every 1 turn { hp -= stacks - 1 } }
effect burn for fighter { lasts 1d2 turns; on expire { hp -= 1 } }
effect rage for fighter { active when hurt; might += 1 }
effect berserk for fighter { whenever hp < 2 { wary = true; tough = 1 } }
effect ward(left = 2) for fighter { lasts while left > 0; on struck { left -= 1; amount = max(0, amount - 1) } }
effect parry for fighter { lasts 2 of struck; guard += 1 }
effect thorns for fighter { on struck { if foe and amount > 1 { foe.hp -= 1 } } }
effect fading for fighter { lasts 3 turns; hit += floor(remaining / 2) }
effect growing for fighter { lasts 3 turns; hit += elapsed }
effect tide for fighter { phase 1 turn { max_hp += 1 }; phase 1 turn { max_hp -= 1 } }
effect slow for fighter { lasts 1 turn; pace 1 / 2.2 when hurt; on end { hp -= 1 } }
effect bond for fighter by fighter { lasts while source and source.hp > 2; might += 1 }
effect spite for fighter { whenever foe and foe.hurt { hp -= 1 } }
effect cheered for fighter { max_hp += 1 }
effect banner for fighter { gives cheered to pals where target.hp < 3 }
effect drill for fighter { lasts 2 turns; foe.max_hp -= 1 }
effect stoic for fighter { on applying(e: venom) { if focus > 0 { focus -= 1; cancel } } }
effect martyr for fighter { whenever hp == 0 { if foe { foe.hp -= 1 } } }
action strike(from: fighter, to: fighter) {
  if not from or not to { return 0 }
  let blow = emit struck(amount = max(0, from.hit)) on to
  to.hp -= blow.amount
  return blow.amount
}
)";

std::string generated_fight(uint64_t seed) {
  static const grammar::Forms forms{
      {"who", {"world.a", "world.b"}},
      {"kind", {"fighter", "fighter", "troll", "shade", "sailor", "monk"}},
      {"trait",
       {"rage", "berserk", "ward", "parry", "thorns", "spite", "banner", "stoic", "martyr", "tide", "fading",
        "growing"}},
      {"effect", {"venom", "venom", "burn", "ward", "parry", "fading", "growing", "tide", "slow", "drill", "spite"}},
      {"condition",
       {"chance(50%)", "chance(25%)", "<who>.hurt", "world.a.hp > world.b.hp", "<who>.wary", "<who>.focus > 0",
        "<who>.venom", "1d3 > <who>.hp", "odds(<who>.hit > 1) > 60%"}},
      {"change",
       {"apply <effect> to <who>", "apply <effect> to <who>", "apply bond to <who> by <who>",
        "remove <effect> from <who>", "<who>.wary = not <who>.wary", "<who>.wary = true", "<who>.tough = 1d2 - 1",
        "<who>.hp = 2", "<who>.focus -= 1", "world.storm = 1 - world.storm", "<who>.foe = <who>",
        "if world.c { destroy world.c } else { world.c = fighter() }", "strike(world.c, <who>)",
        "batch { <who>.hp -= 1; <who>.tough = 1 }", "for e in <who>.venom { e.remaining = 1 }"}},
      {"statement",
       {"if <condition> { <change> }", "if <condition> { <change> } else { <change> }", "<change>", "wait 1"}},
      {"blow",
       {"strike(world.a, world.b)", "if chance(60%) { strike(world.a, world.b) }",
        "if strike(world.a, world.b) > 1 { <change> }", "let harm = 1d2; <statement>; world.b.hp -= harm"}}};
  std::mt19937_64 bits(seed);
  return join(fight_rules, grammar::expand(R"(
action muster() {
  world.a = <kind>() with <trait>
  world.b = <kind>(foe = world.a, pals = [world.a]) with <trait>
  world.c = fighter()
  world.a.foe = world.b
  world.a.pals += world.b
}
scenario round_of_blows() {
  <blow>
  <statement>
  if world.b.hp == 0 { return 1 + world.a.hp + 10 * world.a.focus }
  if chance(50%) { strike(world.b, world.a) }
  <statement>
  wait 1
  return if world.a.hp == 0 then -1 - world.b.hp else 0
}
scenario play() {
  muster()
  while true {
    let result = round_of_blows()
    if result != 0 { return result }
  }
}
)",
                                           forms, bits));
}

class PlainEnumerator {
 public:
  explicit PlainEnumerator(const OddsQuestion& question)
      : world_(question.session->world()),
        muster_(question.session->compile("muster()", "formula", problems_)),
        round_(question.session->compile("round_of_blows()", "formula", problems_)) {}

  // False if there are too many states.
  bool find_states(size_t most) {
    play_every_path(*muster_->entry);
    for (size_t state = 0; state < worlds_.size() && worlds_.size() <= most; ++state) {
      EXPECT_TRUE(world_.state.copy_from(*worlds_[state], true));
      play_every_path(*round_->entry);
    }
    return worlds_.size() <= most;
  }

  // Plays round after round on the whole distribution. False if too much of it is still fighting after many.
  bool solve(std::map<double, double>& results) const {
    std::vector<double> chances(ways_.size());
    chances[0] = 1;
    for (int round = 0; round < 400; ++round) {
      std::vector<double> next(ways_.size());
      for (size_t state = 0; state < ways_.size(); ++state) {
        for (const auto& [result, to, chance] : ways_[state])
          (result == 0 ? next[to + 1] : results[result]) += chances[state] * chance;
      }
      chances = std::move(next);
      if (std::accumulate(chances.begin(), chances.end(), 0.0) < 1e-14) return true;
    }
    return false;
  }

 private:
  struct Way {
    double result;  // 0 if the fight goes on.
    size_t to;
    double chance;
  };

  void play_every_path(const Chunk& code) {
    EveryPath path;
    world_.machine.chooser = &path;
    std::vector<Way> ways;
    Storage before;
    EXPECT_TRUE(before.copy_from(world_.state.storage));
    do {
      Value value = 0;
      const Status status = world_.run(code, {}, value);
      if (status != Status::Ok) value = value_for(status);
      if (path.chance > 0) ways.push_back({value, value == 0 ? number_world() : 0, path.chance});
      EXPECT_TRUE(world_.state.copy_from(before, true));
    } while (path.next());
    world_.machine.chooser = nullptr;
    ways_.push_back(std::move(ways));
  }

  // Only the ages of effects that end can matter here.
  size_t number_world() {
    const State& state = world_.state;
    Census census;
    Digest digest;
    EXPECT_TRUE(census.take(state));
    census.digest(state, false, digest);
    for (const Census::Thing& thing : census.things()) {
      if (!thing.is_instance || state.instance(thing.index).ends == never) continue;
      const Instance& instance = state.instance(thing.index);
      digest.add(static_cast<uint64_t>(state.now_of(instance) - instance.started));
    }
    const auto [found, added] = numbers_.try_emplace({digest.low, digest.high}, worlds_.size());
    if (added) {
      EXPECT_TRUE(worlds_.emplace_back(std::make_unique<Storage>())->copy_from(state.storage));
    }
    return found->second;
  }

  World& world_;
  Problems problems_;
  std::shared_ptr<Snippet> muster_;
  std::shared_ptr<Snippet> round_;
  std::map<std::pair<uint64_t, uint64_t>, size_t> numbers_;
  std::vector<std::unique_ptr<Storage>> worlds_;
  std::vector<std::vector<Way>> ways_;  // From the muster, and then from each world.
};

TEST(OddsByPlainEnumeration, GeneratedFights) {
  const uint64_t programs = programs_to_try(100);
  uint64_t compared = 0;
  for (uint64_t seed = 0; seed < programs && !HasFailure(); ++seed) {
    const std::string rules = generated_fight(seed);
    SCOPED_TRACE(rules.substr(fight_rules.size()));
    const OddsQuestion question(rules, "play()");
    ASSERT_TRUE(question.compiled());
    const OddsQuestion plainly(rules, "play()");
    PlainEnumerator plain(plainly);
    std::map<double, double> expected;
    if (!plain.find_states(300) || !plain.solve(expected)) continue;

    Odds odds;
    ASSERT_EQ(question.ask(odds), Status::Ok) << question.session->world().error().message;
    std::map<double, double> found;
    for (const auto& [value, probability] : odds.outcomes) found[value] = probability;
    for (const Odds::Mishap& mishap : odds.mishaps) found[value_for(mishap.status)] += mishap.probability;
    EXPECT_EQ(found.size(), expected.size());
    for (const auto& [value, chance] : expected) EXPECT_NEAR(found[value], chance, 1e-12) << "for " << value;
    ++compared;
  }
  EXPECT_GT(4 * compared, 3 * programs);
}

}  // namespace
}  // namespace sw
