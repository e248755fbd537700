"""Makes up a round from a seed and a number. A round is one case, or two where the first leaves a trace."""

from collections.abc import Callable
from random import Random

import groups
import outcomes
import records
import searches
import traces
from model import Case

SCENARIO_WEIGHTS: dict[Callable[[Random], list[Case]], int] = {
    records.act_on_a_record: 70,
    groups.each_record: 6,
    groups.each_item: 3,
    groups.until_it_shows: 3,
    outcomes.dialogs: 5,
    outcomes.text_that_nearly_holds: 6,
    outcomes.text_out_of_sight: 2,
    outcomes.error_page: 2,
    outcomes.quiet_click: 3,
    outcomes.late_write: 3,
    outcomes.optional_step: 2,
    searches.first_of_the_results: 7,
    searches.timed_write: 1,
    traces.leave_and_look: 7,
}


SCENARIOS = {scenario.__name__: scenario for scenario in SCENARIO_WEIGHTS}


def generate(seed: int, number: int, name: str | None = None) -> list[Case]:
    """A round of the scenario with that `name`, or else of any."""
    random = Random(f"{seed}/{number}")
    [scenario] = random.choices(list(SCENARIO_WEIGHTS), list(SCENARIO_WEIGHTS.values()))
    return (SCENARIOS[name] if name else scenario)(random)
