"""No command, in any format, passes on a control character or a spreadsheet's formula from the text of a pack."""

import csv
import io
import json
import os
import re
import subprocess
import tempfile
import unittest
import xml.etree.ElementTree as ET
from pathlib import Path

NASTY = "a\x1b]0;title\x07\x1b[2J\x9b31m\x7f\x08\u202e\uffff\ufffez"
FORMULAS = 'x;=1+1;y\t=2+2\n=3+3; @a;"=4+4";-5+5'
UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e\ufffe\uffff]")

RULES = f"""
## {NASTY}
pack nasty "{NASTY}"
## {NASTY}
input level "{NASTY}": int in 1..2 = 1
stat power "{NASTY}" = level * 100
enum mood {{ calm "{NASTY}", wild }}
input temper: mood = calm
abstract effect charm(boost = 0) {{ power *= boost }}
effects charm from "charms.csv"
revision later "{NASTY}" {{ set first.boost = 3; set second.boost = 4 }}
scenario story {{ let e = entity(); apply first to e }}
test "{NASTY}" {{ expect 1 == 2 }} # {NASTY}
"""

DOCUMENTS = ["text", "markdown", "wiki", "csv"]
REPORTS = [
    (["list", "."], ["text"]),
    (["test", "."], ["text"]),
    (["eval", ".", "entity().temper"], ["text"]),
    (["eval", ".", NASTY], ["text"]),
    (["show", ".", "entity with first"], ["text"]),
    (["explain", ".", "entity with first", "power"], ["text"]),
    (["run", ".", "story"], ["text"]),
    (["odds", ".", f"entity().temper # {NASTY}"], ["text", "csv", "svg"]),
    (["table", ".", "entity", "--over", "charm", "--column", "power"], [*DOCUMENTS, "svg"]),
    (["table", ".", "entity", "--over", "level", "--column", f'"{NASTY}": power'], [*DOCUMENTS, "svg"]),
    (["diff", ".@base", "."], DOCUMENTS),
    (["history", "."], DOCUMENTS),
    (["docs", "."], DOCUMENTS),
    (["best", ".", "entity", "--maximize", "power", "--choose", "charm"], ["text"]),
    (["upgrades", ".", "entity", "--maximize", "power", "--choose", "charm"], ["text"]),
]


class NastyPack(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "pack.stat").write_text(RULES, encoding="utf-8")
        with (self.folder / "charms.csv").open("w", encoding="utf-8", newline="") as sheet:
            rows = [["first", NASTY, NASTY, 2], ["second", FORMULAS, FORMULAS, 2]]
            csv.writer(sheet).writerows([["name", "label", "notes", "boost"], *rows])

    def run_program(self, *words: str | bytes) -> tuple[str, str]:
        done = subprocess.run([os.environ["STATWRIGHT"], *words], cwd=self.folder, capture_output=True, check=False)
        return done.stdout.decode(), done.stderr.decode()

    def test_no_control_gets_through(self) -> None:
        for words, formats in REPORTS:
            for name in formats:
                with self.subTest(f"{words[0]} as {name}"):
                    result, errors = self.run_program(*words, "--format", name)
                    self.assertTrue(result or words[-1] == NASTY, errors)
                    self.assertNotRegex(result + errors, UNSAFE)
                    if name == "svg":
                        ET.fromstring(result)

    def test_written_pages_are_as_safe(self) -> None:
        for name in DOCUMENTS:
            self.run_program("docs", ".", "--format", name, "--out", name)
            pages = "".join(page.read_text(encoding="utf-8") for page in (self.folder / name).iterdir())
            self.assertIn("title", pages)
            self.assertNotRegex(pages, UNSAFE)

    def test_json_escapes_them_and_loses_nothing(self) -> None:
        result, _ = self.run_program("history", ".", "--json")
        self.assertNotRegex(result, "[\x00-\x09\x0b-\x1f\x7f-\x9f]")
        self.assertEqual(json.loads(result)["revisions"][0]["label"], NASTY)

    @unittest.skipIf(os.name == "nt", "Windows passes no stray bytes")
    def test_a_stray_byte_in_a_name_is_replaced(self) -> None:
        self.assertIn("`\ufffd2J.stat`", self.run_program("check", b"\x9b2J.stat")[1])

    def test_no_way_of_splitting_finds_a_formula(self) -> None:
        for words in (words for words, formats in REPORTS if "csv" in formats):
            result, _ = self.run_program(*words, "--format", "csv")
            for separator in ",;\t":
                with self.subTest(f"{words[0]} split on {separator!r}"):
                    for row in csv.reader(io.StringIO(result, newline=""), delimiter=separator):
                        for cell in row:
                            self.assertNotRegex(cell, r'^[\s"]*([=+@]|-5\+)')

    def test_csv_is_marked_as_utf_8_where_it_matters(self) -> None:
        self.assertRegex(self.run_program("diff", ".@base", ".", "--format", "csv")[0], "(?s)^\ufeff[a-z].*×.*→")
        self.assertRegex(self.run_program("odds", ".", "1d2", "--format", "csv")[0], "^value,")
        self.assertRegex(self.run_program("docs", ".", "--format", "csv", "--out", "é")[0], "^Wrote")
        self.assertRegex((self.folder / "é/first.csv").read_text(encoding="utf-8"), "^\ufeffpage,")


if __name__ == "__main__":
    unittest.main()
