"""How much work a call does. A count is the same on a busy machine; `python -m benchmarks` measures the seconds."""

import signal
import sys
from contextlib import contextmanager

HUNG_SECONDS = 30  # of this process's own processor time, for what takes under one


def steps(work, *arguments):
    """The lines of Python that the call runs, with its calls and returns. A regular expression's search is one step."""
    count = 0

    def counting(frame, event, argument):
        nonlocal count
        count += 1
        return counting

    earlier = sys.gettrace()
    sys.settrace(counting)
    try:
        work(*arguments)
    finally:
        sys.settrace(earlier)
    return count


def is_linear(work, size):
    """Whether `work(4 * size)` takes under five times the steps of `work(size)`. A square would take sixteen."""
    work(size // 2)  # compiles the patterns, and fills the caches
    return steps(work, 4 * size) < 5 * steps(work, size)


@contextmanager
def never_hanging():
    """Steps cannot see inside a regular expression, so give it a text on which backtracking would not end in time."""

    def stop(number, frame):
        raise TimeoutError(f"still running after {HUNG_SECONDS} s of processor time")

    earlier = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, HUNG_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)
