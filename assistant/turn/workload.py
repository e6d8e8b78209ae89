"""How long the work that waits in a thread pool will take, by how long such work has just taken."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Set by hand:
PAST_JOBS = 100
DEAR = 0.9  # the quantile of past jobs that a rush is taken to consist of, until it has shown otherwise
DEAR_WEIGHT = 3  # that guess counts as much as so many jobs of the rush
RUSH_JOBS = 32  # only the latest count, since a rush may change its questions


class Workload:
    """A rush lasts from the first job until the pool is empty again.

    Times are by the clock, so a slow machine, a crowd on the pages and another process all make the estimate longer.
    """

    def __init__(self, threads: int, first_guess: float = 0, clock: Callable[[], float] = time.monotonic) -> None:
        self._threads, self._clock = threads, clock
        self._past = deque([first_guess], maxlen=PAST_JOBS)
        self._rush: deque[float] = deque(maxlen=RUSH_JOBS)
        self._unfinished = self._running = 0
        self._moved = clock()  # when the rush began, or a job of it last ended
        self._lock = threading.Lock()

    def joined(self) -> None:
        with self._lock:
            if not self._unfinished:
                self._rush.clear()
                self._moved = self._clock()
            self._unfinished += 1

    def left(self) -> None:
        """Whether it ran or was cancelled."""
        with self._lock:
            self._unfinished -= 1

    @contextmanager
    def running(self) -> Iterator[None]:
        with self._lock:
            self._running += 1
            began, beside = self._clock(), self._running
        try:
            yield
        finally:
            with self._lock:
                self._moved = self._clock()
                share = (self._moved - began) / max(beside, self._running)  # of time that jobs spent side by side
                self._running -= 1
                self._past.append(share)
                self._rush.append(share)

    def seconds(self) -> float:
        """Until a job that joined now would start."""
        with self._lock:
            if self._unfinished < self._threads:
                return 0
            dear = sorted(self._past)[int(DEAR * (len(self._past) - 1))]
            each = (DEAR_WEIGHT * dear + sum(self._rush)) / (DEAR_WEIGHT + len(self._rush))
            # Jobs that have stalled have no time yet, and may take as long again.
            return self._unfinished * each + self._clock() - self._moved
