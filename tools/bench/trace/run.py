"""Measures what the default trace costs passing cases: the CPU time of the runner, its browser and its app, with
--trace=on-failure against --trace=off. The two run side by side, so that the machine's changing speed affects both alike.

Usage: run.py TEACHREPLAY [ROUNDS] [SUITE...]
"""

import ctypes
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
PR_SET_CHILD_SUBREAPER = 36


def used_by_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds(binary: str, suite: Path, trace: str) -> float:
    # The browser's processes outlive their parents. This makes them children of ours, whose time is counted.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    before = used_by_children()
    with tempfile.TemporaryDirectory() as out:
        command = [binary, "run", str(suite), "--jobs", "1", "--out", out, f"--trace={trace}"]
        subprocess.run(command, check=True, capture_output=True)
    try:
        while True:
            os.wait()
    except ChildProcessError:
        return used_by_children() - before


def main() -> None:
    binary = sys.argv[1]
    rounds = int(sys.argv[2]) if len(sys.argv) > 2 else 10
    for suite in [Path(path) for path in sys.argv[3:]] or sorted(HERE.glob("*.suite.toml")):
        ratios = []
        untraced = []
        for number in range(rounds):
            order = ["off", "on-failure"] if number % 2 == 0 else ["on-failure", "off"]
            with ProcessPoolExecutor(2) as pool:
                running = {trace: pool.submit(cpu_seconds, binary, suite, trace) for trace in order}
            seconds = {trace: run.result() for trace, run in running.items()}
            ratios.append(seconds["on-failure"] / seconds["off"] - 1)
            untraced.append(seconds["off"])
        error = statistics.stdev(ratios) / rounds**0.5
        cost = f"{statistics.mean(ratios):+.1%} ± {error:.1%}"
        print(f"{suite.name}: {statistics.median(untraced):.2f} s without a trace; {cost} with it", flush=True)


if __name__ == "__main__":
    main()
