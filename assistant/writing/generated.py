"""Layer 4: run the model, and send on the sentences that pass the gate, or their sources' words in their place."""

import asyncio
from contextlib import aclosing
from dataclasses import dataclass, replace

from assistant.answering.grounds import Grounds
from assistant.evidence.passages import Passage, Span
from assistant.gate import Doubted, Rules, SentenceStream, Support, Verdict, check
from assistant.gate.showing import Showing, Step
from assistant.llm import Generation
from assistant.turn import events, thread_pools
from assistant.turn.events import Event, Offer, Outcome
from assistant.turn.inquiry import Inquiry
from assistant.writing.paid_call import PaidCall
from records.text.mentions import mentions


@dataclass(frozen=True)
class Doubt:
    """For the owner's eyes: `sentence` was withheld, and `reason` may quote it."""

    sentence: str
    check: str
    reason: str
    replaced: list[str]  # the quotations that were sent in its place


@dataclass(frozen=True)
class Written:
    outcome: Outcome
    verdicts: tuple[tuple[str, Verdict], ...]  # any may be on a withheld sentence: never show them to a visitor
    cited: bool  # a cited sentence or a quotation was sent; in an answer that ended early, one that tells something
    failure: str
    doubts: tuple[Doubt, ...] = ()
    noted: bool = False  # the "doesn't say" notice was sent

    def retracted(self) -> "Written":
        return replace(self, outcome="truncated", verdicts=(), cited=False, failure=events.RETRACTED)


def _rules(asked: Inquiry, lang: str) -> Rules:
    """The model may repeat a name from the last question, and the gate must not show whether that one is listed."""
    rules, earlier = asked.site.rules(lang), asked.history[-1].question if asked.history else ""
    return replace(rules, never_say=tuple(phrase for phrase in rules.never_say if not mentions(earlier, [phrase])))


class _Gatekeeper:
    """Checks a sentence while the splitter still waits to be sure that it has ended."""

    def __init__(self, asked: Inquiry, lang: str, grounds: Grounds, send: Offer) -> None:
        self._asked, self._lang, self._grounds, self._send = asked, lang, grounds, send
        self._sources, self._rules = grounds.sources, _rules(asked, lang)
        self._ahead: tuple[str, asyncio.Future[Verdict]] | None = None
        self._verdicts: list[tuple[str, Verdict]] = []
        self._showing = Showing(self._sources)
        self._doubts: list[Doubt] = []
        self._cited = self._told = False
        self._failure = ""

    def _look_ahead(self, sentence: str) -> asyncio.Future[Verdict]:
        if not self._ahead or self._ahead[0] != sentence:
            self._drop_look_ahead()
            checking = thread_pools.checking(check, sentence, self._sources, self._rules, self._asked.question)
            self._ahead = sentence, asyncio.ensure_future(checking)
        return self._ahead[1]

    def _drop_look_ahead(self) -> None:
        if self._ahead:
            self._ahead[1].cancel()

    def _place(self, support: Support) -> tuple[Passage, Span]:
        return self._grounds.passages[support.source], (support.start, support.end)

    def _events(self, step: Step) -> list[Event]:
        notice = events.notice("unknown", self._asked.site.wording("unknown", self._lang), self._lang)
        made = [notice] if step.notice else []
        if step.sentence:
            made.append(events.sentence(step.sentence.text, self._lang, map(self._place, step.sentence.supports)))
        return made + [events.quote(*self._place(support), in_place=True) for support in step.quotes]

    async def _release(self, sentences: list[str]) -> Outcome | None:
        """Send what each one earns. Returns the turn's outcome at the first that ends the answer."""
        for sentence in sentences:
            verdict = await self._look_ahead(sentence)
            self._verdicts.append((sentence, verdict))
            step, replaced = self._showing.take(sentence, verdict), list[str]()
            if isinstance(verdict, Doubted):
                self._doubts.append(Doubt(sentence, verdict.check, verdict.reason, replaced))
            for event in await thread_pools.query(self._events, step):
                if not await self._send(event):
                    self._failure = events.RETRACTED
                    return "truncated"
                self._cited |= bool(event.get("citations"))
                hollow = event["type"] == "sentence" and step.sentence and step.sentence.hollow
                self._told |= bool(event.get("citations")) and not hollow
                replaced += [event["text"]] if event["type"] == "quote" else []
            if step.ending:
                return step.ending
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
        if self._showing.opened_with_caveat or self._showing.owes_notice:
            return "unknown"
        return "answered" if self._cited else "stopped" if self._doubts else "unknown"

    async def watch(self, generation: Generation) -> Written:
        try:
            outcome = await self._outcome(generation)
        finally:
            self._drop_look_ahead()
        cited = self._cited if outcome == "answered" else self._told
        return Written(outcome, tuple(self._verdicts), cited, self._failure, tuple(self._doubts), self._showing.noted)


async def write(asked: Inquiry, lang: str, grounds: Grounds, call: PaidCall, send: Offer) -> Written:
    """However it ends, the call is settled."""
    try:
        return await _Gatekeeper(asked, lang, grounds, send).watch(call.generation)
    finally:
        await call.settle()
