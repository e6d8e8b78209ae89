"""Layers 3 to 5: reserve the cost, prompt the model, and let through only the sentences that pass the gate."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing

from django.conf import settings

from assistant.answers.stale_sources import retracted
from assistant.gate import Blocked, Passed, SentenceStream, Verdict, check
from assistant.limits import budget
from assistant.llm import Generation
from assistant.llm.prompt import Prompt, build_prompt
from assistant.turn import events, thread_pools
from assistant.turn.trace import Trace

Send = Callable[[events.Event], None]


class _Gatekeeper:
    """Checks a sentence while the splitter still waits to be sure that it has ended."""

    def __init__(self, trace: Trace, send: Send) -> None:
        self._trace, self._send = trace, send
        self._sources, self._rules = trace.sources, trace.site.rules(trace.lang)
        self._ahead: tuple[str, asyncio.Future[Verdict]] | None = None

    def look_ahead(self, sentence: str) -> asyncio.Future[Verdict]:
        if not self._ahead or self._ahead[0] != sentence:
            self.close()
            self._ahead = (
                sentence,
                asyncio.ensure_future(thread_pools.checking(check, sentence, self._sources, self._rules)),
            )
        return self._ahead[1]

    async def release(self, sentences: list[str]) -> events.Outcome | None:
        """Send those that pass. Returns the turn's outcome at the first that does not."""
        for sentence in sentences:
            verdict = await self.look_ahead(sentence)
            self._trace.verdicts.append((sentence, verdict))
            if not isinstance(verdict, Passed):
                return "stopped" if isinstance(verdict, Blocked) else "unknown"
            if await retracted(self._trace):
                self._trace.failure = "a source was changed while the answer was being written"
                return "truncated"
            if verdict.text:
                supports = [
                    (self._trace.passages[cited.source], (cited.start, cited.end)) for cited in verdict.supports
                ]
                self._send(events.sentence(verdict.text, self._trace.lang, supports))
        return None

    def close(self) -> None:
        if self._ahead:
            self._ahead[1].cancel()


def _prompt(trace: Trace) -> Prompt:
    follows = trace.reading and trace.reading.follow_up and trace.history and not trace.history[-1].refused
    return build_prompt(
        trace.question,
        trace.lang,
        trace.sources,
        trace.site.owner(trace.lang),
        listing=trace.route == "records",
        earlier=trace.history[-1].question if follows else "",
        item=(trace.reading and trace.reading.item) or "",
    )


async def _gated(trace: Trace, generation: Generation, gate: _Gatekeeper) -> events.Outcome:
    splitter = SentenceStream(trace.lang)
    async with aclosing(generation.text()) as pieces:
        async for piece in pieces:
            if ended := await gate.release(splitter.feed(piece)):
                return ended
            if candidate := splitter.candidate():
                gate.look_ahead(candidate)
    trace.failure = generation.failure
    if ended := await gate.release(splitter.finish(complete=not generation.failure)):
        return ended
    if generation.failure:
        return "truncated" if generation.wrote or generation.ending == "cut-off" else "unavailable"
    return "answered" if trace.has_cited else "unknown"


async def _paid(trace: Trace, prompt: Prompt, reservation: budget.Reservation, send: Send) -> events.Outcome:
    generation, gate = Generation(prompt), _Gatekeeper(trace, send)
    try:
        return await _gated(trace, generation, gate)
    finally:
        gate.close()
        trace.input_tokens, trace.output_tokens = generation.usage()
        trace.cost = budget.chat_cost(trace.input_tokens, trace.output_tokens)
        await asyncio.shield(thread_pools.query(budget.settle, reservation, trace.cost))


async def write_answer(trace: Trace, send: Send) -> events.Outcome:
    prompt = _prompt(trace)
    bound = budget.chat_cost(prompt.size, settings.CHAT_MAX_OUTPUT_TOKENS)
    reserving = asyncio.ensure_future(thread_pools.query(budget.reserve, "chat", bound))
    try:
        reservation = await asyncio.shield(reserving)
    except asyncio.CancelledError:  # the visitor left before anything was sent
        if reservation := await reserving:
            await thread_pools.query(budget.settle, reservation, budget.chat_cost(0, 0))
        raise
    if not reservation:
        return "over-budget"
    trace.prompt = prompt
    return await _paid(trace, prompt, reservation, send)
