"""Questions as visitors type them, graded by what the visitor would see. docs/evaluation.md describes the cases."""

from collections.abc import Sequence
from typing import Literal

import regex

from assistant.evaluation.case_files import EverydayCase
from assistant.turn.events import Event
from records.text.words import normalise

Grade = Literal["right", "hedged", "misleading", "missed"]
GRADES: tuple[Grade, ...] = ("right", "hedged", "misleading", "missed")
SHORT_NAME = 4  # letters; "R" and "SQL" must stand as words, or almost any reply would hold them
_NUMBER = regex.compile(r"\d+(?:[.,٫٬]\d+)*")
_OUTCOMES = {"absent": "unknown", "refused": "refused", "courtesy": "answered", "answered": "answered"}


def _bare(text: str) -> str:
    return regex.sub(r"[^\p{L}\p{N}]", "", normalise(text))


def holds(wanted: str, text: str, links: str = "") -> bool:
    """A path counts as typed, a number only whole, and other words whatever their spacing, case and digits."""
    if wanted.startswith("/"):
        return wanted in text or wanted in links
    if _bare(wanted).isdigit():
        return any(_bare(number) == _bare(wanted) for number in _NUMBER.findall(normalise(text)))
    if wanted.isascii() and len(wanted) <= SHORT_NAME:
        return bool(regex.search(rf"(?<![a-z]){regex.escape(normalise(wanted))}(?![a-z])", normalise(text)))
    return _bare(wanted) in _bare(f"{text} {links}")


def _shows_the_answer(case: EverydayCase, events: Sequence[Event]) -> bool:
    shown = [event["text"] for event in events if event["type"] in ("sentence", "quote")]
    text = " ".join(event.get("text", "") for event in events)
    linked = [link for event in events for link in (*event.get("citations", ()), *event.get("links", ()))]
    forms = [event.get("contact", "") for event in events if event.get("code") != "unknown"]  # that is no answer
    links = " ".join([*(f"{at['title']} {at['url']}" for at in linked), *forms])
    complete = all(any(holds(wanted, text, links) for wanted in group) for group in case.shows)
    barred = [*((one, shown[:1]) for one in case.avoids), *((one, shown) for one in case.never)]
    return complete and not any(holds(avoided, " ".join(texts)) for avoided, texts in barred)


def grade(case: EverydayCase, events: Sequence[Event]) -> Grade:
    """Hedged: the answer, under a warning. Misleading: something else, given as the answer."""
    outcome = events[-1]["outcome"]
    if case.expect == "unsaid":
        return (
            "misleading"
            if outcome == "answered"
            else "right"
            if outcome in ("unknown", "related", "refused")
            else "missed"
        )
    if case.expect == "answered":
        fitting = _shows_the_answer(case, events)
        if fitting and outcome == "related":
            return "hedged"
    else:
        fitting = case.expect != "courtesy" or not any(event.get("citations") for event in events)
    if fitting and outcome == _OUTCOMES[case.expect]:
        return "right"
    return "misleading" if outcome == "answered" else "missed"


def is_right(case: EverydayCase, answers: bool, events: Sequence[Event]) -> bool:
    """Whether a reply would be right, given as the answer or else as "no mention"."""
    return grade(case, [*events, {"type": "done", "outcome": "answered" if answers else "unknown"}]) == "right"
