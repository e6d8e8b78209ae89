"""A turn's question and what each layer returned, for the log, the console, the lab and `evaluate`."""

import secrets
import time
import uuid
from dataclasses import asdict, dataclass, field, replace
from decimal import Decimal
from typing import Any, TypeVar

from assistant.answering.grounds import Grounds
from assistant.conversation import State
from assistant.evidence.passages import Passage
from assistant.evidence.retrieval import Retrieval
from assistant.gate import Blocked, Doubted, Verdict
from assistant.gate.parsing.claim import cited_numbers
from assistant.llm.prompt import Prompt
from assistant.questions import Reading
from assistant.sources import Exchange, Source
from assistant.turn.events import Event, Outcome
from assistant.turn.inquiry import Inquiry
from assistant.turn.site_state import SiteState
from assistant.writing.briefing import Briefing
from assistant.writing.closing import Closing
from assistant.writing.generated import Written
from assistant.writing.judge import Judge
from assistant.writing.paid_call import PaidCall

Result = TypeVar("Result", bound=Reading | Grounds | Briefing | PaidCall | Judge | Written | Closing | None)


def new_conversation() -> str:
    return secrets.token_hex(16)


@dataclass
class Trace:
    question: str
    lang: str  # the page's at first, and the answer's once the question is read
    site: SiteState
    history: tuple[Exchange, ...] = ()
    conversation: str = field(default_factory=new_conversation)
    channel: str = ""  # "chat", "page" or "lab"; a turn with none is not logged
    page: str = ""
    id: uuid.UUID = field(default_factory=uuid.uuid4)
    began: float = field(default_factory=time.monotonic)

    reading: Reading | None = None
    gathered: Grounds | None = None
    briefing: Briefing | None = None
    call: PaidCall | None = None
    judge: Judge | None = None
    written: Written | None = None
    events: list[Event] = field(default_factory=list)
    outcome: Outcome = "truncated"  # until the turn reaches an end
    fault: str = ""  # of the site's own, where `written` has the model's
    abandoned: bool = False
    seconds: float = 0.0

    def inquiry(self) -> Inquiry:
        return Inquiry(self.question, self.lang, self.site, self.history, self.began, self.page)

    def record(self, result: Result) -> Result:
        """Note what a layer returned, and hand it back."""
        match result:
            case Reading():
                self.reading, self.lang = result, result.lang
            case Grounds():
                self.gathered = result
            case Briefing():
                self.briefing = result
            case Judge():
                self.judge = result
            case PaidCall():
                self.call = result
            case Written():
                self.written = result
            case Closing():
                self.outcome = result.outcome
        return result

    def finish(self, site: SiteState) -> None:
        self.site, self.seconds = site, time.monotonic() - self.began

    @property
    def route(self) -> str:
        """ "refusal", "records" or "search"; empty when the assistant is off."""
        return self.gathered.route if self.gathered else ""

    @property
    def kind(self) -> str | None:
        return self.gathered.kind if self.gathered else None

    @property
    def retrieval(self) -> Retrieval | None:
        return self.gathered.retrieval if self.gathered else None

    @property
    def passages(self) -> tuple[Passage, ...]:
        """What the answer may rest on."""
        return self.briefing.passages if self.briefing else self.gathered.passages if self.gathered else ()

    @property
    def telling(self) -> dict[int, Passage]:
        """Of all that a model was given, the evidence and whatever it cited. Each has the number that it had there."""
        numbers = {number for sentence, _ in self.verdicts for number in cited_numbers(sentence)}
        cited = [passage for passage, _ in self.written.places] if self.written else []
        wanted = {*cited, *(self.briefing.evidence if self.briefing else self.passages)}
        return {at: one for at, one in enumerate(self.passages, 1) if at in numbers or one in wanted}

    @property
    def numbered(self) -> dict[int, Source]:
        """For the owner: those sources, or else what search came nearest with."""
        return {at: one.source for at, one in self.telling.items()} or dict(enumerate(self.considered, 1))

    @property
    def sources(self) -> tuple[Source, ...]:
        return tuple(passage.source for passage in self.passages)

    @property
    def considered(self) -> tuple[Source, ...]:
        return self.gathered.considered if self.gathered else ()

    @property
    def state(self) -> State:
        """For the next turn. After a model's answer, that is about the records that it cited."""
        last = self.history[-1].state if self.history else None
        state = self.gathered.state if self.gathered else last or State()
        places = self.written.places if self.written else ()
        sources = [one.source for passage, span in places for one, _ in passage.rests_on or [(passage, span)]]
        if not (records := tuple(dict.fromkeys(source.record for source in sources if source.record))):
            return state
        first, (start, _) = places[0]
        return replace(
            state,
            focus=records,
            listed=records if records[1:] else state.listed,
            sentence=first.source.offset + start if first.source.part == "body" else None,
        )

    @property
    def prompt(self) -> Prompt | None:
        return self.briefing.prompt if self.briefing and self.call else None

    @property
    def _calls(self) -> list[PaidCall]:
        return [*filter(None, [self.call]), *(self.judge.calls if self.judge else ())]

    @property
    def input_tokens(self) -> int:
        return sum(call.generation.usage()[0] for call in self._calls)

    @property
    def output_tokens(self) -> int:
        return sum(call.generation.usage()[1] for call in self._calls)

    @property
    def cost(self) -> Decimal:
        return sum((call.cost for call in self._calls), Decimal(0))

    @property
    def failure(self) -> str:
        return self.fault or (self.written.failure if self.written else "")

    @property
    def verdicts(self) -> list[tuple[str, Verdict]]:
        """Any may be on a withheld sentence: never show them to a visitor."""
        return list(self.written.verdicts) if self.written else []

    @property
    def withheld(self) -> tuple[str, Blocked] | None:
        """The sentence that ended the answer."""
        blocked = ((text, verdict) for text, verdict in self.verdicts if isinstance(verdict, Blocked))
        return next(((text, verdict) for text, verdict in blocked if not isinstance(verdict, Doubted)), None)

    @property
    def doubts(self) -> list[dict[str, Any]]:
        return [asdict(doubt) for doubt in self.written.doubts] if self.written else []

    def result(self) -> dict[str, Any]:
        """A line of `ask --batch`, without its id."""
        return {
            "route": self.route or None,
            "kind": self.kind,
            "outcome": self.outcome,
            "score": self.retrieval.score if self.retrieval else None,
            "passages": [{"doc": source.doc, "lang": source.lang, "text": source.text} for source in self.considered],
            "events": self.events,
        }
