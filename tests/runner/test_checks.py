"""Shows that the project's own checks fail when they should."""

import sys
import tempfile
import unittest
from pathlib import Path

import errors
import pages
from harness import ROOT

sys.path.append(str(ROOT / "scripts"))
import check_layers  # noqa: E402


class Checks(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def program(self, script: str) -> Path:
        path = self.write("bin/statwright", f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return path

    def failed_lines(self, script: str, name: str, page: str) -> list[int]:
        outcomes = pages.check_page(self.program(script), self.write(name, page))
        return [outcome.line for outcome in outcomes if outcome.failure]

    def test_dots_skip_lines_and_text(self) -> None:
        self.assertTrue(pages.matches(["a", "...", "d ... f"], ["a", "b", "c", "d e f"]))
        self.assertTrue(pages.matches(["...", "a", "..."], ["a"]))
        self.assertFalse(pages.matches(["a"], ["a", "b"]))
        self.assertFalse(pages.matches(["...", "b", "...", "a"], ["a", "b"]))
        self.assertFalse(pages.matches(["1.5"], ["125"]))

    def test_wrong_output_or_exit_code_fails(self) -> None:
        page = "```console\n$ statwright 0\n0\n$ statwright 0\n1\n$ statwright 2\n2\n$ statwright 2\n2\n[exit 2]\n```\n"
        self.assertEqual(self.failed_lines('echo "$1" >&2; exit "$1"', "manual.md", page), [4, 6])

    def test_rules_in_a_manual_must_load(self) -> None:
        page = "```stat\ngood\n```\n```stat\nbad\n```\n```stat fragment\nbad\n```\n```stat file=a.stat\nbad\n```\n"
        self.assertEqual(self.failed_lines('grep good "$2"', "manual.md", page), [4, 10])

    def test_a_command_line_test_runs_every_command_on_its_files(self) -> None:
        page = "```csv file=a/b.csv\nx,y\n```\n```console\n$ cat \\\n  a/b.csv\nx,y\n$ false\n```\n"
        self.assertEqual(self.failed_lines("exit 1", "cli/case.md", page), [8])

    def test_missing_and_extra_diagnostics_fail(self) -> None:
        entries = ", ".join(
            f'{{"file": "a.stat", "line": {line}, "severity": "error", "message": "no such name"}}' for line in (1, 3)
        )
        program = self.program(f"echo '{{\"diagnostics\": [{entries}]}}'; exit 1")
        script = self.write("a.stat", "x  # error: such\ny  # error: such\nz\n")
        self.assertEqual(
            [(outcome.line, outcome.failure) for outcome in errors.check_script(program, script)],
            [(1, None), (2, "missing error: such"), (3, "unexpected error: no such name")],
        )

    def test_layers_depend_one_way_and_name_no_game(self) -> None:
        self.write("packs/chess/pack.stat", "")
        self.write("src/report/a.cpp", '#include "rules/b.h"\n#include <fmt/core.h>\n')
        self.write("src/rules/b.h", '#include "base/c.h"\n#include "runtime/d.h"\n#include <fmt/core.h>\n// Chess\n')
        self.write("src/stray/e.h", "")
        self.assertEqual(
            [problem.split(": ")[0] for problem in check_layers.problems(self.folder)],
            ["src/rules/b.h:2", "src/rules/b.h:3", "src/rules/b.h:4", "src/stray/e.h"],
        )


if __name__ == "__main__":
    unittest.main()
