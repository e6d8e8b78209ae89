"""Layer 5: all that the model did not write. The assistant's own voice is fixed text, and the rest is quotation."""

from dataclasses import dataclass
from typing import Any

from assistant.answers import quoted
from assistant.answers.generated import Written
from assistant.answers.paid_call import wants_model
from assistant.evidence.gather import Grounds
from assistant.turn import events
from assistant.turn.events import Event, Outcome
from assistant.turn.inquiry import Inquiry


@dataclass(frozen=True)
class Closing:
    outcome: Outcome
    events: tuple[Event, ...]


def notice_alone(asked: Inquiry, lang: str, outcome: Outcome, wording: str = "", **extra: Any) -> Closing:
    return Closing(outcome, (events.notice(outcome, asked.site.wording(wording or outcome, lang), lang, **extra),))


def _outcome(grounds: Grounds, written: Written | None) -> Outcome:
    if written:
        return written.outcome
    if wants_model(grounds):
        return "over-budget"
    if not grounds.passages:
        return "unknown"
    return "answered" if quoted.likely_right(grounds) else "related"


async def close(asked: Inquiry, lang: str, grounds: Grounds, written: Written | None) -> Closing:
    if grounds.route == "refusal":
        lead = {"contact": f"/{lang}/contact/"} if grounds.kind == "terms" else {}
        return notice_alone(asked, lang, "refused", f"refused-{grounds.kind}", kind=grounds.kind, **lead)
    outcome = _outcome(grounds, written)
    if outcome == "unknown":
        return notice_alone(asked, lang, outcome, pages=events.nearest_pages(grounds.considered))
    notices = () if outcome == "answered" else notice_alone(asked, lang, outcome).events
    if written and written.cited:
        return Closing(outcome, notices)
    return Closing(outcome, (*notices, *quoted.quotations(grounds)))
