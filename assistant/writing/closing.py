"""Layer 5: all that the model did not write. The assistant's own voice is fixed text, and the rest is quotation."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from assistant.answering.grounds import Choice, Grounds, decide
from assistant.answering.replies import Fact, Notice, Quotation, Reply
from assistant.evidence.best_sentences import Excerpt
from assistant.questions import Reading
from assistant.turn import events
from assistant.turn.events import Event, Outcome
from assistant.turn.inquiry import Inquiry
from assistant.writing.generated import Written
from assistant.writing.paid_call import wants_model
from records.text.markdown_plain import plain

_BEST_FIRST: tuple[Outcome, ...] = ("answered", "related", "unknown")


@dataclass(frozen=True)
class Closing:
    outcome: Outcome
    events: tuple[Event, ...]


def notice_alone(asked: Inquiry, lang: str, outcome: Outcome, wording: str = "", **extra: Any) -> Closing:
    return Closing(outcome, (events.notice(outcome, asked.site.wording(wording or outcome, lang), lang, **extra),))


def _quote(line: Quotation) -> Event:
    """Table rows come under their header, wherever that stands, and a page's sentences under their heading."""
    event = events.quote(line.passage, line.span)
    heading, header = (
        line.passage.source.section * line.headed,
        plain(Excerpt(line.passage, line.span).header).strip("| "),
    )
    blocks = [{"type": "entry", "title": heading, "facts": []}] * line.headed + event["blocks"]
    return event | {"text": "\n".join(filter(None, [heading, header, event["text"]])), "blocks": blocks}


def events_of(asked: Inquiry, lang: str, reply: Reply) -> Iterator[Event]:
    for line in reply.lines:
        match line:
            case Fact():
                extra: dict[str, Any] = {"links": [asdict(link) for link in line.links]} if line.links else {}
                extra |= (
                    {"requirement": dict(zip(("text", "found"), line.requirement, strict=True))}
                    if line.requirement
                    else {}
                )
                yield events.sentence(line.text, lang, line.cited, by="records", **extra)
            case Quotation():
                yield _quote(line)
            case Notice() if reply.found:
                yield from notice_alone(asked, lang, "answered", line.wording, kind="courtesy").events
            case Notice():
                yield from notice_alone(asked, lang, "unknown", line.wording, pages=[]).events


def _chosen(asked: Inquiry, lang: str, choice: Choice, warn: bool = True) -> tuple[Event, ...]:
    if not choice.reply.lines:
        return notice_alone(asked, lang, "unknown", pages=events.nearest_pages(choice.considered)).events
    warning = notice_alone(asked, lang, "related").events if choice.outcome == "related" and warn else ()
    return (*warning, *events_of(asked, lang, choice.reply))


def close(asked: Inquiry, reading: Reading, grounds: Grounds, written: Written | None) -> Closing:
    lang = reading.lang
    if grounds.route == "refusal":
        lead = {"contact": f"/{lang}/contact/"} if grounds.kind == "terms" else {}
        return notice_alone(asked, lang, "refused", f"refused-{grounds.kind}", kind=grounds.kind, **lead)
    if not written and not wants_model(grounds):
        best = min((choice.outcome for choice in grounds.choices), key=_BEST_FIRST.index)
        return Closing(best, tuple(event for choice in grounds.choices for event in _chosen(asked, lang, choice)))
    outcome = written.outcome if written else "over-budget"
    unasked = [choice for choice in grounds.choices if choice.fixed and grounds.choices[1:]]  # of the model
    rest = tuple(event for choice in unasked for event in _chosen(asked, lang, choice))
    if written and written.noted and outcome == "unknown":
        return Closing(outcome, rest)
    if outcome == "unknown":
        unknown = notice_alone(asked, lang, outcome, pages=events.nearest_pages(grounds.considered))
        return Closing(outcome, (*unknown.events, *rest))
    notices = () if outcome == "answered" else notice_alone(asked, lang, outcome).events
    if written and written.cited:
        return Closing(outcome, (*notices, *rest))
    quoted = decide(asked, reading, grounds.before, quoting=True) if grounds.route == "search" else grounds
    instead = (event for choice in quoted.choices for event in _chosen(asked, lang, choice, warn=False))
    return Closing(outcome, (*notices, *instead))
