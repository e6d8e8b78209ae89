"""Layer 4: run the model, and send on only the sentences that pass the gate."""

import asyncio
from contextlib import aclosing
from dataclasses import dataclass

from assistant.answers.paid_call import PaidCall
from assistant.evidence.gather import Grounds
from assistant.gate import Blocked, Passed, SentenceStream, Verdict, check
from assistant.llm import Generation
from assistant.turn import events, thread_pools
from assistant.turn.events import Offer, Outcome
from assistant.turn.inquiry import Inquiry


@dataclass(frozen=True)
class Written:
    outcome: Outcome
    verdicts: tuple[tuple[str, Verdict], ...]  # the last may be on a withheld sentence: never show it to a visitor
    cited: bool  # a cited sentence was sent
    failure: str


class _Gatekeeper:
    """Checks a sentence while the splitter still waits to be sure that it has ended."""

    def __init__(self, asked: Inquiry, lang: str, grounds: Grounds, send: Offer) -> None:
        self._asked, self._lang, self._grounds, self._send = asked, lang, grounds, send
        self._sources, self._rules = grounds.sources, asked.site.rules(lang)
        self._ahead: tuple[str, asyncio.Future[Verdict]] | None = None
        self._verdicts: list[tuple[str, Verdict]] = []
        self._cited = False
        self._failure = ""

    def _look_ahead(self, sentence: str) -> asyncio.Future[Verdict]:
        if not self._ahead or self._ahead[0] != sentence:
            self._drop_look_ahead()
            checking = thread_pools.checking(check, sentence, self._sources, self._rules)
            self._ahead = sentence, asyncio.ensure_future(checking)
        return self._ahead[1]

    def _drop_look_ahead(self) -> None:
        if self._ahead:
            self._ahead[1].cancel()

    async def _release(self, sentences: list[str]) -> Outcome | None:
        """Send those that pass. Returns the turn's outcome at the first that does not."""
        for sentence in sentences:
            verdict = await self._look_ahead(sentence)
            self._verdicts.append((sentence, verdict))
            if not isinstance(verdict, Passed):
                return "stopped" if isinstance(verdict, Blocked) else "unknown"
            if verdict.text:
                supports = [(self._grounds.passages[at.source], (at.start, at.end)) for at in verdict.supports]
                if not await self._send(events.sentence(verdict.text, self._lang, supports)):
                    self._failure = events.RETRACTED
                    return "truncated"
                self._cited |= bool(supports)
        return None

    async def _outcome(self, generation: Generation) -> Outcome:
        splitter = SentenceStream(self._lang)
        async with aclosing(generation.text()) as pieces:
            async for piece in pieces:
                if ended := await self._release(splitter.feed(piece)):
                    return ended
                if candidate := splitter.candidate():
                    self._look_ahead(candidate)
        self._failure = generation.failure
        if ended := await self._release(splitter.finish(complete=not generation.failure)):
            return ended
        if generation.failure:
            return "truncated" if generation.wrote or generation.ending == "cut-off" else "unavailable"
        return "answered" if self._cited else "unknown"

    async def watch(self, generation: Generation) -> Written:
        try:
            outcome = await self._outcome(generation)
        finally:
            self._drop_look_ahead()
        return Written(outcome, tuple(self._verdicts), self._cited, self._failure)


async def write(asked: Inquiry, lang: str, grounds: Grounds, call: PaidCall, send: Offer) -> Written:
    """However it ends, the call is settled."""
    try:
        return await _Gatekeeper(asked, lang, grounds, send).watch(call.generation)
    finally:
        await call.settle()
