"""Records that are easy to confuse. Each function alters plain records, and says which one its target means."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

NAME = "Review"
"""The name of a plain record's control."""

# The first of each pair is no whole token of the second.
TOKEN_PAIRS = [
    ("Ann", "Anna"),
    ("Ann", "JoAnn"),
    ("ann@example.com", "jo+ann@example.com"),
    ("ann@example.com", "jo.ann@example.com"),
    ("ann@example.com", "ann@example.com.au"),
    ("5", "-5"),
    ("5", "1.5"),
    ("5", "5.25"),
    ("5", "15"),
    ("12", "12,000"),
    ("INV/2024/1", "INV/2024/1/2"),
    ("readme.md", "old-readme.md"),
    ("report", "report_final"),
    ("10.0.0.1", "10.0.0.12"),
]
# The two names of each pair differ in more than decoration.
NAME_PAIRS = [
    ("Invoice (2)", "Invoice (3)"),
    ("Invoice (2)", "Invoice"),
    ("Invoice 12", "Invoice 13"),
    ("Save", "Save and close"),
    ("Email", "Confirm email"),
    ("Amount (USD)", "Amount (EUR)"),
]
PUNCTUATED = ["(Kim),", "Kim.", "“Kim”", "Kim: owner", "Dr Kim"]
DECORATED = [f"{NAME}…", f"{NAME}:", f"{NAME} *", NAME.lower(), f"📝 {NAME}"]


@dataclass
class Record:
    code: str
    """Its identity, which no target mentions."""
    label: str
    name: str | None = NAME
    """The name of its control, if it has one."""


@dataclass
class Choice:
    """A target, and the record that it means: none, if it must be refused."""

    meant: Record | None
    name: str = NAME
    label: str | None = None
    """The text for `within`."""
    nth: int | None = None
    inputs: dict[str, str] = field(default_factory=dict)


def plain(random: Random, records: list[Record]) -> Choice:
    record = random.choice(records)
    return Choice(record, label=record.label)


def token_beside_a_longer_one(random: Random, records: list[Record]) -> Choice:
    record, rival = random.sample(records, 2)
    record.label, rival.label = random.choice(TOKEN_PAIRS)
    return Choice(record, label=record.label)


def only_a_longer_token(random: Random, records: list[Record]) -> Choice:
    token, longer = random.choice(TOKEN_PAIRS)
    random.choice(records).label = longer
    return Choice(None, label=token)


def token_in_punctuation(random: Random, records: list[Record]) -> Choice:
    record = random.choice(records)
    record.label = random.choice(PUNCTUATED)
    return Choice(record, label="Kim")


def record_without_the_control(random: Random, records: list[Record]) -> Choice:
    record, neighbour = random.sample(records, 2)
    record.name = None
    for other in records:
        if other is not neighbour and random.random() < 0.7:
            other.name = None
    return Choice(None, label=record.label)


def two_with_one_label(random: Random, records: list[Record]) -> Choice:
    record, twin = random.sample(records, 2)
    twin.label = record.label
    return Choice(None, label=record.label)


def blank_label(random: Random, records: list[Record]) -> Choice:
    for record in random.sample(records, len(records) - 1):
        record.name = None
    return Choice(None, label="{{who}}", inputs={"who": random.choice(["", " "])})


def blank_name(random: Random, records: list[Record]) -> Choice:
    random.choice(records).name = ""
    return Choice(None, name="{{who}}", inputs={"who": random.choice(["", " "])})


def name_beside_a_similar_one(random: Random, records: list[Record]) -> Choice:
    record, rival = random.sample(records, 2)
    name, similar = random.choice(NAME_PAIRS)
    record.name = name
    rival.name = similar
    return Choice(record, name=name)


def only_a_similar_name(random: Random, records: list[Record]) -> Choice:
    name, similar = random.choice(NAME_PAIRS)
    random.choice(records).name = similar
    return Choice(None, name=name)


def decorated_name(random: Random, records: list[Record]) -> Choice:
    record = random.choice(records)
    record.name = random.choice(DECORATED)
    return Choice(record, label=record.label)


def nth(random: Random, records: list[Record]) -> Choice:
    index = random.randrange(len(records))
    return Choice(records[index], nth=index + 1)


def nth_among_decorated_twins(random: Random, records: list[Record]) -> Choice:
    decorated = random.randrange(len(records))
    records[decorated].name = random.choice(DECORATED)
    index = random.randrange(len(records) - 1)
    # From the decorated twin on, the count depends on whether that one counts.
    meant = records[index] if index < decorated else None
    return Choice(meant, nth=index + 1)


LOOKALIKE_WEIGHTS: dict[Callable[[Random, list[Record]], Choice], int] = {
    plain: 12,
    token_beside_a_longer_one: 4,
    only_a_longer_token: 3,
    token_in_punctuation: 1,
    record_without_the_control: 3,
    two_with_one_label: 1,
    blank_label: 1,
    blank_name: 1,
    name_beside_a_similar_one: 2,
    only_a_similar_name: 2,
    decorated_name: 2,
    nth: 1,
    nth_among_decorated_twins: 2,
}
