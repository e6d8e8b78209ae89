"""Why a reply was chosen, as plain data for the log, the console and the lab."""

from typing import Any

from assistant.answering.choose import Weighed
from assistant.answering.grounds import Choice, Grounds
from assistant.turn.site_state import SiteState

MOST_SHOWN = 30  # candidates; only an advert has so many


def _candidate(weighed: Weighed) -> dict[str, Any]:
    candidate = weighed.candidate
    return {
        "source": candidate.source,
        "query": str(candidate.query),
        "title": next((passage.source.title for passage in candidate.reply.passages if passage.source.title), "")
        if candidate.reply.found
        else "",
        "probability": round(weighed.probability, 3),
        "left_over": [subject.text for subject in candidate.left_over if not subject.inherited],
        "barred": weighed.barred,
        "signals": {name: round(float(value), 2) for name, value in candidate.signals.items()},
    }


def _why(choice: Choice, site: SiteState) -> str:
    """A key under [lab]."""
    best = choice.weighed[0]
    if choice.reply.kind == "advert":
        return "why_each"
    if best.probability < site.answer_threshold or best.barred:
        return "why_unsure" if choice.outcome == "related" else "why_none"
    return "why_sure"


def explanation(grounds: Grounds | None, site: SiteState) -> list[dict[str, Any]]:
    """One for each question of the message, with its candidates from the best down."""
    return [
        {
            "why": _why(choice, site),
            "sure": site.answer_threshold,
            "related": site.related_threshold,
            "candidates": [*map(_candidate, choice.weighed[:MOST_SHOWN])],
        }
        for choice in (grounds.choices if grounds else ())
        if choice.weighed
    ]
