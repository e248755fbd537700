"""Rounds of two cases: the first leaves a trace, and the second looks for it. See page/traces.js."""

from random import Random

from model import Answer, Case, Outcome, Table

TRACES = [
    "cookie",
    "local_storage",
    "session_storage",
    "storage_at_pagehide",
    "window_name",
    "indexed_db",
    "cache_storage",
    "several_stores",
    "http_cache",
    "stale_script",
    "store_of_worker",
    "memory_of_shared_worker",
    "cookie_by_beacon",
    "cookie_by_keepalive",
    "write_by_beacon",
    "write_by_keepalive",
    "credentials",
    "clipboard",
    "pointer",
]


def leave_and_look(random: Random) -> list[Case]:
    trace = random.choice(TRACES)
    settings = {"trace": trace, "ms": random.randrange(20, 80)}
    leaving: list[Table] = [{"click": {"role": "button", "name": "Leave"}}]
    looking: list[Table] = []
    if trace == "clipboard":
        looking.append({"press": "Control+v", "on": {"role": "textbox", "name": "Note"}})
    left = Answer(Outcome.GREEN, {"trace": "left"}, ["leave", "note"])
    clean = Answer(Outcome.GREEN, {}, ["note"])
    return [
        Case(f"leave {trace}", "traces.js", {**settings, "looking": False}, leaving, left),
        Case(f"look for {trace}", "traces.js", {**settings, "looking": True}, looking, clean),
    ]
