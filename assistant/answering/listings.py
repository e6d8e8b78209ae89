"""Lists and counts of records, narrowed by kind, subject, exclusion, period or order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from assistant.answering.candidates import Candidate, Scene
from assistant.answering.catalogue import Entry, kinds_of
from assistant.answering.concordance import BODY, CARD, NAME
from assistant.answering.lengths import length, months, overlaps
from assistant.answering.replies import MOST_LISTED, Fact, Quotation, Reply, dates, fact, lead_in, opening, quotation
from assistant.answering.subjects import best_lines, match
from assistant.questions.periods import Period
from assistant.questions.query import Query, Subject, items
from records.languages import language
from records.models import OCCUPATIONS, Kind
from records.text.dates import format_period, local_digits

_ALSO_RECENT = 2  # records that follow the latest one
_GROUPS = (Kind.SKILL, Kind.INTEREST)
TOPIC_OF = {
    "work": "career",
    "education": "education",
    "publication": "research",
    "article": "writing",
    "project": "projects",
    "case-study": "projects",
    "client": "projects",
    "service": "services",
    "skill": "skills",
    "language": "languages",
}
_COUNTED_AS = {"work": ("facts", "jobs"), "education": ("facts", "degrees"), "client": ("records", "project")}


def _period(period: Period, lang: str) -> str:
    whole_years = (period.first.month, period.first.day) == (1, 1)
    first, last = (str(day.year) if whole_years else day.isoformat() for day in (period.first, period.last))
    written = format_period(first, last, False, lang)
    return language(lang).phrase("facts", f"period_{period.bound}").format(period=written) if period.bound else written


def asks_for_the_present(query: Query) -> bool:
    working = query.kind in ("", Kind.WORK) or (query.kind == Kind.PROJECT and query.order == "current")
    return working and query.order in ("current", "latest") and not query.period


def in_order(entries: Sequence[Entry], query: Query, scene: Scene) -> list[Entry]:
    """The one that the query's order means comes first. A page is as new as its publication, and a job as its start."""
    dated = sorted((e for e in entries if e.began), key=lambda entry: entry.record.date or entry.began, reverse=True)
    if query.order == "longest":
        return sorted(dated, key=lambda entry: -months([entry.record], scene.asked.today))
    if query.order != "first" and (current := [entry for entry in dated if entry.record.current]):
        return sorted(current, key=lambda entry: entry.kind != Kind.WORK)
    return dated[::-1] if query.order == "first" else dated


def _kinds(query: Query) -> Sequence[str]:
    """With a period or "now" and no kind, the question is what the owner was doing then."""
    if (query.order == "current" and asks_for_the_present(query)) or (query.period and not query.kind):
        return OCCUPATIONS
    return kinds_of(query.kind or (Kind.WORK if query.order or query.excluded else ""))


def _without_excluded(entries: list[Entry], query: Query, scene: Scene) -> tuple[list[Entry], list[Subject]]:
    """Also the exclusions that fit no record. A group of skills is not left out for one of its keywords."""
    unmatched = []
    for subject in query.excluded:
        found = match(scene.index, [subject], query.lang, set(entries).__contains__)
        nearest = min((line.place for line in found.lines), default=BODY)
        lines = [line for line in found.lines if line.place <= max(nearest, NAME if subject.named else CARD)]
        dropped = {line.entry for line in lines if line.entry.kind != Kind.SKILL or line.written == line.text.title}
        entries = [entry for entry in entries if entry not in dropped]
        unmatched += [subject] * (not found.lines)
    return entries, unmatched


def _reply(query: Query, shown: dict[Entry, Quotation], scene: Scene) -> Reply | None:
    lang, kinds, lost = query.lang, _kinds(query), scene.records.lost
    # A count or "the latest" must be true of the whole site, and the words that were taken out may hold the subject.
    complete = (lost.words if query.subjects else lost.records).isdisjoint(kinds)
    topic = "current" if asks_for_the_present(query) else TOPIC_OF.get(query.kind, query.kind) or "period"
    listed = list(shown)[: None if query.kind == Kind.WORK else MOST_LISTED]
    said: list[Fact] = []
    # One record may be a whole group of skills, and its keywords may be skills or only remarks on one.
    grouped = any(entry.kind in _GROUPS and entry.having("tags", lang) for entry in shown)
    if query.operation == "count" and complete and query.kind and not grouped:
        label = language(lang).phrase(*_COUNTED_AS.get(query.kind, ("records", query.kind)))
        label += f" ({_period(query.period, lang)})" if query.period else ""
        key, number = "count_on" if query.subjects else "count", local_digits(str(len(shown)), lang)
        said, topic = [fact(key, lang, listed[:MOST_LISTED], kind=label, count=number)], "count"
    elif query.order and (ordered := in_order(list(shown), query, scene)):
        best, present = ordered[0], topic == "current"
        listed = (
            ordered
            if present and best.record.current
            else ordered[: 1 + _ALSO_RECENT * (query.order == "latest" and not present)]
        )
        written = length([best.record], scene.asked.today, lang)
        if query.order == "longest" and not written:
            return None
        key = "latest" if query.order == "current" else query.order
        values = {"title": best.title(lang), "period": dates(best, lang), "length": written}
        said = [fact(key, lang, [best], **values)] if complete and not (best.record.current and key == "latest") else []
        return Reply(topic, (*said, *(shown[entry] for entry in listed)), about_first=not present)
    elif query.period:
        said, topic = [fact("period", lang, listed, period=_period(query.period, lang))], "period"
    elif query.wanted:
        said = [lead_in("bears_on", lang, listed)]
    cut = topic != "count" and len(listed) < len(shown)
    more = [fact("more", lang, listed, count=local_digits(str(len(listed)), lang))] if cut else []
    return Reply(topic, (*said, *(shown[entry] for entry in listed), *more))


def listings(query: Query, scene: Scene) -> Iterator[Candidate]:
    """The records on the query's subjects. If none is, all of the kind, with the subjects left over."""
    lang, today = query.lang, scene.asked.today
    if query.follows:
        query = replace(query, kind=query.kind or scene.state.kind)
    entries = scene.records.of(_kinds(query), lang)
    entries = [entry for entry in entries if not query.period or overlaps(entry.record, query.period, today)]
    entries, left_over = _without_excluded(sorted(entries, key=lambda entry: entry.kind != Kind.WORK), query, scene)
    shown = {entry: opening(entry, lang) for entry in entries}
    each = [match(scene.index, item, lang, shown.__contains__) for item in items(query.wanted) if entries]
    signals: dict[str, float] = {"entries": len(entries), "dated": all(entry.began for entry in entries)}
    if lines := [line for found in each for line in found.lines]:
        # A page that only touches on the subject is not about it, if others are.
        about = {line.entry for line in lines if line.place < BODY}
        best = [line for line in best_lines(lines, lang) if not about or line.entry in about]
        further = [line for line in best if not about or (line.place == CARD and not line.entry.record.is_document)]
        shown = {line.entry: quotation(line) if line in further else shown[line.entry] for line in best}
        signals |= next(found for found in each if found.lines).signals
    left_over += [subject for found in each for subject in found.left_over]
    if shown and (reply := _reply(query if lines else replace(query, subjects=query.excluded), shown, scene)):
        yield Candidate("records", query, reply, signals, tuple(left_over))
