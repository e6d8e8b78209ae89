"""Reading a visitor's question and finding its evidence. Those who open with the same question share that work.

Each still has a turn of their own, with its limits, its conversation, its outbox and its row in the log.
"""

import asyncio
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import lru_cache

from assistant.answers.generated import Written
from assistant.evidence.gather import Grounds, reads_page
from assistant.questions import Reading
from assistant.turn import thread_pools
from assistant.turn.events import Event
from assistant.turn.inquiry import Inquiry
from content.vectors.pending import pending_count

MOST_KEPT = 200  # questions
KEPT_SECONDS = 600  # the revision does not tell when a local model that failed is back
Work = Callable[[Inquiry], tuple[Reading, Grounds]]
_lock = threading.RLock()


@dataclass(frozen=True)
class Found:
    reading: Reading
    grounds: Grounds
    until: float  # how long it may serve others, on the monotonic clock


@dataclass(eq=False)
class Job:
    asked: Inquiry
    work: Work
    future: Future[Found]
    wanted_by: int = 0  # turns that have not been abandoned
    answer: tuple[Written, tuple[Event, ...]] | None = None  # a chat model's, where that is kept too

    def serves(self, asked: Inquiry) -> bool:
        """Until it is done, one cannot tell that it will not."""
        if not self.future.done():
            return True
        if self.future.cancelled() or self.future.exception():
            return False
        return time.monotonic() < self.future.result().until and self._fits_page(asked)

    def _fits_page(self, asked: Inquiry) -> bool:
        return asked.page == self.asked.page or not reads_page(self.future.result().reading)

    async def finished_for(self, asked: Inquiry) -> "Job":
        """Itself, unless the question turns out to be about the page of whoever asked first."""
        try:
            await asyncio.shield(asyncio.wrap_future(self.future))
        except asyncio.CancelledError:
            with _lock:
                self.wanted_by -= 1
                if not self.wanted_by:
                    self.future.cancel()
            raise
        return self if self._fits_page(asked) else await _own_job(asked, self.work).finished_for(asked)


@dataclass
class _Shared:
    jobs: OrderedDict[tuple[str, str], Job] = field(default_factory=OrderedDict)  # by question and language
    embedded: bool = False  # every passage has its vector, which comes a moment after the revision


@lru_cache(maxsize=2)  # a turn may still bring the revision before
def _shared(at: Hashable) -> _Shared:
    return _Shared()


def _lasts(grounds: Grounds, embedded: bool) -> bool:
    """A search that lacked vectors, its passages' or its own, may do better a moment later."""
    if search := grounds.retrieval:
        return embedded and search.signals is not None and search.signals.cosine is not None
    return all(_lasts(part, embedded) for part in grounds.parts)


def _find(asked: Inquiry, work: Work) -> Found:
    shared = _shared(asked.site.revision)
    shared.embedded = embedded = shared.embedded or not pending_count()
    reading, grounds = work(asked)
    return Found(reading, grounds, time.monotonic() + KEPT_SECONDS if _lasts(grounds, embedded) else 0)


def _own_job(asked: Inquiry, work: Work) -> Job:
    return Job(asked, work, thread_pools.visitors.submit(_find, asked, work), wanted_by=1)


def shared_job(asked: Inquiry) -> Job | None:
    """Somebody else's that this question can use, at no cost. A follow-up never has one."""
    with _lock:
        job = None if asked.history else _shared(asked.site.revision).jobs.get((asked.question, asked.page_lang))
        return job if job and job.serves(asked) else None


def begin(asked: Inquiry, work: Work) -> Job:
    """It counts as load from now on."""
    if asked.history:
        return _own_job(asked, work)
    with _lock:
        if job := shared_job(asked):
            job.wanted_by += 1
        jobs, key = _shared(asked.site.revision).jobs, (asked.question, asked.page_lang)
        jobs[key] = job or _own_job(asked, work)
        jobs.move_to_end(key)
        if len(jobs) > MOST_KEPT:
            jobs.popitem(last=False)
        return jobs[key]
