"""Rounds in which a group works on several records, while rows move, go and come. See page/groups.js."""

from random import Random

from model import Answer, Case, Outcome, Table

OWNERS = ["Ada", "Bram", "Cleo"]
TITLES = ["Audit", "Budget", "Canteen", "Desks", "Exits", "Fleet", "Garden", "Heating"]
# What becomes of the row that was archived, and then of the others.
OWN_CHANGES = ["stay", "go", "to_the_end"]
OTHER_CHANGES = ["none", "reverse", "rotate", "arrive", "lose_one"]
DRAWINGS = ["move_rows", "new_rows", "reuse_rows"]
ARCHIVE: Table = {"role": "button", "name": "Archive"}


def make_page(random: Random, others: list[str]) -> Table:
    titles = random.sample(TITLES, random.randint(3, len(TITLES)))
    return {
        "tasks": [{"title": title, "owner": random.choice(OWNERS)} for title in titles],
        "own": random.choice(OWN_CHANGES),
        "others": random.choice(others),
        "drawing": random.choice(DRAWINGS),
        "page_size": len(titles) + len(TITLES),
        "ms": random.choice([0, 0, 10, 60]),
        "answer_ms": random.choice([0, 0, 20]),
    }


def make_case(name: str, settings: Table, steps: list[Table], titles: list[str]) -> Case:
    """A case in which the steps have to archive the tasks with these `titles`, each once."""
    answer = Answer(Outcome.GREEN, dict.fromkeys(titles, "archived"), [*titles, "next"])
    if settings["others"] == "lose_one" and len(titles) > 1:
        settings["lost"] = titles[-1]
        answer = Answer(Outcome.RED, answer.data, answer.elements, ["target-missing"])
    about = f"{name}, own row: {settings['own']}, others: {settings['others']}, {settings['drawing']}"
    return Case(about, "groups.js", settings, steps, answer)


def each_record(random: Random) -> list[Case]:
    """A record of the same owner that arrives meanwhile has no round."""
    settings = make_page(random, OTHER_CHANGES)
    owner = settings["tasks"][0]["owner"]
    titles = [task["title"] for task in settings["tasks"] if task["owner"] == owner]
    archive = {"click": {**ARCHIVE, "within": "row"}}
    group = {"each": {"role": "row", "text": owner}, "as": "row", "step": [archive]}
    return [make_case("each record", settings, [group], titles)]


def each_item(random: Random) -> list[Case]:
    settings = make_page(random, OTHER_CHANGES)
    titles = random.sample([task["title"] for task in settings["tasks"]], random.randint(1, 3))
    archive = {"click": {**ARCHIVE, "within": {"role": "row", "text": "{{title}}"}}}
    return [make_case("each item", settings, [{"each": titles, "as": "title", "step": [archive]}], titles)]


def until_it_shows(random: Random) -> list[Case]:
    """A page that is turned late must not be passed over."""
    settings = {**make_page(random, ["none"]), "page_size": random.randint(1, 3)}
    title = random.choice(settings["tasks"])["title"]
    row = {"role": "row", "text": title}
    turn: Table = {"until": {"visible": row}, "step": [{"click": {"role": "button", "name": "Next"}}]}
    return [make_case("until", settings, [turn, {"click": {**ARCHIVE, "within": row}}], [title])]
