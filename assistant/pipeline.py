"""One turn, from question to last event."""

import asyncio
import logging
import time
from collections.abc import Sequence
from typing import Any

from asgiref.sync import async_to_sync
from django.conf import settings
from django.db import DatabaseError

from assistant.answers import quoted
from assistant.answers.generated import Send, write_answer
from assistant.answers.stale_sources import retracted
from assistant.evidence.gather import gather
from assistant.llm.client import close_client
from assistant.sources import Exchange
from assistant.turn import events, log, thread_pools
from assistant.turn.events import Outcome
from assistant.turn.site_state import site_state
from assistant.turn.trace import Trace

logger = logging.getLogger(__name__)


async def _layers(trace: Trace, send: Send) -> Outcome:
    def say(outcome: Outcome, wording: str = "", **extra: Any) -> Outcome:
        send(events.notice(outcome, trace.site.wording(wording or outcome, trace.lang), trace.lang, **extra))
        return outcome

    if not trace.site.enabled:
        return say("unavailable", "switched-off")
    await thread_pools.retrieval(gather, trace)
    if trace.route == "refusal":
        lead = {"contact": f"/{trace.lang}/contact/"} if trace.kind == "terms" else {}
        return say("refused", f"refused-{trace.kind}", kind=trace.kind, **lead)
    if not trace.passages:
        outcome: Outcome = "unknown"
    elif settings.CHAT_MODEL:
        outcome = await write_answer(trace, send)
    else:
        outcome = "answered" if quoted.likely_right(trace) else "related"
    if outcome == "unknown":
        return say(outcome, pages=events.nearest_pages(trace.considered))
    if outcome != "answered":
        say(outcome)
    if not trace.has_cited and not (trace.prompt and await retracted(trace)):
        for quotation in quoted.quotations(trace):
            send(quotation)
    return outcome


async def run_turn(trace: Trace, deliver: Send = lambda event: None) -> None:
    """Deliver each event as it is ready, and `done` last. Cancelling it closes the model's stream and still logs."""

    def send(event: events.Event) -> None:
        trace.events.append(event)
        deliver(event)

    try:
        trace.outcome = await _layers(trace, send)
    except asyncio.CancelledError:
        trace.abandoned = True
        raise
    except Exception as error:  # the reply has begun, so a status code can no longer say it
        logger.error("A turn failed: %s", error, exc_info=not isinstance(error, DatabaseError))
        trace.outcome, trace.failure = "unavailable", type(error).__name__
        send(events.notice("unavailable", trace.site.wording("unavailable", trace.lang), trace.lang))
    finally:
        trace.seconds = time.monotonic() - trace.began
        if trace.channel:
            await asyncio.shield(log.log(trace))
    send(events.done(trace.outcome, trace.conversation, str(trace.id)) | {"route": trace.route, "kind": trace.kind})


def ask(question: str, lang: str, history: Sequence[Exchange] = ()) -> Trace:
    """One turn for a command or the admin's console. It is charged, but neither rate-limited nor logged."""

    async def in_this_thread(trace: Trace) -> None:
        token = thread_pools.in_callers_thread.set(True)
        try:
            await run_turn(trace)
        finally:
            thread_pools.in_callers_thread.reset(token)
            await close_client()

    trace = Trace(question, lang, site_state(), tuple(history))
    async_to_sync(in_this_thread, force_new_loop=True)(trace)
    return trace
