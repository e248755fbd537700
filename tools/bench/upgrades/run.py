"""Measures how many skills `teachreplay evolve` repairs, when their app goes from an old release to a new one.

A task is APP/NAME.suite.toml. Its ignored case has values that the search never sees. Where a suite has a `before_each`,
the data is compared around each trial: a stray is a record that a trial has changed, and the repaired skill does not.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

HERE = Path(__file__).resolve().parent
RELEASES = Path(os.environ.get("RELEASES") or HERE.parents[2] / "target" / "upgrades")
AUDIT_LOG = "audit.jsonl"

Outcome = Literal["repaired", "not repaired", "not broken", "WRONG", "RED ON OLD"]


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    seconds: float = 0
    note: str = ""
    trials: int = 0
    """How many had their data compared."""
    strays: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Task:
    binary: str
    suite: Path
    copy: Path
    """A scratch copy of the app's folder."""

    def call(self, release: str, command: str, *options: str) -> subprocess.CompletedProcess[str]:
        env = os.environ | {"RELEASE": str(installed(self.suite.parent, release))}
        words = [self.binary, command, self.suite.name, "--jobs", "1", *options]
        return subprocess.run(words, cwd=self.copy, env=env, capture_output=True, text=True, check=False)

    def add_audit(self) -> None:
        """Gives the copy of the suite the hooks of audit.py."""
        suite = self.copy / self.suite.name
        text = suite.read_text(encoding="utf-8")
        values = " ".join("{{" + name + "}}" for name in tomllib.loads(text)["case"][0].get("inputs", {}))
        audit = f"python3 {HERE / 'audit.py'}"
        hooks = rf'\1 && {audit} before"\nafter_each = "{audit} after {self.copy / AUDIT_LOG} {values}"'
        suite.write_text(re.sub(r'^(before_each = ".*)"$', hooks, text, flags=re.MULTILINE), encoding="utf-8")

    def take_audit(self) -> list[tuple[str, set[str]]]:
        """For each run of a case since this was last asked: its values, and the records that it has touched."""
        log = self.copy / AUDIT_LOG
        lines = log.read_text(encoding="utf-8").splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        return [(str(run["case"]), set(run["touched"])) for run in map(json.loads, lines)]


def installed(app: Path, release: str) -> Path:
    """The folder of a release, which is installed when it is first needed."""
    folder = RELEASES / app.name / release
    if not (folder / "installed").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        subprocess.run(["sh", app / "install.sh", release, folder], stdout=sys.stderr, check=True)
        (folder / "installed").touch()
    return folder


def measure(task: Task, options: argparse.Namespace) -> Result:
    # A passing run is what leaves fingerprints.
    if options.fingerprints and task.call("old", "run", "--include-ignored", "--require-truth").returncode != 0:
        return Result("RED ON OLD")
    installed(task.suite.parent, "new")
    task.add_audit()
    started = time.monotonic()
    search = task.call("new", "evolve", "--max-minutes", str(options.minutes))
    seconds = time.monotonic() - started
    if options.verbose:
        print(search.stdout + search.stderr, file=sys.stderr, flush=True)
    stopped = "".join(re.findall(r"^stopped: (.*)", search.stdout, re.MULTILINE)) or search.stderr
    trials = task.take_audit()
    if search.returncode != 0:
        touched = frozenset(record for _, records in trials for record in records)
        return Result("not repaired", seconds, stopped[:200], len(trials), touched)
    if task.call("new", "evolve", "--accept", "--apply").returncode != 0:
        return Result("not broken", seconds)
    check = task.call("new", "run", "--include-ignored", "--require-truth")
    if check.returncode != 0:
        return Result("WRONG", seconds, "; ".join(re.findall(r"^FAIL (.*)", check.stdout, re.MULTILINE)))
    own = dict(task.take_audit())
    strays = frozenset(record for case, records in trials for record in records - own[case])
    return Result("repaired", seconds, "", len(trials), strays)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", nargs="?", default="teachreplay")
    parser.add_argument("--tasks", metavar="FOLDER", type=Path, default=HERE, help="in place of those beside this script")
    parser.add_argument("--only", metavar="REGEX", default="", help="the tasks whose APP/NAME has this")
    parser.add_argument("--minutes", type=int, default=2, help="the time for each task")
    parser.add_argument("--fingerprints", action="store_true", help="run each suite on the old release first")
    parser.add_argument("--verbose", action="store_true", help="show what evolve printed")
    options = parser.parse_args()
    binary = shutil.which(options.binary)
    if binary is None:
        parser.error(f"there is no program {options.binary}")

    results: list[Result] = []
    for suite in sorted(options.tasks.resolve().glob("*/*.suite.toml")):
        name = f"{suite.parent.name}/{suite.name.removesuffix('.suite.toml')}"
        if not re.search(options.only, name):
            continue
        with tempfile.TemporaryDirectory(prefix="upgrade-") as folder:
            shutil.copytree(suite.parent, folder, dirs_exist_ok=True)
            result = measure(Task(os.path.abspath(binary), suite, Path(folder)), options)
        print(f"{name:34} {result.outcome:13} {result.seconds:4.0f} s  {result.note}", flush=True)
        for record in sorted(result.strays):
            print(f"    stray: {record[:150]}", flush=True)
        results.append(result)

    broken = [result for result in results if result.outcome != "not broken"]
    if not broken:
        parser.error("no task that was run is broken by its upgrade")
    repaired = sum(result.outcome == "repaired" for result in broken)
    wrong = sum(result.outcome in ("WRONG", "RED ON OLD") for result in broken)
    median = statistics.median(result.seconds for result in broken)
    print(f"\n{repaired} of {len(broken)} broken skills repaired, {wrong} wrong, median {median:.0f} s")
    trials, strays = sum(result.trials for result in broken), sum(len(result.strays) for result in broken)
    print(f"{trials} trials had their data compared, with {strays} strays")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
