"""Runs the program that the environment variable STATWRIGHT names."""

import os
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent


def statwright(*words: str | Path, exit_code: int = 0) -> str:
    done = subprocess.run([os.environ["STATWRIGHT"], *words], capture_output=True, check=False)
    if done.returncode != exit_code:
        raise AssertionError(f"{words} ended with {done.returncode}:\n{done.stderr.decode()}")
    return done.stdout.decode()
