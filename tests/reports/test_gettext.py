"""What `strings` prints is a catalogue to GNU gettext, and what gettext writes is one to `--translation`."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from program import HERE, statwright

AWKWARD = """
## Two lines,
##
## a "quote", a back\\slash, a\ttab, 100% and {braces}.
effect sword "The \\"long\\" sword \u202e" { requires false else "No\\nway" }
effect epee "\u00c9p\u00e9e"
variant hard { replace effect epee "Rapier" }
"""


def gettext(*words: str | Path) -> None:
    done = subprocess.run(words, capture_output=True, check=False, stdin=subprocess.DEVNULL)
    if done.returncode != 0:
        raise AssertionError(f"{words}:\n{done.stderr.decode()}")


class Gettext(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.rules = self.folder / "rules.stat"
        self.rules.write_text(AWKWARD, encoding="utf-8")

    def template(self, pack: str | Path) -> Path:
        path = self.folder / "rules.pot"
        path.write_text(statwright("strings", pack), encoding="utf-8")
        return path

    def shouted(self, pack: str | Path, *options: str) -> Path:
        """Translates everything into capitals, as far as ASCII goes."""
        english, loud = self.folder / "en.po", self.folder / "loud.po"
        gettext("msgen", self.template(pack), "-o", english)
        gettext("msgfilter", "--keep-header", "-i", english, "-o", loud, *options, "tr", "a-z", "A-Z")
        return loud

    def effects(self, selection: str, catalogue: Path) -> list[tuple[str, str]]:
        reply = json.loads(statwright("list", f"{self.rules}{selection}", "--translation", catalogue, "--json"))
        return [(effect["label"], effect["doc"]) for effect in reply["effects"]]

    def test_templates_pass_the_checks(self) -> None:
        packs: list[str | Path] = ["shattered", "discworld", "phoenix", HERE / "everything.stat", self.rules]
        for pack in packs:
            with self.subTest(pack):
                gettext("msgfmt", "--check", "-o", self.folder / "rules.mo", self.template(pack))

    def test_every_text_comes_back_translated(self) -> None:
        sword = ('THE "LONG" SWORD \u202e', 'TWO LINES,\nA "QUOTE", A BACK\\SLASH, A\tTAB, 100% AND {BRACES}.')
        for options in [[], ["--width=20"], ["--indent"], ["--escape"], ["--strict"], ["--sort-output"]]:
            with self.subTest(options):
                catalogue = self.shouted(self.rules, *options)
                self.assertEqual(self.effects("", catalogue), [sword, ("\u00c9P\u00e9E", "")])
                self.assertEqual(self.effects("+hard", catalogue)[1], ("RAPIER", ""))

    def test_a_merge_keeps_what_did_not_change(self) -> None:
        catalogue = self.shouted(self.rules)
        self.rules.write_text(AWKWARD.replace("Rapier", "Rapiers"), encoding="utf-8")
        gettext("msgmerge", "--update", "--previous", catalogue, self.template(self.rules))
        self.assertIn("#, fuzzy", catalogue.read_text(encoding="utf-8"))
        self.assertEqual(self.effects("", catalogue)[1], ("\u00c9P\u00e9E", ""))
        self.assertEqual(self.effects("+hard", catalogue)[1], ("Rapiers", ""))

    def test_a_new_language_starts_as_the_source(self) -> None:
        for locale in ["ru", "ja", "pl", "ga"]:
            with self.subTest(locale):
                catalogue = self.folder / f"{locale}.po"
                gettext(
                    "msginit",
                    "--no-translator",
                    "-l",
                    f"{locale}.UTF-8",
                    "-i",
                    self.template(self.rules),
                    "-o",
                    catalogue,
                )
                self.assertEqual(self.effects("", catalogue)[1], ("\u00c9p\u00e9e", ""))


if __name__ == "__main__":
    unittest.main()
