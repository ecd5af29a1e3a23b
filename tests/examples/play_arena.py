"""Plays the arena through its terminal interface, in a copy of its rules: play_arena.py PROGRAM."""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(sys.argv.pop(1)).resolve()
PROMPTS = (b"help> ", b"quit> ")


class Arena(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for part in ("examples/arena", "packs/shattered"):
            shutil.copytree(ROOT / part, self.folder / part)
        self.game = self.enterContext(
            subprocess.Popen([PROGRAM, "1"], cwd=self.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        )
        self.screen = self.read()

    def tearDown(self) -> None:
        self.game.communicate(b"quit\n")
        self.assertEqual(self.game.returncode, 0)

    def read(self) -> str:
        assert self.game.stdout
        text = b""
        while not text.endswith(PROMPTS):
            more = self.game.stdout.read(4096)
            self.assertTrue(more, f"the game ended after: {text!r}")
            text += more
        return re.sub(" +", " ", text.decode())

    def type(self, *commands: str) -> str:
        assert self.game.stdin
        for command in commands:
            self.game.stdin.write(f"{command}\n".encode())
            self.screen = self.read()
        return self.screen

    def edit(self, path: str, old: str, new: str) -> None:
        file = self.folder / path
        text = file.read_text(encoding="utf-8")
        self.assertIn(old, text)
        file.write_text(text.replace(old, new), encoding="utf-8")

    def fight(self) -> str:
        while "(a)ttack" in self.screen:
            self.type("a")
        return self.screen

    def test_tooltips(self) -> None:
        # Level 2: 15 + 5 * 2 health, and accuracy 11 against the rat's evasion of 2, so 1 - 2 / 22.
        self.assertIn("25/25 hits 91%", self.screen)
        # Evasion is 4 + 2, tripled by the stance, one turn of whose five has passed.
        self.assertIn("Defensive Stance (4 turns)", self.type("d"))
        self.assertRegex(self.type("why evasion"), r"(?s)Evasion: 18 \(.*4 \+ level = 6\n.* Defensive Stance ×3 = 18 ")
        self.assertIn("Attack damage: 1 to 4", self.type("foe damage"))
        self.assertIn("no such stat", self.type("why nothing"))

    def test_a_comparison_is_what_taking_gives(self) -> None:
        changes = re.findall(r"^ ([A-Z][a-z ]+) .+ -> (.+)$", self.fight().split("On the floor")[1], re.MULTILINE)
        self.assertTrue(changes)
        before = self.type("sheet")
        self.assertEqual(self.type("c", "sheet"), before)
        self.type("t")
        after = self.type("sheet")
        for label, value in changes:
            self.assertNotIn(f"{label} {value} why", before)
            self.assertIn(f"{label} {value} why", after)

    def test_each_blow_is_told(self) -> None:
        screens = ""
        while "(a)ttack" in self.screen:
            screens += self.type("a")
        # The rat has 8 health, and the last blow is told whole.
        blows = [int(blow) for blow in re.findall(r"rat: -(\d+) health from Attack", screens, re.IGNORECASE)]
        self.assertLess(sum(blows[:-1]), 8)
        self.assertGreaterEqual(sum(blows), 8)

    def test_a_renamed_stat_is_refused(self) -> None:
        self.edit("examples/arena/arena.stat", "foe_wait", "foe_delay")
        self.assertRegex(self.type(""), r"(?s)`run.foe_wait` is missing.*The old rules stay")

    def test_a_loaded_game_plays_out_alike(self) -> None:
        self.assertIn("no save yet", self.type("load"))
        self.type("d", "save")
        first = [self.type(command) for command in "aaaatnaa"]
        self.assertIn("Loaded", self.type("load"))
        self.assertEqual([self.type(command) for command in "aaaatnaa"], first)

        status = self.type("")
        save = self.folder / "arena.save"
        save.write_bytes(save.read_bytes()[:-9])
        self.assertRegex(self.type("load"), r"^error: .*save")
        self.assertEqual(self.type(""), status)

    def test_live_reload(self) -> None:
        self.edit("packs/shattered/hero.stat", "max_hp = 15 + 5 * level", "max_hp = 15 + 50 * level")
        self.assertRegex(self.type(""), r"(?s)Rules reloaded.*25/115")
        self.edit("examples/arena/arena.stat", "potion_heals = 60%", "potion_heals = sixty")
        self.assertRegex(self.type(""), r"(?s)arena.stat:\d+:.*sixty.*The old rules stay.*25/115")
        self.edit("examples/arena/arena.stat", "potion_heals = sixty", "potion_heals = 60%\nconst added = 1")
        self.assertRegex(self.type("p"), r"(?s)Rules reloaded.*Blessed \(9 turns\).*otion x2")

    def test_a_whole_run(self) -> None:
        self.assertIn("You can't: you are not hurt", self.type("p"))
        self.edit("packs/shattered/hero.stat", "max_hp = 15 + 5 * level", "max_hp = 9000")
        self.type("p")
        screens = ""
        while "(t)ake" in self.fight():
            screens += self.screen + self.type("t")
            if "(t)ake" in self.screen:
                self.type("n")
        self.assertIn("You are the champion", self.screen)
        self.assertIn("Lucky charm", self.screen)
        self.assertIn("Level: 2 -> 3", screens)
        self.assertRegex(screens, r"Veteran's amulet\n \| \+\d+ .*\n \| \+\d+% Accuracy")
        self.assertNotIn("error", screens)


if __name__ == "__main__":
    unittest.main()
