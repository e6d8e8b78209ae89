"""One turn, from question to last event. docs/layers.md walks through it."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace

from asgiref.sync import async_to_sync
from django.db import DatabaseError

from assistant.llm.client import close_client
from assistant.sources import Exchange
from assistant.turn import events, log, thread_pools
from assistant.turn.events import Send
from assistant.turn.groundwork import Found, Job, groundwork
from assistant.turn.inquiry import Inquiry
from assistant.turn.outbox import Outbox
from assistant.turn.site_state import site_state
from assistant.turn.trace import Trace
from assistant.writing.briefing import Briefing
from assistant.writing.closing import Closing, close, notice_alone
from assistant.writing.generated import Written, write
from assistant.writing.judge import Judge
from assistant.writing.next_questions import next_questions
from assistant.writing.paid_call import reserve

logger = logging.getLogger(__name__)
MOST_ATTEMPTS = 4  # at one reply, while the site keeps changing under it


async def _written(
    asked: Inquiry, found: Found, briefing: Briefing, job: Job | None, outbox: Outbox, trace: Trace
) -> Written | None:
    """None if the cap leaves no room. A model's answer to a suggested question serves everyone."""
    outbox.vouch_for(found.reading, found.grounds, briefing.evidence)
    if job and job.answer:
        trace.record(briefing)
        return outbox.repeat(*job.answer)
    if not (call := await reserve(briefing.prompt)):
        return None
    trace.record(briefing)
    trace.record(call)
    judge = trace.record(Judge(asked.site.owner(found.reading.lang)))
    written = await write(asked, found.reading, found.grounds, briefing, call, judge, outbox.offer)
    if job:
        job.keep(written, outbox.sent)
    return written


async def _layers(asked: Inquiry, job: Job | None, outbox: Outbox, trace: Trace) -> Closing | None:
    """The reply from the site as it now stands. If that changes meanwhile, the layers run again; a model never does."""
    written: Written | None = None
    for _ in range(MOST_ATTEMPTS):
        asked = replace(asked, site=outbox.site)
        if not asked.site.enabled:
            return notice_alone(asked, asked.page_lang, "unavailable", "switched-off")

        # 1. Read the message, or refuse it. 2. Choose a reply, and the sources that it rests on.
        job, found = await groundwork(asked, job)
        reading, grounds = trace.record(found.reading), trace.record(found.grounds)

        # 3. Reserve the cost, and brief the model. 4. Send each of its sentences that passes the gate and the judge.
        overtaken = found.briefing and not written and await outbox.overtaken()
        if found.briefing and not (written or overtaken):
            written = trace.record(await _written(asked, found, found.briefing, job, outbox, trace))

        # 5. Say all else in fixed words and quotations.
        closing = None if written else found.closing
        if not (closing or overtaken):
            closing = await thread_pools.retrieval(close, asked, reading, grounds, written)
        if not (overtaken or await outbox.overtaken()):
            return closing

        trace.gathered = trace.briefing = None  # the owner may have taken any of it back
        if written and await outbox.taken_back():
            written = trace.record(written.retracted())
    return None


async def run_turn(trace: Trace, deliver: Send = lambda event: None, job: Job | None = None) -> None:
    """Deliver each event as it is ready, and `done` last. Cancelling it closes the model's stream and still logs.

    `job` is a visitor's place in the queue, which they have held since they were admitted.
    """
    asked = trace.inquiry()
    outbox = Outbox(asked, deliver, trace.events, held_back=trace.channel in ("lab", "page"))
    try:
        try:
            closing = await _layers(asked, job, outbox, trace)
            trace.fault = "" if closing else events.RETRACTED
        except Exception as error:  # the reply has begun, so a status code can no longer say it
            logger.error("A turn failed: %s", error, exc_info=not isinstance(error, DatabaseError))
            closing, trace.fault = None, type(error).__name__
        asked = replace(asked, site=outbox.site)
        for event in trace.record(closing or notice_alone(asked, trace.lang, "unavailable")).events:
            outbox.put(event)
    except asyncio.CancelledError:
        trace.abandoned = True
        asked.abandoned.set()
        raise
    finally:
        trace.finish(outbox.site)
        if trace.channel:
            await asyncio.shield(log.log(trace))
    try:
        offers = await thread_pools.query(next_questions, asked, trace.lang, trace.state, trace.outcome == "answered")
    except DatabaseError:
        offers = []
    done = events.done(trace.outcome, trace.conversation, str(trace.id))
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
