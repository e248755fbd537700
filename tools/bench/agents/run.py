"""Measures what the harness adds to an agent's case, and counts the processes that it leaves behind.

The agent is `true`, so all of the time is the harness's: the hooks, a new browser, the first page, the checks, and the
screenshot and trace of a failed case. It is the time of a run with that agent, less that of one without, for each case.

Usage: run.py TEACHREPLAY [ROUNDS] [SUITE...]
"""

import ctypes
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DEFAULT_SUITE = Path(__file__).resolve().parents[3] / "suites/benchmark/report.suite.toml"
PR_SET_CHILD_SUBREAPER = 36


def timed(binary: str, suite: Path, *options: str) -> tuple[float, int]:
    """The seconds of one run, and how many cases an agent did in it."""
    with tempfile.TemporaryDirectory() as out:
        report = Path(out, "report.json")
        command = [binary, "bench", str(suite), "--no-drift", "--jobs", "1", "--out", out, "--json", str(report)]
        began = time.monotonic()
        subprocess.run([*command, *options], check=True, capture_output=True)
        seconds = time.monotonic() - began
        return seconds, sum(case["outcome"] is not None for case in json.loads(report.read_text())["cases"])


def left_behind() -> int:
    """How many processes still run whose parent has ended. They have become children of this one."""
    children = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    return sum(Path(f"/proc/{child}/stat").read_text().rsplit(") ", 1)[1][0] != "Z" for child in children)


def main() -> None:
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    binary = sys.argv[1]
    rounds = int(sys.argv[2]) if len(sys.argv) > 2 else 5
    for suite in [Path(path) for path in sys.argv[3:]] or [DEFAULT_SUITE]:
        added = []
        left = 0
        for _ in range(rounds):
            alone, _ = timed(binary, suite)
            beside, cases = timed(binary, suite, "--agent", "a=true", "--agent", "b=true", "--agent", "c=true")
            left += left_behind()
            added.append((beside - alone) / cases)
        spread = f"from {min(added):.2f} to {max(added):.2f}"
        print(f"{suite.name}: {statistics.median(added):.2f} s a case ({spread}); {left} processes left", flush=True)


if __name__ == "__main__":
    main()
