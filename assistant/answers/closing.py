"""Layer 5: all that the model did not write. The assistant's own voice is fixed text, and the rest is quotation."""

from dataclasses import asdict, dataclass
from typing import Any

from assistant.answers import quoted
from assistant.answers.generated import Written
from assistant.answers.paid_call import wants_model
from assistant.evidence.gather import Grounds
from assistant.lookup.replies import Fact, Notice, Quotation
from assistant.turn import events
from assistant.turn.events import Event, Outcome
from assistant.turn.inquiry import Inquiry

_BEST_FIRST: tuple[Outcome, ...] = ("answered", "related", "unknown")


@dataclass(frozen=True)
class Closing:
    outcome: Outcome
    events: tuple[Event, ...]


def notice_alone(asked: Inquiry, lang: str, outcome: Outcome, wording: str = "", **extra: Any) -> Closing:
    return Closing(outcome, (events.notice(outcome, asked.site.wording(wording or outcome, lang), lang, **extra),))


def _event(asked: Inquiry, lang: str, line: Fact | Quotation | Notice, found: bool) -> Event:
    match line:
        case Fact():
            links = {"links": [asdict(link) for link in line.links]} if line.links else {}
            return events.sentence(line.text, lang, line.cited, by="records", **links)
        case Quotation():
            return events.quote(line.passage, line.span)
        case Notice() if found:
            return notice_alone(asked, lang, "answered", line.wording, kind="courtesy").events[0]
    return notice_alone(asked, lang, "unknown", line.wording, pages=[]).events[0]


def _unwritten(asked: Inquiry, lang: str, grounds: Grounds) -> Closing:
    """The reply when no model writes it."""
    if grounds.parts:
        each = [_unwritten(asked, lang, part) for part in grounds.parts]
        outcome = min((part.outcome for part in each), key=_BEST_FIRST.index)
        return Closing(outcome, tuple(event for part in each for event in part.events))
    if reply := grounds.reply:
        shown = tuple(_event(asked, lang, line, reply.found) for line in reply.lines)
        return Closing("answered" if reply.found else "unknown", shown)
    if not grounds.passages:
        return notice_alone(asked, lang, "unknown", pages=events.nearest_pages(grounds.considered))
    if quoted.likely_right(grounds):
        return Closing("answered", tuple(quoted.quotations(grounds)))
    return Closing("related", (*notice_alone(asked, lang, "related").events, *quoted.quotations(grounds)))


async def close(asked: Inquiry, lang: str, grounds: Grounds, written: Written | None) -> Closing:
    if grounds.route == "refusal":
        lead = {"contact": f"/{lang}/contact/"} if grounds.kind == "terms" else {}
        return notice_alone(asked, lang, "refused", f"refused-{grounds.kind}", kind=grounds.kind, **lead)
    if not written and not wants_model(grounds):
        return _unwritten(asked, lang, grounds)
    outcome = written.outcome if written else "over-budget"
    # The model was not asked the parts that have a fixed reply, or no sources.
    unasked = [part for part in grounds.parts if part.fixed or not part.passages]
    rest = tuple(event for part in unasked for event in _unwritten(asked, lang, part).events)
    if written and written.noted and outcome == "unknown":
        return Closing(outcome, rest)
    if outcome == "unknown":
        unknown = notice_alone(asked, lang, outcome, pages=events.nearest_pages(grounds.considered))
        return Closing(outcome, (*unknown.events, *rest))
    notices = () if outcome == "answered" else notice_alone(asked, lang, outcome).events
    if written and written.cited:
        return Closing(outcome, (*notices, *rest))
    instead = (event for event in _unwritten(asked, lang, grounds).events if event.get("code") != "related")
    return Closing(outcome, (*notices, *instead))
