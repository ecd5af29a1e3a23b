// Rules that are written in the printer's own style must come back letter for letter.
#include <gtest/gtest.h>

#include "analysis/session.h"
#include "analysis/wording/clauses.h"
#include "analysis/wording/latex.h"
#include "base/text.h"

namespace sw {
namespace {

constexpr std::string_view shipyard = R"(
enum element { fire, cold, acid }
abstract effect spell(cost = 1) for ship
effect sleep: spell(cost = 3)
effect rallied(bonus = 0, of: element = fire) for ship
enum move(power = 0, casts: effect spell = none, icon: text = "") { ember(power = 40), lull(casts = sleep) }
table chart(attack: element, level) = steps { [fire, 1]: 2 } else 1
const blast: dice = 8d6
layer chain: factor { order priority }
kind ship {
  input level = 1
  input fist: dice = 1d4
  input best: move = none
  input main: element = none
  input weak: set of element = []
  input resist(e: element) = 0
  pool slots(circle: int in 1..3) in 0..2
  stat taken(e: element = fire, far = false) = 1
  stat speed = 1 { layer chain }
  roll damage = 1
  link lead: ship
  link escorts: many ship
  link modules: many module by host
}
kind frigate: ship { speed += 1 }
kind module { link host: ship; input cpu = 1 }
preset convoy = frigate(escorts = [ship()], resist(fire) = 1)
)";

std::shared_ptr<const Pack> shipyard_with(const std::string& more) {
  const Loaded loaded = load_text(join(shipyard, more));
  for (const Diagnostic& found : loaded.diagnostics) EXPECT_NE(found.severity, Severity::Error) << render(found);
  return loaded.pack;
}

std::string in_effect(std::string_view line) { return join("effect tried(n = 1) for ship by ship {\n", line, "\n}"); }

const Effect& tried(const Rules& rules) { return rules.effects[rules.find(Sort::Effect, "tried")]; }

TEST(Wording, Statements) {
  for (const char* line : {
           "let x = move.ember.power + best.power + best.casts.cost + chart(cold, level) + log10(level)",
           R"(let x = best.icon == "a \"b\"" and best and not main and main in weak and best != none)",
           "let x = resist(main) + lead.slots(2).max + resist(fire).base",
           "let x = match main { [fire, cold]: 2, else: 1 }",
           "let x = { let r = 1d6; let s: int = r + 1; if r <= 2 then 1d6 else s }",
           "let x = product(e in element: resist(e)) + count(weak) + sum(i in 1..(level + 1): i)",
           "let x = any(m in modules where m.cpu > 1) or all(s in lead.escorts: s.level > 1)",
           "let x = highest(s in every ship: s.level) == lowest(s in escorts: s.level)",
           "let x = pick(s in every effect spell where s is sleep: s.cost)",
           "let x = pick(e in element)",
           "let x = sum(d in throw(4, explode(1d6)) where d.rank < 3: d.face * d.alike)",
           "let x = 2 * fist + blast + fist.mean + blast.low",
           "let x = explode(2d6 + 1d4 - 1, times = level) + explode(fist) + explode(blast, times = 2)",
           "let x: dice = fist + dice(level, 6) - level",
           "let x: dice = fist - 1",
           "let x: effect spell = sleep",
           "let x: element = none",
           "let x = escorts and lead in escorts and not highest(m in modules: m.cpu) in lead.modules",
           "let x = convoy(resist(cold) = 2, escorts = [])",
           "let x = frigate(resist = 1, escorts = [self, lead]) with sleep",
           "let x = convoy",
           "let x = newest(spell).effect",
           "resist = 0",
           "lead.slots -= level",
           "fist += 1d6",
           "lead.slots(level) -= 1",
           "escorts += lead",
           "lead.escorts -= [self, lead]",
           "escorts = []",
           "apply best.casts(cost = 2) to lead",
           "apply newest(lead.spell) by self",
           "for s in escorts where s.level > 1 order by -s.level { s.level = 1 }",
       }) {
    const auto pack = shipyard_with(in_effect(join("on start { ", line, " }")));
    ASSERT_TRUE(pack) << line;
    EXPECT_EQ(Printer(pack->rules).block(tried(pack->rules).handlers[0]->body), line);
  }
}

TEST(Wording, Modifiers) {
  for (const char* line : {
           "resist(fire) += 1",
           "resist(main) += 1 when level > 1 and n > 0",
           "taken(far = true) *= 2",
           "taken(cold, true) *= 2",
           "damage += fist",
           "lead.speed *= 2 into chain priority 3 when level > 1",
           "source.escorts.resist(cold) += n",
           "source.speed += 1",
           "for m in lead.modules where m.cpu > 1 { m.cpu *= 2 }",
           "for s in escorts { s.lead.speed += s.level }",
           "for s in lead.escorts where s.level > 1 and n > 0 { s.lead.resist(fire) += 1 when level > 2 }",
           "for s in escorts where s is frigate { for m in s.modules where m.cpu < s.level { m.cpu += s.level } }",
           "for s in lead { for t in s.escorts { t.damage += s.fist } }",
       }) {
    const auto pack = shipyard_with(in_effect(line));
    ASSERT_TRUE(pack) << line;
    const Effect& effect = tried(pack->rules);
    EXPECT_EQ(Printer(pack->rules).modifier(*(effect.modifiers.empty() ? effect.far_modifiers : effect.modifiers)[0]),
              line);
  }
}

TEST(Wording, Auras) {
  for (const char* line : {
           "gives rallied to escorts",
           "gives rallied(bonus = level + n * stacks, of = cold) to source.lead.escorts where target.level < level",
           "gives sleep to lead where target != self and main in target.weak and not target in escorts",
       }) {
    const auto pack = shipyard_with(in_effect(line));
    ASSERT_TRUE(pack) << line;
    EXPECT_EQ(Printer(pack->rules).aura(pack->rules.auras[0]), line);
  }
}

TEST(Wording, Clauses) {
  for (const auto& [line, words] : std::initializer_list<std::pair<const char*, const char*>>{
           {"replaces spell", "replaces spell"},
           {"pace 2 when level > 1", "pace 2 when level > 1"},
           {"scaled by stacks", "scaled by stacks"},
           {"again separate up to 3", "copies up to 3"},
       }) {
    const auto pack = shipyard_with(in_effect(line));
    ASSERT_TRUE(pack) << line;
    const Effect& effect = tried(pack->rules);
    const ClauseWords found = clause_words(pack->rules, effect, effect.clauses[0]);
    Printer printer(pack->rules);
    EXPECT_EQ(join(found.about, " ", brief_text(printer, effect.clauses[0], found)), words);
  }
}

TEST(Wording, Layers) {
  const std::vector<std::string> lines = {"group by effect", "order priority", "each amount / (rank + 1)",
                                          "fold round(total * amount)", "result ceil(value * total)"};
  std::string text = "layer tried: factor {\n";
  for (const std::string& line : lines) text += line + "\n";
  const auto pack = shipyard_with(text + "}");
  ASSERT_TRUE(pack);
  EXPECT_EQ(Printer(pack->rules).layer_lines(pack->rules.layers.back()), lines);
}

TEST(Wording, Latex) {
  const auto pack = shipyard_with(R"(
      fn logged(x, d: dice) = log10(x) / d.mean
      fn marked(m: move) = if m.icon == "$" then 1 else 2)");
  ASSERT_TRUE(pack);
  const Rules& rules = pack->rules;
  EXPECT_EQ(latex_formula(rules, *rules.functions[0].body), R"(\frac{\log_{10}\left(\text{x}\right)}{\text{d.mean}})");
  EXPECT_FALSE(is_worth_typesetting(*rules.functions[1].body));
}

}  // namespace
}  // namespace sw
