"""What the data-driven runners share: their command line and their report."""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SECONDS_FOR_A_COMMAND = 300


@dataclass
class Outcome:
    line: int
    failure: str | None


def main(description: str | None, check: Callable[[Path, Path], Iterator[Outcome]]) -> int:
    """Calls check(program, file) for each file named on the command line, and gives the exit code."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path, help="the statwright program to test")
    parser.add_argument("files", type=Path, nargs="+")
    args = parser.parse_args()
    passed = failed = 0
    for file in args.files:
        for outcome in check(args.program.resolve(), file):
            if outcome.failure is None:
                passed += 1
            else:
                failed += 1
                print(f"{file}:{outcome.line}: {outcome.failure}\n", flush=True)
    if passed + failed == 0:
        print("These files hold nothing to check.")
    print(f"{passed} passed, {failed} failed")
    return 0 if passed and not failed else 1
