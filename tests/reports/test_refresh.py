"""`docs --refresh` fills in answers, and keeps every byte that is an editor's."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from program import HERE, statwright

RULES = """
input level: int in 1..2 = 1
stat power = 10 * level
revision doubled { replace stat power = 20 * level }
"""
ASK = "<!-- statwright value: entity().power -->"
END = "<!-- /statwright -->"
TABLE = "<!-- statwright table: entity\n  over: level\n  column: power\n-->"
CHART = "<!-- statwright chart: entity; file: power.svg; over: level; column: power -->\n"


def unsealed(text: str) -> str:
    return re.sub(r"<!-- /statwright \w{8} -->", END, text)


class Refresh(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "game.stat").write_text(RULES)
        self.errors = ""

    def run_on(self, name: str, *flags: str, revision: str = "", exit_code: int = 0) -> bytes:
        words = [os.environ["STATWRIGHT"], "docs", "game.stat" + revision, *(flags or ["--refresh"]), name]
        done = subprocess.run(words, cwd=self.folder, capture_output=True, check=False)
        self.errors = done.stderr.decode()
        self.assertEqual(done.returncode, exit_code, self.errors)
        return (self.folder / name).read_bytes()

    def refreshed(self, text: str, name: str = "page.wiki", revision: str = "", exit_code: int = 0) -> str:
        (self.folder / name).write_bytes(text.encode())
        return self.run_on(name, revision=revision, exit_code=exit_code).decode()

    def test_an_answer_follows_the_rules(self) -> None:
        first = self.refreshed(f"It is {ASK}.", revision="@base")
        self.assertEqual(first, f"It is {ASK}10{END}.")
        self.assertEqual(self.run_on("page.wiki", "--check", exit_code=1).decode(), first)
        self.assertIn("page.wiki:1:7: error: this answer is stale", self.errors)
        self.assertEqual(self.run_on("page.wiki").decode(), f"It is {ASK}20{END}.")
        self.run_on("page.wiki", "--check")

    def test_a_page_keeps_how_it_was_saved(self) -> None:
        table = "\n\n| Level | Power |\n|--:|--:|\n| 1 | 20 |\n| 2 | 40 |\n\n"
        for mark in ("", "\ufeff"):
            for line_end in ("\n", "\r\n", "\r"):
                with self.subTest(mark=mark, line_end=line_end):
                    page = f"{mark}{TABLE}[]\nA\u00a0b\t \x0c{ASK}[] “é”  \n\n\nlast"
                    expected = page.replace("[]", table + END, 1).replace("[]", "20" + END).replace("\n", line_end)
                    fresh = self.refreshed(page.replace("[]", "").replace("\n", line_end), "page.md")
                    self.assertEqual(unsealed(fresh), expected)
                    self.assertEqual(self.run_on("page.md").decode(), fresh)

    def test_other_line_ends_are_not_stale(self) -> None:
        mixed = self.refreshed(f"{TABLE}\n").replace("\n|-\n", "\r\n|-\r\n")
        self.assertEqual(self.refreshed(mixed), mixed)

    def test_markers_that_are_only_shown_stay_as_they_are(self) -> None:
        in_both = [f"<pre>\n{ASK}\n</pre>", f"a <PRE class=x>{ASK}</PRE>", f"<!-- not yet: {ASK}"]
        in_wiki = [f"<nowiki>{ASK}</nowiki>", f"<math>{ASK}7{END}</math>", f"<source lang=x>\n{END}\n</source>"]
        in_markdown = [
            f"a `{ASK}`",
            f"a `` ` {ASK}\nb``",
            f"a \\{ASK}",
            f"```text\n{ASK}\n```",
            f"````\n```\n{ASK}\n```\n````",
            f"~~~\n\n{END}\n~~~",
            f"    {ASK}\n\n\t{ASK}",
            f"> ```\n> {ASK}\n> ```",
            f"- item\n\n  ```\n  {ASK}\n  ```\n\n      {ASK}",
        ]
        for name, samples in (("page.wiki", in_both + in_wiki), ("page.md", in_both + in_markdown)):
            for sample in samples:
                with self.subTest(name=name, sample=sample):
                    self.assertEqual(self.refreshed(f"{sample}\n\nb {ASK}", name), f"{sample}\n\nb {ASK}20{END}")
                    self.assertEqual(self.errors.count("this question is not checked"), sample.count(ASK))

    def test_what_only_looks_like_code_is_answered(self) -> None:
        for name, start in [
            ("page.wiki", "<nowiki/>` a "),
            ("page.md", "One ` tick.\n\nTwo "),
            ("page.md", "1. item\n\n    more "),
            ("page.md", "text\n    goes on "),
            ("page.md", "[^a]: A note.\n\n    More "),
            ("page.md", "!!! note\n\n    First.\n\n    Second "),
        ]:
            with self.subTest(start):
                self.assertEqual(self.refreshed(f"{start}{ASK} `", name), f"{start}{ASK}20{END} `")

    def test_a_comment_in_a_code_element_is_a_comment(self) -> None:
        for name in ("page.wiki", "page.md"):
            self.assertEqual(self.refreshed(f"a <code>{ASK}7{END}</code>", name), f"a <code>{ASK}20{END}</code>")

    def test_a_marker_may_be_typed_loosely(self) -> None:
        for word in ("Statwright", "STATWRIGHT", "statwright:", "- statwright"):
            ask = ASK.replace(" statwright", word)
            self.assertEqual(self.refreshed(f"a {ask}7<!-- / Statwright -->"), f"a {ask}20{END}")
        remark = "<!-- Statwright keeps this current -->"
        self.assertEqual(self.refreshed(f"{remark} {ASK}"), f"{remark} {ASK}20{END}")

    def test_an_answer_makes_no_markup_with_what_is_around_it(self) -> None:
        for before, question, answer in [
            ("|", "value: -6", " -6"),
            (" |<!-- a remark -->", "value: 6 shown as signed", " +6"),
            ("| a ||", "value: -6", "-6"),
            ("{{#expr: ", "value: -6", "-6"),
            ("|", 'value: "}"', "&#125;"),
            ("", 'value: " a"', "&#32;a"),
            ("", 'value: "* a"', "&#42; a"),
            ("", 'value: "= a ="', "&#61; a &#61;"),
            ("; ", 'value: "a: b"', "a&#58; b"),
            ("{{Note|\n", "formula: power", "Power &#61; 20 × Level"),
            ("{{Note}} ", "formula: power", "Power = 20 × Level"),
        ]:
            with self.subTest(before=before, question=question):
                page = f"{before}<!-- statwright {question} -->"
                self.assertEqual(unsealed(self.refreshed(page)), page + answer + END)

    def test_a_table_stays_in_its_quotation(self) -> None:
        page = "> <!-- statwright table: entity\n> over: level\n> column: power -->"
        table = "\n>\n> | Level | Power |\n> |--:|--:|\n> | 1 | 20 |\n> | 2 | 40 |\n>\n> "
        self.assertEqual(unsealed(self.refreshed(page, "page.md")), page + table + END)

    def test_a_question_that_fails_keeps_its_answer(self) -> None:
        for question, reason in [
            ("value: entity().powr", "did you mean `power`"),
            ("value: 1 / (entity().level - 1)", "zero"),
            ("valeu: 1", "did you mean `value`"),
            ("table: entity; over: level; colum: power", "did you mean `column`"),
            ("table: entity; over: level", "needs `column:`"),
            ("table: entity; over: level; column: power", "needs a line to itself"),
            ("value: 1; rules: other.stat", "takes a revision or variants"),
            ("chart: entity; over: level; column: power; file: ../a.svg", "cannot name a chart"),
        ]:
            with self.subTest(question):
                broken = f"a\nb <!-- statwright {question} -->7{END} "
                self.assertEqual(self.refreshed(broken + ASK, exit_code=1), f"{broken}{ASK}20{END}")
                self.assertIn("page.wiki:2:3: error", self.errors)
                self.assertIn(reason, self.errors)

    def test_words_inside_an_answer_are_never_lost(self) -> None:
        table = self.refreshed(f"{TABLE}\n", revision="@base")
        for page in [
            f"a {ASK}10, or so I hear{END}",
            *(f"a {ASK}{typed}{END}" for typed in ("20 (10, 2023)", "'''20'''", "20 10", "20%", "20–25", "20.", "?")),
            table.replace("| 2 || 20", "| 2 || 20 || 30"),
            f"a {ASK}\n\nThis was between two answers, whose inner markers are gone.\n\n10{END}",
            table.replace("| 2 || 20", "| 2 || 20 (a guess)"),
            table.replace("|}", "|-\n| 3 || 30\n|}"),
        ]:
            with self.subTest(page):
                self.assertEqual(self.refreshed(page, exit_code=1), page)
                self.assertIn("somebody has written inside this answer", self.errors)

    def test_a_figure_that_was_changed_by_hand_is_put_right(self) -> None:
        table = self.refreshed(f"{TABLE}\n")
        self.assertIn("| 2 || 40", table)
        self.assertEqual(self.refreshed(table.replace("| 2 || 40", "| 2 || 41.5")), table)

    def test_a_broken_marker_leaves_the_whole_page(self) -> None:
        for page in (f"a {ASK} b {END} c {END}", f"a {ASK} b <!-- statwright value: 1", f"a {ASK[:-3]} b {ASK}"):
            with self.subTest(page):
                self.assertEqual(self.refreshed(page, exit_code=1), page)

    def test_an_answer_that_would_close_a_stray_tag_is_not_written(self) -> None:
        page = "a <math> b <!-- statwright formula: power; math: yes -->"
        self.assertEqual(self.refreshed(page, exit_code=1), page)

    def test_other_encodings_are_refused(self) -> None:
        for encoding in ("utf-16", "utf-16-le", "cp1252"):
            with self.subTest(encoding):
                page = f"é {ASK}".encode(encoding)
                (self.folder / "page.wiki").write_bytes(page)
                self.assertEqual(self.run_on("page.wiki", exit_code=1), page)
                self.assertIn("as UTF-8", self.errors)

    def test_a_chart_follows_the_rules_until_it_is_edited(self) -> None:
        picture = self.folder / "power.svg"
        self.assertIn("![power](power.svg)", self.refreshed(CHART, "page.md", revision="@base"))
        first = picture.read_text(encoding="utf-8")
        self.run_on("page.md", "--check", exit_code=1)
        self.run_on("page.md")
        self.assertNotEqual(picture.read_text(encoding="utf-8"), first)
        edited = first.replace("<svg", "<svg id='mine'")
        picture.write_text(edited, encoding="utf-8")
        self.run_on("page.md", exit_code=1)
        self.assertEqual(picture.read_text(encoding="utf-8"), edited)

    @unittest.skipIf(os.name == "nt", "needs links and modes")
    def test_a_link_and_a_mode_stay(self) -> None:
        real = self.folder / "real.wiki"
        real.write_text(f"a {ASK}")
        real.chmod(0o640)
        (self.folder / "link.wiki").symlink_to("real.wiki")
        self.run_on("link.wiki")
        self.assertTrue((self.folder / "link.wiki").is_symlink())
        self.assertEqual((real.read_text(), real.stat().st_mode & 0o777), (f"a {ASK}20{END}", 0o640))

    def test_the_packs_own_pages_are_current(self) -> None:
        for pack in ("phoenix", "discworld", "shattered"):
            (page,) = (HERE / f"../../packs/{pack}/wiki").glob("*.wiki")
            (checked,) = json.loads(statwright("docs", pack, "--check", page, "--json"))["pages"]
            self.assertGreater(checked["questions"], 10)


if __name__ == "__main__":
    unittest.main()
