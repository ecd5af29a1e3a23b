"""`diff` sees every change of a rule, and nothing else."""

import json
import re
import tempfile
import unittest
from pathlib import Path

from program import HERE, statwright

RULES = (HERE / "everything.stat").read_text(encoding="utf-8")

# Edits that change a rule without changing a number.
EDITS = [
    (" and not ", " or not "),
    ("x_amount > 4", "x_amount >= 4"),
    ("floor(amount", "ceil(amount"),
    ("order applied", "order strongest"),
    ("fold sum", "fold max"),
    ("linear", "steps"),
    ("[x_fire]", "[x_cold]"),
    ("x_element = x_fire", "x_element = x_spell"),
    ("x_base * x_vigor", "x_base * x_level"),
    ("on raise shift", "on raise scale"),
    ("on lower shift", "on lower scale"),
    ("before(x_lifted)", "after(x_lifted)"),
    ("before(x_lifted)", "before(x_capped)"),
    ("when x_rage", "when x_calm"),
    ("at most", "at least"),
    ("sum(x_e", "max(x_e"),
    ("triangular", "uniform"),
    ("after x_doubled", "before x_doubled"),
    (" into x_items", ""),
    ("increased by", "reduced by"),
    ("again extend up to 30 seconds", "again restart"),
    ("excludes x_calm", ""),
    ("only strongest by x_ease", "only strongest"),
    ("3 of x_struck", "3 of x_struck on source"),
    ("stacks up to 5", "stacks up to 5; per source"),
    ("on x_struck priority", "always on x_struck priority"),
    ("[x_sword, x_shield(x_grade = 2)]", "[x_shield(x_grade = 2), x_sword]"),
    (" by x_from", ""),
    ("on x_target", "on x_from"),
    ("x_level: int in", "x_level: number in"),
    ("x_owner: x_creature", "x_owner: x_hero"),
    ("x_top = 40 + x_level", "x_top = (40 + x_level) * 1"),
    ("20 + x_curve(x_level) + x_base * x_vigor", "20 + (x_curve(x_level) + x_base) * x_vigor"),
    ("x_kind = x_cold", "x_kind = x_spell"),
    ("x_casts = x_lull", "x_casts = x_ward"),
    ('"a"', '"b"'),
    ("x_force = 10", "x_force: int = 10"),
    ("  x_jab(x_force = 40)\n  x_chill(", "  x_jab(x_force = 40)\n  x_more\n  x_chill("),
    ("{ x_fire, x_cold, x_spell }", "{ x_fire, x_cold, x_spell, x_more }"),
    ("[x_cold, 1]", "[x_spell, 1]"),
    ("3d6", "3d8"),
    ("1d4\n", "2d4\n"),
    ("explode(1d4", "explode(1d6"),
    ("group by amount >= 1", "group by effect"),
    ("group by amount >= 1", ""),
    ("(rank + 1)\n  fold", "(amount + 1)\n  fold"),
    ("64 * total * amount", "64 * amount * amount"),
    ("fold round(64 * total * amount) / 64", "fold max"),
    ("result ceil", "result floor"),
    ("x_facing == x_fire", "x_facing == x_cold"),
    ("x_escorts: many x_ship", "x_escorts: many x_ship\n  link x_more: many x_ship"),
    ("by x_host", "by x_spare_for"),
    ("10 + x_plating(x_cold)", "10 + x_plating(x_fire)"),
    ("product(x_n", "sum(x_n"),
    ("x_leader in x_escorts", "self in x_escorts"),
    ("x_leader in x_escorts", "x_escorts"),
    ("highest", "lowest"),
    ("[x_fire, x_cold]:", "[x_fire]:"),
    ("x_blast.mean", "x_blast.high"),
    ("x_blast.mean", "x_blast"),
    ("x_d.face", "x_d.alike"),
    ("x_speed += 7;", ""),
    ("x_modules.x_mass *=", "x_leader.x_modules.x_mass *="),
    (" when x_crew > 1;", ";"),
    ("again separate up to 3", "again separate"),
    ("again separate up to 3", "again extend up to 3"),
    ("replaces x_lull", "excludes x_lull"),
    ("replaces x_lull", "replaces x_charm"),
    ("scaled by", "pace"),
    ("x_plating(x_fire) += 5", "x_plating(x_cold) += 5"),
    ("x_plating(x_fire) += 5", "x_plating += 5"),
    ("x_of = x_speed", "x_of = x_load"),
    ("to x_escorts where", "to x_leader where"),
    ("target.x_crew", "x_crew"),
    ("x_leader.x_speed", "x_speed"),
    ("where x_s.x_crew", "where x_crew"),
    ("+= x_s.x_crew", "+= x_crew"),
    ("x_plating(x_spell) = 6", "x_plating = 6"),
    ("[x_ship(x_crew = 3)]", "[]"),
    ("apply x_what", "apply x_ward"),
    ("x_escorts += x_ally", "x_escorts -= x_ally"),
    ("x_escorts += x_ally", "x_escorts = [x_ally]"),
    (" order by x_f.x_crew", ""),
    ("(x_sides): dice", "(x_sides)"),
    ("set x_plating(x_fire)", "set x_plating(x_cold)"),
    ("x_ally.x_plating +=", "x_ally.x_plating ="),
    ("x_ally.x_plating +=", "x_ally.x_charges +="),
    ("x_shot: dice", "x_shot"),
]


class Changes(unittest.TestCase):
    def changes(self, edited: str) -> list[str]:
        self.assertNotEqual(edited, RULES)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "edited.stat"
            path.write_text(edited, encoding="utf-8")
            # One cheap column stands in for the outcomes, which are not the subject here.
            reply = json.loads(statwright("diff", HERE / "everything.stat", path, "--column", "1", "--json"))
        return [change["text"] for change in reply["changes"]]

    def test_each_number_is_a_rule(self) -> None:
        # The low ends of ranges stay, since raising them would leave defaults outside.
        numbers = list(re.finditer(r"(?<![\w.])\d+(\.\d+)?(?!\.\.)|(?<=\.\.)\d+", RULES))
        self.assertGreater(len(numbers), 60)
        for number in numbers:
            other = str(float(number[0]) + 0.01) if "." in number[0] else str(int(number[0]) + 1)
            with self.subTest(RULES[max(0, number.start() - 30) : number.end()]):
                self.assertTrue(self.changes(RULES[: number.start()] + other + RULES[number.end() :]))

    def test_each_word_is_a_rule(self) -> None:
        for old, new in EDITS:
            with self.subTest(old):
                self.assertTrue(self.changes(RULES.replace(old, new, 1)))

    def test_order_is_a_rule_where_it_can_decide(self) -> None:
        jab = "  x_jab(x_force = 40)\n"
        swapped = RULES.replace(jab, "").replace("x_lull)\n}", "x_lull)\n" + jab + "}")
        self.assertEqual(len(self.changes(swapped)), 1)
        self.assertEqual(self.changes(RULES.replace("{ x_fire, x_cold, x_spell }", "{ x_spell, x_fire, x_cold }")), [])

    def test_no_name_is_a_rule(self) -> None:
        for name in sorted(set(re.findall(r"\bx_\w+", RULES))):
            with self.subTest(name):
                self.assertEqual(self.changes(re.sub(rf"\b{name}\b", "renamed", RULES)), [])

    def test_all_names_at_once(self) -> None:
        self.assertEqual(self.changes(RULES.replace("x_", "y_")), [])

    def test_layout_and_order_of_declarations(self) -> None:
        paragraphs = RULES.split("\n\n")
        self.assertEqual(self.changes("\n# A comment.\n".join(reversed(paragraphs)).replace(" + ", "+\n")), [])


if __name__ == "__main__":
    unittest.main()
