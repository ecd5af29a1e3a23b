"""Checks that folders depend one way, that the core uses no other package, and that the engine names no game."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder may include from itself and from those before it.
CORE = ["statwright", "base", "syntax", "rules", "compile", "load", "runtime", "api/core"]
TOOLS = ["analysis", "report", "api/tools"]
LAYERS = CORE + TOOLS

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def layer_of(path: str) -> str | None:
    return next((layer for layer in LAYERS if path.startswith(layer + "/")), None)


def include_problem(layer: str, header: str) -> str | None:
    if ".." in header.split("/"):
        return f"write {header} from src/ or include/, without '..'"
    used = layer_of(header)
    if used is None:
        # Standard and compiler headers have no folder.
        return f"the core uses only the standard library, not {header}" if layer in CORE and "/" in header else None
    if LAYERS.index(used) > LAYERS.index(layer):
        return f"{layer}/ may not use {header}: {used}/ comes after it"
    return None


def problems(root: Path) -> Iterator[str]:
    games = [pack.parent.name for pack in root.glob("packs/*/pack.stat")]
    for top in ("include", "src"):
        for file in sorted(path for path in (root / top).rglob("*") if path.is_file()):
            name = file.relative_to(root).as_posix()
            layer = layer_of(name.removeprefix(top + "/"))
            if layer is None and file.name != "CMakeLists.txt":
                yield f"{name}: belongs in one of {', '.join(LAYERS)}"
            for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
                include = INCLUDE.match(line)
                if layer and include and (problem := include_problem(layer, include[1])):
                    yield f"{name}:{number}: {problem}"
                for game in games:
                    if game in line.lower():
                        yield f"{name}:{number}: the engine names the game {game}"


if __name__ == "__main__":
    found = list(problems(Path.cwd()))
    print("\n".join(found) or "Folders depend one way, and the engine names no game.")
    sys.exit(1 if found else 0)
