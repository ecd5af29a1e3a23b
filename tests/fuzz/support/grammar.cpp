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
      "$Q(q in $E.$A where q.p != $K: q.p + $K)"}},
    {'F', {"floor", "ceil", "round", "round_even", "trunc", "abs", "sign", "sqrt", "ln", "exp"}},
    {'G', {"min", "max", "mod"}},
    {'Q', {"sum", "min", "max"}},
    {'B',
     {"$V > 1", "$N < $N", "$N == $N", "$N >= $N", "$E.flag", "not $E.flag", "($B and $B)", "($B or $B)", "$E.$A",
      "fire in $E.tags", "$E is pet", "$E.ally != none", "$E.mood != cold"}},
    {'R',
     {"1d4", "dice($K, 3)", "uniform(0, $N)", "triangular(0, 4)", "keep_highest(2, 3, 6)", "pick { 1: $N, 2: 1 }",
      "(if chance($N) then 1 else 0)", "$E.swing"}},
    {'A', {"e1", "e2", "e3", "gear"}},
    {'C', {"e1", "e2", "e3"}},
    {'O', {"+=", "-=", "*=", "/=", "=", "increased by", "reduced by", "at least", "at most"}},
    {'D', {"2", "1", "(1 / 3)", "0", "5", "($N)", "1d3"}},
    {'W', {"", "", " when $B"}},
    {'T', {"+= $N$W", "$O $N$W"}},
    {'M',
     {"s1 += $N$W", "s1 $O $N$W", "s2 $O $N$W", "s2 += $N into ranked$W", "s2 $O $N into queue priority 1$W",
      "m $O $N$W", "swing += $N", "aim $O far * $N", "lit = $B", "marks += [cold]$W", "s1 = $N priority -1"}},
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
      "only strongest by $N", "on again { stacks += new.stacks; $S }", "excludes e1", "requires $B"}},
    {'Y', {"", "", "active when $B"}},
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
      "$E.mood = cold"}},
    {'Z',
     {"$S", "$S", "wait $D", "expect $B", "expect refused apply $C to $E", "act(x, y)", "expect $N == $N within 1"}},
    {'P', {"", "on raise scale; on lower scale", "on raise shift; on lower shift", "starts $K"}},
    {'J', {"sum", "product", "max", "min"}},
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
  out.write(R"(enum element { fire, cold, acid }
world { input depth = 1 }
fn twice(n) = 2 * n
table curve = linear { 0: $K, 4: $K }
layer ranked: flat { order strongest; each amount / (rank + $K); fold $J }
layer queue: sequence
event hit(amount = 0)
input a = $K; input flag = false; input mood: element = fire; input tags: set of element = []
link ally: entity; slot hand holds 2
stat room = count(gear); stat lit = flag; stat marks = tags; stat m = 10 + a
pool hp in 0..m { $P }
on start { if not ally { ally = self } }
kind pet: entity { input age: int in 0..9 = 1 }
abstract effect gear(p = 1)
stat s1 = $N { one: $T })",
            entity);
  out.write("stat s2 = $N { layer ranked; two: $T; layer queue }\nstat aim(far = 1) = far + $N", later);
  out.write("roll swing = 1d2 + $X", {{"a"}, {"ally"}}, true);
  out.write(choices.among(std::vector<std::string_view>{"", "whenever $B { $S }", "every 2 { $S }", "on hit { $S }"}),
            handler);
  for (const std::string_view heading : {"e1(p = 2)", "e2: gear", "e3: gear"}) {
    out.write(std::string("effect ").append(heading) + " {\n $M\n $L\n $U\n $Y\n $H\n}", effect);
  }
  out.write("preset cub = pet(a = $K) with $C\naction act(x: entity, y: entity) { $S }", action);
  out.write("test \"t\" {\n let y = pet()\n let x = entity(ally = y)\n $Z\n $Z\n $Z\n}", action);
  return std::move(out.text);
}

}  // namespace fuzz
