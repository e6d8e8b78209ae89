"""How long visitors wait while PostgreSQL hangs. tests/faults checks what they are told."""

import os
import signal
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.figures import Figure, ms
from benchmarks.running_site import Stack, family, running
from tests.web import wait_for

PATHS = ["/healthz", "/en/cv/", "/en/no-such-page/", "/sitemap.xml"] * 4
QUESTIONS = ["What is her work history?"] * 12
MOST_SECONDS = 40


@contextmanager
def _postgres_hung(stack: Stack) -> Iterator[None]:
    server = int(Path(stack.environment["VOUCHFOLIO_HOME"], "postgres", "postmaster.pid").read_text().split()[0])

    def signal_all(sent: signal.Signals) -> None:
        os.kill(server, sent)  # first, so that it starts no more children
        for pid in family(server):
            with suppress(ProcessLookupError):
                os.kill(pid, sent)

    try:
        signal_all(signal.SIGSTOP)
        yield
    finally:
        signal_all(signal.SIGCONT)


def outage() -> Iterator[Figure]:
    with running("demo") as stack:
        with _postgres_hung(stack), ThreadPoolExecutor(len(PATHS) + len(QUESTIONS)) as visitors:
            pages, turns = visitors.map(stack.request, PATHS), visitors.map(stack.ask, QUESTIONS)
            replies = [(status == 503, seconds) for status, seconds in pages]
            replies += [(turn.outcome == "unavailable", turn.seconds) for turn in turns]
        began = time.monotonic()
        wait_for(lambda: stack.request("/healthz")[0] == 200)
        recovery = time.monotonic() - began
    if not all(told for told, _ in replies):
        raise RuntimeError("A visitor was not told of the outage")
    slowest = max(seconds for _, seconds in replies)
    measure = f"The slowest of {len(replies)} replies while PostgreSQL hangs"
    yield Figure(measure, ms(slowest), "", f"{MOST_SECONDS} s", slowest < MOST_SECONDS)
    yield Figure("Afterwards, until the site is healthy", ms(recovery))
