"""One turn, from question to last event. docs/layers.md walks through it."""

import asyncio
import logging
from collections.abc import Sequence

from asgiref.sync import async_to_sync
from django.conf import settings
from django.db import DatabaseError

from assistant.answers.closing import Closing, close, notice_alone
from assistant.answers.generated import write
from assistant.answers.paid_call import reserve
from assistant.evidence.gather import gather
from assistant.llm.client import close_client
from assistant.questions import Reading, read
from assistant.sources import Exchange
from assistant.turn import events, log, thread_pools
from assistant.turn.events import Send
from assistant.turn.inquiry import Inquiry
from assistant.turn.site_state import site_state
from assistant.turn.trace import Trace

logger = logging.getLogger(__name__)


def understand(asked: Inquiry) -> Reading:
    """Layer 1: the question's language, what it asks for, and whether to refuse it."""
    return read(asked.question, asked.page_lang, asked.history, asked.site.context, classify=settings.LOCAL_MODELS)


async def _layers(asked: Inquiry, trace: Trace, send: Send) -> Closing:
    """A refusal has no passages, and without passages no model is called."""
    reading = trace.record(await thread_pools.reading(understand, asked))  # 1. Refuse
    grounds = trace.record(await thread_pools.retrieval(gather, asked, reading))  # 2. Gather evidence
    call = trace.record(await reserve(asked, reading, grounds))  # 3. Reserve the cost, and prompt
    written = trace.record(await write(asked, reading.lang, grounds, call, send)) if call else None  # 4. Gate
    return await close(asked, reading.lang, grounds, written)  # 5. Speak only in fixed words and quotations


async def _closing(asked: Inquiry, trace: Trace, send: Send) -> Closing:
    if not asked.site.enabled:
        return notice_alone(asked, asked.page_lang, "unavailable", "switched-off")
    try:
        return await _layers(asked, trace, send)
    except Exception as error:  # the reply has begun, so a status code can no longer say it
        logger.error("A turn failed: %s", error, exc_info=not isinstance(error, DatabaseError))
        trace.failure = type(error).__name__
        return notice_alone(asked, trace.lang, "unavailable")


async def run_turn(trace: Trace, deliver: Send = lambda event: None) -> None:
    """Deliver each event as it is ready, and `done` last. Cancelling it closes the model's stream and still logs."""

    def send(event: events.Event) -> None:
        trace.events.append(event)
        deliver(event)

    try:
        closing = await _closing(trace.inquiry(), trace, send)
        trace.outcome = closing.outcome
        for event in closing.events:
            send(event)
    except asyncio.CancelledError:
        trace.abandoned = True
        raise
    finally:
        trace.finish()
        if trace.channel:
            await asyncio.shield(log.log(trace))
    send(events.done(trace.outcome, trace.conversation, str(trace.id)) | {"route": trace.route, "kind": trace.kind})


def ask(question: str, lang: str, history: Sequence[Exchange] = (), page: str = "") -> Trace:
    """One turn, run as the site runs it. It is charged, but neither rate-limited nor logged."""

    async def whole_turn(trace: Trace) -> None:
        try:
            await run_turn(trace)
        finally:
            await close_client()

    trace = Trace(question, lang, site_state(), tuple(history), page=page)
    with thread_pools.waiting_caller():
        async_to_sync(whole_turn, force_new_loop=True)(trace)
    return trace
