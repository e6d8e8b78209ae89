"""A record of what each layer of a turn returned, for the log, the console, the lab and `evaluate`."""

import secrets
import time
import uuid
from dataclasses import asdict, dataclass, field
from decimal import Decimal
from typing import Any, TypeVar

from assistant.answers.generated import Written
from assistant.answers.paid_call import PaidCall
from assistant.evidence.gather import Grounds
from assistant.evidence.passages import Passage
from assistant.evidence.retrieval import Retrieval
from assistant.gate import Blocked, Doubted, Verdict
from assistant.llm.prompt import Prompt
from assistant.questions import Reading
from assistant.sources import Exchange, Source
from assistant.turn.events import Event, Outcome
from assistant.turn.groundwork import Job
from assistant.turn.inquiry import Inquiry
from assistant.turn.site_state import SiteState

Result = TypeVar("Result", bound=Reading | Grounds | PaidCall | Written | None)


def new_conversation() -> str:
    return secrets.token_hex(16)


@dataclass
class Trace:
    question: str
    lang: str  # the page's at first, and the answer's once the question is read
    site: SiteState
    history: tuple[Exchange, ...] = ()
    conversation: str = field(default_factory=new_conversation)
    channel: str = ""  # "chat" or "lab"; a turn with none is not logged
    id: uuid.UUID = field(default_factory=uuid.uuid4)
    began: float = field(default_factory=time.monotonic)

    reading: Reading | None = None
    route: str = ""  # "refusal", "records" or "search"; empty when the assistant is off
    kind: str | None = None
    retrieval: Retrieval | None = None
    passages: tuple[Passage, ...] = ()  # what the answer may rest on
    prompt: Prompt | None = None
    verdicts: list[tuple[str, Verdict]] = field(default_factory=list)  # any may be withheld: never show a visitor
    failure: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    cost: Decimal = Decimal(0)
    events: list[Event] = field(default_factory=list)
    outcome: Outcome = "truncated"  # until the turn reaches an end
    abandoned: bool = False
    seconds: float = 0.0
    call: PaidCall | None = None
    page: str = ""
    written: Written | None = None
    gathered: Grounds | None = None
    job: Job | None = None  # a visitor's place in the queue for the first two layers

    def inquiry(self) -> Inquiry:
        return Inquiry(self.question, self.lang, self.site, self.history, self.began, self.page)

    def record(self, result: Result) -> Result:
        """Note what a layer returned, and hand it back."""
        match result:
            case Reading():
                self.reading, self.lang = result, result.lang
            case Grounds():
                self.gathered = result
                self.route, self.kind = result.route, result.kind
                self.passages, self.retrieval = result.passages, result.retrieval
            case PaidCall():
                self.call, self.prompt = result, result.prompt
            case Written():
                self.written = result
                self.verdicts, self.failure = list(result.verdicts), result.failure
        return result

    def finish(self) -> None:
        """Note what the turn took, however it ended."""
        self.seconds = time.monotonic() - self.began
        if self.call:
            (self.input_tokens, self.output_tokens), self.cost = self.call.generation.usage(), self.call.cost

    @property
    def grounds(self) -> Grounds:
        return Grounds(self.route, self.kind, self.passages, self.retrieval)

    @property
    def focus(self) -> tuple[int, ...]:
        """The ids of the records that a follow-up would be about: those that a model cited, or else those found."""
        by_address = {source.url: source.record for source in self.sources}
        cited = [by_address.get(one["url"]) for event in self.events for one in event.get("citations", [])]
        if self.written and any(cited):
            return tuple(dict.fromkeys(filter(None, cited)))
        return self.gathered.focus if self.gathered else ()

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.grounds.sources

    @property
    def considered(self) -> tuple[Source, ...]:
        return self.grounds.considered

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
