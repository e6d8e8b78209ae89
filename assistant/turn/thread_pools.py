"""Where blocking work runs, so that the event loop never waits and no connection is held while an answer streams."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from asgiref.sync import sync_to_async
from django.conf import settings
from django.db import connection

from assistant.turn.workload import Workload
from config.postgres.schema_and_locks import release

S = TypeVar("S")
T = TypeVar("T")
in_callers_thread = ContextVar("in_callers_thread", default=False)


class Pool:
    """A pool for one kind of work, so that a queue of searches delays neither a ledger write nor a running answer."""

    def __init__(self, name: str, threads: int, first_guess: float = 0) -> None:
        self.load = Workload(threads, first_guess)
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix=name)

    def _run(self, work: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        try:
            return work(*arguments)
        finally:
            release()

    def submit(self, work: Callable[..., T], *arguments: Any) -> Future[T]:
        self.load.joined()
        future = self._pool.submit(self._run, work, arguments)
        future.add_done_callback(lambda ended: self.load.left(ran=not ended.cancelled()))
        return future

    def each(self, work: Callable[[S], T], items: Sequence[S]) -> Iterator[T]:
        """For synchronous code. Only its own thread sees a transaction that it has open."""
        if connection.in_atomic_block:
            return map(work, items)
        return self._pool.map(lambda item: self._run(work, (item,)), items)

    async def __call__(self, work: Callable[..., T], *arguments: Any) -> T:
        if in_callers_thread.get():
            return await sync_to_async(work)(*arguments)
        return await asyncio.wrap_future(self.submit(work, *arguments))


@contextmanager
def waiting_caller() -> Iterator[None]:
    """Around a turn that synchronous code waits for. Only its own thread sees a transaction that it has open."""
    release()
    token = in_callers_thread.set(connection.in_atomic_block)
    try:
        yield
    finally:
        in_callers_thread.reset(token)


SEARCH_SECONDS = 0.15  # what a question is taken to cost until some have been timed
_SEARCHES = 12 if settings.EMBEDDING_MODEL else 3  # at once; a hosted embedder is waited for, not computed

query = Pool("query", 4)
visitors = Pool("question", _SEARCHES, SEARCH_SECONDS)
retrieval = Pool("retrieval", _SEARCHES)  # the same work for commands and the admin, which never wait behind a crowd
checking = Pool("gate", 3)
