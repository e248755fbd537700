"""Makes up a round from a seed and a number. A round is one case, or two where the first leaves a trace."""

from collections.abc import Callable
from random import Random

import outcomes
import records
import traces
from model import Case

SCENARIO_WEIGHTS: dict[Callable[[Random], list[Case]], int] = {
    records.act_on_a_record: 70,
    outcomes.dialogs: 5,
    outcomes.text_that_nearly_holds: 6,
    outcomes.text_out_of_sight: 2,
    outcomes.error_page: 2,
    outcomes.quiet_click: 3,
    outcomes.late_write: 3,
    outcomes.optional_step: 2,
    traces.leave_and_look: 7,
}


def generate(seed: int, number: int) -> list[Case]:
    random = Random(f"{seed}/{number}")
    [scenario] = random.choices(list(SCENARIO_WEIGHTS), list(SCENARIO_WEIGHTS.values()))
    return scenario(random)
