"""Compares what happened in a case with the generator's answer."""

from dataclasses import dataclass
from enum import Enum

from model import Answer, Log, Outcome, Result


class Kind(Enum):
    FALSE_GREEN = "false green"
    WRONG_ELEMENT = "wrong element"
    WRONG_DATA = "red with wrong data"
    LEAK = "leak"
    FALSE_RED = "false red"
    WRONG_CAUSE = "red for a wrong cause"
    ERROR = "error"


@dataclass
class Fault:
    kind: Kind
    detail: str


def judge(answer: Answer, log: Log, result: Result, is_beyond_browser: bool = False) -> list[Fault]:
    """What is beyond the browser may end in an error that says so, if nothing was stored."""
    faults = [Fault(Kind.LEAK, leak) for leak in log.leaks]
    distinct_events = dict.fromkeys(log.events)
    strays = [f"{event.type} at {event.element}" for event in distinct_events if event.element not in answer.elements]
    if strays:
        meant = " and ".join(answer.elements) or "nothing"
        faults.append(Fault(Kind.WRONG_ELEMENT, f"{', '.join(strays)}; the step meant {meant}"))

    if result.replay not in ["succeeded", "failed"]:
        if not (is_beyond_browser and result.message.startswith("a limit of ") and not log.data):
            faults.append(Fault(Kind.ERROR, result.message))
    elif result.replay == "succeeded" and result.truth in ["held", "unchecked"]:
        faults += judge_green(answer, log)
    else:
        faults += judge_red(answer, log, result)
    return faults


def judge_green(answer: Answer, log: Log) -> list[Fault]:
    if answer.outcome is Outcome.RED:
        return [Fault(Kind.FALSE_GREEN, f"it must be red; the app holds {log.data}")]
    if log.data != answer.data:
        return [Fault(Kind.FALSE_GREEN, f"the app holds {log.data}, not {answer.data}")]
    return []


def judge_red(answer: Answer, log: Log, result: Result) -> list[Fault]:
    faults = []
    why = f"{result.cause}: {result.message}" if result.cause else f"truth is {result.truth}"
    if any(answer.data.get(key) != value for key, value in log.data.items()):
        faults.append(Fault(Kind.WRONG_DATA, f"the app holds {log.data}, not {answer.data}"))
    if answer.outcome is Outcome.GREEN:
        faults.append(Fault(Kind.FALSE_RED, why))
    if answer.outcome is Outcome.RED:
        right_cause = result.cause in answer.causes if answer.causes else result.truth == "broken"
        if not right_cause:
            faults.append(Fault(Kind.WRONG_CAUSE, why))
    return faults
