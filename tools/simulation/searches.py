"""Rounds in which an action has set work going, and the page looks ready meanwhile. See page/searches.js."""

from random import Random

from model import Answer, Case, Outcome, Table

NAMES = ["Ada", "Bram", "Cleo", "Dov"]
# A shorter timer is waited for whatever has set it.
DEBOUNCES = ["timeout", "interval", "rearmed", "then_request"]
CONNECTIONS = ["socket", "socket_with_receipt", "socket_with_heartbeat", "worker"]


def first_of_the_results(random: Random) -> list[Case]:
    """Until the answer is there, the first row is another record's. It may be the very same element afterwards."""
    wanted = random.choice(NAMES[1:])
    way = random.choice(DEBOUNCES + CONNECTIONS)
    ms = random.randrange(1000, 1200) if way in DEBOUNCES else random.randrange(30, 400)
    settings = {"names": NAMES, "way": way, "ms": ms, "reuses_rows": random.random() < 0.5}
    ask: Table = {"fill": {"role": "textbox", "name": "Search"}, "value": wanted}
    if way in CONNECTIONS and random.random() < 0.5:
        ask = {"click": {"role": "button", "name": f"Show {wanted}"}}
    steps: list[Table] = [ask, {"click": {"role": "button", "name": "Archive", "nth": 1}}]
    answer = Answer(Outcome.GREEN, {wanted: "archived"}, ["search", wanted])
    rows = "the same" if settings["reuses_rows"] else "new"
    return [Case(f"results by {way} after {ms} ms, in {rows} rows", "searches.js", settings, steps, answer)]


def timed_write(random: Random) -> list[Case]:
    """A click sets a timer that writes. Truth has to see that, whether it asks for the write or rules it out."""
    is_wanted = random.random() < 0.5
    settings = {"names": NAMES, "way": "timeout", "ms": random.randrange(1000, 1200), "reuses_rows": False}
    answer = Answer(Outcome.GREEN if is_wanted else Outcome.RED, {"draft": "kept"}, ["close"])
    steps: list[Table] = [{"click": {"role": "button", "name": "Close"}}]
    case = Case(f"a timed write that is {'wanted' if is_wanted else 'ruled out'}", "searches.js", settings, steps, answer)
    case.truth = [{"http": "HERE/data", "contains" if is_wanted else "not_contains": "kept"}]
    return [case]
