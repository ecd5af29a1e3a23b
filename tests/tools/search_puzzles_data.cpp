// Puzzles about data, replacements and links.
#include "grammar.h"
#include "search_puzzles.h"

namespace puzzles {
namespace {

constexpr size_t effect_count = 6;

class Maker {
 public:
  Maker(uint64_t seed, grammar::Forms forms) : bits_(seed), forms_(std::move(forms)) {
    forms_.insert({{"n", {"(-3)", "(-1)", "0", "1", "2", "2", "3", "5", "0.5", "2.5"}},
                   {"f", {"0.5", "0.75", "1.25", "1.5", "2", "2", "(-1)"}},
                   {"p", {"1", "2", "3", "4", "5", "7"}},
                   {"e", {"e0", "e1", "e2", "e3", "e4", "e5"}}});
  }

  bool one_in(size_t count) { return bits_() % count == 0; }
  std::string expand(std::string_view text) { return grammar::expand(text, forms_, bits_); }

  // The forms `effect`, `goal` and `demand` are the puzzle's own.
  Puzzle finish(Puzzle puzzle) {
    for (size_t number = 0; number < effect_count; ++number) {
      const std::string name = "e" + std::to_string(number);
      puzzle.rules += "effect " + name + expand("<effect>\n");
      puzzle.choices.push_back(one_in(6) ? expand("<e>") : name);
    }
    while (puzzle.worn.size() < 2 && one_in(2)) puzzle.worn.push_back(expand("<e>"));
    puzzle.objective = expand("<goal> + <goal>");
    puzzle.minimize = one_in(3);
    if (one_in(4)) puzzle.requirements.push_back(expand("<demand>"));
    puzzle.points = one_in(4) ? static_cast<int>(1 + bits_() % 3) : 0;
    puzzle.at_most = puzzle.points > 0 || one_in(3) ? 2 : 3;
    puzzle.top = one_in(2) ? 1 : 3;
    return puzzle;
  }

 private:
  std::mt19937_64 bits_;
  grammar::Forms forms_;
};

constexpr const char* tabled_base = R"(
enum element(bite = 1, hot = false) { fire(bite = 3, hot = true), cold(bite = -2), acid }
enum move(type: element = fire, power = 0, die: dice = 1d2, next: move = none) {
  jab(power = 2, next = blast), blast(type = cold, power = 5, die = 2d2), spit(type = acid, power = -1, die = 1d3 + 1)
}
table chart(attack: element, defender: element) = steps { [fire, cold]: 2, [cold, fire]: 0.5, [acid, acid]: -1 } else 1
table growth(of: element, level) = linear { [fire, 0]: 1, [fire, 6]: 9, [cold, 2]: 4, [cold, 5]: -2 } else 3
table tiers(level, of: element) = steps { [0, fire]: 1, [4, fire]: 6, [4, acid]: -3, [7, cold]: 2 } else 0
layer chain: factor { order priority; fold round(4 * total * amount) / 4; result ceil(value * total - 0.5) }
layer penalised: factor { group by amount >= 1; order strongest; each 1 + (amount - 1) * 0.5 ^ rank }
layer named: flat { group by effect; order strongest; each if rank == 0 then amount else 0 }
layer turns: flat { order priority; each amount * (rank + 1) }
layer capped: flat { result value + min(total, 3) - 1 }
layer partial: flat { order strongest; each if effect is kit then amount * rank else amount }
layer sided: flat { group by amount > value; each amount / (1 + rank) }
pipeline all { layer chain; layer penalised; layer named; layer turns; layer capped; layer partial; layer sided }
input effort(of: element): int in 0..6 = 3
input knows(m: move) = false
input ward(of: element, near: bool) = if near then 2 else of.bite
input attack: move = jab
input backup: move = none
input readied: effect spell = none
input die: dice = 1d4
stat tags: set of element = [acid]
stat a = effort(fire) using all
stat b = effort(cold) + 1 using all
stat taken(of: element) = 4 - ward(of, true) using all
pool charges(of: element): int in 0..max(0, effort(of))
roll blow = die + a
abstract effect spell(cost = 1)
effect spark: spell(cost = 2)
effect frost: spell(cost = -4)
abstract effect kit(power = 1)
abstract effect relic: kit
abstract effect affix(goes: stat, amount = 1) { goes += amount }
)";

constexpr const char* replacing_base = R"(
input a: int in 0..6 = 3
input b: int in 0..6 = 3
input mark = 0
stat c = a
pool hp in 0..max(1, 5 + c)
slot hand holds 2
slot head holds 1
abstract effect kit(power = 1)
abstract effect helm: kit { replaces helm }
effect gift { c += 2; replaces kit }
scenario rest(who: entity) { wait 3 seconds; return who.mark + who.c }
action lend(who: entity) { let e = newest(e in who.kit); let t = entity(); if e { apply e to t }; return t.c + t.b }
)";

constexpr const char* linked_base = R"(
layer queue: sequence
layer chain: flat { order applied; each amount / (rank + 1) }
world { link flagship: ship }
kind ship {
  input a: int in 0..6 = 3
  input b: int in 0..6 = 3
  link guns: many gun by ship
  link escorts: many ship
  link leader: ship
  link pet: gun
  stat speed = a { layer queue; layer chain }
  stat firepower = sum(g in guns: g.damage)
}
kind gun { link ship: ship; input size = 1; stat damage = size { layer queue; layer chain } }
kind cruiser: ship { escorts.speed += b; pet.damage *= 2 }
effect rallied(bonus = 1) for ship { speed += bonus into chain }
effect slowed(to = 1) for ship { speed = to }
effect gyro for gun { ship.speed += size into chain }
effect beacon for ship { world.flagship.speed *= 2 into queue }
)";

}  // namespace

Puzzle tabled(uint64_t seed) {
  Maker maker(
      seed, {{"el", {"fire", "cold", "acid"}},
             {"move", {"jab", "blast", "spit"}},
             {"stat", {"a", "b", "taken(<el>)", "taken"}},
             {"effect",
              {" {\n<line>\n<line>\n}", ": kit(power = <n>) {\n<line>\n<line>\n}",
               ": relic {\n<line>\n<line>\n<scale>\n}", ": affix(goes = <stat>, amount = <n>) {\n<line>\n}"}},
             {"scale", {"scaled by <p> / 2", "scaled by count(kit)", "scaled by stacks"}},
             {"line",
              {"<stat> += <n>",
               "<stat> *= <f>",
               "<layered>",
               "<layered>",
               "<layered>",
               "<layered>",
               "attack = <move>",
               "backup = <move>",
               "readied = spark",
               "readied = frost",
               "die = 2d2",
               "die = 1d2 + <p>",
               "blow += attack.die",
               "blow += 1d2",
               "die += 1d2",
               "tags += [<el>]",
               "tags = [<el>]",
               "effort(<el>) += <p>",
               "knows(<move>) = true",
               "ward(<el>, true) += <n>",
               "ward(of = attack.type) += <n>",
               "ward += of.bite",
               "b += backup.power",
               "b += readied.cost",
               "a += <n> when any(x in kit: x.power > 1)"}},
             {"layered",
              {"a *= <f> into chain", "a *= <f> into chain priority 1", "a *= <f> into penalised",
               "a /= 2 into penalised", "a += <n> into named", "a += <n> into turns", "a += <n> into turns priority -1",
               "a += <n> into capped", "a += 2 into partial", "a += <p> into sided"}},
             {"goal",
              {"a",
               "a",
               "a",
               "a * b",
               "b",
               "attack.power * chart(attack.type, <el>)",
               "chart(<el>, attack.type)",
               "growth(attack.type, a)",
               "tiers(b, attack.type)",
               "taken(attack.type)",
               "ward(attack.type, a > 3)",
               "(if attack.type.hot then a else b)",
               "(if backup then backup.power else <n>)",
               "(if attack.next then attack.next.power else 0)",
               "(if readied is spark then readied.cost else <n>)",
               "sum(x in element: taken(x))",
               "product(x in tags: x.bite)",
               "count(m in move where knows(m))",
               "max(m in move where knows(m): m.power)",
               "highest(x in element: taken(x)).bite",
               "lowest(i in 1..4: abs(i - a))",
               "sum(i in 1..effort(fire): i * b)",
               "sum(i in floor(b)..5: i)",
               "min(s in every effect spell: s.cost * a)",
               "product(x in kit: x.power)",
               "(if all(x in kit: x.power > 0) then a else <n>)",
               "(if any(x in tags where x.hot) then b else 0)",
               "(if any(x in kit: 1 / x.power > 0.6) then a else 0)",
               "count(x in kit where x.effect is relic)",
               "{ let x = a - b; x * x }",
               "charges(<el>).max",
               "effort(attack.type).base",
               "log10(1 + abs(a))",
               "die.high - attack.die.mean",
               "mean(blow)",
               "mean(explode(die, 2))",
               "mean({ let r = 1d3 - 2; r * a * r })",
               "mean({ let r = 1d3 - 2; r * mean(r + 1d2) * b })",
               "mean({ let r = 1d3 - 2; r * count(i in 1..r + 2) * a })",
               "mean(sum(d in throw(3, die) where 2 > d.rank: d.face))",
               "mean(max(d in throw(effort(cold), 1d2): d.alike))",
               "mean(pick(x in element: 1 + abs(taken(x))).bite)"}},
             {"demand", {"attack.power >= 2", "any(m in move where knows(m))", "all(x in element: taken(x) > 1)"}}});
  return maker.finish({.rules = tabled_base, .shares = {"effort(fire)", "effort(cold)"}});
}

Puzzle replacing(uint64_t seed) {
  Maker maker(seed,
              {{"effect",
                {" {\n<line>\n<clause>\n<room>\n}", ": kit(power = <p>) {\n<line>\n<line>\n<clause>\n<room>\n}",
                 ": helm {\n<line>\n<line>\n<room>\n}", ": helm {\n<line>\n<clause>\n<handler>\n}"}},
               {"line", {"a += <n>", "b += <n>", "c += <n>", "c *= <f>", "c = <n>", "c += b", "b += count(kit)"}},
               {"room", {"", "", "", "uses hand", "uses head", "uses 2 hand", "requires a >= <p>", "excludes <e>"}},
               {"clause",
                {"", "replaces <e>", "replaces <e>", "replaces kit", "again separate up to 1", "again separate up to 2",
                 "again separate up to if a > 3 then 1 else 2", "scaled by <p> / 2", "scaled by count(kit)",
                 "lasts 2 seconds; pace <p> / 4", "lasts 4 seconds; pace 2 when a > 3"}},
               {"handler",
                {"", "", "", "", "on end { mark += 3 }", "on start { mark = mark.base * 2 + <p> }",
                 "on start { apply gift }", "every 1 second { mark += 1 }"}},
               {"goal", {"c", "c", "a * b", "b - c", "mark", "hp", "sum(x in kit: x.power)", "<slow>"}},
               {"slow", {"mean(rest(self))", "mean(lend(self))", "a"}},
               {"demand", {"b >= <p>", "<e>", "not helm"}}});
  Puzzle puzzle = maker.finish({.rules = replacing_base});
  if (puzzle.worn.empty()) puzzle.worn.push_back(maker.expand("<e>"));
  return puzzle;
}

Puzzle linked(uint64_t seed) {
  Maker maker(
      seed,
      {{"effect", {" for ship {\n<line>\n}", " for ship {\n<line>\n<line>\n}"}},
       {"change", {"+= <n>", "*= <f>", "= <n>", "+= <n> into queue", "*= <f> into queue", "+= <p> into chain", "+= a"}},
       {"line",
        {"speed <change>", "b += <n>", "escorts.speed <change>", "leader.speed <change>", "pet.damage <change>",
         "leader.guns.damage <change>", "leader.escorts.speed <change>", "world.flagship.speed <change>",
         "for g in leader.guns where g.size > 1 { g.damage <change> }",
         "for s in escorts where s.a > 1 { for g in s.guns { g.damage += s.b } }", "scaled by <p> / 2",
         "requires leader.speed > <p>", "<rare>"}},
       {"rare",
        {"gives rallied(bonus = b) to escorts", "gives slowed(to = <n>) to leader where a > 3",
         "gives slowed(to = <n>) to escorts", "on start { escorts -= leader }", "on start { leader.escorts += self }",
         "on start { pet.ship = self }", "on start { let g = gun(ship = self, size = 4) }",
         "on start { leader = none }", "lasts 0 seconds"}},
       {"goal",
        {"speed", "speed", "firepower", "boss.speed", "boss.firepower", "pet.damage", "sum(s in escorts: s.speed)",
         "max(s in every ship: s.speed)", "count(escorts)", "(if boss in escorts then speed else b)",
         "highest(s in escorts: s.speed).a", "wing.firepower", "(ship(leader = boss) with beacon).a + boss.speed",
         "gun(ship = self).damage + firepower"}},
       {"demand", {"boss.speed >= <p>", "all(s in escorts: s.speed > 1)"}},
       {"kind", {"ship", "cruiser"}}});
  Puzzle puzzle = maker.finish({.rules = linked_base, .kind = maker.expand("<kind>")});
  puzzle.steps = {maker.expand("let boss = <kind>(a = 5)"),
                  "let wing = ship(a = 2, b = 1, leader = boss)",
                  "let big = gun(ship = boss, size = 3) with gyro",
                  "let small = gun(ship = wing)",
                  "world.flagship = boss",
                  "boss.escorts += wing",
                  "apply beacon to wing"};
  puzzle.given = {"leader = boss", "pet = big", "escorts = [wing, boss]"};
  return puzzle;
}

}  // namespace puzzles
