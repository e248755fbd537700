"""Runs seeded rounds against a real browser, and judges each by what the generator knows. See tools/README.md."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from threading import Thread

from generator import SCENARIOS, generate
from judge import Fault, Kind, judge
from server import Server
from suite import read_results, suite_text

ROUNDS_PER_RUN = 100
# With any other status, the report lacks cases.
COMPLETE_RUN_STATUSES = [0, 1, 3]


@dataclass
class Options:
    rounds: int
    seed: int
    only: int | None
    scenario: str | None
    jobs: int
    binary: Path
    computer: str
    browser: str
    keep: Path | None


@dataclass
class Finding:
    """A case with faults."""

    round: int
    about: str
    faults: list[Fault]

    def __str__(self) -> str:
        lines = [f"  {fault.kind.value}: {fault.detail}" for fault in self.faults]
        return "\n".join([f"round {self.round} ({self.about})", *lines])


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def parse_options() -> Options:
    debug_build = Path(__file__).resolve().parents[2] / "target/debug/teachreplay"
    parser = argparse.ArgumentParser(prog="tools/run simulate", description=__doc__)
    parser.add_argument("--rounds", type=positive, default=100, metavar="N", help="run rounds 1 to N (default: 100)")
    parser.add_argument("--seed", type=int, default=1, metavar="S", help="another seed makes other rounds (default: 1)")
    parser.add_argument("--only", type=positive, metavar="ROUND", help="run this round alone")
    parser.add_argument("--scenario", choices=SCENARIOS, help="make every round of this kind")
    parser.add_argument("--jobs", type=positive, default=1, metavar="J", help="browsers at once (default: 1)")
    parser.add_argument("--binary", type=Path, default=debug_build, metavar="PATH", help="default: the debug build")
    parser.add_argument("--computer", default="local", metavar="C", help="it must reach this machine's 127.0.0.1")
    parser.add_argument("--browser", default="chromium", choices=["chromium", "firefox"])
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep suites, reports, evidence and event logs here")
    options = Options(**vars(parser.parse_args()))
    if not options.binary.is_file():
        parser.error(f"there is no {options.binary}; run `cargo build`, or give --binary")
    return options


def run_suite(options: Options, suite: Path) -> str:
    """Gives the JSON report."""
    report = suite.parent / "report.json"
    command = [str(options.binary.resolve()), "run", str(suite), "--jobs", "1", "--computer", options.computer]
    command += ["--browser", options.browser, "--quiet", "--json", str(report), "--out", str(suite.parent / "out")]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode not in COMPLETE_RUN_STATUSES:
        sys.exit(f"teachreplay ended with status {run.returncode}:\n{run.stderr}")
    return report.read_text("utf-8")


def run_rounds(options: Options, numbers: range, folder: Path) -> list[Finding]:
    cases = {}
    round_of = {}
    for number in numbers:
        for part, case in enumerate(generate(options.seed, number, options.scenario), start=1):
            cases[f"{number}.{part}"] = case
            round_of[f"{number}.{part}"] = number

    folder.mkdir(parents=True, exist_ok=True)
    suite = folder / "simulation.suite.toml"
    with Server(cases) as server:
        suite.write_text(suite_text(cases, server.server_port), "utf-8")
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            results = read_results(run_suite(options, suite))
        finally:
            server.shutdown()
    logs = {name: {"settings": cases[name].settings, **asdict(log)} for name, log in server.logs.items()}
    (folder / "logs.json").write_text(json.dumps(logs, indent=1), "utf-8")

    findings = []
    for name, case in cases.items():
        is_native_drag = bool(case.settings.get("native_drag")) and any("drag" in step for step in case.steps)
        faults = judge(case.answer, server.logs[name], results[name], is_native_drag and options.browser == "firefox")
        if faults:
            findings.append(Finding(round_of[name], case.about, faults))
    return findings


def simulate(options: Options, numbers: range, folder: Path) -> list[Finding]:
    """Prints each finding as it comes."""
    batches = [numbers[start : start + ROUNDS_PER_RUN] for start in range(0, len(numbers), ROUNDS_PER_RUN)]
    started = time.monotonic()
    findings = []
    pool = ThreadPoolExecutor(options.jobs)
    try:
        runs = {batch: pool.submit(run_rounds, options, batch, folder / f"from-{batch.start}") for batch in batches}
        for batch, run in runs.items():
            for finding in run.result():
                print(finding, flush=True)
                findings.append(finding)
            done = batch.stop - numbers.start
            print(f"{done} of {len(numbers)} rounds in {time.monotonic() - started:.0f} s", file=sys.stderr)
    finally:
        pool.shutdown(cancel_futures=True)
    return findings


def main() -> int:
    options = parse_options()
    numbers = range(options.only, options.only + 1) if options.only else range(1, options.rounds + 1)
    with tempfile.TemporaryDirectory(prefix="simulation-") as temporary:
        findings = simulate(options, numbers, options.keep or Path(temporary))

    tally = Counter(fault.kind for finding in findings for fault in finding.faults)
    for kind in Kind:
        print(f"{tally[kind]:6} {kind.value}")
    failed = {finding.round for finding in findings}
    if failed:
        scenario = f" --scenario {options.scenario}" if options.scenario else ""
        print(f"To see one again: tools/run simulate --seed {options.seed}{scenario} --only {min(failed)} --keep DIR")
    print(f"{len(numbers) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
