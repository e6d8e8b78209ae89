"""Where blocking work runs, so that the event loop never waits and no connection is held while an answer streams."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any, TypeVar

from asgiref.sync import sync_to_async
from django.conf import settings

from config.postgres.schema_and_locks import release

T = TypeVar("T")
# Set by a synchronous caller, whose own thread, connection and transaction then serve every step.
in_callers_thread = ContextVar("in_callers_thread", default=False)


class Lane:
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


query = Lane("query", 4)
retrieval = Lane("retrieval", 32 if settings.EMBEDDING_MODEL else 3)  # a hosted embedder is waited for, not computed
checking = Lane("gate", 3)
