"""Checks rules files against the diagnostics written in them.

A comment `# error: TEXT` or `# warning: TEXT` expects, on its own line, a diagnostic whose message holds TEXT.
A line may have several such comments. None may be missing, and none extra.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import SECONDS_FOR_A_COMMAND, Outcome, main


@dataclass
class Diagnostic:
    file: str
    line: int
    severity: str
    message: str

    def satisfies(self, wanted: "Diagnostic") -> bool:
        same_place = (self.file, self.line) == (wanted.file, wanted.line)
        return same_place and self.severity == wanted.severity and wanted.message in self.message


def expected_in(script: Path) -> Iterator[Diagnostic]:
    for number, line in enumerate(script.read_text(encoding="utf-8", errors="replace").split("\n"), 1):
        parts = re.split(r"# (error|warning):", line)
        for severity, text in zip(parts[1::2], parts[2::2], strict=True):
            yield Diagnostic(script.name, number, severity, text.strip())


def check_script(program: Path, script: Path) -> Iterator[Outcome]:
    command = [str(program), "check", str(script), "--json"]
    done = subprocess.run(command, capture_output=True, timeout=SECONDS_FOR_A_COMMAND, check=False)
    expected = list(expected_in(script))
    try:
        entries = json.loads(done.stdout)["diagnostics"]
    except (ValueError, KeyError):
        yield Outcome(1, f"exit code {done.returncode} and no diagnostics\n{done.stderr.decode(errors='replace')}")
        return
    reported = [Diagnostic(Path(one["file"]).name, one["line"], one["severity"], one["message"]) for one in entries]

    exit_code = 1 if any(one.severity == "error" for one in reported) else 0
    if done.returncode != exit_code:
        yield Outcome(1, f"exit code {done.returncode}, not {exit_code}\n{done.stderr.decode(errors='replace')}")
    # The longest text goes first, lest a shorter one that is part of it take its message.
    for wanted in sorted(expected, key=lambda one: -len(one.message)):
        found = next((one for one in reported if one.satisfies(wanted)), None)
        if found:
            reported.remove(found)
        yield Outcome(wanted.line, None if found else f"missing {wanted.severity}: {wanted.message}")
    for extra in reported:
        place = "" if extra.file == script.name else f" in {extra.file}"
        yield Outcome(extra.line, f"unexpected {extra.severity}{place}: {extra.message}")


if __name__ == "__main__":
    sys.exit(main(__doc__, check_script))
