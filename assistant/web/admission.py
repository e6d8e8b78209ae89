"""Whether a visitor's question is taken at all, and the turn's life once it is. The chat and the lab share this."""

import asyncio
import time
from dataclasses import dataclass

from django.http import HttpRequest

from assistant.limits import throttle
from assistant.pipeline import run_turn
from assistant.questions.limits import clean_question
from assistant.turn import groundwork, log, thread_pools
from assistant.turn.events import Send
from assistant.turn.groundwork import Job
from assistant.turn.inquiry import Inquiry
from assistant.turn.site_state import site_state
from assistant.turn.trace import Trace
from config.web.visitor_key import visitor_key
from records.languages import languages
from records.text.dates import format_wait
from records.text.words import storable

MAX_TURNS = 100  # in one conversation
LONGEST_WAIT = 9.5  # seconds of computing that may stand before a question
BUSY_SECONDS = 5
SETTLING_SECONDS = 3  # the longest that a follow-up waits for the turn before it to be logged
POLL_SECONDS = 0.03


@dataclass(frozen=True)
class Rejection:
    status: int
    code: str
    detail: str
    retry_after: int = 0


@dataclass(frozen=True)
class Admitted:
    trace: Trace
    job: Job | None  # its place in the queue; None while the assistant is off


def _place(trace: Trace) -> str:
    """A turn holds its place until it is logged, so the places also tell which conversations have a turn under way."""
    return f"{trace.conversation}:{trace.id}"


async def _still_under_way(conversation: str) -> bool:
    """After Stop, the next question can overtake the stopped turn on its way to the log, even in another process."""
    deadline = time.monotonic() + SETTLING_SECONDS
    while any(place.startswith(f"{conversation}:") for place in await asyncio.to_thread(throttle.places_taken)):
        if time.monotonic() > deadline:
            return True
        await asyncio.sleep(POLL_SECONDS)
    return False


def _wait_for(asked: Inquiry) -> float:
    """Only computing counts. An answer that waits on a chat model is in no pool."""
    checks = thread_pools.checking.load.seconds()
    if not (job := groundwork.shared_job(asked)):
        return thread_pools.visitors.load.seconds() + checks
    return 0 if job.answer else checks


def _admit(
    visitor: str, question: str, lang: str, conversation: str, under_way: bool, channel: str, page: str
) -> Admitted | Rejection:
    trace = Trace(question, lang, site := site_state(), channel=channel, page=storable(page))
    # An id that the site does not know, or no longer keeps, is never adopted: it may be guessable.
    if conversation and ((earlier := log.history(storable(conversation))) or under_way):
        trace.conversation, trace.history = storable(conversation), earlier
    busy = Rejection(429, "busy", site.wording("busy", lang), BUSY_SECONDS)
    if site.enabled and _wait_for(trace.inquiry()) > LONGEST_WAIT:  # first, so that it uses up none of their questions
        return busy
    if wait := throttle.seconds_to_wait(visitor):
        wording = site.wording("rate-limited", lang).replace("{when}", format_wait(wait, lang))
        return Rejection(429, "rate-limited", wording, wait)
    if trace.history and log.turns_of(trace.conversation).count() >= MAX_TURNS:
        return Rejection(409, "conversation-full", site.wording("conversation-full", lang))
    if not throttle.take_place(_place(trace)):
        return busy
    return Admitted(trace, groundwork.begin(trace.inquiry()) if site.enabled else None)


async def admit(
    request: HttpRequest, question: str, lang: str, conversation: str = "", channel: str = "chat", page: str = ""
) -> Admitted | Rejection:
    """Apply every limit. Pass an admitted turn to `answer`. Raises DatabaseError when PostgreSQL is down."""
    if lang not in languages():
        return Rejection(422, "invalid", f"lang must be one of {', '.join(languages())}.")
    try:
        question = clean_question(question)
    except ValueError as error:
        return Rejection(422, "invalid", str(error))
    under_way = bool(conversation) and await _still_under_way(conversation)
    return await thread_pools.query(
        _admit, visitor_key(request), question, lang, conversation, under_way, channel, page
    )


async def _keep_place(place: str) -> None:
    while True:
        await asyncio.sleep(throttle.PLACE_SECONDS / 3)
        await asyncio.to_thread(throttle.keep_place, place)


async def answer(admitted: Admitted, deliver: Send = lambda event: None) -> Trace:
    trace = admitted.trace
    keeping = asyncio.create_task(_keep_place(_place(trace)))
    try:
        await run_turn(trace, deliver, admitted.job)
    finally:
        keeping.cancel()
        asyncio.get_running_loop().run_in_executor(None, throttle.leave_place, _place(trace))
    return trace
