// Exact odds against playing every path, die by die, with no merging and no memory.
#include <map>
#include <random>

#include "base/text.h"
#include "grammar.h"
#include "odds_actions.h"
#include "odds_paths.h"
#include "odds_support.h"

namespace sw {
namespace {

// Empty if there are too many paths.
std::map<double, double> play_every_path(const OddsQuestion& question, size_t most_paths) {
  World& world = question.session->world();
  EveryPath path;
  world.machine.chooser = &path;
  std::map<double, double> chances;
  for (size_t count = 0; count < most_paths; ++count) {
    const Bookmark before = world.state.open();
    Value value = 0;
    const Status status = world.run(*question.snippet->entry, {}, value);
    world.state.roll_back(before);
    if (path.chance > 0) chances[status == Status::Ok ? value : value_for(status)] += path.chance;
    if (!path.next()) break;
    if (count + 1 == most_paths) chances.clear();
  }
  world.machine.chooser = nullptr;
  return chances;
}

void expect_same_odds(const OddsQuestion& question, const std::map<double, double>& expected) {
  Odds odds;
  ASSERT_EQ(question.ask(odds), Status::Ok) << question.session->world().error().message;
  std::map<double, double> found;
  for (const auto& [value, probability] : odds.outcomes) found[value] = probability;
  for (const Odds::Mishap& mishap : odds.mishaps) found[value_for(mishap.status)] += mishap.probability;
  EXPECT_EQ(found.size(), expected.size());
  for (const auto& [value, chance] : expected) EXPECT_NEAR(found[value], chance, 1e-13) << "for " << value;
  EXPECT_EQ(odds.unresolved + odds.never_ends, 0);
}

// Each way in which the world can bear on a draw, or a draw on the world, so that a read that is not noted
// merges states that differ.
constexpr std::string_view arena_rules = R"(
clock turns
world { input wind = 0 }
input might = 1
input wounds = 0
link ally: entity
stat max_hp = 6
pool hp in 0..max_hp
stat hurt = hp < 5
stat reach(far = 0) = might + far + world.wind
roll hit = uniform(0, 1) + might { desperate: += 1d2 when hurt }
roll guard = if ally then uniform(0, ally.might) else 0
event struck(amount = 0)
whenever hp < 3 { wounds += 1d2 }
effect venom(dose = 1d2) { lasts 1d2 turns; stacks up to 2; every 1 turn { hp -= dose * stacks } }
effect rage { lasts 2 turns; hit += 1d2 + wounds }
effect focus { active when wounds > 0; hit *= 2 }
effect fading { lasts 3 turns; guard += remaining }
effect growing { hit += elapsed }
effect tide { phase 1 turn { might += 1 }; phase 1 turn { max_hp -= 2 } }
effect thorns { lasts 1 of struck; on struck { if chance(50%) { amount += 1 } } }
effect charm(boost = 0) { again separate; let total = boost + wounds; guard += total }
effect banner by entity { lasts while source; hit += source.hp }
effect parting { lasts 1 turn; on expire { might += pick { 0: 1, 2: 3 } } }
action strike(from: entity, to: entity) {
  let blow = emit struck(amount = max(0, from.hit - to.guard)) on to
  to.hp -= blow.amount
  return blow.amount
}
)";

class ProgramMaker {
 public:
  explicit ProgramMaker(uint64_t seed) : bits_(seed) {}

  // A draw that lands in the world comes first, so that what follows is met in worlds that differ.
  std::string scenario() {
    std::string text = join("scenario play() {\n  let a = entity() with ", effect(), "\n");
    text += join("  let b = entity(ally = a) with ", effect(), "\n  let x = 0\n  let y = 0\n");
    text += join("  if chance(50%) { ", change(), " }\n");
    for (size_t n = 1 + below(3); n > 0; --n) text += join("  ", statement(2), "\n");
    return text + join("  return ",
                       one_of({"x + 10 * a.hp + 100 * b.hp", "a.hit + 10 * y", "b.guard + b.wounds", "x + now"}),
                       "\n}\n");
  }

 private:
  size_t below(size_t count) { return bits_() % count; }
  std::string one_of(std::initializer_list<const char*> choices) { return choices.begin()[below(choices.size())]; }
  std::string who() { return one_of({"a", "b"}); }
  std::string effect() {
    return one_of({"venom", "rage", "focus", "fading", "growing", "tide", "thorns", "charm", "parting"});
  }

  std::string number() {
    if (below(4) == 0) return one_of({"a.hit", "b.hit", "a.guard", "b.guard"});
    std::string drawn = one_of({"1d2", "uniform(-1, 1)", "triangular(0, 2)", "pick { 0: 2, 3: 1 }",
                                "keep_highest(1, 2, 2)", "dice(abs(y), 2)"});
    drawn += one_of({" + ", " - ", " * "});
    return drawn + one_of({"1", "x", "a.hp", "a.reach(1)", "count(b.charm)", "a.venom.stacks", "a.might.base",
                           "a.hit.before(desperate)", "sum(e in b.charm: e.total)", "(if a.focus then 1 else 0)",
                           "floor(2 / (x - 1))"});
  }

  std::string change() {
    const std::string target = who();
    switch (below(7)) {
      case 0: return join(target, one_of({".hp -= 2", ".might += 1", ".wounds += 1", ".ally = none", ".ally = b"}));
      case 1:
        return one_of(
            {"world.wind += 1", "apply banner to a by b", "apply charm(boost = 1d2) to b", "apply venom to a"});
      case 2: return join("remove ", effect(), " from ", target);
      case 3: return join("apply ", effect(), " to ", target);
      case 4: return one_of({"wait 1", "wait 1d2"});
      case 5: return one_of({"strike(a, b)", "x += strike(b, a)"});
      default: return join(target, ".hp -= ", number());
    }
  }

  std::string statement(int depth) {
    const size_t choice = below(depth == 0 ? 5 : 10);
    if (choice < 3) return change();
    const std::string variable = one_of({"x", "y"});
    if (choice < 5) return join(variable, " = min(3, ", number(), ")");
    const std::string inner = statement(depth - 1);
    if (choice == 5) return join("repeat 2 { ", inner, " }");
    if (choice == 6)
      return join("if ", variable, " > 1 { ", one_of({"refuse \"no\"", "return -1", "destroy b"}), " } else { ", inner,
                  " }");
    if (choice == 7) return join("if chance(30%) { ", inner, " }");
    if (choice == 8) return join("for e in b.charm { e.boost += 1d2 }; ", inner);
    return join("batch { a.hp -= 4; y = 1d2; a.hp += y }");
  }

  std::mt19937_64 bits_;
};

template <typename Make>
void expect_same_odds_on_seeds(Make make, uint64_t usual = 300) {
  const uint64_t programs = programs_to_try(usual);
  uint64_t compared = 0;
  for (uint64_t seed = 0; seed < programs && !testing::Test::HasFailure(); ++seed) {
    const std::string rules = make(seed);
    SCOPED_TRACE(rules);
    const OddsQuestion question(rules, "play()");
    ASSERT_TRUE(question.compiled());
    const std::map<double, double> expected = play_every_path(question, 2000);
    if (expected.empty()) continue;
    expect_same_odds(question, expected);
    ++compared;
  }
  EXPECT_GT(4 * compared, 3 * programs);
}

TEST(OddsByBruteForce, GeneratedScenarios) {
  expect_same_odds_on_seeds([](uint64_t seed) { return join(arena_rules, ProgramMaker(seed).scenario()); });
}

TEST(OddsByBruteForce, GeneratedActions) { expect_same_odds_on_seeds(actions::small_action); }

constexpr std::string_view party_rules = R"(
clock turns
enum element(bite = 1) { fire(bite = 3), cold(bite = 0), acid }
layer chain: factor { order priority; fold round(2 * total * amount) / 2; result ceil(value * total) }
layer best: flat { group by effect; order strongest; each if rank == 0 then amount else 0 }
input might = 1
input resist(of: element) = 0
input die: dice = 1d2
input readied: effect spell = none
link leader: entity
link followers: many entity by leader
link friends: many entity
pool hp in 0..9
pool charges(of: element): int in 0..2
stat echo = if leader then sum(d in throw(2, leader.might): d.face) else 0
roll hit = might { layer best; layer chain }
roll volley = count(d in throw(1 + might, die) where d.face >= 2)
abstract effect spell(power = 1)
effect burn: spell(power = 2) { lasts 3 turns; every 1 turn { hp -= power } }
effect chill: spell { lasts 1d2 turns; might -= 1 }
effect hasty: spell { lasts 4 turns; pace 1 + might; every 2 turns { hp -= 1d2 } }
effect slow: spell { lasts 2 turns; pace 1 / 3 when hp > 7; hit += elapsed; on end { hp -= 1d2 + floor(elapsed) } }
effect keen(extra: dice = 1d2) { again separate up to 2; hit += extra into best }
effect lucky { replaces keen; hit += max(d in throw(2, 1d2): d.face); hit *= 1d2 + 0.3 into chain }
effect rallied(bonus = 1) { hit += bonus; on start { hp -= 1d2 } }
effect banner { lasts 2 turns; gives rallied(bonus = might) to friends where 9 > target.hp }
effect drill { scaled by 1 + resist(fire); followers.hit += 1d2; leader.resist(cold) += 1 }
)";

std::string party_scenario(uint64_t seed) {
  static const grammar::Forms forms{
      {"who", {"a", "b", "c"}},
      {"el", {"fire", "cold", "pick(e in element: e.bite)"}},
      {"effect", {"burn", "chill", "hasty", "slow", "keen", "lucky", "banner", "drill"}},
      {"die",
       {"1d2", "1d3", "<who>.die", "explode(1d2, 1)", "<who>.hit", "1d2 + x", "pick { 0: 1, 2: 3 }", "2 / (1d3 - x)"}},
      {"throw", {"throw(2, <die>)", "throw(3, 1d2)", "throw(1d2, <die>)", "throw(<who>.might + 1, 1d2)"}},
      {"number",
       {"<who>.hit", "<who>.hit", "<who>.volley", "<who>.echo + 1d2", "<die>",
        "sum(d in <throw> where 1 > d.rank: d.face)", "max(d in <throw>: d.alike)",
        "count(d in <throw> where d.face > 1d2)", "lowest(d in <throw>: d.face).rank",
        "sum(d in throw(2, 1d2): d.face * count(e in throw(2, 1d2) where e.face == d.face))",
        "sum(d in throw(2, max(e in throw(2, 1d2): e.face)): d.face)", "1d2 + <who>.resist(<el>)",
        "pick(i in 1..3: i + <who>.resist(cold))", "count(f in <who>.friends where chance(f.hp / 10))",
        "sum(f in <who>.followers: f.hit)", "{ let r = 1d2; r * r + <who>.charges(fire) }",
        "1d2 + count(e in every entity where e.spell)", "1d2 + floor(<who>.slow.remaining)"}},
      {"change",
       {"<who>.friends += <who>", "<who>.friends -= <who>", "<who>.leader = <who>", "<who>.leader = none",
        "<who>.might += 1", "<who>.hp -= 2", "<who>.resist(<el>) += 1", "<who>.charges(<el>) -= 1",
        "<who>.die = 1d2 + 1", "apply <effect> to <who>", "apply <effect> to <who>", "remove <effect> from <who>",
        "wait 1", "wait 1d2", "a.readied = pick(s in every effect spell); apply a.readied to <who>",
        "for s in <who>.spell { apply s to <who> }", "destroy c"}},
      {"statement",
       {"<change>", "if chance(50%) { <change> }", "if chance(50%) { <change> } else { <change> }", "x += <number>",
        "<who>.hp -= <number>", "<who>.might += <number>", "for d in <throw> { x = 2 * x + d.face }",
        "for f in a.friends order by 1d2 { x = 2 * x + f.might }",
        "repeat 2 { if a.hp > 6 { a.hp -= b.volley } else { b.hp -= a.volley } }"}}};
  std::mt19937_64 bits(seed);
  return join(party_rules, grammar::expand(R"(
scenario play() {
  let a = entity() with <effect>
  let b = entity(leader = a, might = 2) with <effect>
  let c = entity(leader = a, friends = [a, b])
  a.friends += b
  let x = 0
  if chance(50%) { <change> }
  <statement>
  <statement>
  return x + <number> + 10 * a.hp + 100 * b.hp
}
)",
                                           forms, bits));
}

TEST(OddsByBruteForce, GeneratedPoolsListsAndAuras) { expect_same_odds_on_seeds(party_scenario, 100); }

// Such statements are remembered by the variables that they mention.
TEST(OddsByBruteForce, DrawsThatOnlyMoveAVariable) {
  for (const char* statement :
       {"x -= 1d3 + 1", "x = 1d3 - x", "x += y * 1d3", "x = floor(x / 1d3)", "x = 6 / (1d3 - y)", "x += 1d3 / 2",
        "x = min(4, 1d3 + x)", "x = -abs(y - 1d3)", "x = 1d3 * 1e9", "if y > 1 { x += 1d3 } else { x -= 1d3 }",
        "let z = 1d3; x += z * z", "e.hp -= x; x = 1d3"}) {
    SCOPED_TRACE(statement);
    const OddsQuestion question(
        join("pool hp in 0..9\naction play() {\n let e = entity()\n let x = 1\n let y = 1d2\n repeat 3 { ", statement,
             "; y += 1d2 - 1 }\n return 100 * x + 10 * y + e.hp\n}"),
        "play()");
    ASSERT_TRUE(question.compiled());
    expect_same_odds(question, play_every_path(question, 2000));
  }
}

TEST(OddsByBruteForce, EveryKindOfDraw) {
  std::vector<std::string> formulas{"chance(30%)", "chance(2)", "pick { 1: 70, 2: 0, 5: 30, 1: 5 }", "dice(1d3, 1d4)",
                                    "explode(1d3 + 2d2 - 1, 2)"};
  for (int sides = 1; sides <= 5; ++sides) {
    formulas.push_back(join("triangular(-2, ", sides - 3, ") + 10 * uniform(1, ", sides, ")"));
    for (int count = 0; count <= 4; ++count) {
      formulas.push_back(join("dice(", count, ", ", sides, ")"));
      if (count < 3) formulas.push_back(join("explode(dice(", count, ", ", sides, "), 3)"));
      formulas.push_back(join("sum(d in throw(", count, ", dice(1, ", sides, ")): d.face * 7 ^ d.rank + d.alike / 8)"));
      for (int keep = 0; keep <= count; ++keep) {
        formulas.push_back(join("keep_highest(", keep, ", ", count, ", ", sides, ")"));
        formulas.push_back(join("keep_lowest(", keep, ", ", count, ", ", sides, ")"));
      }
    }
  }
  for (const std::string& formula : formulas) {
    SCOPED_TRACE(formula);
    const OddsQuestion question("", formula);
    ASSERT_TRUE(question.compiled());
    expect_same_odds(question, play_every_path(question, 2000));
  }
}

// Whole, sparse and fractional sums, terms that stop at a rank or a face, and queries that must go face by face.
TEST(OddsByBruteForce, GeneratedThrows) {
  static const grammar::Forms forms{
      {"throw",
       {"throw(4, 1d4)", "throw(5, 1d3)", "throw(3, 2d3 - 4)", "throw(3, explode(1d2, 2))", "throw(1d3, 1d5 / 3)",
        "throw(2, 1d40)", "throw(3, pick { 0: 1, 1000: 2, 3000: 5 })", "throw(2, max(e in throw(2, 1d3): e.face))"}},
      {"where",
       {"", "", " where 2 > d.rank", " where d.rank > 0", " where d.face >= 2", " where 2 > d.face",
        " where d.alike == 2", " where d.rank == 1 and d.face > x", " where false", " where d.face > 1d2"}},
      {"term",
       {"d.face", "d.face", "d.alike", "d.face * d.alike", "d.face * 10 ^ d.rank", "x - d.face", "d.face / 8",
        "d.rank - d.alike", "1 / (d.face - 2)", "(if d.rank == 0 then 1d2 else d.face)", "1e200 * d.face"}},
      {"query",
       {"sum(d in <throw><where>: <term>)", "sum(d in <throw><where>: <term>)", "count(d in <throw><where>)",
        "product(d in <throw><where>: <term>)", "min(d in <throw><where>: <term>)", "max(d in <throw><where>: <term>)",
        "if all(d in <throw><where>: <term> > 1) then 1 else 0", "highest(d in <throw>: <term>).face"}}};
  const auto make = [](uint64_t seed) {
    std::mt19937_64 bits(seed);
    return grammar::expand("action play() {\n  let x = 1d2\n  return round(1024 * clamp(<query>, -1e6, 1e6))\n}", forms,
                           bits);
  };
  expect_same_odds_on_seeds(make, 200);
}

void expect_odds_of_go(const std::string& rules, const std::map<double, double>& expected) {
  const OddsQuestion question(rules, "go()");
  ASSERT_TRUE(question.compiled());
  expect_same_odds(question, expected);
}

TEST(OddsByHand, BranchesThatMoveDifferentLocals) {
  expect_odds_of_go(R"(
action go() {
  let mine = 0
  let yours = 0
  if chance(50%) { mine += 1d6 } else { yours += 1d6 }
  return mine > yours
}
)",
                    {{0, 0.5}, {1, 0.5}});
}

// A tie needs one die against two (3/4) with the same sum (15/216). The rest splits evenly.
TEST(OddsByHand, BranchesThatMoveDifferentLocalsInALoop) {
  expect_odds_of_go(R"(
action go() {
  let mine = 0
  let yours = 0
  repeat 3 {
    if chance(50%) { mine += 1d6 } else { yours += 1d6 }
    let unused = 0
  }
  return mine > yours
}
)",
                    {{0, 0.5 + 15.0 / 576}, {1, 0.5 - 15.0 / 576}});
}

TEST(OddsByHand, BranchesThatMoveDifferentParametersOfAnEvent) {
  expect_odds_of_go(R"(
event hit(physical = 0, fire = 0)
effect wild { on hit { if chance(50%) { physical += 1d6 } else { fire += 1d6 }
  physical *= 2 } }
action go() { let a = entity() with wild; let h = emit hit() on a; return h.physical + h.fire }
)",
                    {{1, 1.0 / 12},
                     {2, 2.0 / 12},
                     {3, 1.0 / 12},
                     {4, 2.0 / 12},
                     {5, 1.0 / 12},
                     {6, 2.0 / 12},
                     {8, 1.0 / 12},
                     {10, 1.0 / 12},
                     {12, 1.0 / 12}});
}

TEST(OddsByHand, AFormulaOfARemovedEffect) {
  expect_odds_of_go(R"(
input strength = 0
input dealt = 0
event hit()
effect charge {
  let bonus = strength
  on hit {
    remove this
    dealt = 1d2 + bonus
  }
}
action go() {
  let a = entity() with charge
  if chance(50%) { a.strength = 100 }
  emit hit() on a
  return a.dealt
}
)",
                    {{1, 0.25}, {2, 0.25}, {101, 0.25}, {102, 0.25}});
}

TEST(OddsByHand, AStatOfADestroyedEntity) {
  expect_odds_of_go(R"(
world { input depth = 0; input dealt = 0 }
event hit()
kind bomb {
  stat power = world.depth
  on hit {
    destroy self
    world.dealt = 1d2 + power
  }
}
action go() {
  let a = bomb()
  if chance(50%) { world.depth = 100 }
  emit hit() on a
  return world.dealt
}
)",
                    {{1, 0.25}, {2, 0.25}, {101, 0.25}, {102, 0.25}});
}

TEST(OddsByHand, TheSourceOfARemovedEffect) {
  expect_odds_of_go(R"(
input power = 0
input dealt = 0
event hit()
effect mark {
  on hit {
    remove this
    dealt = source.power
  }
}
action go() {
  let t = entity()
  let a = entity(power = 1)
  let b = entity(power = 1)
  let c = entity(power = 2)
  apply mark to t by b
  if chance(50%) { destroy a } else { destroy c; b.power = 2 }
  emit hit() on t
  return t.dealt
}
)",
                    {{1, 0.5}, {2, 0.5}});
}

}  // namespace
}  // namespace sw
