"""Layer 4: run the model, and send on the sentences that pass the gate, or their sources' words in their place."""

from contextlib import aclosing
from dataclasses import dataclass, replace

from assistant.answering.grounds import Grounds, quoted
from assistant.answering.replies import FACT, Quotation
from assistant.evidence.passages import Passage, Span
from assistant.gate import Doubted, Rules, Support, Verdict
from assistant.gate.showing import Showing, Step
from assistant.llm import Generation
from assistant.questions import Reading
from assistant.turn import events, thread_pools
from assistant.turn.events import Event, Offer, Outcome
from assistant.turn.inquiry import EARLIER_QUESTIONS, Inquiry
from assistant.writing.briefing import Briefing
from assistant.writing.judge import Judge
from assistant.writing.paid_call import PaidCall
from assistant.writing.quoting import quote_event
from assistant.writing.verdict_stream import VerdictStream
from assistant.writing.worded_notice import worded_notice
from records.text.mentions import mentions

Place = tuple[Passage, Span]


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
    places: tuple[Place, ...] = ()  # what was cited, in order

    def retracted(self) -> "Written":
        return replace(self, outcome="truncated", verdicts=(), cited=False, failure=events.RETRACTED, places=())


def _rules(asked: Inquiry, lang: str) -> Rules:
    """The model may repeat a name from an earlier question, and the gate must not show whether that one is listed."""
    rules, earlier = asked.site.rules(lang), "\n".join(one.question for one in asked.history[-EARLIER_QUESTIONS:])
    return replace(rules, never_say=tuple(phrase for phrase in rules.never_say if not mentions(earlier, [phrase])))


class _Gatekeeper:
    """The first sentence is the answer. If that is doubted, what follows waits until some of it is known to answer."""

    def __init__(self, asked: Inquiry, reading: Reading, grounds: Grounds, briefing: Briefing, send: Offer) -> None:
        self._asked, self._reading, self._grounds, self._briefing, self._send = asked, reading, grounds, briefing, send
        self._lang = reading.lang
        self._verdicts: list[tuple[str, Verdict]] = []
        self._showing = Showing(briefing.sources)
        self._doubts: list[Doubt] = []
        self._held: list[tuple[Step, list[str]]] = []  # each with its doubt's list of replacements
        self._quoted: Grounds | None = None  # what quote mode would reply
        self._places: list[Place] = []
        self._told = False
        self._failure = ""

    def _place(self, support: Support) -> Place:
        return self._briefing.passages[support.source], (support.start, support.end)

    def _cites(self, step: Step) -> list[Place]:
        return [*map(self._place, [*(step.sentence.supports if step.sentence else ()), *step.quotes])]

    def _notice(self, code: Outcome) -> Event:
        return worded_notice(self._asked.site, self._lang, code)

    def _replacement(self, line: Quotation) -> Event:
        if line.passage.source.part == FACT:
            return events.sentence(line.passage.source.text, self._lang, [(line.passage, line.span)], by="records")
        return quote_event(line) | {"in_place": True}

    def _events(self, step: Step) -> tuple[list[Event], list[Event]]:
        """What is said, and what stands in for a doubted sentence."""
        made = [self._notice("unknown")] if step.notice else []
        if step.sentence:
            made.append(events.sentence(step.sentence.text, self._lang, map(self._place, step.sentence.supports)))
        lines = [Quotation(*self._place(support)) for support in step.quotes]
        if self._quoted and not self._told:  # one sentence of the answer may be only half of it
            lines = [self._quoted.answer_around(line.passage, line.span) or line for line in lines]
        return made, [*map(self._replacement, dict.fromkeys(lines))]

    async def _sent(self, opening: tuple[Event, ...] = ()) -> bool:
        """Sends what is held. False if the owner has taken its sources back."""
        held, self._held = self._held, []
        for step, replaced in held:
            said, instead = await thread_pools.query(self._events, step)
            for event in (*opening, *said, *instead):
                if not await self._send(event, [passage for passage, _ in self._cites(step)]):
                    self._failure = events.RETRACTED
                    return False
            opening = ()
            replaced += [event["text"] for event in instead]
            self._places += self._cites(step)
            self._told |= bool(step.quotes or (step.sentence and step.sentence.supports and not step.sentence.hollow))
        return True

    async def _must_wait(self, step: Step) -> bool:
        if self._told or self._showing.noted or not (step.quotes or self._held):
            return False
        if not self._quoted:
            self._quoted = await thread_pools.retrieval(quoted, self._asked, self._reading, self._grounds)
        return not any(self._quoted.answer_around(*place) for place in self._cites(step))

    async def _take(self, sentence: str, verdict: Verdict) -> Outcome | None:
        """Sends what it earns. Returns the turn's outcome if it ends the answer."""
        self._verdicts.append((sentence, verdict))
        step, replaced = self._showing.take(sentence, verdict), list[str]()
        if isinstance(verdict, Doubted):
            self._doubts.append(Doubt(sentence, verdict.check, verdict.reason, replaced))
        waits = await self._must_wait(step)
        self._held.append((step, replaced))
        return step.ending if waits or await self._sent() else "truncated"

    async def _outcome(self, generation: Generation, judge: Judge) -> Outcome:
        rules = _rules(self._asked, self._lang)
        stream = VerdictStream(self._briefing.sources, rules, self._asked.question, judge)
        async with aclosing(stream.of(generation)) as verdicts:
            async for sentence, verdict in verdicts:
                if ended := await self._take(sentence, verdict):
                    return ended
        if failure := generation.failure:
            self._failure = failure
            return "truncated" if generation.wrote or generation.ending == "cut-off" else "unavailable"
        if self._held and self._quoted:
            if self._quoted.outcome == "answered":
                return "answered"  # by quote mode's reply, which the closing gives
            return "related" if await self._sent((self._notice("related"),)) else "truncated"
        if self._showing.opened_with_caveat or self._showing.owes_notice:
            return "unknown"
        return "answered" if self._places else "stopped" if self._doubts else "unknown"

    async def watch(self, generation: Generation, judge: Judge) -> Written:
        outcome = await self._outcome(generation, judge)
        cited = bool(self._places) if outcome == "answered" and not self._held else self._told
        verdicts, doubts = tuple(self._verdicts), tuple(self._doubts)
        return Written(outcome, verdicts, cited, self._failure, doubts, self._showing.noted, tuple(self._places))


async def write(
    asked: Inquiry, reading: Reading, grounds: Grounds, briefing: Briefing, call: PaidCall, judge: Judge, send: Offer
) -> Written:
    """However it ends, the call is settled."""
    try:
        return await _Gatekeeper(asked, reading, grounds, briefing, send).watch(call.generation, judge)
    finally:
        await call.settle()
