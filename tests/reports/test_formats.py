"""Other people's parsers read each format back, and find every label as plain text.

Pandoc reads the wikitext, its <math> and the Markdown. Without it, those tests are skipped, except in CI.
"""

import csv
import io
import json
import os
import shutil
import subprocess
import tempfile
import unittest
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from program import HERE, statwright

LABELS = [
    "a|b || c",
    "<script>alert(1)</script>",
    "{{x}} {| [[y]] [z](w)",
    "say \"hi\" ''twice'' '''now'''",
    "two\nlines",
    "=1+1",
    "== heading ==",
    "@SUM(A1)",
    "-1+2",
    "x;=1+1;y",
    "* star *bold* _low_ `tick` ~~~~",
    "# 1. ;term :indent !! &amp; $x$ \\",
    "</math></pre></code><!-- __TOC__",
]
PARSERS = {"wiki": "mediawiki", "markdown": "gfm"}
needs_pandoc = unittest.skipUnless(shutil.which("pandoc") or os.environ.get("CI"), "pandoc is not installed")


def pandoc(text: str, source: str, *options: str) -> str:
    words = ["pandoc", "--fail-if-warnings", "--from", source, *options]
    return subprocess.run(words, input=text, capture_output=True, encoding="utf-8", check=True).stdout


def nodes(tree: Any) -> Iterator[Any]:
    if isinstance(tree, dict) and "t" in tree:
        yield tree
    for child in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else []:
        yield from nodes(child)


def words_of(tree: Any) -> str:
    return "".join(node["c"] if node["t"] == "Str" else " " for node in nodes(tree) if node["t"] in ("Str", "Space"))


def parse(text: str, format_name: str) -> Any:
    return json.loads(pandoc(text, PARSERS[format_name], "--to", "json"))["blocks"]


def cells_of(table: Any) -> list[list[str]]:
    head, bodies = table["c"][3], table["c"][4]
    return [[words_of(cell) for cell in row[1]] for row in head[1] + bodies[0][3]]


def csv_of(*words: str) -> io.StringIO:
    return io.StringIO(statwright(*words, "--format", "csv").removeprefix("\ufeff"), newline="")


def on_one_line(label: str) -> str:
    return label.replace("\n", " ")


class HostileLabels(unittest.TestCase):
    """Effect number N has label number N, and adds N to `power`, or 2N since the revision."""

    def setUp(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        with (folder / "charms.csv").open("w", encoding="utf-8", newline="") as sheet:
            rows = [[f"charm{i}", label, label, i] for i, label in enumerate(LABELS, 1)]
            csv.writer(sheet).writerows([["name", "label", "notes", "boost"], *rows])
        doubled = "".join(f"set charm{i}.boost = {2 * i}\n" for i in range(1, len(LABELS) + 1))
        (folder / "pack.stat").write_text(
            "input level: int in 1..2 = 1\n"
            "stat power = level * 100\n"
            "abstract effect charm(boost = 0) { power += boost }\n"
            'effects charm from "charms.csv"\n'
            f'revision doubled "=<b>|{{{{x}}}}" {{\n{doubled}}}\n',
            encoding="utf-8",
        )
        self.pack = str(folder)
        self.table = ["table", self.pack, "entity", "--over", "charm", "--column", "power"]
        self.reports = {
            "table": self.table,
            "grid": [*self.table[:3], "--over", "level", *self.table[3:]],
            "diff": ["diff", f"{self.pack}@base", self.pack],
            "history": ["history", self.pack],
            "docs": ["docs", self.pack],
        }

    @needs_pandoc
    def test_a_table_keeps_its_cells(self) -> None:
        expected = [[on_one_line(label), str(100 + 2 * i)] for i, label in enumerate(LABELS, 1)]
        for format_name in PARSERS:
            with self.subTest(format_name):
                (table,) = parse(statwright(*self.table, "--format", format_name), format_name)
                self.assertEqual(cells_of(table), [["Charm", "Power"], *expected])

    @needs_pandoc
    def test_no_label_becomes_markup(self) -> None:
        for name, report in self.reports.items():
            for format_name in PARSERS:
                with self.subTest(f"{name} as {format_name}"):
                    tree = parse(statwright(*report, "--format", format_name), format_name)
                    for label in LABELS:
                        self.assertIn(on_one_line(label), words_of(tree))
                    for node in nodes(tree):
                        self.assertNotIn(node["t"], ("Emph", "Strikeout", "Image", "DefinitionList"))
                        if node["t"] == "Strong":  # A page opens with its title in bold.
                            self.assertIn(words_of(node), map(on_one_line, LABELS))
                        if node["t"] in ("RawInline", "RawBlock"):
                            self.assertRegex(node["c"][1], r'^(<(a|span) id="\w+">|</(a|span)>)+\n?$')
                        if node["t"] == "Link":
                            self.assertRegex(node["c"][2][0], r"^#\w+$")

    def test_a_spreadsheet_runs_nothing(self) -> None:
        for name, report in self.reports.items():
            with self.subTest(name):
                rows = list(csv.reader(csv_of(*report)))
                self.assertEqual({len(row) for row in rows}, {len(rows[0])})
                for cell in (cell for row in rows for cell in row):
                    self.assertNotRegex(cell, r"^\s*[=+@]|^\s*-(?![\d.]+$)")

    def test_csv_keeps_each_label(self) -> None:
        rows = list(csv.DictReader(csv_of(*self.reports["history"])))
        guarded = ["'" + label if label[0] in "=@-" else label.replace(";=", ";'=") for label in LABELS]
        self.assertEqual([row["subject"] for row in rows], guarded)

    def test_json_keeps_each_label(self) -> None:
        changes = json.loads(statwright(*self.reports["diff"], "--json"))["changes"]
        self.assertEqual([change["subject"] for change in changes], LABELS)

    def test_text_keeps_a_row_on_its_line(self) -> None:
        self.assertEqual(len(statwright(*self.table).splitlines()), 1 + len(LABELS))

    def test_charts_are_well_formed(self) -> None:
        label = "<script>\n&'\"]]>"
        lines = ["table", self.pack, "entity", "--over", "level", "--column", f'"{label}": power']
        for report, labels in ((self.table, LABELS), (self.reports["grid"], LABELS), (lines, [label])):
            picture = ET.fromstring(statwright(*report, "--format", "svg"))
            tags = {element.tag.split("}")[1] for element in picture.iter()}
            self.assertLessEqual(tags, {"svg", "title", "rect", "text", "polyline", "circle"})
            self.assertLessEqual({on_one_line(label) for label in labels}, {element.text for element in picture.iter()})


@needs_pandoc
class ReferencePages(unittest.TestCase):
    def test_every_formula_is_typeset(self) -> None:
        for pack in ("phoenix", "discworld", "shattered", str(HERE / "everything.stat")):
            with self.subTest(pack):
                wikitext = statwright("docs", pack, "--format", "wiki")
                html = pandoc(wikitext, "mediawiki", "--to", "html", "--mathml")
                self.assertIn("<math>", wikitext)
                self.assertEqual(html.count("<math "), wikitext.count("<math>"))
                self.assertEqual(html.count("<table"), wikitext.count('{| class="wikitable'))

    def test_every_link_leads_to_a_page(self) -> None:
        pages = json.loads(statwright("docs", "discworld", "--json"))["pages"]
        tree = parse("\n".join(page["text"] for page in pages), "markdown")
        targets = {node["c"][2][0] for node in nodes(tree) if node["t"] == "Link"}
        self.assertEqual(targets | {"index.md"}, {page["name"] + ".md" for page in pages})


if __name__ == "__main__":
    unittest.main()
