"""How long the work that waits in a thread pool will take, by what such work has just cost."""

import threading
import time
from collections import deque
from collections.abc import Callable

from content.local_models.runtime import cores

# Set by hand:
GUESS_WEIGHT = 8  # the first guess counts as much as so many jobs
LATEST_JOBS = 32  # only these count, since a rush may change its questions


def _computed() -> float:
    """The seconds that this process's work so far would have taken with every core to itself."""
    return time.process_time() / cores()


class Workload:
    """Jobs are priced in processor time. By the clock, a burst on the pages would make them seem dear after it is over.

    If something else does keep the cores, or jobs stall, the age of the oldest job shows it.
    """

    def __init__(
        self,
        threads: int,
        first_guess: float = 0,
        clock: Callable[[], float] = time.monotonic,
        computed: Callable[[], float] = _computed,
    ) -> None:
        self._threads, self._clock, self._computed = threads, clock, computed
        self._costs = deque([first_guess] * GUESS_WEIGHT, maxlen=LATEST_JOBS)
        self._unfinished: deque[float] = deque()  # when each joined
        self._priced = 0.0  # what had been computed when a job last ended, or the pool stopped being idle
        self._lock = threading.Lock()

    def joined(self) -> None:
        with self._lock:
            if not self._unfinished:
                self._priced = self._computed()
            self._unfinished.append(self._clock())

    def left(self, ran: bool) -> None:
        with self._lock:
            self._unfinished.popleft()
            if ran:
                before, self._priced = self._priced, self._computed()
                self._costs.append(self._priced - before)

    def seconds(self) -> float:
        """Until a job that joined now would start."""
        with self._lock:
            if len(self._unfinished) < self._threads:
                return 0
            each = sum(self._costs) / len(self._costs)
            return max(len(self._unfinished) * each, self._clock() - self._unfinished[0])
