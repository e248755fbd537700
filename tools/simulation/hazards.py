"""How a page of records changes under a step. To add a trigger or a change, name it here and in page/hazards.js."""

from dataclasses import dataclass
from random import Random

# A step waits for these to pass before it acts.
LOADING_TRIGGERS = ["timer", "response"]
# These come when the action has begun, and part of it may have reached the app.
ACTING_TRIGGERS = ["soon_after_hover", "pointerdown", "mousedown", "focus", "blur", "mouseup"]
TRIGGERS = [*LOADING_TRIGGERS, "hover", *ACTING_TRIGGERS]

SHIFTS = ["push_down", "pull_up"]
REORDERINGS = ["reorder_new_nodes", "reorder_same_nodes"]
# After these the control is out of reach for good.
LOSSES = ["cover", "remove_record"]
CHANGES = [*SHIFTS, *REORDERINGS, *LOSSES, "replace_nodes", "cover_briefly"]


@dataclass
class Hazard:
    trigger: str
    change: str
    ms: int
    """How long the trigger or the change takes, if it takes time."""

    def may_be_red(self, control: str) -> bool:
        if self.change in LOSSES:
            return True
        if self.trigger == "blur" and self.change in [*SHIFTS, *REORDERINGS] and control == "button":
            # Leaving a field often shows a message or drops a draft row, and that must not cost a click.
            return False
        if self.trigger == "hover":
            # A slot is first hovered when the drag is under way.
            return control == "slot"
        return self.trigger in ACTING_TRIGGERS


def pick_hazard(random: Random, keep_order: bool) -> Hazard:
    changes = CHANGES
    if keep_order:
        changes = [change for change in CHANGES if change not in [*REORDERINGS, "remove_record"]]
    return Hazard(random.choice(TRIGGERS), random.choice(changes), random.randrange(40))
