"""What only a terminal sees of a long search: its progress, and Ctrl-C."""

import os
import pty
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

# Nothing can bound what the handlers do, so the search of forty effects goes on until it is stopped.
RULES = "input mark = 0\nabstract effect step(n = 0) { on start { mark = mod(mark.base * 7 + n, 1009) } }\n" + "".join(
    f"effect e{n}: step(n = {n})\n" for n in range(1, 41)
)


class LongSearch(unittest.TestCase):
    def test_an_interrupt_gives_the_best_so_far(self) -> None:
        pack = Path(self.enterContext(tempfile.TemporaryDirectory())) / "pack.stat"
        pack.write_text(RULES, encoding="utf-8")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        words = [os.environ["STATWRIGHT"], "best", str(pack), "entity", "--maximize", "mark", "--choose", "step"]
        with subprocess.Popen(
            [*words, "--threads", "1", "--limit", "60"],
            stdout=subprocess.PIPE,
            stderr=terminal,
            env={**os.environ, "TERM": "xterm"},
        ) as search:
            os.close(terminal)
            shown = b""
            while b"\x1b[K" not in shown:
                shown += os.read(screen, 4096)
            search.send_signal(signal.SIGINT)
            result = search.communicate(timeout=30)[0].decode()
        self.assertRegex(shown.decode(errors="replace"), r"^\r[█░]{24} +\d+%  best so far \d+: entity with")
        self.assertEqual(search.returncode, 0)
        self.assertRegex(result, r"^Highest mark, from 0\n.*entity with .*\nNot proven")


if __name__ == "__main__":
    unittest.main()
