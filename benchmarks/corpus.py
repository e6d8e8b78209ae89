"""A made-up site of 1,000 passages, and the demo's questions."""

import json
import random
from pathlib import Path
from typing import Any

from config import folders

ARTICLES, SECTIONS = 100, 9  # each article's title and summary are its tenth passage
_THINGS = """
    archive backlog basket bridge cache canal catalogue cellar channel chart cluster compiler conveyor courier crane
    depot dashboard engine ferry filter forecast furnace gateway glacier granary harbour index journal kiln ladder
    ledger library lighthouse meadow mill monitor nursery orchard parser pipeline planner printer pump quarry queue
    radar railway register reservoir router scanner sensor shelf signal station telescope tunnel turbine valve workshop
"""
_QUALITIES = "northern southern coastal inland shared central outer upper lower narrow quiet busy manual remote rural"
_ACTIONS = "replaced measured repaired checked supplied tracked balanced inspected connected protected cleaned tested"


def _thing(chance: random.Random) -> str:
    return f"{chance.choice(_QUALITIES.split())} {chance.choice(_THINGS.split())}"


def _sentence(chance: random.Random) -> str:
    action, (one, two, three, four) = chance.choice(_ACTIONS.split()), (_thing(chance) for _ in range(4))
    return f"The {one} {action} the {two} beside the {three} during trials of the {four}."


def paragraphs(articles: int = ARTICLES) -> list[list[str]]:
    chance = random.Random(1)
    return [[" ".join(_sentence(chance) for _ in range(3)) for _ in range(SECTIONS + 1)] for _ in range(articles)]


def write_site(folder: Path, articles: list[list[str]]) -> Path:
    (folder / "articles").mkdir(parents=True, exist_ok=True)
    for number, (summary, *sections) in enumerate(articles):
        body = "\n\n".join(f"## Trial {n}\n\n{text}" for n, text in enumerate(sections, 1))
        front = f"title: Field notes {number}\nsummary: {summary}\ndate: 2020-01-01"
        (folder / "articles" / f"notes-{number}.md").write_text(f"---\n{front}\n---\n{body}\n")
    return folder


def questions(count: int) -> list[str]:
    """The questions all differ, so that no cache of questions helps."""
    chosen = random.Random(2).sample([text for article in paragraphs() for text in article], count)
    return [f"Which {' '.join(text.split()[1:7])}?" for text in chosen]


def golden(expect: str) -> list[dict[str, Any]]:
    """The demo's questions with this label, except follow-ups."""
    lines = (folders.PROJECT / "assistant" / "golden" / "questions.jsonl").read_text().splitlines()
    return [case for case in map(json.loads, lines) if case["expect"] == expect and not case.get("history")]
