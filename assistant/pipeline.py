"""One turn, from question to last event. docs/layers.md walks through it."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace

from asgiref.sync import async_to_sync
from django.db import DatabaseError

from assistant.answers.closing import Closing, close, notice_alone
from assistant.answers.generated import write
from assistant.answers.next_questions import next_questions
from assistant.answers.paid_call import reserve, wants_model
from assistant.evidence.gather import Grounds, gather
from assistant.evidence.near_misses import for_quoting
from assistant.llm.client import close_client
from assistant.questions import Reading, read
from assistant.sources import Exchange
from assistant.turn import events, groundwork, log, thread_pools
from assistant.turn.events import Send
from assistant.turn.inquiry import Inquiry
from assistant.turn.outbox import Outbox
from assistant.turn.site_state import site_state
from assistant.turn.trace import Trace

logger = logging.getLogger(__name__)
MOST_ATTEMPTS = 4  # at one reply, while the site keeps changing under it


def understand(asked: Inquiry) -> Reading:
    """Layer 1: the question's language, what it asks for, and whether to refuse it."""
    return read(asked.question, asked.page_lang, asked.history, asked.site.context, asked.classify)


def find(asked: Inquiry, reading: Reading) -> Grounds:
    """Layer 2. Where no chat model will write, it goes on to choose the sentences to quote, and to judge them."""
    grounds = gather(asked, reading)
    return grounds if wants_model(grounds) else for_quoting(grounds, reading.lang)


def read_and_find(asked: Inquiry) -> tuple[Reading, Grounds]:
    reading = understand(asked)  # 1. Refuse
    return reading, find(asked, reading)  # 2. Gather evidence


async def _groundwork(asked: Inquiry, trace: Trace) -> tuple[Reading, Grounds]:
    """A visitor's has been in the queue since it was admitted, and joins it anew if the site has changed."""
    if not trace.job:
        return await thread_pools.retrieval(read_and_find, asked)
    if trace.job.asked.site.revision != asked.site.revision:
        trace.job = groundwork.begin(asked, read_and_find)
    trace.job = await trace.job.finished_for(asked)
    found = trace.job.future.result()
    return found.reading, found.grounds


async def _written(asked: Inquiry, trace: Trace, reading: Reading, grounds: Grounds, outbox: Outbox) -> None:
    """A whole answer to a suggested question is kept. Any other question gets a new try from the model."""
    job = trace.job if trace.channel == "chat" and asked.question in asked.site.suggested(asked.page_lang) else None
    if job and job.answer:
        written, sent = job.answer
        trace.record(written)
        for event in sent:
            outbox.put(event)
    elif call := trace.record(await reserve(asked, reading, grounds)):  # 3. Reserve the cost, and prompt
        written = trace.record(await write(asked, reading.lang, grounds, call, outbox.offer))  # 4. Gate
        if job and written.outcome == "answered" and not written.doubts:
            job.answer = written, tuple(trace.events)


async def _layers(asked: Inquiry, trace: Trace, outbox: Outbox) -> Closing | None:
    """A refusal has no passages, and without passages no model is called. None means: begin again."""
    if not asked.site.enabled:
        return notice_alone(asked, asked.page_lang, "unavailable", "switched-off")
    reading, grounds = await _groundwork(asked, trace)
    trace.record(reading)
    trace.record(grounds)
    if wants_model(grounds) and not trace.written:
        if await outbox.overtaken():
            return None
        await _written(asked, trace, reading, grounds, outbox)
    if wants_model(grounds) and not (trace.written and (trace.written.cited or trace.written.outcome == "unknown")):
        grounds = await thread_pools.retrieval(for_quoting, grounds, reading.lang, False)  # quotations stand in
    return await close(asked, reading.lang, grounds, trace.written)  # 5. Speak only in fixed words and quotations


async def _closing(asked: Inquiry, trace: Trace, outbox: Outbox) -> Closing:
    """From the site as it now stands. If it changes meanwhile the layers run again, but a model is called only once."""
    try:
        for _ in range(MOST_ATTEMPTS):
            closing = await _layers(replace(asked, site=trace.site), trace, outbox)
            if closing and not await outbox.overtaken():
                return closing
        trace.failure = events.RETRACTED
    except Exception as error:  # the reply has begun, so a status code can no longer say it
        logger.error("A turn failed: %s", error, exc_info=not isinstance(error, DatabaseError))
        trace.failure = type(error).__name__
    return notice_alone(replace(asked, site=trace.site), trace.lang, "unavailable")


async def run_turn(trace: Trace, deliver: Send = lambda event: None) -> None:
    """Deliver each event as it is ready, and `done` last. Cancelling it closes the model's stream and still logs."""
    outbox = Outbox(trace, deliver)
    try:
        closing = await _closing(trace.inquiry(), trace, outbox)
        trace.outcome = closing.outcome
        for event in closing.events:
            outbox.put(event)
    except asyncio.CancelledError:
        trace.abandoned = True
        raise
    finally:
        trace.finish()
        if trace.channel:
            await asyncio.shield(log.log(trace))
    done = events.done(trace.outcome, trace.conversation, str(trace.id))
    onward = trace.gathered.onward if trace.gathered and trace.outcome == "answered" else ()
    offers = next_questions(trace.inquiry(), trace.lang, trace.kind, onward)
    outbox.put(done | {"route": trace.route, "kind": trace.kind, "next": offers})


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
