"""Runs the examples in Markdown pages. docs/building.md describes the blocks."""

import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from harness import ROOT, SECONDS_FOR_A_COMMAND, Outcome, main

# Each page runs in a scratch copy of these, so that a command can write files and harm nothing.
COPIED_FOLDERS = ("docs", "examples", "packs", "tests")
NOT_COPIED = shutil.ignore_patterns("bin", "obj", "corpus", "node_modules")


@dataclass
class Block:
    line: int
    words: list[str]
    lines: list[str] = field(default_factory=list)

    @property
    def file_name(self) -> str | None:
        return next((word.removeprefix("file=") for word in self.words if word.startswith("file=")), None)

    def write(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(line + "\n" for line in self.lines), encoding="utf-8")


@dataclass
class Command:
    line: int
    text: str
    output: list[str] = field(default_factory=list)
    exit_code: int = 0


def blocks_of(page: str) -> Iterator[Block]:
    lines = enumerate(page.split("\n"), 1)
    for number, line in lines:
        if opening := re.fullmatch(r"( *)(`{3,})([^`]*)", line):
            indent, fence, words = opening.groups()
            block = Block(number, words.split() or ["text"])
            for _, inner in lines:
                if inner.strip() == fence:
                    break
                block.lines.append(inner.removeprefix(indent))
            yield block


def commands_of(block: Block) -> list[Command]:
    commands: list[Command] = []
    for number, line in enumerate(block.lines, block.line + 1):
        if commands and commands[-1].text.endswith("\\"):
            commands[-1].text += "\n" + line
        elif line.startswith("$ "):
            commands.append(Command(number, line.removeprefix("$ ")))
        elif commands and (code := re.fullmatch(r"\[exit (\d+)\]", line)):
            commands[-1].exit_code = int(code[1])
        elif commands:
            commands[-1].output.append(line)
    return commands


def trimmed(lines: list[str]) -> list[str]:
    """The lines without the blanks that a reader of the page cannot see."""
    return "\n".join(line.rstrip() for line in lines).rstrip().splitlines()


def matches(expected: list[str], actual: list[str]) -> bool:
    """Whether the output is as expected, where `...` stands for any lines, or inside a line for any text."""
    reached = {0}
    for line in expected:
        if not reached:
            return False
        if line.strip() == "...":
            reached = set(range(min(reached), len(actual) + 1))
        else:
            pattern = re.compile(".*".join(map(re.escape, line.split("..."))))
            reached = {at + 1 for at in reached if at < len(actual) and pattern.fullmatch(actual[at])}
    return len(actual) in reached


def run(command: Command, program: Path, folder: Path) -> Outcome:
    try:
        done = subprocess.run(
            ["bash", "-c", command.text],
            cwd=folder,
            env={**os.environ, "PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=SECONDS_FOR_A_COMMAND,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return Outcome(command.line, f"$ {command.text}\ndid not end in {SECONDS_FOR_A_COMMAND} seconds")
    expected = trimmed(command.output)
    actual = trimmed(done.stdout.decode(errors="replace").splitlines())
    if done.returncode == command.exit_code and matches(expected, actual):
        return Outcome(command.line, None)
    expected.append(f"[exit {command.exit_code}]")
    actual.append(f"[exit {done.returncode}]")
    difference = difflib.unified_diff(expected, actual, "expected", "printed", lineterm="")
    return Outcome(command.line, "\n".join([f"$ {command.text}", *difference]))


def load_and_test(block: Block, program: Path, folder: Path) -> Outcome:
    name = block.file_name or f"line-{block.line}.stat"
    block.write(folder / name)
    verb = "test" if any(re.match(r'\s*test\s+"', line) for line in block.lines) else "check"
    return run(Command(block.line, f"statwright {verb} {name}", ["..."]), program, folder)


def check_page(program: Path, page: Path) -> Iterator[Outcome]:
    # A manual also shows commands that are not the project's to run, and its rules must be sound. A test's rules
    # are often broken on purpose.
    is_manual = "cli" not in page.resolve().parts[-3:-1]
    blocks = list(blocks_of(page.read_text(encoding="utf-8")))
    with tempfile.TemporaryDirectory(prefix="statwright-") as scratch:
        folder = Path(scratch)
        for name in COPIED_FOLDERS:
            if (ROOT / name).is_dir():
                shutil.copytree(ROOT / name, folder / name, ignore=NOT_COPIED)
        if is_manual:
            # Rules may be shown before the sheet that they read.
            for block in reversed(blocks):
                if block.file_name:
                    block.write(folder / block.file_name)
        for block in blocks:
            if block.file_name:
                block.write(folder / block.file_name)
            if block.words[0] == "stat" and "fragment" not in block.words and (is_manual or not block.file_name):
                yield load_and_test(block, program, folder)
            elif block.words[0] == "console":
                for command in commands_of(block):
                    if not is_manual or command.text.startswith("statwright "):
                        yield run(command, program, folder)


if __name__ == "__main__":
    sys.exit(main(__doc__, check_page))
