"""What a skill does to a control. To add an action, write a function here and a control in page/controls.js."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from model import Table

HOLD = "80ms"
NEAR_THE_END = ["90%", "50%"]


@dataclass
class Action:
    control: str
    """The control that each record has, by its name in page/controls.js."""
    steps: list[Table]
    stores: str
    """What the app then holds for the record. CODE stands for the record's own code."""
    other_elements: list[str] = field(default_factory=list)
    """What else the action rightly touches."""
    gesture: str | None = None
    """The only way to work the mouse that the control takes, as page/gestures.js words it."""


def click(target: Table) -> Action:
    return Action("button", [{"click": {"role": "button", **target}}], "clicks: 1")


def double_click(target: Table) -> Action:
    return Action("opener", [{"double_click": {"role": "button", **target}}], "double clicks: 1")


def hover(target: Table) -> Action:
    return Action("hint", [{"hover": {"role": "button", **target}}], "hovered first")


def fill(target: Table) -> Action:
    return Action("field", [{"fill": {"role": "textbox", **target}, "value": "urgent"}], "urgent")


def select(target: Table) -> Action:
    return Action("list", [{"select": {"role": "combobox", **target}, "value": "High"}], "High")


def check(target: Table) -> Action:
    return Action("checkbox", [{"check": {"role": "checkbox", **target}}], "checked")


def press(target: Table) -> Action:
    return Action("command", [{"press": "Enter", "on": {"role": "textbox", **target}}], "keys: 1")


def drag_from(target: Table) -> Action:
    step = {"drag": {"role": "button", **target}, "to": {"role": "group", "name": "Tray"}}
    return Action("handle", [step], "moved", other_elements=["tray"])


def drag_to(target: Table) -> Action:
    step = {"drag": {"role": "img", "name": "Parcel"}, "to": {"role": "group", **target}}
    return Action("slot", [step], "filled", other_elements=["parcel"])


def type_text(target: Table) -> Action:
    return Action("field", [{"type": "ok", "on": {"role": "textbox", **target}}], "ok")


def scroll_to(target: Table) -> Action:
    button = {"role": "button", **target}
    return Action("button", [{"scroll_to": button}, {"click": button}], "clicks: 1")


def right_click(target: Table) -> Action:
    return Action("menu", [{"click": {"role": "button", **target}, "button": "right"}], "menus: 1")


def middle_click(target: Table) -> Action:
    return Action("closer", [{"click": {"role": "button", **target}, "button": "middle"}], "middle clicks: 1")


def with_keys(action: Action, keys: Table, gesture: str) -> Action:
    return replace(action, steps=[{**action.steps[0], **keys}], gesture=gesture)


def click_with_modifiers(target: Table) -> Action:
    return with_keys(click(target), {"modifiers": ["Control", "Shift"]}, "with Control+Shift")


def long_click(target: Table) -> Action:
    return with_keys(click(target), {"hold": HOLD}, "held")


def click_at(target: Table) -> Action:
    return with_keys(click(target), {"at": NEAR_THE_END}, "from the end")


def drag_after_hold(target: Table) -> Action:
    return with_keys(drag_from(target), {"hold": HOLD, "at": NEAR_THE_END}, "held from the end")


def drag_to_place(target: Table) -> Action:
    return with_keys(drag_to(target), {"modifiers": ["Alt"], "to_at": NEAR_THE_END}, "with Alt to the end")


def read(target: Table) -> Action:
    steps: list[Table] = [{"read": {"role": "note", **target}, "into": "code"}, {"goto": "HERE/read?code={{code}}"}]
    return Action("code", steps, "CODE")


ACTION_WEIGHTS: dict[Callable[[Table], Action], int] = {
    click: 5,
    double_click: 1,
    hover: 1,
    fill: 2,
    select: 1,
    check: 1,
    press: 1,
    drag_from: 1,
    drag_to: 1,
    read: 1,
    type_text: 1,
    scroll_to: 1,
    right_click: 1,
    middle_click: 1,
    click_with_modifiers: 1,
    long_click: 1,
    click_at: 1,
    drag_after_hold: 1,
    drag_to_place: 1,
}
