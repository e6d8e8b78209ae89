"""Lists and counts of records, narrowed by kind, subject, period or order."""

from collections.abc import Sequence
from datetime import date

from assistant.lookup.catalogue import Catalogue, Entry
from assistant.lookup.concordance import BODY, CARD, concordance
from assistant.lookup.evidence_for import mentioning, no_mention, quotation
from assistant.lookup.lengths import overlaps
from assistant.lookup.replies import MOST_LISTED, Quotation, Reply, fact, lead_in, opening
from assistant.lookup.subjects import best_lines
from assistant.questions.periods import Period
from assistant.questions.request import Request
from records.languages import language
from records.models import OCCUPATIONS, Kind
from records.text.dates import format_period, local_digits

_ALSO_RECENT = 2  # records that follow the latest one
TOPIC_OF = {
    "work": "career",
    "education": "education",
    "publication": "research",
    "article": "writing",
    "project": "projects",
    "case-study": "projects",
    "service": "services",
    "skill": "skills",
}
KIND_OF = {topic: kind for kind, topic in reversed(TOPIC_OF.items())} | {"current": "work"}
_COUNTED_AS = {"work": ("facts", "jobs"), "education": ("facts", "degrees")}


def kinds_of(kind: str) -> tuple[str, ...]:
    return (Kind.CASE_STUDY, Kind.PROJECT) if kind == Kind.PROJECT else (kind,)


def _period(period: Period, lang: str) -> str:
    whole_years = (period.first.month, period.first.day) == (1, 1)
    first, last = (str(day.year) if whole_years else day.isoformat() for day in (period.first, period.last))
    return format_period(first, last, False, lang)


def _dated(entries: Sequence[Entry]) -> list[Entry]:
    """Newest first. A page is as new as its publication, where a job is as new as its start."""
    return sorted((e for e in entries if e.began), key=lambda entry: entry.record.date or entry.began, reverse=True)


def _during(entries: Sequence[Entry], request: Request, today: date) -> list[Entry]:
    return [entry for entry in entries if not request.period or overlaps(entry.record, request.period, today)]


def _on_subject(request: Request, records: Catalogue, entries: list[Entry], lang: str) -> dict[Entry, Quotation]:
    found = mentioning(request, concordance(records), set(entries).__contains__)
    # A page that only touches on the subject is not about it, if others are.
    about = {line.entry for line in found.lines if line.place < BODY} or found.entries
    lines = [line for line in best_lines(found, lang) if line.entry in about]
    passing = {line.entry for line in lines} - {line.entry for line in found.lines if line.place < BODY}
    further = passing | {line.entry for line in lines if line.place == CARD and not line.entry.record.is_document}
    return {line.entry: quotation(line) if line.entry in further else opening(line.entry, lang) for line in lines}


def _complete(request: Request, records: Catalogue, kinds: Sequence[str]) -> bool:
    """Whether a count or "the latest" would be true of the site. The words that were taken out may hold the subject."""
    return (records.lost.words if request.subjects else records.lost.records).isdisjoint(kinds)


def count(request: Request, records: Catalogue, kind: str, lang: str, today: date) -> Reply | None:
    entries = _during(records.of(kinds_of(kind), lang), request, today)
    if request.subjects:
        entries = list(_on_subject(request, records, entries, lang))
    if not entries:
        return None if request.subjects else no_mention(records, lang)
    if not _complete(request, records, kinds_of(kind)):
        return listing(request, records, kind, lang, today)
    label = language(lang).phrase(*_COUNTED_AS.get(kind, ("records", kind)))
    if request.period:
        label += f" ({_period(request.period, lang)})"
    key, number = "count_on" if request.subjects else "count", local_digits(str(len(entries)), lang)
    shown = (opening(entry, lang) for entry in entries[:MOST_LISTED])
    return Reply("count", (fact(key, lang, entries[:MOST_LISTED], kind=label, count=number), *shown))


def listing(request: Request, records: Catalogue, kind: str, lang: str, today: date) -> Reply | None:
    """With a period and no kind, it lists what the owner was doing then."""
    kinds = OCCUPATIONS if request.period and kind in ("", Kind.WORK) else kinds_of(kind)
    entries = _during(records.of(kinds, lang), request, today)
    entries.sort(key=lambda entry: entry.kind != kind and entry.kind != Kind.WORK)
    topic = TOPIC_OF.get(kind, kind) or "period"
    shown = {entry: opening(entry, lang) for entry in entries[: None if request.order else MOST_LISTED]}
    if request.subjects:
        shown = _on_subject(request, records, entries, lang)
    if not shown:
        return no_mention(records, lang) if request.period and not request.subjects else None
    if request.order and (dated := _dated(list(shown))):
        chosen = dated[-1:] if request.order == "first" else dated[: 1 + _ALSO_RECENT]
        said = fact(request.order, lang, chosen[:1], title=chosen[0].title(lang))
        claim = [said] if _complete(request, records, kinds) else []
        return Reply(topic, (*claim, *(shown[entry] for entry in chosen)))
    listed = list(shown)[:MOST_LISTED]
    quotations = tuple(shown[entry] for entry in listed)
    if request.period:
        return Reply("period", (fact("period", lang, listed, period=_period(request.period, lang)), *quotations))
    return Reply(topic, (lead_in("bears_on", lang, listed), *quotations) if request.subjects else quotations)
