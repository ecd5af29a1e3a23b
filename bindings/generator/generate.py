"""Writes the bindings' enums, structs and calls from the headers in include/statwright."""

import argparse
import sys
from pathlib import Path

import for_csharp
import for_typescript
from c_api import read_api

ROOT = Path(__file__).resolve().parents[2]
COMMAND = "python3 bindings/generator/generate.py"
NOTICE = f"// Generated from include/statwright by `{COMMAND}`. Do not edit."


def generated() -> dict[str, list[str]]:
    api = read_api()
    return {
        "bindings/csharp/Statwright/Native.g.cs": [NOTICE, *for_csharp.source(api)],
        "bindings/js/src/generated/c.ts": [NOTICE, *for_typescript.source(api)],
        "bindings/js/src/generated/exports.txt": for_typescript.exports(api),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is out of date")
    check = parser.parse_args().check
    stale = False
    for name, lines in generated().items():
        path, text = ROOT / name, "\n".join(lines) + "\n"
        if path.exists() and path.read_text(encoding="utf-8") == text:
            continue
        stale = True
        if not check:
            path.write_text(text, encoding="utf-8", newline="\n")
        print(f"{name} is out of date: run {COMMAND}" if check else f"Wrote {name}")
    return 1 if check and stale else 0


if __name__ == "__main__":
    sys.exit(main())
