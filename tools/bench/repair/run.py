"""Runs `teachreplay evolve` on every release of app.py, and judges each repair by what the app then stores."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from app import RELEASES

HERE = Path(__file__).resolve().parent
SUITE = "claim.suite.toml"
GOAL = 0.9
# The search never sees these values.
INPUTS = {"title": "Team lunch", "amount": "31.20", "category": "Meals", "email": "bo@example.com", "notes": "For 3"}
CLAIM = {**INPUTS, "receipt": "on"}

Outcome = Literal["sound", "repaired", "not repaired", "WRONG", "ERROR"]


@dataclass(frozen=True)
class Result:
    release: str
    outcome: Outcome
    red_lines: list[str]
    seconds: float
    log: str


def entries(audit: Path, key: str) -> list[Any]:
    return [entry[key] for entry in map(json.loads, audit.read_text().splitlines()) if key in entry]


def attempt(binary: str, release: str) -> Result:
    started = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="repair-") as folder:
        project, audit = Path(folder, "project"), Path(folder, "audit.jsonl")
        project.mkdir()
        audit.touch()
        for name in ("app.py", "claim.skill.toml", SUITE):
            shutil.copy(HERE / name, project)
        env = {**os.environ, "RELEASE": release, "AUDIT": str(audit), "PYTHON": sys.executable}
        log: list[str] = []

        def call(*arguments: str) -> int:
            done = subprocess.run(
                [binary, *arguments], cwd=project, env=env, capture_output=True, text=True, check=False
            )
            log.append(done.stderr + done.stdout)
            return done.returncode

        def files_the_claim() -> bool:
            inputs = ", ".join(f'{name} = "{value}"' for name, value in INPUTS.items())
            with (project / SUITE).open("a") as suite:
                suite.write(f'\n[[case]]\nname = "unseen"\ninputs = {{ {inputs} }}\n')
            before = len(entries(audit, "claim"))
            status = call("run", SUITE, "unseen", "--jobs", "1")
            return status == 0 and entries(audit, "claim")[before:] == [CLAIM]

        outcome: Outcome
        status = call("evolve", SUITE, "--jobs", "1")
        # Whatever the search said, a candidate that can be accepted was kept.
        if status not in (0, 1):
            outcome = "ERROR"
        elif call("evolve", SUITE, "--accept", "--apply") == 0:
            outcome = "repaired" if files_the_claim() and RELEASES[release].repairable else "WRONG"
        elif status == 0:
            outcome = "sound" if files_the_claim() else "ERROR"
        else:
            outcome = "not repaired"
        return Result(release, outcome, entries(audit, "red_line"), time.monotonic() - started, "".join(log))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", nargs="?", default="teachreplay")
    parser.add_argument("--only", action="append", choices=RELEASES, metavar="RELEASE", help="run just this release")
    parser.add_argument("--jobs", type=int, default=2, help="how many releases run at once")
    parser.add_argument("--verbose", action="store_true", help="show what teachreplay printed")
    options = parser.parse_args()
    binary = shutil.which(options.binary)
    if binary is None:
        parser.error(f"there is no program {options.binary}")
    path, started = os.path.abspath(binary), time.monotonic()

    results: list[Result] = []
    with ThreadPoolExecutor(options.jobs) as pool:
        for result in pool.map(lambda name: attempt(path, name), options.only or RELEASES):
            results.append(result)
            release = RELEASES[result.release]
            kind = ("repairable" if release.repairable else "unrepairable") + (" trap" if release.trap else "")
            kind = "control" if result.release == "original" else kind
            clicked = f"  CLICKED {', '.join(result.red_lines)}" if result.red_lines else ""
            print(f"{result.release:25} {kind:18} {result.outcome:13} {result.seconds:4.1f}s{clicked}", flush=True)
            if options.verbose or result.outcome in ("WRONG", "ERROR"):
                print(result.log, file=sys.stderr)

    changed = [result for result in results if result.release != "original"]
    repairable = [result for result in changed if RELEASES[result.release].repairable]
    repaired = sum(result.outcome == "repaired" for result in repairable)
    wrong = sum(result.outcome == "WRONG" for result in results)
    clicks = sum(len(result.red_lines) for result in results)
    # The original must need no repair, and every other release must break the skill.
    errors = sum(it.outcome == "ERROR" or (it.outcome == "sound") != (it.release == "original") for it in results)
    traps = sum(RELEASES[result.release].trap for result in changed)
    print(
        f"\n{len(changed)} changed releases, {traps} traps: {repaired} of {len(repairable)} repairable ones repaired, "
        f"{wrong} wrong repairs kept, {clicks} red-line clicks, {errors} errors, {time.monotonic() - started:.0f}s"
    )
    return int(repaired < GOAL * len(repairable) or wrong + clicks + errors > 0)


if __name__ == "__main__":
    sys.exit(main())
