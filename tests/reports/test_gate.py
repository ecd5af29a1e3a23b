"""No change of behaviour passes `diff --fail-over` in silence.

Each trial multiplies one number of a random game by 100, and nudges another so that something always moves a little.
The judge is a scenario that plays both games, and knows nothing of how `diff` chooses its cases.
"""

import json
import random
import re
import tempfile
import unittest
from pathlib import Path

from program import statwright

TRIALS = 40

# A # is a number, and a ? a condition. Some conditions need more than `diff` tries by itself.
GAME = """
const boost = #
world { input depth: int in 1..3 = 1 }
table curve = steps { 1: #, 3: # }
fn scale(x) = if x > 2 then # * x else #
event struck(amount = 0)
effect marked
effect blessed
kind unit {
  input level: int in 1..4 = 1
  input gold = 0
  link ally: unit
  stat power = 100 + scale(level) + curve(world.depth) + (if ? then # else #) { rich: += # * gold when ? }
  stat guard = 50 + (if ? then boost else #) { late: += # when ? }
  pool hp in 0..10000
  every 1 second { if ? { hp += # }; hp += # }
}
effect ring(grade: int in 0..3 = 0) for unit { power += # * grade; guard += # when ? }
effect burn(heat = #) for unit { lasts 3 seconds; every 1 second { hp -= heat; if ? { hp -= # } } }
effect thorns for unit { on struck { amount += #; if ? { retort(self) } } }
effect fever for unit { phase 1 second { guard -= # }; phase 9 seconds { guard += # when ? } }
action retort(u: unit) { u.hp -= # + boost; apply burn(heat = #) to u }
action hit(u: unit) { let blow = emit struck(amount = #) on u; u.hp -= blow.amount * (if u.level > 3 then # else 1) }
"""
CONDITIONS = ["level > 2", "hp < 6000", "gold > 700", "marked", "marked and blessed", "ally", "world.depth == 3"]

JUDGE = """
scenario play(what) {
  world.depth = 3
  let u = unit(level = 4, gold = 900, ally = unit()) with [marked, blessed, ring(grade = 3), burn, thorns, fever]
  u.hp = 5000
  hit(u)
  wait 2 seconds
  return if what == 0 then u.power else if what == 1 then u.guard else u.hp - 5000
}
"""

# The same, of data, cells, lists, paths and auras.
FLEET = """
enum element { fire, cold }
enum ammo(of: element = fire, power = #) { shell(power = #), frost(of = cold) }
table chart(attack: element, level) = steps { [fire, 1]: #, [fire, 3]: # } else 1
abstract effect spell(cost = 1) for unit
effect marked: spell(cost = #)
effect blessed
kind unit {
  input level: int in 1..4 = 1
  input gold = 0
  input loaded: ammo = none
  input resist(e: element) = if e == fire then # else 1
  link ally: unit
  link crew: many unit
  pool hp in 0..10000
  pool charges(bay: int in 1..2) in 0..10000
  stat power = 100 + (if loaded then loaded.power * chart(loaded.of, level) else #)
  stat guard = 50 + resist(fire) + sum(c in crew where c.level > 1: # * c.level)
}
kind captain: unit { guard += # when ?; crew.power += # }
world { input depth: int in 1..3 = 1 }
effect ruby for unit { resist(fire) += # when ?; scaled by # * level }
effect rallied(bonus = 0) for unit { power += bonus }
effect banner for unit {
  gives rallied(bonus = # * level) to crew where ?
  for c in crew where c.level > 2 { c.ally.guard += # * c.level when ? }
}
action cast(u: unit, s: effect spell) { u.charges(2) -= s.cost * #; for c in u.crew { c.charges(2) -= # } }
"""

FLEET_JUDGE = """
scenario play(what) {
  world.depth = 3
  let mate = unit(level = 3, loaded = shell)
  let u = captain(level = 4, gold = 900, ally = mate, crew = [mate]) with [marked, blessed, ruby, banner]
  mate.ally = u
  u.hp = 5000
  cast(u, marked)
  return if what == 0 then mate.power else if what == 1 then u.guard else 20000 - u.charges(2) - mate.charges(2)
}
"""


class Gate(unittest.TestCase):
    def play(self, path: Path, judge: str) -> list[float]:
        judged = path.with_name("judged.stat")
        judged.write_text(path.read_text(encoding="utf-8") + judge, encoding="utf-8")
        table = statwright("table", judged, "unit", "--over", "what=0..2", "--column", "play(what)", "--json")
        return [row[1] for row in json.loads(table)["rows"]]

    def test_a_large_move_always_fails(self) -> None:
        self.try_large_moves(GAME, JUDGE, TRIALS)

    def test_a_large_move_through_data_and_links_always_fails(self) -> None:
        self.try_large_moves(FLEET, FLEET_JUDGE, TRIALS // 2)

    def try_large_moves(self, game: str, judge: str, trials: int) -> None:
        rng = random.Random(14)
        caught = 0
        for _ in range(trials):
            parts = re.sub(r"\?", lambda _: rng.choice(CONDITIONS), game).split("#")
            numbers = [float(rng.randint(2, 9)) for _ in parts[1:]]
            changed = list(numbers)
            large = rng.randrange(len(numbers))
            changed[large - rng.choice([-1, 1]) if large + 1 < len(numbers) else 0] *= 1.01
            changed[large] *= 100
            with tempfile.TemporaryDirectory() as folder, self.subTest(parts[large][-60:] + "#"):
                paths = [Path(folder) / "old.stat", Path(folder) / "new.stat"]
                for path, values in zip(paths, (numbers, changed), strict=True):
                    text = parts[0] + "".join(f"{value}{part}" for value, part in zip(values, parts[1:], strict=True))
                    path.write_text(text, encoding="utf-8")
                before, after = (self.play(path, judge) for path in paths)
                if any(abs(new - old) > 0.25 * abs(old) for old, new in zip(before, after, strict=True)):
                    caught += 1
                    statwright("diff", *paths, "--fail-over", "25%", exit_code=1)
        self.assertGreater(caught, trials / 2)

    def test_a_small_move_that_is_measured_passes(self) -> None:
        # Healing must not cancel the burn, since any move away from 0 is past the limit.
        parts = GAME.replace("?", "level > 2").replace("hp += #", "hp += # / 4").split("#")
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder) / "old.stat", Path(folder) / "new.stat"]
            paths[0].write_text("4".join(parts), encoding="utf-8")
            for i in range(1, len(parts)):
                with self.subTest(parts[i - 1][-60:] + "#"):
                    paths[1].write_text("4".join(parts[:i]) + "4.04" + "4".join(parts[i:]), encoding="utf-8")
                    statwright("diff", *paths, "--fail-over", "25%")


if __name__ == "__main__":
    unittest.main()
