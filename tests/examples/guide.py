"""Makes one program of a guide's code blocks, and checks that it prints what the guide's `text` blocks say.

    guide.py extract PAGE LANGUAGE FOLDER      writes the program, its expected output and the page's rules files
    guide.py check FOLDER COMMAND...           runs the built program in that folder

A block marked `from=PATH` is no part of the program, and must equal that file.
"""

import difflib
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```(\w+) ?([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

# For each language: the file, and what stands before and after the blocks.
FRAMES = {
    "cpp": ("guide.cpp", "#include <cstdio>\n#include <statwright/statwright.hpp>\nint main() {\n", "}\n"),
    "ts": ("guide.ts", "", ""),
    "csharp": ("Guide.cs", "using System;\nusing Statwright;\n", ""),
    "gdscript": ("guide.gd", "", ""),
    "lua": ("guide.lua", "", ""),
}


def extract(page: Path, language: str, folder: Path) -> None:
    name, head, tail = FRAMES[language]
    text = page.read_text(encoding="utf-8")
    files = {name: head, "expected.txt": ""}
    for block in BLOCK.finditer(text):
        kind, mark, body = block.groups()
        if mark.startswith("from="):
            if body != (ROOT / mark.removeprefix("from=")).read_text(encoding="utf-8"):
                sys.exit(f"{page}: the block {mark} differs from that file")
        elif mark.startswith("file="):
            files[mark.removeprefix("file=")] = body
        elif kind == language:
            line = text.count("\n", 0, block.start(3)) + 1
            place = f'#line {line} "{page.resolve().as_posix()}"\n'
            files[name] += body if language == "lua" else place + body
        elif kind == "text":
            files["expected.txt"] += body
    files[name] += tail
    folder.mkdir(parents=True, exist_ok=True)
    for file, contents in files.items():
        (folder / file).write_text(contents, encoding="utf-8")


def check(folder: Path, command: list[str]) -> None:
    expected = (folder / "expected.txt").read_text(encoding="utf-8").splitlines()
    printed = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
    if not expected or printed.splitlines() != expected:
        sys.exit("\n".join(difflib.unified_diff(expected, printed.splitlines(), "guide", "program", lineterm="")))
    print(f"ok: the guide's code prints its {len(expected)} lines")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["extract", page, language, folder]:
            extract(Path(page), language, Path(folder))
        case ["check", folder, *command]:
            check(Path(folder), command)
        case _:
            sys.exit(__doc__)
