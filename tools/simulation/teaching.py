"""Seeded random demonstrations: each must give a skill that stores the same, or a `todo`. See tools/README.md."""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from random import Random
from threading import Thread

from model import Case, Log
from records import CODES, act_on_a_record
from server import Server

HERE = Path(__file__).resolve().parent
NAME = "lesson"
DEVTOOLS = "DevTools listening on "


class Ending(Enum):
    SAME = "stored the same"
    TODO = "left a todo"
    FALSE_GREEN = "passed, and stored something else"
    RED = "did not replay"


def page_for(random: Random) -> Case:
    """A page of records that holds still, so that the same gestures store the same. Any element may be worked."""
    while True:
        [case] = act_on_a_record(random)
        if case.settings["control"] != "code":
            break
    case.settings.update(hazards=[], gesture=None)
    case.answer.elements = [*CODES, "parcel", "tray", "search", "the page"]
    return case


@contextmanager
def browser(folder: Path) -> Iterator[str]:
    """Gives the address at which it is debugged."""
    program = shutil.which("chromium-headless-shell") or "chromium"
    flags = ["--headless", "--disable-background-networking", "--window-size=1280,720"]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    command = [program, *flags, "--remote-debugging-port=0", f"--user-data-dir={folder}/profile", "about:blank"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            assert process.stderr is not None
            line = next(line for line in process.stderr if line.startswith(DEVTOOLS))
            Thread(target=process.stderr.read, daemon=True).start()
            yield "http://" + line.split("/")[2]
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def teach(binary: Path, address: str, url: str, case: Case, seed: int, folder: Path) -> tuple[int, str]:
    """Has `demonstrate.mjs` work the page while `teach` records, and gives its exit status and its complaints."""
    command = [str(binary), "teach", NAME, "--url", url, "--computer", f"cdp:{address}", "--out", str(folder)]
    # These pages post each raw event to their judge, so no replay's writes could equal the demonstration's.
    command.append("--no-rehearse")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as teacher:
        assert teacher.stderr is not None
        teacher.stderr.readline()
        task = json.dumps({"address": address, "control": case.settings["control"], "seed": seed})
        subprocess.run(["node", str(HERE / "demonstrate.mjs"), task], check=True)
        _, complaints = teacher.communicate()
    return teacher.returncode, complaints.decode()


def run_round(binary: Path, address: str, random: Random, folder: Path) -> tuple[Ending, str]:
    case = page_for(random)
    with Server({NAME: case}) as server:
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            app = f"http://127.0.0.1:{server.server_port}"
            start = f"{app}/case/{NAME}/start"
            status, complaints = teach(binary, address, start, case, random.getrandbits(31), folder)
            skill = folder / f"{NAME}.skill.toml"
            if status == 1 and "\ntodo = " in skill.read_text("utf-8"):
                return Ending.TODO, case.about
            demonstrated = server.logs[NAME].data
            server.logs[NAME], server.versions[NAME] = Log(), 0
            command = [str(binary), "replay", str(skill), "--url", app, "--computer", f"cdp:{address}"]
            replay = subprocess.run([*command, "--out", str(folder / "out")], capture_output=True, text=True, check=False)
        finally:
            server.shutdown()
    stored = server.logs[NAME].data
    if status != 0 or replay.returncode != 0:
        return Ending.RED, f"{case.about}\n{complaints}{replay.stdout}{replay.stderr}"
    if stored != demonstrated:
        return Ending.FALSE_GREEN, f"{case.about}: {stored}, not {demonstrated}"
    return Ending.SAME, case.about


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/run simulate-teaching", description=__doc__)
    parser.add_argument("--rounds", type=int, default=50, metavar="N", help="run rounds 1 to N (default: 50)")
    parser.add_argument("--seed", type=int, default=1, metavar="S", help="another seed makes other rounds (default: 1)")
    parser.add_argument("--only", type=int, nargs="+", metavar="ROUND", help="run these rounds alone")
    parser.add_argument("--binary", type=Path, default=HERE.parents[1] / "target/debug/teachreplay", metavar="PATH")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep what each round has taught here")
    options = parser.parse_args()

    endings: Counter[Ending] = Counter()
    with tempfile.TemporaryDirectory(prefix="teaching-", ignore_cleanup_errors=True) as temporary:
        with browser(Path(temporary)) as address:
            for number in options.only or range(1, options.rounds + 1):
                folder = (options.keep or Path(temporary)) / str(number)
                ending, detail = run_round(options.binary.resolve(), address, Random(f"{options.seed}/{number}"), folder)
                endings[ending] += 1
                if ending is not Ending.SAME:
                    print(f"round {number} {ending.value} ({detail})", flush=True)
    for ending in Ending:
        print(f"{endings[ending]:6} {ending.value}")
    return 1 if endings[Ending.FALSE_GREEN] or endings[Ending.RED] else 0


if __name__ == "__main__":
    sys.exit(main())
