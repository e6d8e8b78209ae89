"""Layer 5: all that the model did not write. The assistant's own voice is fixed text, and the rest is quotation."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

from assistant.answering.grounds import Choice, Grounds, quoted
from assistant.answering.replies import Fact, Notice, Quotation, Reply
from assistant.questions import Reading
from assistant.turn import events
from assistant.turn.events import Event, Outcome
from assistant.turn.inquiry import Inquiry
from assistant.writing.generated import Written
from assistant.writing.paid_call import wants_model
from assistant.writing.quoting import quote_event
from assistant.writing.worded_notice import worded_notice


@dataclass(frozen=True)
class Closing:
    outcome: Outcome
    events: tuple[Event, ...]


def notice_alone(asked: Inquiry, lang: str, outcome: Outcome, wording: str = "", **extra: Any) -> Closing:
    return Closing(outcome, (worded_notice(asked.site, lang, outcome, wording, **extra),))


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
                yield quote_event(line)
            case Notice() if reply.found:
                yield from notice_alone(asked, lang, "answered", line.wording, kind="courtesy").events
            case Notice():
                yield from notice_alone(asked, lang, "unknown", line.wording, pages=[]).events


def _chosen(asked: Inquiry, lang: str, choice: Choice) -> tuple[Event, ...]:
    if not choice.reply.lines:
        return notice_alone(asked, lang, "unknown", pages=events.nearest_pages(choice.considered)).events
    warning = notice_alone(asked, lang, "related").events if choice.outcome == "related" else ()
    return (*warning, *events_of(asked, lang, choice.reply))


def _replies(asked: Inquiry, lang: str, choices: Iterable[Choice]) -> tuple[Event, ...]:
    return tuple(event for choice in choices for event in _chosen(asked, lang, choice))


def without_model(asked: Inquiry, reading: Reading, grounds: Grounds) -> Closing:
    lang = reading.lang
    if grounds.route == "refusal":
        return notice_alone(asked, lang, "refused", f"refused-{grounds.kind}", kind=grounds.kind)
    rest = without_model(asked, reading, Grounds(grounds.state)).events if grounds.rest_refused else ()
    return Closing(grounds.outcome, (*_replies(asked, lang, grounds.choices), *rest))


def close(asked: Inquiry, reading: Reading, grounds: Grounds, written: Written | None) -> Closing:
    """With nothing `written` where a model was wanted, the cap left no room."""
    lang = reading.lang
    if grounds.route == "refusal" or not (written or wants_model(grounds)):
        return without_model(asked, reading, grounds)
    outcome = written.outcome if written else "over-budget"
    if written and reading.requirements:  # the model's sentences only open the reply, which stands without them
        return without_model(asked, reading, grounds)
    rest = _replies(asked, lang, (choice for choice in grounds.choices if choice.fixed and grounds.choices[1:]))
    if written and outcome == "unknown":
        unknown = notice_alone(asked, lang, outcome, pages=events.nearest_pages(grounds.considered)).events
        return Closing(outcome, (*(() if written.noted else unknown), *rest))
    # "Stopped here" points at the words above it.
    silent = outcome in ("answered", "related") or (outcome == "stopped" and not (written and written.places))
    notices = () if silent else notice_alone(asked, lang, outcome).events
    if written and written.cited:
        return Closing(outcome, (*notices, *rest))
    instead = without_model(asked, reading, quoted(asked, reading, grounds))
    return Closing(instead.outcome if outcome == "answered" else outcome, (*notices, *instead.events))
