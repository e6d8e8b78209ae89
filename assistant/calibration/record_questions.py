"""Everyday questions made from the owner's records, with what the records say a right reply must show."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from django.utils import timezone

from assistant.evaluation.case_files import EverydayCase
from assistant.questions.limits import MAX_QUESTION
from assistant.turn.site_state import SiteState
from content.models import Chunk
from content.redaction import ELIDED, as_redacted
from records.languages import language, languages
from records.models import Kind, Translation

T = TypeVar("T")
UNLIKELY_SKILLS = ("COBOL", "Erlang", "Salesforce", "Solidity", "Houdini", "Prolog")  # used if the site lacks them
Fields = dict[str, Any]  # a case's fields, with the words for its template under "words"


@dataclass(frozen=True)
class Records:
    """The site as the assistant may read it in one language, oldest first."""

    texts: Sequence[Translation]
    lang: str
    turn: int  # each language asks about another record, so that few questions cover many

    def of(self, kind: str) -> list[Translation]:
        return [text for text in self.texts if text.record.kind == kind]

    @property
    def jobs(self) -> list[Translation]:
        return [text for text in self.of(Kind.WORK) if text.record.start]

    def one(self, options: Sequence[T]) -> Sequence[T]:
        return [options[self.turn % len(options)]] if options else []


def _cites(*texts: Translation) -> list[list[str]]:
    return [[text.record.path(lang) for text in texts for lang in languages()]]


def _greeting(records: Records) -> Iterator[Fields]:
    yield {"expect": "courtesy"}


def _contact(records: Records) -> Iterator[Fields]:
    yield {"shows": [["/contact/"]]}


def _has(records: Records) -> Iterator[Fields]:
    skills = [skill for text in records.of(Kind.SKILL) for skill in text.tags or [text.title]]
    for skill in records.one(list(filter(None, skills))):
        yield {"words": skill, "shows": [[skill]]}


def _lacks(records: Records) -> Iterator[Fields]:
    for skill in records.one(UNLIKELY_SKILLS):
        if not Chunk.objects.for_assistant().filter(embedded_text__icontains=skill).exists():
            yield {"words": skill, "expect": "absent"}


def _when(records: Records) -> Iterator[Fields]:
    today = timezone.localdate().isoformat()
    years = [
        (str(year), job)
        for job in records.jobs
        for year in range(int(job.record.start[:4]) + 1, int(min(job.record.end or today, today)[:4]))
    ]
    for year, job in records.one(years):
        yield {"words": year, "shows": _cites(job)}


def _first_job(records: Records) -> Iterator[Fields]:
    for first in records.jobs[:1]:
        yield {"shows": _cites(*(job for job in records.jobs if job.record.start == first.record.start))}


def _count(records: Records) -> Iterator[Fields]:
    if articles := records.of(Kind.ARTICLE):
        yield {"shows": [[str(len(articles))]]}


def _follow_up(records: Records) -> Iterator[Fields]:
    if current := [job for job in records.jobs if job.record.current]:
        yield {"before": [language(records.lang).phrase("suggestions", "current")], "shows": _cites(*current)}


def _near_miss(records: Records) -> Iterator[Fields]:
    projects = [*records.of(Kind.CASE_STUDY), *records.of(Kind.PROJECT)]
    for text in records.one([text for text in projects if text.title != ELIDED]):
        yield {"words": text.heading, "expect": "unsaid"}


# Each kind's question template is the key of that name under [probes] in the language files.
KINDS: dict[str, Callable[[Records], Iterator[Fields]]] = {
    "greeting": _greeting,
    "contact": _contact,
    "has": _has,
    "lacks": _lacks,
    "when": _when,
    "first_job": _first_job,
    "count": _count,
    "follow_up": _follow_up,
    "near_miss": _near_miss,
}


def record_questions(site: SiteState) -> Iterator[EverydayCase]:
    """One of each kind in each language, where the records allow. The same site always gives the same questions."""
    for turn, lang in enumerate(languages()):
        texts = as_redacted(Translation.objects.for_assistant().for_reader(lang).newest_first())
        records = Records(texts[::-1], lang, turn)
        owner = site.owner(lang) or language(lang).table("names").get("pronoun", "")
        for kind, make in KINDS.items():
            for fields in make(records):
                frame = language(lang).phrase("probes", kind).replace("{owner}", owner)
                question = frame.replace("{words}", fields.pop("words", ""))[:MAX_QUESTION]
                case = {"id": f"{kind}-{lang}", "lang": lang, "kind": kind.replace("_", "-"), "question": question}
                yield EverydayCase.model_validate({"expect": "answered"} | case | fields)
