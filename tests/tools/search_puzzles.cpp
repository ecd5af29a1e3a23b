#include "search_puzzles.h"

#include <initializer_list>

#include "base/random.h"

namespace puzzles {

namespace {

using Words = std::initializer_list<const char*>;

class Dealer {
 public:
  explicit Dealer(uint64_t seed) : state_(sw::scramble(seed + 1)) {}

  size_t below(size_t count) { return sw::scramble(++state_) % count; }
  bool one_in(size_t count) { return below(count) == 0; }

  // In the word that it picks, `N` becomes a small amount of either sign, `F` a factor, `P` a positive number and `E`
  // the name of an effect.
  std::string pick(Words words) {
    std::string text;
    for (const char c : std::string(words.begin()[below(words.size())])) {
      if (c == 'N') {
        text += pick({"(-3)", "(-2)", "(-1)", "0", "1", "1", "2", "2", "3", "5", "0.1", "0.7", "(-0.3)", "2.5"});
      } else if (c == 'F') {
        text += pick({"0.5", "0.9", "1.1", "1.15", "1.5", "2", "2", "(-1)", "0"});
      } else if (c == 'P') {
        text += std::to_string(1 + below(9));
      } else if (c == 'E') {
        text += "e" + std::to_string(below(effects));
      } else {
        text += c;
      }
    }
    return text;
  }

  static constexpr size_t effects = 6;

 private:
  uint64_t state_;
};

constexpr const char* tangled_base = R"(
layer chain: flat {
  order applied
  each if rank == 0 then amount else if amount > 0 then floor(amount / (rank + 1)) else amount * rank - 1
}
layer fading: flat { order strongest; each amount * 0.5 ^ rank }
layer waning: factor { order applied; each 1 + (amount - 1) / (rank + 1) }
layer greatest: flat { fold max }
layer compound: percent { fold product }
layer queue: sequence
pipeline all { layer chain; layer fading; layer waning; layer greatest; layer compound; layer queue }
input a: int in 0..6 = 3 using all
input b: int in 0..6 = 3 using all
slot head holds 1
slot hand holds 2
slot belt holds if a > 3 then 2 else 1
abstract effect kit(power = 1)
abstract effect charm(grade = 2) { only strongest by grade }
table curve = linear { 0: 5, 3: -2, 6: 4, 12: 9 }
table stairs = steps { -2: 3, 2: 0, 5: 7 }
)";

// A modifier of a stat reads only those before it, so there is no loop.
std::string modifier(Dealer& dealer) {
  const size_t target = dealer.below(3);
  std::string text = std::string(1, "abc"[target]) + " " +
                     dealer.pick({"+= N",
                                  "+= N",
                                  "-= N",
                                  "increased by N",
                                  "reduced by 25%",
                                  "*= F",
                                  "/= 2",
                                  "= N",
                                  "= N priority 1",
                                  "at least P",
                                  "at most P",
                                  "+= N into chain",
                                  "+= N into chain",
                                  "-= P into chain",
                                  "+= N into fading",
                                  "+= N into fading",
                                  "*= F into waning",
                                  "+= N into greatest",
                                  "increased by F into compound",
                                  "+= N into queue",
                                  "*= F into queue",
                                  "at most P into queue priority 1",
                                  "+= N * stacks",
                                  "+= N * count(kit)",
                                  "+= kit.power",
                                  "+= value * N"});
  if (target > 0 && dealer.one_in(6))
    text = std::string(1, "abc"[target]) + dealer.pick({" += a * N", " -= a into chain"});
  if (dealer.one_in(4))
    text += dealer.pick({" when count(kit) >= 2", " when E", " when not E", " when sum(x in kit: x.power) > 2"});
  else if (target > 0 && dealer.one_in(6))
    text += dealer.pick({" when a > P", " when a == 3", " when a.before(chain) <= 3"});
  return text;
}

std::string effect(Dealer& dealer, size_t number, bool handlers) {
  std::string text = "effect e" + std::to_string(number) + dealer.pick({"(n = 1)"});
  if (handlers && dealer.one_in(6)) text = "effect e" + std::to_string(number) + "(n = a)";
  const std::string parent =
      dealer.pick({"", "", ": kit", ": kit(power = P)", ": kit(power = N)", ": charm(grade = P)"});
  text += parent + " {\n";
  for (size_t count = 1 + dealer.below(3); count > 0; --count) text += "  " + modifier(dealer) + "\n";
  if (dealer.one_in(3)) text += "  c += n\n";
  const std::string room =
      dealer.pick({"", "", "", "uses head", "uses hand", "uses hand", "uses 2 hand", "uses belt", "stacks up to 2"});
  if (!parent.starts_with(": charm") || !room.starts_with("stacks")) text += "  " + room + "\n";
  if (dealer.one_in(4))
    text += dealer.pick({"  requires a >= P\n", "  requires b < P\n", "  requires not E\n", "  excludes E\n",
                         "  active when count(kit) != 1\n", "  requires count(kit) > 0\n"});
  if (handlers && dealer.one_in(3))
    text +=
        dealer.pick({"  on start { hp -= P }\n", "  on start { if a > 3 { apply bonus } }\n",
                     "  on start { remove E }\n", "  on start { if b < 3 { refuse \"too weak\" } }\n",
                     "  lasts while c > P\n", "  whenever c > P { mark += 1 }\n", "  on applying(x: kit) { cancel }\n",
                     "  on start { mark = mark.base * 2 + P }\n", "  on end { mark += 3 }\n",
                     "  on struck { amount = amount * 2 + N }\n", "  on start { n += 1 }\n", "  lasts 3 seconds\n",
                     "  lasts (if a > 3 then 0 else 2) seconds\n"});
  return text + "}\n";
}

constexpr const char* worldly_base = R"(
enum element { fire, cold, acid }
layer queue: sequence
world { input depth = 2 }
input a: int in 0..6 = 3
input b: int in 0..6 = 3
input mark = 0
link rival: entity
stat stance: element = fire
stat tags: set of element = [acid]
stat c = match stance { fire: a, cold: 2 * b, acid: -1 } { layer queue }
stat resist(against: element = fire, range: int in 0..9 = 1) = match against { cold: b, else: a } - range
stat lead(other: entity) = a - other.b
roll blow = pick { a: 1, 2 * b: 2, -4: 1 }
slot hand holds 2
fn capped(x, top: int in 0..20 = 6) = min(x, top)
fn edge(me: entity, other: entity) = me.c - other.a
kind foe { input armor = 2 }
preset rat = foe(armor = world.depth, a = 1)
abstract effect kit(power = 1)
abstract effect relic: kit
effect scar { uses hand; c -= 2 }
event struck(amount = 0)
scenario siege(who: entity) {
  let first = emit struck(amount = 1d2) on who
  wait 2 seconds
  let second = emit struck(amount = first.amount) on who
  wait 1 second
  return second.amount + who.mark + who.c
}
)";

std::string worldly_effect(Dealer& dealer, size_t number, bool handlers) {
  std::string text = "effect e" + std::to_string(number) + "(n = 1)" +
                     dealer.pick({"", ": kit", ": kit(power = P)", ": relic(power = N)"}) + " {\n";
  for (size_t count = 1 + dealer.below(3); count > 0; --count) {
    text += dealer.pick({"a += N",
                         "b += N",
                         "a *= F",
                         "b += n",
                         "stance = cold",
                         "stance = acid",
                         "tags += [fire]",
                         "tags -= [acid]",
                         "tags = [cold]",
                         "resist += N when against == cold",
                         "resist += N * range",
                         "c increased by N into queue",
                         "c += N into queue",
                         "c += capped(a, P)",
                         "c += rival.a",
                         "c += N when fire in tags",
                         "c += this.bearer.b",
                         "c += N when source == none",
                         "c += world.depth when kit is relic",
                         "blow += 1d2",
                         "c -= resist(acid)"}) +
            "\n";
  }
  text += dealer.pick({"", "", "uses hand\n", "uses n hand\n", "uses (if a > 3 then 0 else 2) hand\n"});
  text += dealer.pick({"", "", "", "lasts n seconds\n", "lasts (n - 1) seconds\n", "lasts (2 * n + 1) seconds\n",
                       "lasts 1 of struck\n", "phase 1 second { a += N }\nphase 4 seconds { b += N }\n"});
  if (handlers && !dealer.one_in(4)) {
    text += dealer.pick({"on struck { amount = amount * 2 + N }", "on struck { amount += a; remove this }",
                         "on struck priority 1 { amount *= F }", "every 1 second { mark = mark.base * 2 + P }",
                         "on expire { mark = mark.base * 3 + c }", "on end { mark = P - mark.base }",
                         "whenever a > P { mark = mark.base * 2 + P }", "on change b { mark = 2 * mark.base + old }",
                         "on struck { let got = apply scar }", "on again { mark = mark.base * 2 + P }",
                         "on struck { if rival { destroy rival } }"}) +
            "\n";
  }
  return text + "}\n";
}

}  // namespace

Puzzle worldly(uint64_t seed) {
  Dealer dealer(seed);
  Puzzle puzzle{.rules = worldly_base};
  const bool plays = dealer.one_in(3);
  for (size_t number = 0; number < Dealer::effects; ++number) {
    puzzle.rules += worldly_effect(dealer, number, plays || dealer.one_in(12));
    puzzle.choices.push_back(dealer.one_in(4) ? dealer.pick({"E", "E(n = 2)"}) : "e" + std::to_string(number));
  }
  if (dealer.one_in(3)) puzzle.worn.push_back(dealer.pick({"E"}));
  const auto term = [&] {
    return dealer.pick({"c",
                        "-c",
                        "resist",
                        "resist(cold, P)",
                        "resist(against = stance, range = a)",
                        "capped(c)",
                        "capped(a * b, b)",
                        "edge(self, rat)",
                        "edge(foe(a = b), self)",
                        "lead(rat with e0) * a",
                        "mean(blow)",
                        "odds(blow > rat.armor)",
                        "world.depth * b",
                        "mark",
                        "mean(if a > 3 then blow else 1d4)",
                        "(if [fire, acid] in tags then P else a)",
                        "(if kit is relic then P else b)",
                        "count(x in kit where x is relic)",
                        "(if newest(x in kit) is relic then P else a)",
                        "(if rival == none then b else 0)",
                        "(if self is foe or self == rat then 0 else c)",
                        "max(x in kit: x.elapsed + x.power)"});
  };
  puzzle.objective = term();
  puzzle.objective += plays ? " + mean(siege(self))" : " + " + term();
  puzzle.minimize = dealer.one_in(3);
  if (dealer.one_in(3))
    puzzle.requirements.push_back(
        dealer.pick({"stance != fire", "acid in tags", "resist(cold) >= 2", "capped(b) < P"}));
  puzzle.points = dealer.one_in(5) ? static_cast<int>(1 + dealer.below(3)) : 0;
  puzzle.at_most = puzzle.points > 0 ? 2 : 3;
  puzzle.top = dealer.one_in(2) ? 1 : 3;
  return puzzle;
}

Puzzle tangled(uint64_t seed, bool handlers) {
  Dealer dealer(seed);
  Puzzle puzzle{.rules = tangled_base};
  puzzle.rules +=
      "stat c = " + dealer.pick({"4", "a + 1", "a * b / 2", "curve(a)", "floor(b * 1.15)"}) + " using all\n";
  if (handlers) {
    puzzle.rules += R"(
input mark = 0
pool hp in 0..max(1, 10 + c)
effect bonus { b += 2 }
event struck(amount = 0)
action strike(who: entity) {
  let blow = emit struck(amount = 1d2) on who
  return blow.amount + who.a
}
)";
  }
  for (size_t number = 0; number < Dealer::effects; ++number) puzzle.rules += effect(dealer, number, handlers);

  for (size_t number = 0; number < Dealer::effects; ++number) {
    const std::string again = dealer.pick({"E", "E", "E(n = P)"});
    puzzle.choices.push_back(dealer.one_in(handlers ? 4 : 8) ? again : "e" + std::to_string(number));
  }
  if (dealer.one_in(3)) puzzle.worn.push_back(dealer.pick({"E"}));
  puzzle.objective = dealer.pick({"a + b + c", "a * b * c", "c", "a - b + N * c", "min(a, P) * c + b", "abs(c - P) + a",
                                  "floor(c / 2) + round(b)", "stairs(c) + curve(b)", "c / (1 + a ^ 2)", "min(c, P)",
                                  "if a > b then c else 2 - c", "sqrt(abs(b)) * max(a, c)", "mod(c, 3) + sign(b)",
                                  "c + max(x in kit: x.power) + charm.grade", "ln(max(1, c)) + exp(min(a, 5) / 4)",
                                  "mean(if chance(a / 10) then 2d4 + c else uniform(0, 3) * b)", "100 / c",
                                  "odds(1d6 + a > b) + c / 100", "clamp(c, 0, P) + lerp(a, b, 0.3)"});
  if (handlers && dealer.one_in(2))
    puzzle.objective += dealer.pick({" + hp", " + mark", " + mean(strike(self))", " + hp.max"});
  puzzle.minimize = dealer.one_in(3);
  if (dealer.one_in(3))
    puzzle.requirements.push_back(dealer.pick({"b >= P", "a < P", "c >= 2 and b <= P", "E or a > 4", "a == 3"}));
  puzzle.points = dealer.one_in(5) ? static_cast<int>(1 + dealer.below(4)) : 0;
  puzzle.at_most = puzzle.points > 0 ? 2 + dealer.below(2) : 3 + dealer.below(2);
  puzzle.top = dealer.one_in(2) ? 1 : 2 + dealer.below(4);
  return puzzle;
}

Puzzle smooth(uint64_t seed) {
  Dealer dealer(seed);
  Puzzle puzzle{.ordered = false};
  puzzle.rules = R"(
input a: int in 0..6 = 3
input b: int in 0..6 = 3
stat c = 0
stat d = 2
slot s0 holds 1
slot s1 holds 1
slot s2 holds 2
abstract effect kit
)";
  constexpr size_t count = 12;
  for (size_t number = 0; number < count; ++number) {
    const std::string name = "e" + std::to_string(number);
    puzzle.choices.push_back(name);
    puzzle.rules += "effect " + name + dealer.pick({"", "", ": kit"}) + " {\n";
    if (number < count - 2) puzzle.rules += "  uses s" + std::to_string(number % 3) + "\n";
    for (int line = 0; line < 3; ++line) {
      puzzle.rules +=
          dealer.pick({"  a += P / 3\n", "  b += P\n", "  c += P / 10\n", "  b -= P / 20\n", "  d *= 1 + P / 10\n",
                       "  d /= 1 + P / 20\n", "  a increased by P%\n", "  c += 0.5 when count(kit) >= 2\n"});
    }
    puzzle.rules += "}\n";
  }
  puzzle.objective =
      dealer.pick({"a * (1 + min(c, 1) * d) * b", "floor(a * b * d)", "a * b / d", "a ^ 2 * (1 + c)", "c * a * b + 7",
                   "a + 2 * b - 3 * c", "a * b - 10 * c * d", "min(a * 2, b) * d", "round(ln(a * b) * 10) + c",
                   "max(b, 9) * a", "1.2 ^ b * a / (1 + c)", "mean(if chance(c) then 2 * a else a) * b"});
  puzzle.minimize = dealer.one_in(4);
  if (dealer.one_in(2))
    puzzle.requirements.push_back(dealer.pick({"b >= 6 + P", "c >= P / 5", "a * d <= 9 + P", "b > 8 and c > 0.5"}));
  puzzle.points = dealer.one_in(4) ? static_cast<int>(1 + dealer.below(5)) : 0;
  puzzle.at_most = puzzle.points > 0 ? 2 : 3 + dealer.below(2);
  puzzle.top = dealer.one_in(2) ? 1 : 3;
  return puzzle;
}

}  // namespace puzzles
