"""Where blocking work runs, so that the event loop never waits and no connection is held while an answer streams."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from asgiref.sync import sync_to_async
from django.conf import settings
from django.db import connection

from config.postgres.schema_and_locks import release

T = TypeVar("T")
in_callers_thread = ContextVar("in_callers_thread", default=False)


class Pool:
    """A pool for one kind of work, so that a queue of searches delays neither a ledger write nor a running answer."""

    def __init__(self, name: str, threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix=name)

    def _run(self, work: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        try:
            return work(*arguments)
        finally:
            release()

    async def __call__(self, work: Callable[..., T], *arguments: Any) -> T:
        if in_callers_thread.get():
            return await sync_to_async(work)(*arguments)
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._pool, self._run, work, arguments)


@contextmanager
def waiting_caller() -> Iterator[None]:
    """Around a turn that synchronous code waits for. Only its own thread sees a transaction that it has open."""
    release()
    token = in_callers_thread.set(connection.in_atomic_block)
    try:
        yield
    finally:
        in_callers_thread.reset(token)


query = Pool("query", 4)
reading = Pool("reading", 2)
retrieval = Pool("retrieval", 32 if settings.EMBEDDING_MODEL else 3)  # a hosted embedder is waited for, not computed
checking = Pool("gate", 3)
