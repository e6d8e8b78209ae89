"""A model's sentences with their verdicts, in order. Each is checked and judged while the next is being written."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import Any

from assistant.gate import Blocked, Doubted, Rules, SentenceStream, Verdict
from assistant.gate.attribution import attributed
from assistant.llm import Generation
from assistant.sources import Source
from assistant.turn import thread_pools
from assistant.writing.judge import Judge

JUDGED_AT_ONCE = 3


class VerdictStream:
    def __init__(self, sources: Sequence[Source], rules: Rules, question: str, judge: Judge) -> None:
        self._sources, self._rules, self._question, self._judge = sources, rules, question, judge
        self._ahead: tuple[str, asyncio.Future[Verdict]] | None = None
        self._queue = asyncio.Queue[tuple[str, asyncio.Future[Verdict]] | None]()
        self._tasks: list[asyncio.Future[Any]] = []
        self._judging = asyncio.Semaphore(JUDGED_AT_ONCE)

    def _checking(self, sentence: str) -> asyncio.Future[Verdict]:
        """The gate begins while the splitter still waits to be sure that the sentence has ended."""
        if not self._ahead or self._ahead[0] != sentence:
            if self._ahead:
                self._ahead[1].cancel()
            checking = thread_pools.checking(attributed, sentence, self._sources, self._rules, self._question)
            self._ahead = sentence, asyncio.ensure_future(checking)
            self._tasks.append(self._ahead[1])
        return self._ahead[1]

    async def _reviewed(self, verdict: Verdict) -> Verdict:
        async with self._judging:
            return await self._judge.reviewed(verdict, self._sources)

    async def _goes_on_after(self, sentences: list[str]) -> bool:
        for sentence in sentences:
            verdict = await self._checking(sentence)
            self._tasks.append(asyncio.ensure_future(self._reviewed(verdict)))
            self._queue.put_nowait((sentence, self._tasks[-1]))
            if isinstance(verdict, Blocked) and not isinstance(verdict, Doubted):
                return False
        return True

    async def _read(self, generation: Generation) -> None:
        splitter = SentenceStream(self._rules.lang)
        try:
            async with aclosing(generation.text()) as pieces:
                async for piece in pieces:
                    if not await self._goes_on_after(splitter.feed(piece)):
                        return
                    if candidate := splitter.candidate():
                        self._checking(candidate)
            await self._goes_on_after(splitter.finish(complete=not generation.failure))
        finally:
            self._queue.put_nowait(None)

    async def of(self, generation: Generation) -> AsyncGenerator[tuple[str, Verdict], None]:
        """Closing it closes the model's stream, and settles every call of the judge."""
        reading = asyncio.ensure_future(self._read(generation))
        self._tasks.append(reading)
        try:
            while pending := await self._queue.get():
                yield pending[0], await pending[1]
            await reading
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
