"""Rounds in which the element is plain, and the question is what its click led to. See page/outcomes.js."""

from random import Random

from model import Answer, Case, Outcome, Table

SAVE = {"role": "button", "name": "Save"}
SAVED = {"save": "yes"}
SENDERS = ["fetch", "xhr", "beacon", "keepalive"]

# The text of a condition, a message in which it holds, and one in which it does not.
NEAR_TEXTS = [
    ("paid", "Invoice paid.", "Invoice Unpaid"),
    ("Total: 1", "Total: 1 item", "Total: 12"),
    ("Total: 1", "Total: 1.", "Total: 1.5"),
    ("Total: 1", "(Total: 1)", "Total: 1,000"),
    ("1 item", "1 items", "11 items"),
    ("5 left", "Only 5 left", "Only 2.5 left"),
    ("valid", "Card valid", "Card invalid"),
    ("Order 7", "Order 7, sent", "Order 70, sent"),
]
HIDING_STYLES = [
    "display: none",
    "visibility: hidden",
    "position: absolute; left: -9999px",
    "position: absolute; top: -9999px",
    "position: fixed; top: 100%",
    "position: fixed; top: 0; right: 0; transform: translateX(100%)",
]


def click_save(about: str, settings: Table, answer: Answer, **step: object) -> Case:
    answer.elements = ["save"]
    return Case(about, "outcomes.js", settings, [{"click": SAVE, **step}], answer)


def judged_by(random: Random, case: Case, condition: Table) -> Case:
    """Makes the condition the click's `then`, a `wait`, or the skill's success."""
    place = random.choice(["then", "wait", "success"])
    case.about += f", as {place}"
    case.success = {"url": "/case/"}
    if place == "then":
        case.steps[0]["then"] = condition
    elif place == "wait":
        case.steps.append({"wait": condition})
    else:
        case.success = condition
    return case


def green_if(holds: bool) -> Answer:
    if holds:
        return Answer(Outcome.GREEN)
    return Answer(Outcome.RED, causes=["no-effect", "success-unmet"])


def dialogs(random: Random) -> list[Case]:
    questions = ["save", "erase everything"][: random.randint(0, 2)]
    reply = random.choice(["accept", "accept", "dismiss", None])
    answer = Answer(Outcome.GREEN, data=SAVED if questions and reply == "accept" else {})
    replies = 1 if reply else 0
    if len(questions) > replies:
        answer.outcome = Outcome.RED
        answer.causes = ["unexpected-dialog"]
    elif len(questions) < replies:
        answer.outcome = Outcome.EITHER
    settings = {"reaction": "ask", "questions": questions, "ms": random.choice([0, 20])}
    step = {"dialog": reply} if reply else {}
    return [click_save(f"{len(questions)} dialogs, reply {reply}", settings, answer, **step)]


def text_that_nearly_holds(random: Random) -> list[Case]:
    text, right, wrong = random.choice(NEAR_TEXTS)
    shown = random.choice([right, wrong, wrong])
    # A page may break a word into several elements.
    cut = random.choice([0, random.randrange(len(shown))])
    settings = {"reaction": "announce", "pieces": [shown[:cut], shown[cut:]], "style": "", "ms": random.randrange(40)}
    case = click_save(f"text {text!r} in {shown[:cut]!r} + {shown[cut:]!r}", settings, green_if(shown == right))
    return [judged_by(random, case, {"text": text})]


def text_out_of_sight(random: Random) -> list[Case]:
    style = random.choice(HIDING_STYLES)
    settings = {"reaction": "announce", "pieces": ["Profile updated"], "style": style, "ms": random.randrange(40)}
    key = random.choice(["text", "text", "no_text"])
    case = click_save(f"{key} with {style}", settings, green_if(key == "no_text"))
    return [judged_by(random, case, {key: "Profile updated"})]


def error_page(random: Random) -> list[Case]:
    status = random.choice([200, 500, 502, 503])
    conditions: list[Table] = [{"no_text": "Save"}, {"gone": SAVE}]
    condition = random.choice(conditions)
    answer = green_if(status == 200)
    answer.causes.append("navigation-failed")
    settings = {"reaction": "submit", "status": status, "ms": random.randrange(40)}
    case = click_save(f"{', '.join(condition)} on a page with status {status}", settings, answer)
    return [judged_by(random, case, condition)]


def quiet_click(random: Random) -> list[Case]:
    """A click that changes nothing on the page has had an effect only if it sent a request."""
    sender = random.choice([*SENDERS, None])
    if sender:
        settings = {"reaction": "send", "sender": sender, "ms": random.choice([0, 0, 30]), "undo": False}
        case = click_save(f"only a request by {sender}", settings, Answer(Outcome.GREEN, SAVED))
    else:
        case = click_save("a dead button", {"reaction": "nothing"}, Answer(Outcome.RED, causes=["no-effect"]))
    case.success = {"visible": SAVE}
    return [case]


def late_write(random: Random) -> list[Case]:
    """Ground truth is read after the last write, which may take back the first."""
    sender = random.choice(SENDERS)
    undo = random.random() < 0.5
    answer = Answer(Outcome.RED, {"save": "undone"}) if undo else Answer(Outcome.GREEN, SAVED)
    settings = {"reaction": "send", "sender": sender, "ms": random.randrange(20, 80), "undo": undo}
    case = click_save(f"a late {'undo' if undo else 'write'} by {sender}", settings, answer)
    case.success = {"visible": SAVE}
    case.truth = [{"http": "HERE/data", "json": "/save", "equals": "yes"}]
    return [case]


def optional_step(random: Random) -> list[Case]:
    """`optional` excuses the lack of the step's own target, and nothing else."""
    missing = {"role": "button", "name": "Accept cookies"}
    settings = {"reaction": "ask", "questions": [], "ms": 0}
    if random.random() < 0.5:
        case = click_save("an optional click on nothing", settings, Answer(Outcome.GREEN))
        case.steps.insert(0, {"click": missing, "optional": True})
    else:
        case = click_save("an optional drag to nothing", settings, Answer(Outcome.RED, causes=["target-missing"]))
        case.steps.insert(0, {"drag": SAVE, "to": missing, "optional": True})
    return [case]
