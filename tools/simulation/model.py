"""What the generator knows about a round, and what was observed when it ran."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any

Table = dict[str, Any]
"""A part of a suite, or of the settings of a page."""


class Outcome(Enum):
    GREEN = "green"
    RED = "red"
    EITHER = "green or red"


@dataclass
class Answer:
    """What must happen in a case."""

    outcome: Outcome
    data: dict[str, str] = field(default_factory=dict)
    """What the app holds afterwards. A red case may hold less, but nothing else."""
    elements: list[str] = field(default_factory=list)
    """The only elements that may receive an event."""
    causes: list[str] = field(default_factory=list)
    """The right causes for a case that must be red. With none, it is ground truth that must make it red."""


@dataclass
class Case:
    about: str
    """What the case is made of, in a few words."""
    script: str
    """The file in page/ that draws the app."""
    settings: Table
    """What that script is given."""
    steps: list[Table]
    """The steps after the `goto`. In these and in `truth`, HERE stands for the address of the case."""
    answer: Answer
    success: Table = field(default_factory=lambda: {"text": "Done"})
    inputs: dict[str, str] = field(default_factory=dict)
    truth: list[Table] = field(default_factory=list)
    frame: str | None = None
    """The host name of the frame that holds the app, if one does."""


@dataclass(frozen=True)
class Event:
    type: str
    element: str


@dataclass
class Log:
    """What the app told the server during a case."""

    events: list[Event] = field(default_factory=list)
    data: dict[str, str] = field(default_factory=dict)
    leaks: list[str] = field(default_factory=list)


@dataclass
class Result:
    """A case of the JSON report."""

    replay: str
    truth: str
    cause: str | None = None
    message: str = ""
