"""Rounds in which one action has to reach one record among several."""

from dataclasses import asdict
from random import Random
from typing import TypeVar

from actions import ACTION_WEIGHTS
from hazards import LOADING_TRIGGERS, pick_hazard
from lookalikes import LOOKALIKE_WEIGHTS, Choice, Record
from model import Answer, Case, Outcome, Table

T = TypeVar("T")

LABELS = ["Bruno", "Carla", "Dmitri", "Esme", "Farid", "Greta", "Hugo", "Inès", "Zoë"]
CODES = ["AXQ", "BWR", "CVS", "DUT", "EYP", "FZM"]
# The role of a record in each layout. A card has none, and in a grid no element is the record.
RECORD_ROLES = {"table": "row", "list": "listitem", "cards": None, "grid": None}
PLACE_WEIGHTS = {"page": 14, "shadow root": 3, "frame": 2, "foreign frame": 1}
FRAME_HOSTS = {"frame": "127.0.0.1", "foreign frame": "localhost"}


def pick(random: Random, weights: dict[T, int]) -> T:
    [picked] = random.choices(list(weights), list(weights.values()))
    return picked


def target_of(random: Random, choice: Choice, layout: str) -> Table:
    target: Table = {"name": choice.name}
    if choice.nth is not None:
        target["nth"] = choice.nth
    if choice.label is not None:
        target["within"] = {"text": choice.label}
        if RECORD_ROLES[layout] and random.random() < 0.6:
            target["within"]["role"] = RECORD_ROLES[layout]
    return target


def act_on_a_record(random: Random) -> list[Case]:
    count = random.randint(2, len(CODES))
    records = [Record(code, label) for code, label in zip(CODES, random.sample(LABELS, count))]
    layout = random.choice(list(RECORD_ROLES))
    place = pick(random, PLACE_WEIGHTS)
    lookalike = pick(random, LOOKALIKE_WEIGHTS)
    choice = lookalike(random, records)
    act = pick(random, ACTION_WEIGHTS)
    action = act(target_of(random, choice, layout))
    about = [act.__name__, lookalike.__name__, layout, place]
    settings: Table = {
        "records": [asdict(record) for record in records],
        "layout": layout,
        "control": action.control,
        "gesture": action.gesture,
        "shadow": place == "shadow root",
        "below_the_fold": random.random() < 0.15,
        "answer_ms": random.choice([0, 0, 0, 20]),
        "hazards": [],
    }
    if random.random() < 0.15:
        trigger = random.choice(LOADING_TRIGGERS)
        settings["hazards"].append({"trigger": trigger, "change": "arrive", "ms": random.randrange(40)})
        about.append(f"arrive on {trigger}")

    if choice.meant is None:
        answer = Answer(Outcome.RED, causes=["target-missing", "target-ambiguous"])
    else:
        code = choice.meant.code
        answer = Answer(Outcome.GREEN, {code: action.stores.replace("CODE", code)}, [code, *action.other_elements])
        if layout == "grid" and choice.label is not None:
            answer.outcome = Outcome.EITHER
        if random.random() < 0.7:
            hazard = pick_hazard(random, keep_order=choice.nth is not None)
            settings["hazards"].append({**asdict(hazard), "record": code})
            about.append(f"{hazard.change} on {hazard.trigger}")
            if hazard.may_be_red(action.control):
                answer.outcome = Outcome.EITHER

    settings["native_drag"] = random.random() < 0.5
    frame = FRAME_HOSTS.get(place)
    return [Case(", ".join(about), "records.js", settings, action.steps, answer, inputs=choice.inputs, frame=frame)]
