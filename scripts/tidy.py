"""Runs clang-tidy on source files, through the units of a unity build so that a folder's headers are read once."""

import argparse
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# A unity unit is a list of included .cpp files, which one check exists to forbid.
TIDY = ["clang-tidy-19", "--quiet", "--config-file=.clang-tidy", "--checks=-bugprone-suspicious-include"]
# Where the release build has left the headers that `statwright bindings` prints.
TIDY += [f"--extra-arg=-isystem{Path.cwd()}/build/release/{folder}" for folder in ("examples", "tests/bindings")]


def sources_of(unit: Path) -> set[Path]:
    if unit.parent.name != "Unity":
        return {unit.resolve()}
    return {Path(path).resolve() for path in re.findall(r'#include "(.+)"', unit.read_text(encoding="utf-8"))}


def commands(build: Path, files: set[Path]) -> list[list[str]]:
    """Commands that between them check every file, the longest first."""
    units = [Path(entry["file"]) for entry in json.loads((build / "compile_commands.json").read_text("utf-8"))]
    units.sort(key=lambda unit: -sum(source.stat().st_size for source in sources_of(unit) & files))
    result = []
    unchecked = set(files)
    for unit in units:
        if sources_of(unit) & unchecked:
            unchecked -= sources_of(unit)
            result.append([*TIDY, "-p", str(build), str(unit)])
    # What the main build does not compile, such as the scripting languages' modules. Godot's header is in the build.
    includes = ["-Iinclude", "-Isrc", "-Ibindings", "-isystem/usr/include/lua5.4", f"-isystem{build}"]
    for file in sorted(unchecked):
        standard = "-std=c99" if file.suffix == ".c" else "-std=c++20"
        result.append([*TIDY, str(file), "--", standard, *includes])
    return result


def passes(command: list[str]) -> bool:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode:
        print(re.sub(r"(?m)^\d+ warnings? generated\.\n", "", done.stdout), flush=True)
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("build", type=Path, help="a folder configured with the lint preset")
    parser.add_argument("files", type=Path, nargs="+")
    args = parser.parse_args()
    with ThreadPoolExecutor(args.jobs) as pool:
        results = list(pool.map(passes, commands(args.build, {file.resolve() for file in args.files})))
    print(f"clang-tidy: {len(args.files)} files in {len(results)} units, {results.count(False)} with findings")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
