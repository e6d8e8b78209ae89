"""Reading a visitor's question and finding its evidence. Those who open with the same question share that work.

Each still has a turn of their own, with its limits, its conversation, its outbox and its row in the log.
"""

import asyncio
import threading
import time
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace

from django.conf import settings

from assistant.answering.grounds import Grounds, quoted
from assistant.answering.understanding import understand
from assistant.questions import Reading
from assistant.turn import thread_pools
from assistant.turn.events import Event
from assistant.turn.inquiry import Inquiry
from assistant.writing.briefing import MAY_FOLLOW, Briefing, brief
from assistant.writing.closing import Closing, without_model
from assistant.writing.generated import Written
from assistant.writing.paid_call import wants_model
from content.vectors.pending import pending_count
from records.revision_cache import per_revision

MOST_KEPT = 200  # questions
KEPT_SECONDS = 600  # the revision does not tell when a local model that failed is back
_lock = threading.RLock()


@dataclass(frozen=True)
class Found:
    reading: Reading
    grounds: Grounds
    closing: Closing | None  # the whole reply, unless a chat model is to write
    briefing: Briefing | None = None  # for that model
    until: float = 0  # how long it may serve others, on the monotonic clock
    suggested: bool = False  # the site itself offers this question


@dataclass(eq=False)
class Job:
    asked: Inquiry
    future: Future[Found]
    wanted_by: int = 0  # turns that have not been abandoned
    answer: tuple[Written, tuple[Event, ...]] | None = None  # a chat model's, where that is kept too

    def serves(self, asked: Inquiry) -> bool:
        """A job that is still running is assumed to serve, and `finished_for` checks that."""
        if not self.future.done():
            return not self.asked.abandoned.is_set()
        if self.future.cancelled() or self.future.exception():
            return False
        return time.monotonic() < self.future.result().until and self._fits_page(asked)

    def _fits_page(self, asked: Inquiry) -> bool:
        found = self.future.result()
        follows = any(query.follows for queries in found.reading.questions for query in queries)
        follows |= found.grounds.reconsidered
        return asked.page == self.asked.page or not (
            follows or (found.briefing and found.grounds.following >= MAY_FOLLOW)
        )

    def keep(self, written: Written, sent: Sequence[Event]) -> None:
        """A whole answer to a suggested question is kept. Any other question gets a new try from the model."""
        if self.future.result().suggested and written.outcome == "answered" and not written.doubts:
            self.answer = written, tuple(sent)

    async def finished_for(self, asked: Inquiry) -> "Job":
        """Itself, unless the question turns out to be about the page of whoever asked first."""
        try:
            await asyncio.shield(asyncio.wrap_future(self.future))
        except asyncio.CancelledError:
            with _lock:
                self.wanted_by -= 1
                if not self.wanted_by:
                    self.future.cancel()
                    self.asked.abandoned.set()
            raise
        return self if self._fits_page(asked) else await _own_job(asked).finished_for(asked)


@dataclass
class _Shared:
    jobs: OrderedDict[tuple[str, str], Job] = field(default_factory=OrderedDict)  # by question and language
    embedded: bool = False  # every passage has its vector, which comes a moment after the revision


@per_revision()
def _shared(at: Hashable) -> _Shared:
    return _Shared()


def _lasts(grounds: Grounds, embedded: bool) -> bool:
    """A search that lacked vectors, its passages' or its own, may do better a moment later."""
    searches = [choice.retrieval for choice in grounds.choices if choice.retrieval]
    return all(embedded and search.signals and search.signals.cosine is not None for search in searches)


def _find(asked: Inquiry) -> Found:
    reading, grounds = understand(asked, quoting=not settings.CHAT_MODEL)
    if not wants_model(grounds):
        return Found(reading, grounds, without_model(asked, reading, grounds))
    if briefing := brief(asked, reading, grounds):
        return Found(reading, grounds, None, briefing)
    grounds = quoted(asked, reading, grounds)
    return Found(reading, grounds, without_model(asked, reading, grounds))


def _find_for_all(asked: Inquiry) -> Found:
    shared = _shared(asked.site.revision)
    shared.embedded = embedded = shared.embedded or not pending_count()
    found = _find(asked)
    suggested = not (found.closing or asked.history) and asked.question in asked.site.suggested(asked.page_lang)
    return replace(
        found, until=time.monotonic() + KEPT_SECONDS if _lasts(found.grounds, embedded) else 0, suggested=suggested
    )


def _own_job(asked: Inquiry) -> Job:
    asked = replace(asked, abandoned=threading.Event())  # the work goes on while anyone wants it
    return Job(asked, thread_pools.visitors.submit(_find_for_all, asked), wanted_by=1)


def shared_job(asked: Inquiry) -> Job | None:
    """Somebody else's that this question can use, at no cost. A follow-up never has one."""
    with _lock:
        job = None if asked.history else _shared(asked.site.revision).jobs.get((asked.question, asked.page_lang))
        return job if job and job.serves(asked) else None


def begin(asked: Inquiry) -> Job:
    """It counts as load from now on."""
    if asked.history:
        return _own_job(asked)
    with _lock:
        if job := shared_job(asked):
            job.wanted_by += 1
        jobs, key = _shared(asked.site.revision).jobs, (asked.question, asked.page_lang)
        jobs[key] = job or _own_job(asked)
        jobs.move_to_end(key)
        if len(jobs) > MOST_KEPT:
            jobs.popitem(last=False)
        return jobs[key]


async def groundwork(asked: Inquiry, job: Job | None) -> tuple[Job | None, Found]:
    """A visitor's job joins the queue anew if the site has changed. A command or the admin has none."""
    if not job:
        return None, await thread_pools.retrieval(_find, asked)
    job = await (job if job.asked.site.revision == asked.site.revision else begin(asked)).finished_for(asked)
    return job, job.future.result()
