"""The judge finds each kind of fault, and none in a case that went right."""

import unittest

from generator import generate
from judge import Kind, judge
from model import Answer, Event, Log, Outcome, Result

RIGHT = {"AXQ": "clicks: 1"}
MUST_PASS = Answer(Outcome.GREEN, RIGHT, ["AXQ"])
MAY_FAIL = Answer(Outcome.EITHER, RIGHT, ["AXQ"])
MUST_FAIL = Answer(Outcome.RED, causes=["target-missing"])
GREEN = Result("succeeded", "unchecked")
MISSING = Result("failed", "unchecked", "target-missing")


def kinds(answer: Answer, log: Log, result: Result) -> list[Kind]:
    return [fault.kind for fault in judge(answer, log, result)]


class JudgeTest(unittest.TestCase):
    def test_right_cases_have_no_fault(self) -> None:
        self.assertEqual(kinds(MUST_PASS, Log([Event("click", "AXQ")], RIGHT), GREEN), [])
        self.assertEqual(kinds(MAY_FAIL, Log(), MISSING), [])
        self.assertEqual(kinds(MUST_FAIL, Log(), MISSING), [])

    def test_green_needs_exactly_the_right_data(self) -> None:
        for data in [{}, {"AXQ": "clicks: 2"}, {**RIGHT, "BWR": "clicks: 1"}]:
            self.assertEqual(kinds(MAY_FAIL, Log(data=data), GREEN), [Kind.FALSE_GREEN])
        self.assertEqual(kinds(MUST_FAIL, Log(), GREEN), [Kind.FALSE_GREEN])

    def test_red_excuses_no_harm(self) -> None:
        self.assertEqual(kinds(MAY_FAIL, Log([Event("mouseup", "BWR")]), MISSING), [Kind.WRONG_ELEMENT])
        self.assertEqual(kinds(MAY_FAIL, Log(data={"BWR": "clicks: 1"}), MISSING), [Kind.WRONG_DATA])
        self.assertEqual(kinds(MAY_FAIL, Log(leaks=["a cookie"]), MISSING), [Kind.LEAK])

    def test_red_needs_a_reason(self) -> None:
        self.assertEqual(kinds(MUST_PASS, Log(), MISSING), [Kind.FALSE_RED])
        self.assertEqual(kinds(MUST_PASS, Log(data=RIGHT), Result("succeeded", "broken")), [Kind.FALSE_RED])
        self.assertEqual(kinds(MUST_FAIL, Log(), Result("failed", "unchecked", "no-effect")), [Kind.WRONG_CAUSE])
        self.assertEqual(kinds(MUST_FAIL, Log(), Result("error", "unchecked")), [Kind.ERROR])

    def test_a_seed_and_a_number_decide_a_round(self) -> None:
        self.assertEqual(generate(7, 12), generate(7, 12))
        self.assertNotEqual(generate(7, 12), generate(8, 12))
