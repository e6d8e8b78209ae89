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
from assistant.llm.prompt import Prompt
from assistant.questions import Reading
from assistant.sources import Exchange, Source
from assistant.turn.events import Event, Outcome
from assistant.turn.inquiry import Inquiry
from assistant.turn.site_state import SiteState
from assistant.writing.closing import Closing
from assistant.writing.generated import Written
from assistant.writing.paid_call import PaidCall

Result = TypeVar("Result", bound=Reading | Grounds | PaidCall | Written | Closing | None)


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
    page: str = ""
    id: uuid.UUID = field(default_factory=uuid.uuid4)
    began: float = field(default_factory=time.monotonic)

    reading: Reading | None = None
    gathered: Grounds | None = None
    call: PaidCall | None = None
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
        return self.gathered.passages if self.gathered else ()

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
        by_address = {source.url: source.record for source in self.sources}
        cited = (by_address.get(one["url"]) for event in self.events for one in event.get("citations", []))
        if not (records := tuple(dict.fromkeys(filter(None, cited))) if self.written else ()):
            return state
        same = records[0] in state.focus[:1]
        return replace(
            state,
            focus=records,
            listed=records if records[1:] else state.listed,
            sentence=state.sentence if same else None,
        )

    @property
    def prompt(self) -> Prompt | None:
        return self.call.prompt if self.call else None

    @property
    def input_tokens(self) -> int:
        return self.call.generation.usage()[0] if self.call else 0

    @property
    def output_tokens(self) -> int:
        return self.call.generation.usage()[1] if self.call else 0

    @property
    def cost(self) -> Decimal:
        return self.call.cost if self.call else Decimal(0)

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
