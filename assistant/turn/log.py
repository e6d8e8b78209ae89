"""The log of turns, which is also each conversation's memory."""

import logging
from collections.abc import Hashable, Iterable
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import cast
from uuid import uuid4

import regex
from django.conf import settings
from django.db import DatabaseError
from django.db.models import QuerySet
from django.utils import timezone

from assistant.answering.explanation import explanation
from assistant.answering.grounds import Choice, Grounds
from assistant.conversation import State
from assistant.models import Turn
from assistant.questions import Reading
from assistant.sources import Exchange
from assistant.turn import thread_pools
from assistant.turn.events import Event
from assistant.turn.inquiry import EARLIER_QUESTIONS
from assistant.turn.reasons import reason
from assistant.turn.trace import Trace
from records.languages import language

logger = logging.getLogger("assistant.turns")  # the name that log filters know
_KEPT_OF_EVENTS = ("type", "text", "lang", "dir", "by", "in_place", "links", "requirement")


def oldest_kept() -> datetime:
    return timezone.now() - timedelta(days=settings.CONVERSATION_DAYS)


def _exchange(turn: Turn) -> Exchange:
    return Exchange(turn.question, turn.shown, State.from_json(turn.state) if turn.state else None)


def turns_of(conversation: str, before: datetime | None = None) -> QuerySet[Turn]:
    turns = Turn.objects.filter(conversation=conversation, created__gte=oldest_kept()).order_by("created")
    return (turns.filter(created__lt=before) if before else turns).only("question", "shown", "state")


def history(conversation: str, before: datetime | None = None, most: int = EARLIER_QUESTIONS) -> tuple[Exchange, ...]:
    """The last exchanges. The state of the very last sums up the rest, whose questions only a chat model is told."""
    return tuple(map(_exchange, turns_of(conversation, before).reverse()[:most]))[::-1]


def remembered(trace: Trace) -> Exchange:
    """What the next turn would know of this one, were it logged."""
    return Exchange(trace.question, _texts(trace, "sentence", "quote"), trace.state)


def _texts(trace: Trace, *types: str) -> str:
    return "\n".join(event["text"] for event in trace.events if event["type"] in types)


def kept(events: Iterable[Event]) -> list[Event]:
    return [{key: event[key] for key in _KEPT_OF_EVENTS if key in event} for event in events]


def edition(revision: Hashable) -> str:
    """The site's revision without its date, so that a new day is no reason to ask the whole inbox again."""
    return str(cast(tuple[object, ...], revision)[:-1])


def refused_by(reading: Reading, grounds: Grounds) -> str:
    if grounds.route != "refusal":
        return ""
    return reading.refused_by or ("classifier" if grounds.kind == reading.suspected else "pattern")


def _standing_alone(half: str, lang: str) -> str:
    """Without the "and" that joined it to the question before."""
    first, *rest = regex.split(r"[\s,،，]+", half, maxsplit=1)
    if rest and first.casefold() == language(lang).phrase("request_words", "joiner").partition("|")[0]:
        half = rest[0]
    return half[:1].upper() + half[1:]


def parts(reading: Reading, grounds: Grounds) -> list[tuple[str, Choice]]:
    """Each question of a message that has several, with what was chosen for it."""
    choices = grounds.choices if grounds.choices[1:] else ()
    return [(_standing_alone(choice.question, reading.lang), choice) for choice in choices]


def _unanswered(trace: Trace) -> list[str]:
    """A chat model may answer a part that the chooser could not. It left one open only if it said so."""
    if not (trace.reading and trace.gathered) or trace.outcome not in ("answered", "related", "unknown"):
        return []
    written = trace.written and trace.written.cited and not trace.written.noted
    each = parts(trace.reading, trace.gathered)
    left = [text for text, choice in each if choice.outcome != "answered" and (choice.fixed or not written)]
    if not left and trace.written and trace.written.noted:  # it does not say which
        return [text for text, choice in each if not choice.fixed]
    return left


def as_row(trace: Trace) -> Turn:
    return Turn(
        id=trace.id,
        conversation=trace.conversation,
        channel=trace.channel,
        lang=trace.lang,
        question=trace.question,
        route=trace.route,
        kind=trace.kind or "",
        outcome=trace.outcome,
        refused_by=refused_by(trace.reading, trace.gathered) if trace.reading and trace.gathered else "",
        unanswered=_unanswered(trace),
        abandoned=trace.abandoned,
        score=trace.retrieval.score if trace.retrieval else None,
        threshold=trace.retrieval.threshold if trace.retrieval else None,
        signals=asdict(trace.retrieval.signals) if trace.retrieval and trace.retrieval.signals else {},
        choices=explanation(trace.gathered, trace.site),
        shown=_texts(trace, "sentence", "quote"),
        notices=_texts(trace, "notice"),
        reply=kept(trace.events),
        page=trace.page,
        tried_at=edition(trace.site.revision),
        state=asdict(trace.state),
        withheld=trace.withheld[0] if trace.withheld else "",
        reason=reason(trace),
        doubts=trace.doubts,
        sources=[vars(source) | {"number": number} for number, source in trace.numbered.items()],
        input_tokens=trace.input_tokens,
        output_tokens=trace.output_tokens,
        cost=trace.cost,
        seconds=trace.seconds,
    )


def _store(trace: Trace) -> None:
    turn = as_row(trace)
    if trace.history and trace.gathered and trace.gathered.follows:
        same = Turn.objects.filter(conversation=trace.conversation, question=trace.history[-1].question)
        # It is a follow-up even if that turn was deleted meanwhile.
        turn.earlier = same.order_by("created").values_list("pk", flat=True).last() or uuid4()
    turn.save(force_insert=True)


async def log(trace: Trace) -> None:
    facts = {"turn": trace.id, "route": trace.route, "outcome": trace.outcome, "seconds": round(trace.seconds, 3)}
    logger.info("Turn", extra=facts | {"cost": float(trace.cost)})
    try:
        await thread_pools.query(lambda: _store(trace))
    except DatabaseError as error:
        logger.error("A turn could not be logged: %s", error)
