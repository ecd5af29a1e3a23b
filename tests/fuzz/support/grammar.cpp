// Writes packs from a grammar. Their names are fixed and their formulas typed, so most of them load and run.
#include <map>
#include <vector>

#include "fuzz.h"

namespace fuzz {
namespace {

// A rule is a capital letter after `$`. Its first choice is the simplest, and is taken once the text is deep enough.
// `$V` is a number that the place can read, `$E` an entity, and `$X` a draw where draws are allowed.
const std::map<char, std::vector<std::string_view>> grammar = {
    {'K', {"1", "2", "0", "3", "0.5", "10", "25%", "-1", "1e9", "1e308", "1e-9"}},
    {'N',
     {"$V",
      "$V",
      "$V",
      "$K",
      "$K",
      "$X",
      "($N + $N)",
      "($N - $N)",
      "$N * $N",
      "$N / $N",
      "($N) ^ $K",
      "-($N)",
      "(if $B then $N else $N)",
      "$F($N)",
      "$G($N, $N)",
      "clamp($N, $N, $N)",
      "twice($N)",
      "curve($N)",
      "world.depth",
      "$E.a",
      "$E.m",
      "match $E.mood { fire: $N, cold: $N, else: $N }",
      "count($E.$A)",
      "$E.$C.p",
      "$E.$C.stacks",
      "$Q(q in $E.$A where q.p != $K: q.p + $K)",
      "$Q(f in $E.$I where f.flag: f.a)",
      "$Q(k in $i..3: k + $V)",
      "$Q(t in $E.tags: t.weight)",
      "count($E.$I)",
      "$E.resist($e)",
      "$E.slots($i)",
      "chart($e, $N)",
      "$E.mood.foe.weight",
      "$E.scroll.p",
      "$E.die.mean",
      "highest(f in $E.$I: f.a).a",
      "({ let w = $N; w * w })"}},
    {'i', {"1", "2", "3", "$V"}},
    {'I', {"friends", "fans"}},
    {'e', {"fire", "cold", "$E.mood", "$E.mood.foe", "lowest(t in element: t.weight)"}},
    {'p', {"ally", "friends", "fans", "source", "source.$I", "ally.$I", "$I.ally", "$I.$I", "world.all"}},
    {'w', {"", " where $B", " where target.flag"}},
    {'F', {"floor", "ceil", "round", "round_even", "trunc", "abs", "sign", "sqrt", "ln", "exp"}},
    {'G', {"min", "max", "mod"}},
    {'Q', {"sum", "min", "max", "product"}},
    {'B',
     {"$V > 1", "$N < $N", "$N == $N", "$N >= $N", "$E.flag", "not $E.flag", "($B and $B)", "($B or $B)", "$E.$A",
      "fire in $E.tags", "$E is pet", "$E.ally != none", "$E.mood != cold", "$E in $E.$I", "$E.scroll == e2",
      "any(f in $E.$I where f.a > $K)", "all(t in element: $E.resist(t) < $K)"}},
    {'R',
     {"1d4", "dice($K, 3)", "uniform(0, $N)", "triangular(0, 4)", "keep_highest(2, 3, 6)", "pick { 1: $N, 2: 1 }",
      "(if chance($N) then 1 else 0)", "$E.swing", "($E.die + 0)", "explode($E.die, times = $i)", "pick(k in 1..3: $N)",
      "$Q(d in throw($i, 1d3) where d.rank < 2: d.face * d.alike)"}},
    {'A', {"e1", "e2", "e3", "gear"}},
    {'C', {"e1", "e2", "e3"}},
    {'O', {"+=", "-=", "*=", "/=", "=", "increased by", "reduced by", "at least", "at most"}},
    {'D', {"2", "1", "(1 / 3)", "0", "5", "($N)", "1d3"}},
    {'W', {"", "", " when $B"}},
    {'T', {"+= $N$W", "$O $N$W"}},
    {'M',
     {"s1 += $N$W", "s1 $O $N$W", "s2 $O $N$W", "s2 += $N into ranked$W", "s2 $O $N into queue priority 1$W",
      "m $O $N$W", "swing += $N", "aim $O far * $N", "lit = $B", "marks += [cold]$W", "s1 = $N priority -1",
      "resist($e) $O $N$W", "resist += $N", "aim(far = $N) += 1", "s2 *= $N into chain priority 1", "$p.s2 $O $N$W",
      "$p.m += $N", "for g in $I where g.flag { g.s2 += g.a into ranked }",
      "for g in $I { for h in g.$I { h.s2 $O g.a$W } }"}},
    {'H',
     {"on hit { $S; amount += $N }", "on start { $S }", "on end { $S }", "on expire { $S }", "every $D { $S }",
      "on hit priority 2 { if $B { cancel } }", "whenever $B { $S }", "on change $N { $S }", "always every 1 { $S }",
      "on applying(n: gear) { n.p += 1; $S }", "on applying(n: e2) { $S; cancel }", "every 1 { stacks -= 1 }",
      "on hit { this.p = $N }", "on hit { remove this }"}},
    {'L',
     {"", "lasts $D", "lasts $D", "lasts 2 of hit", "lasts while $B", "lasts while source",
      "phase $D { $M }\n phase $D { $H }", "phase 1 { $H }\n phase forever { $M }"}},
    {'U',
     {"", "again restart", "again separate", "stacks up to 3", "again ignore", "per source", "uses hand",
      "only strongest by $N", "on again { stacks += new.stacks; $S }", "excludes e1", "requires $B", "replaces $A",
      "again separate up to 2"}},
    {'Y', {"", "", "active when $B", "pace $N$W", "scaled by $N", "gives $C to $p$w", "gives $C(p = $N) to $p$w"}},
    {'S',
     {"$E.hp -= $N",
      "$E.hp += $N",
      "$E.a = $N",
      "$E.a += 1",
      "$E.flag = $B",
      "$E.ally = $E",
      "world.depth = $N",
      "apply $C to $E",
      "apply $C(p = $N) to $E by $E",
      "remove $A from $E",
      "emit hit(amount = $N) on $E",
      "if $B { $S } else { $S }",
      "repeat $K { $S }",
      "while $B { $S }",
      "batch { $S; $S }",
      "$S; $S",
      "destroy $E",
      "for i in $E.$A { i.p += 1; $S }",
      "for i in $E.$A { remove i }",
      "for i in $E.$A { i.stacks = $K }",
      "if $B { refuse \"no\" }",
      "$E.tags += [fire]",
      "$E.ally = pet(a = $N) with $C",
      "$E.mood = cold",
      "$E.friends += $E",
      "$E.friends -= $E",
      "$E.friends = [$E, $E]",
      "world.all += $E",
      "$E.resist($e) = $N",
      "$E.slots($i) -= 1",
      "$E.die = 2d4 + 1",
      "$E.scroll = pick(s in every effect gear)",
      "apply $E.scroll(p = $N) to $E",
      "for i in $E.$A { apply i to $E }",
      "for j in $E.$I order by j.a { $S }",
      "for j in every pet where j.flag { destroy j }"}},
    {'Z',
     {"$S", "$S", "wait $D", "expect $B", "expect refused apply $C to $E", "act(x, y)", "expect $N == $N within 1"}},
    {'P', {"", "on raise scale; on lower scale", "on raise shift; on lower shift", "starts $K"}},
    {'J', {"sum", "product", "max", "min", "total / 2 + amount"}},
};

struct Setting {
  std::vector<std::string_view> numbers;
  std::vector<std::string_view> entities;
};

class PackWriter {
 public:
  explicit PackWriter(Choices& choices) : choices_(choices) {}

  void write(std::string_view pattern, const Setting& setting, bool draws = false, int depth = 0) {
    for (size_t i = 0; i < pattern.size(); ++i) {
      if (pattern[i] != '$') {
        text += pattern[i];
      } else if (const char rule = pattern[++i]; rule == 'V' || rule == 'E') {
        text += choices_.among(rule == 'V' ? setting.numbers : setting.entities);
      } else {
        const auto& options = grammar.at(rule != 'X' ? rule : draws ? 'R' : 'K');
        write(depth > 3 && (rule == 'N' || rule == 'B' || rule == 'S') ? options[0] : choices_.among(options), setting,
              draws || rule == 'S' || rule == 'Z', depth + 1);
      }
    }
    if (depth == 0) text += '\n';
  }

  std::string text;

 private:
  Choices& choices_;
};

}  // namespace

std::string write_pack(Choices& choices) {
  const Setting entity{{"a", "world.depth"}, {"self", "self", "ally"}};
  const Setting later{{"a", "s1", "ally.s2", "s1.before(one)"}, entity.entities};
  const Setting effect{{"p", "a", "stacks", "p", "source.a", "source.s1", "ally.s1"},
                       {"self", "self", "source", "ally"}};
  const Setting handler{{"hp", "s1", "s2", "a", "aim(2)"}, entity.entities};
  const Setting action{{"x.hp", "y.s1", "x.s2", "y.aim", "now", "x.room"}, {"x", "y", "x", "x.ally"}};
  PackWriter out(choices);
  out.write(R"(enum element(weight = 1, foe: element = none) { fire(foe = cold), cold(weight = $K), acid(foe = acid) }
world { input depth = 1; link all: many entity }
table chart(t: element, n) = steps { [fire, 0]: $K, [fire, 2]: 3 } else $K
fn twice(n) = 2 * n
table curve = linear { 0: $K, 4: $K }
layer ranked: flat { group by effect; order strongest; each amount / (rank + $K); fold $J }
layer queue: sequence
layer chain: factor { order priority; fold round(8 * total * amount) / 8; result ceil(value * total) }
event hit(amount = 0)
input a = $K; input flag = false; input mood: element = fire; input tags: set of element = []
input resist(t0: element) = $K; input scroll: effect gear = none; input die: dice = 1d3
link ally: entity; link friends: many entity; link fans: many entity by ally; slot hand holds 2
stat room = count(gear); stat lit = flag; stat marks = tags; stat m = 10 + a
pool hp in 0..m { $P }
pool slots(circle: int in 1..3) in 0..4 - circle
on start { if not ally { ally = self } }
kind pet: entity { input age: int in 0..9 = 1; fans.s2 += age }
abstract effect gear(p = 1)
stat s1 = $N { one: $T })",
            entity);
  out.write("stat s2 = $N { layer ranked; two: $T; layer queue; layer chain }\nstat aim(far = 1) = far + $N", later);
  out.write("roll swing = 1d2 + $X", {{"a"}, {"ally"}}, true);
  out.write(choices.among(std::vector<std::string_view>{"", "whenever $B { $S }", "every 2 { $S }", "on hit { $S }"}),
            handler);
  for (const std::string_view heading : {"e1(p = 2)", "e2: gear", "e3: gear"}) {
    out.write(std::string("effect ").append(heading) + " {\n $M\n $L\n $U\n $Y\n $H\n}", effect);
  }
  out.write("preset cub = pet(a = $K) with $C\naction act(x: entity, y: entity) { $S }", action);
  out.write("test \"t\" {\n let y = pet()\n let x = entity(ally = y, friends = [y])\n $Z\n $Z\n $Z\n}", action);
  return std::move(out.text);
}

}  // namespace fuzz
