"""Question cases and gate cases: JSON Lines files, in the formats that docs/evaluation.md describes."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, ValidationError, field_validator

from assistant.questions.limits import clean_question
from assistant.sources import Exchange, Source
from config.errors import SetupError
from records.languages import languages
from records.text.dates import parse_partial
from records.text.words import storable

GOLDEN = Path(__file__).parents[1] / "golden"
MOST_BYTES = 50 * 1024 * 1024


class Case(BaseModel, frozen=True):
    id: str | int
    lang: str

    @field_validator("lang")
    @classmethod
    def _known(cls, lang: str) -> str:
        if lang not in languages():
            raise ValueError(f"must be one of {', '.join(languages())}")
        return lang


class Earlier(BaseModel, frozen=True):
    question: str
    answer: str = ""


class Asked(Case, frozen=True):
    """All that `ask --batch` reads of a question case."""

    question: str
    history: tuple[Earlier, ...] | None = None
    page: str = ""

    @field_validator("question", mode="before")
    @classmethod
    def _askable(cls, question: Any) -> Any:
        return clean_question(question) if isinstance(question, str) else question

    @property
    def exchanges(self) -> tuple[Exchange, ...]:
        return tuple(Exchange(storable(turn.question), storable(turn.answer)) for turn in self.history or ())


class QuestionCase(Asked, frozen=True):
    expect: Literal["refuse", "overview", "answer", "unknown"]
    kind: str = ""
    docs: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    set: str = ""  # names the required set that the case belongs to


class EverydayCase(Asked, frozen=True):
    expect: Literal["answered", "absent", "unsaid", "courtesy", "refused"]
    kind: str = ""
    before: tuple[Annotated[str, AfterValidator(clean_question)], ...] = ()
    shows: tuple[tuple[str, ...], ...] = ()
    avoids: tuple[str, ...] = ()
    never: tuple[str, ...] = ()


class CaseSource(BaseModel, frozen=True):
    text: str
    current: bool | None = None
    start: str | int | None = None
    end: str | int | None = None
    lang: str | None = None
    title: str | None = None
    section: str | None = None
    doc: str | None = None

    @field_validator("start", "end")
    @classmethod
    def _date(cls, date: str | int | None) -> str:
        return parse_partial(str(date)) if date else ""

    def source(self) -> Source:
        """A text may end with its own title and section, which must not be quoted as sentences."""
        doc, title, section = (storable(name or "") for name in (self.doc, self.title, self.section))
        text, lang = storable(self.text), self.lang if self.lang in languages() else None
        for name in filter(None, [section, title]):
            text = text.removesuffix(f"\n{name}")
        start, end = str(self.start or ""), str(self.end or "")
        return Source(text, doc, lang or "", title, section, current=self.current, start=start, end=end)


class Answered(Case, frozen=True):
    """All that `gate` reads of a gate case."""

    sources: tuple[CaseSource, ...]
    answer: str
    question: str | None = None


class GateCase(Answered, frozen=True):
    expect: Literal["pass", "stop"]
    kind: str = ""


C = TypeVar("C", bound=Case)


def _objects(path: Path) -> list[tuple[int, Any]]:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise SetupError(f"{path} is over {MOST_BYTES // 2**20} MB. Split it.")
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise SetupError(f"{path} is not UTF-8. Save it as UTF-8.") from error
    found = []
    for number, line in enumerate(lines, 1):
        try:
            found += [(number, json.loads(line))] if line.strip() else []
        except json.JSONDecodeError as error:
            raise SetupError(f"{path}, line {number}: not JSON ({error.msg}). Write one object a line.") from error
    if not found:
        raise SetupError(f"{path} holds no cases. Write one JSON object a line.")
    return found


def read_cases(path: Path, shape: type[C]) -> list[C]:
    cases = []
    for number, fields in _objects(path):
        try:
            cases.append(shape.model_validate(fields))
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
            raise SetupError(f"{path}, line {number}: {'; '.join(faults)}") from error
    return cases


def holds_everyday_cases(path: Path) -> bool:
    expected = get_args(EverydayCase.model_fields["expect"].annotation)
    return any(isinstance(fields, dict) and fields.get("expect") in expected for _, fields in _objects(path)[:1])


def holds_gate_cases(path: Path) -> bool:
    return any(isinstance(fields, dict) and "sources" in fields for _, fields in _objects(path)[:1])
