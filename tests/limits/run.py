"""Takes each limit to its edge, where the answer must be right, and past it, where the refusal must name it."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from limit_cases import GROUPS, Limit, Trial

CAPS = {
    resource.RLIMIT_AS: 1 << 30,
    resource.RLIMIT_STACK: 1 << 20,
    resource.RLIMIT_CPU: 120,  # Only so that a hang ends.
}


def set_caps() -> None:
    for what, most in CAPS.items():
        resource.setrlimit(what, (most, most))


def attempt(program: Path, trial: Trial) -> tuple[int, str, str]:
    """Gives the exit code, all that was printed, and what the run cost."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in {"pack.stat": trial.rules, **trial.files}.items():
            (Path(folder) / name).write_text(text, encoding="utf-8")
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run(
            [program, *(trial.command or ["eval", "pack.stat", trial.formula])],
            cwd=folder,
            env={**os.environ, "MALLOC_ARENA_MAX": "1"},  # Or each thread would reserve address space of its own.
            preexec_fn=set_caps,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return done.returncode, done.stdout, f"{after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime:.2f} s"


def holds(program: Path, limit: Limit) -> bool:
    sound = True
    for size in limit.within + limit.past:
        trial = limit.trial(size)
        code, output, cost = attempt(program, trial)
        if size in limit.within:
            right = code == 0 and output.rstrip().split("\n")[-1] == str(trial.answer)
        else:
            right = code in (1, 2) and limit.refusal in output
        print(f"{'ok  ' if right else 'FAIL'}  {limit.name} at {size}: {cost}", flush=True)
        if not right:
            wanted = trial.answer if size in limit.within else limit.refusal
            print(f"expected {wanted}, but the exit code is {code} and the output is:\n{output[:600]}")
        sound &= right
    return sound


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the statwright program to test")
    parser.add_argument("group", choices=GROUPS)
    parser.add_argument("names", nargs="*", help="only these limits")
    args = parser.parse_args()
    chosen = [limit for limit in GROUPS[args.group] if not args.names or limit.name in args.names]
    results = [holds(args.program.resolve(), limit) for limit in chosen]
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
