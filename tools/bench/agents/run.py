"""Measures what the harness adds to an agent's case, and counts the processes that it leaves behind.

The agent is `true`. So a case is the hooks, a new browser, the first page, the checks, and the screenshot and trace of a
failure. Its time is that of a run with such agents, less that of one without, for each case. The load of the first
page is told apart, since an agent with no harness has to load that too.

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


def timed(binary: str, suite: Path, *options: str) -> tuple[float, list[float]]:
    """The seconds of one run, and for each case that an agent did in it, those of the first page."""
    with tempfile.TemporaryDirectory() as out:
        report = Path(out, "report.json")
        command = [binary, "bench", str(suite), "--no-drift", "--jobs", "1", "--out", out, "--json", str(report)]
        began = time.monotonic()
        subprocess.run([*command, *options], check=True, capture_output=True)
        seconds = time.monotonic() - began
        cases = json.loads(report.read_text())["cases"]
        return seconds, [case["steps"][0]["duration_ms"] / 1000 for case in cases if case["outcome"]]


def left_behind() -> int:
    """How many processes still run whose parent has ended. They have become children of this one."""
    children = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    return sum(Path(f"/proc/{child}/stat").read_text().rsplit(") ", 1)[1][0] != "Z" for child in children)


def main() -> None:
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    binary = sys.argv[1]
    rounds = int(sys.argv[2]) if len(sys.argv) > 2 else 5
    for suite in [Path(path) for path in sys.argv[3:]] or [DEFAULT_SUITE]:
        whole = []
        pages = []
        left = 0
        for _ in range(rounds):
            alone, _ = timed(binary, suite)
            beside, first_pages = timed(binary, suite, "--agent", "a=true", "--agent", "b=true", "--agent", "c=true")
            left += left_behind()
            whole.append((beside - alone) / len(first_pages))
            pages.append(statistics.mean(first_pages))
        page = statistics.median(pages)
        added = statistics.median(whole) - page
        print(f"{suite.name}: {added:.2f} s a case, and {page:.2f} s for its first page; {left} processes left")


if __name__ == "__main__":
    main()
