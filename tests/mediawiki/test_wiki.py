"""A real MediaWiki imports the dumps and the packs' own pages, and renders each without a red link or an error."""

import html
import json
import os
import re
import subprocess
import tempfile
import unittest
import xml.etree.ElementTree as ET
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
MEDIAWIKI = Path(os.environ.get("MW_INSTALL_PATH", "/usr/share/mediawiki"))

# Math only passes its source through here, since typesetting needs a service. Pandoc checks it in tests/reports.
SETTINGS = """
wfLoadExtensions(['Scribunto', 'Math']);
$wgScribuntoDefaultEngine = 'luasandbox';
$wgMathValidModes = ['source'];
$wgDefaultUserOptions['math'] = 'source';
$wgMathDisableTexFilter = 'always';
$wgEnableUploads = true;
$wgFileExtensions[] = 'svg';
$wgSVGConverter = 'rsvg';
$wgUploadDirectory = __DIR__ . '/images';
$wgCacheDirectory = __DIR__ . '/cache';
"""

DUMPS = [
    ["shattered"],
    ["discworld", "--prefix", "Discworld/"],
    ["phoenix", "--prefix", "Phoenix: ", "--math"],
    [str(ROOT / "examples/pokemon"), "--prefix", "Pokémon/"],
    [str(ROOT / "tests/reports/everything.stat"), "--prefix", "Project:"],
    [str(ROOT / "tests/reports/guild.stat"), "--prefix", "Guild/"],
    [str(HERE / "awkward.stat")],
]

OWN_PAGES = {
    "Haste": "Our own page about haste.",
    "Lookups": "{{#invoke:Shattered Pixel Dungeon|value|greatsword|damage|level=3}} and "
    "{{#invoke:Shattered Pixel Dungeon|value|rat|max_hp}} and "
    "{{#invoke:Shattered Pixel Dungeon|value|piranha|max_hp|depth=13}} and "
    "{{#invoke:Knaves & (Knights)|value|knight|ward_cold}}",
}


def run(*words: str | Path, stdin: str = "", **environment: str) -> str:
    done = subprocess.run(words, input=stdin, capture_output=True, encoding="utf-8", env=os.environ | environment)
    if done.returncode != 0:
        raise AssertionError(f"{words} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def dump_of(*words: str | Path) -> str:
    return run(os.environ["STATWRIGHT"], "docs", *words, "--format", "wiki-xml")


def words_of(page: Any) -> str:
    return " ".join(html.unescape(re.sub(r"<[^>]*>", gap_or_nothing, page["html"])).split())


def gap_or_nothing(tag: re.Match[str]) -> str:
    return " " if re.match(r"</?t[dhr]\b", tag[0]) else ""


class Wiki:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        database = ["--dbtype", "sqlite", "--dbpath", str(folder / "data"), "--dbname", "wiki"]
        site = ["--confpath", str(folder), "--scriptpath", "", "--pass", "a password for one test", "Test", "Admin"]
        self.php(MEDIAWIKI / "maintenance/install.php", *database, *site)
        with (folder / "LocalSettings.php").open("a", encoding="utf-8") as settings:
            settings.write(SETTINGS)

    def php(self, *words: str | Path, stdin: str = "", **environment: str) -> str:
        places = {"MW_INSTALL_PATH": str(MEDIAWIKI), "MW_CONFIG_FILE": str(self.folder / "LocalSettings.php")}
        return run("php", "-d", "opcache.enable_cli=1", *words, stdin=stdin, **places, **environment)

    def import_dump(self, dump: str) -> None:
        self.php(MEDIAWIKI / "maintenance/importDump.php", "--no-updates", stdin=dump)

    def write(self, title: str, text: str) -> None:
        self.php(MEDIAWIKI / "maintenance/edit.php", title, stdin=text)

    def render(self, only: str = "") -> dict[str, Any]:
        return dict(json.loads(self.php(HERE / "render.php", ONLY_PAGE=only)))


class Import(unittest.TestCase):
    wiki: Wiki
    titles: list[list[str]]
    pages: dict[str, Any]

    @classmethod
    def setUpClass(cls) -> None:
        kept = os.environ.get("KEEP_WIKI_IN")
        cls.wiki = Wiki(Path(kept or cls.enterClassContext(tempfile.TemporaryDirectory())))
        cls.wiki.write("Haste", OWN_PAGES["Haste"])
        cls.titles = []
        for words in DUMPS:
            dump = dump_of(*words)
            cls.titles.append([title.text or "" for title in ET.fromstring(dump).findall("{*}page/{*}title")])
            cls.wiki.import_dump(dump)
        cls.wiki.write("Lookups", OWN_PAGES["Lookups"])
        cls.wiki.php(MEDIAWIKI / "maintenance/importImages.php", "--search-recursively", ROOT / "packs")
        own_pages = sorted(ROOT.glob("packs/*/wiki/*.wiki"))
        cls.wiki.php(MEDIAWIKI / "maintenance/importTextFiles.php", "--prefix", "Own/", *own_pages)
        cls.pages = cls.wiki.render()

    def test_each_title_arrives_as_it_is(self) -> None:
        self.assertGreater(sum(map(len, self.titles)), 500)
        for titles in self.titles:
            self.assertEqual(len(titles), len(set(titles)))
            expected = {re.sub("^Project:", "Test:", title) for title in titles if not title.startswith("Module:")}
            self.assertEqual(expected - set(self.pages), set())

    def test_no_page_has_a_red_link_or_an_error(self) -> None:
        for title, page in self.pages.items():
            if title == "Main Page":
                continue
            with self.subTest(title):
                self.assertEqual((page["missing"], page["warnings"], page["outside"]), ([], [], 0))
                self.assertNotRegex(page["html"], r'class="[^"]*\b(new|error|scribunto-error|MediaTransformError)\b')
                self.assertNotRegex(page["html"], r"&lt;/?(math|code|pre)&gt;|\{\||\|\}|\|\||\{\{|\[\[|'''")

    def test_an_item_has_its_figures(self) -> None:
        words = words_of(self.pages["Greatsword"])
        self.assertIn("Attack damage 5–30 Tier 5 Strength needed 18", words)
        self.assertIn("3 8–48 16", words)
        self.assertIn("Blow 4–12 Might needed 16", words_of(self.pages["Zweihänder"]))

    def test_an_enemy_has_its_figures(self) -> None:
        self.assertIn("Accuracy 8 Evasion 2 Attack damage 1–4 Armor 0–1", words_of(self.pages["Marsupial rat"]))
        self.assertIn("Might 2–8", words_of(self.pages["Recruit"]))

    def test_templates_can_read_the_data(self) -> None:
        self.assertEqual(words_of(self.pages["Lookups"]), "8–48 and 8 and 75 and 3")

    def test_labels_stay_text(self) -> None:
        self.assertIn("{{x}} [[y]] a|b <b>c</b> #1 ~~~~ %41 &amp; ''i''", words_of(self.pages["Might"]))

    def test_the_wikis_own_pages_stay(self) -> None:
        self.assertEqual(words_of(self.pages["Haste"]), OWN_PAGES["Haste"])
        self.assertIn("MediaWiki has been installed", words_of(self.pages["Main Page"]))

    def test_a_later_import_follows_the_rules_even_back(self) -> None:
        for revision, bonus in (("formula_shown", "+35"), ("balance_update", "+50")):
            self.wiki.import_dump(dump_of(f"phoenix@{revision}", "dodger", "--prefix", "Phoenix: "))
            self.assertIn(f"Armor class {bonus}", words_of(self.wiki.render("Phoenix: Dodger")["Phoenix: Dodger"]))

    def test_a_large_game_has_its_data_in_parts(self) -> None:
        game = self.wiki.folder / "large.stat"
        blades = "".join(f"effect blade{i}: blade(edge = {i})\n" for i in range(1500))
        family = "abstract effect blade(level: int in 0..15 = 0, edge = 0) { power += edge + level }"
        game.write_text(f"pack large\nstat power = 0\n{family}\n{blades}")
        dump = dump_of(game, "power")
        self.assertIn("<title>Module:Large/data/2</title>", dump)
        self.wiki.import_dump(dump)
        self.wiki.write("Far", "{{#invoke:Large|value|blade1499|power|level=15}}")
        self.assertEqual(words_of(self.wiki.render("Far")["Far"]), "+1514")

    def test_answers_stay_in_their_cells(self) -> None:
        page = self.wiki.folder / "cells.wiki"
        cells = "".join(f"|<!-- statwright value: {formula} -->\n" for formula in ("-6", "1 shown as signed", "2"))
        page.write_text(f"{{|\n{cells}|}}\n<code><!-- statwright value: 3 --></code>")
        run(os.environ["STATWRIGHT"], "docs", "phoenix", "--refresh", page)
        self.wiki.write("Cells", page.read_text())
        self.assertEqual(words_of(self.wiki.render("Cells")["Cells"]), "-6 +1 2 3")

    def test_the_packs_own_pages_have_their_tables(self) -> None:
        self.assertIn("30 165 34 39 5 6 8 10 150 2320", words_of(self.pages["Own/stats"]))
        self.assertIn("Prayer beads - 2 - 2 - 2 - 2 + 0 Change -2 -2 0 -4 +2", words_of(self.pages["Own/stat effects"]))
        self.assertIn("leaves the sniper 77%", words_of(self.pages["Own/armor class"]))


if __name__ == "__main__":
    unittest.main()
