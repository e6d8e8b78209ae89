"""The log of turns, which is also each conversation's memory."""

import logging
from dataclasses import asdict
from datetime import datetime, timedelta
from uuid import uuid4

from django.conf import settings
from django.db import DatabaseError
from django.utils import timezone

from assistant.evidence.retrieval import Retrieval
from assistant.models import Turn
from assistant.sources import Exchange
from assistant.turn import thread_pools
from assistant.turn.reasons import reason
from assistant.turn.trace import Trace

logger = logging.getLogger("assistant.turns")  # the name that log filters know
_KEPT_OF_EVENTS = ("type", "text", "lang", "dir", "by", "in_place", "links")


def oldest_kept() -> datetime:
    return timezone.now() - timedelta(days=settings.CONVERSATION_DAYS)


def _exchange(turn: Turn) -> Exchange:
    return Exchange(turn.question, turn.shown, tuple(turn.items), turn.outcome == "refused", tuple(turn.records))


def history(conversation: str, before: datetime | None = None) -> tuple[Exchange, ...]:
    turns = Turn.objects.filter(conversation=conversation, created__gte=oldest_kept()).order_by("created")
    return tuple(map(_exchange, (turns.filter(created__lt=before) if before else turns).defer("sources", "reply")))


def remembered(trace: Trace) -> Exchange:
    """What the next turn would know of this one, were it logged."""
    return _exchange(as_row(trace))


def _signals(retrieval: Retrieval | None) -> dict[str, float | None]:
    signals = asdict(retrieval.signals) if retrieval and retrieval.signals else {}
    if retrieval and (answer := retrieval.answer):
        signals |= {"entailment": answer.entailment, "answer_score": answer.score}
        signals["answer_threshold"] = retrieval.answer_threshold
    return signals


def as_row(trace: Trace) -> Turn:
    def texts(*types: str) -> str:
        return "\n".join(event["text"] for event in trace.events if event["type"] in types)

    cited = {cited["url"]: cited["title"] for event in trace.events for cited in event.get("citations", [])}
    return Turn(
        id=trace.id,
        conversation=trace.conversation,
        channel=trace.channel,
        lang=trace.lang,
        question=trace.question,
        route=trace.route,
        kind=trace.kind or "",
        outcome=trace.outcome,
        abandoned=trace.abandoned,
        score=trace.retrieval.score if trace.retrieval else None,
        threshold=trace.retrieval.threshold if trace.retrieval else None,
        signals=_signals(trace.retrieval),
        shown=texts("sentence", "quote"),
        notices=texts("notice"),
        reply=[{key: event[key] for key in _KEPT_OF_EVENTS if key in event} for event in trace.events],
        page=trace.page,
        tried_at=str(trace.site.revision),
        items=list(cited.values()),
        records=list(trace.focus),
        withheld=trace.withheld[0] if trace.withheld else "",
        reason=reason(trace),
        doubts=trace.doubts,
        sources=[vars(source) for source in trace.sources or trace.considered],
        input_tokens=trace.input_tokens,
        output_tokens=trace.output_tokens,
        cost=trace.cost,
        seconds=trace.seconds,
    )


def _store(trace: Trace) -> None:
    turn = as_row(trace)
    if trace.history and trace.reading and trace.reading.follow_up:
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
