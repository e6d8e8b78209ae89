"""One thing about one record: its dates, its neighbours, its client, its tools, or more of it."""

import re
from collections.abc import Sequence
from datetime import date

from assistant.answering.catalogue import Catalogue, Entry
from assistant.answering.concordance import CARD, concordance
from assistant.answering.lengths import length, months
from assistant.answering.replies import MOST_LISTED, Fact, Quotation, Reply, dates, fact, opening, quotation, whole
from assistant.answering.subjects import best_lines, by_words
from assistant.evidence.passages import Passage
from assistant.questions.query import Subject
from assistant.questions.tech_names import ALSO_WORDS, WELL_KNOWN, in_letters
from records.languages import FALLBACK
from records.models import WAITING_KINDS, Kind
from records.text.dates import format_partial
from records.text.numbers import figures
from records.text.patterns import joined, phrases, spaced
from records.text.words import words

_OPENING_PASSAGES = 2  # of a page, shown under its card
_BACKGROUND_PASSAGES = 12  # of a page, given to a chat model
_LONGEST_PAGE = 200  # passages that are looked through
_MOST_SENTENCES = 3
_COINED = re.compile("[A-Za-z]*[a-z][A-Z][A-Za-z]*")
_FIELDS = {"client": "organisation", "role": "subtitle", "place": "location"}


def total(records: Catalogue, lang: str, today: date) -> Reply | None:
    jobs = [job for job in records.of([Kind.WORK], lang) if job.record.start]
    if not (written := length([job.record for job in jobs], today, lang)):
        return None
    start = format_partial(jobs[-1].record.start[:4], lang)
    return Reply("duration", (fact("total", lang, jobs, start=start, length=written),))


def neighbour(intent: str, entries: Sequence[Entry], records: Catalogue, lang: str) -> Reply | None:
    """The record of the same kind before or after these. A job held beside a longer one is no step in a career."""
    jobs = [entry for entry in entries if entry.kind == Kind.WORK]
    if not (anchors := [entry for entry in jobs or entries if entry.began]):
        return None
    anchor = (min if intent == "before" else max)(anchors, key=lambda entry: entry.began)
    kinds = {anchor.kind, Kind.WORK} if anchor.kind == Kind.EDUCATION else {anchor.kind}
    others = [entry for entry in records.of(kinds, lang) if entry.began and entry not in anchors]
    if intent == "before":
        earlier = [entry for entry in others if entry.began < anchor.began]
        found = max(earlier, key=lambda entry: (entry.record.open, entry.record.end or entry.began), default=None)
    else:
        later = [entry for entry in others if entry.began > anchor.began]
        beyond = [
            entry for entry in later if entry.record.open or (entry.record.end or entry.began) > anchor.record.end
        ]
        found = min(beyond or later, key=lambda entry: entry.began, default=None)
    if not found:
        return Reply("neighbour", (fact(f"none_{intent}", lang, [anchor], title=anchor.title(lang)),))
    return Reply("neighbour", (fact(intent, lang, [found], title=found.title(lang)), opening(found, lang)))


def _when(intent: str, entry: Entry, lang: str, today: date) -> list[Fact]:
    record, title, period = entry.record, entry.title(lang), dates(entry, lang)
    if intent == "length" and (written := length([record], today, lang)):
        return [fact("length", lang, [entry], title=title, period=period, length=written)]
    said = [fact("dates", lang, [entry], title=title, period=period)] if period else []
    if record.date and intent == "when":
        day = format_partial(record.date, lang)
        published = entry.kind in (*WAITING_KINDS, Kind.PUBLICATION)
        said.append(fact("published" if published else "dates", lang, [entry], title=title, date=day, period=day))
    return said


def _field(intent: str, entry: Entry, lang: str) -> list[Fact | Quotation]:
    project = entry.kind in (Kind.CASE_STUDY, Kind.PROJECT)
    if intent != "place" and not project:
        return [] if entry.record.is_document else [opening(entry, lang)]
    text = entry.having(_FIELDS[intent], lang)
    if not text:
        return []
    value = getattr(text, _FIELDS[intent])
    return [fact(intent, lang, [entry], title=entry.title(lang), name=value, place=value)]


def _tools(entry: Entry, records: Catalogue, lang: str) -> list[Quotation]:
    """The sentences that name a tool: one of the owner's skills, a well-known one, or a word spelled like LightGBM."""
    index = concordance(records)
    keywords = {tag for skill in records.of([Kind.SKILL], lang) for text in skill.texts for tag in text.tags}
    spelled = [words(in_letters(tag)) for tag in keywords]
    skills = {name[0] for name in spelled if len(name) == 1 or (name and name[-1].isdigit())}
    by_text: dict[int, list[Quotation]] = {}
    for line in index.lines:
        if line.entry is entry and (line.place >= CARD or not entry.record.is_document):
            coined = any(word not in entry.title(line.text.lang) for word in _COINED.findall(line.written))
            listed = skills.intersection(line.words) - ALSO_WORDS
            if (line.names & (WELL_KNOWN | skills) or any(word[2:] for word in listed) or coined) and line.evidence:
                by_text.setdefault(entry.preference(line.text, lang), []).append(quotation(line))
    found = by_text[min(by_text)] if by_text else []
    longest = {one.passage: one for one in found if one.passage.source.part == "card"}
    return [*longest.values(), *(one for one in found if one.passage.source.part == "body")][:_MOST_SENTENCES]


def _results(entry: Entry, lang: str) -> list[Passage]:
    if not entry.record.is_document:
        text = entry.having("highlights", lang) if entry.kind != Kind.EDUCATION else None
        return entry.card(text.lang) if text else []

    def headed(passage: Passage) -> bool:
        section, spoken = spaced(passage.source.section), (passage.source.lang, FALLBACK)
        return any(phrases(one, "request_words", "results").search(joined(section, one)) for one in spoken)

    found = (
        list(filter(headed, entry.body(one, _LONGEST_PAGE))) for one in dict.fromkeys((lang, entry.record.original))
    )
    return next(filter(None, found), [])[:_OPENING_PASSAGES]


def _summary(entry: Entry, lang: str) -> list[Passage]:
    fullest = entry.having("highlights", lang) or entry.text(lang)
    return [*entry.card(fullest.lang)[:_OPENING_PASSAGES], *entry.body(lang, _OPENING_PASSAGES)]


def detail(intent: str, entries: Sequence[Entry], records: Catalogue, lang: str, today: date) -> Reply | None:
    """None when the records do not hold that detail in a form that can be looked up."""
    if intent in ("before", "after"):
        return neighbour(intent, entries, records, lang)
    lines: list[Fact | Quotation] = []
    for entry in entries[:MOST_LISTED]:
        if intent in ("when", "length"):
            lines += _when(intent, entry, lang, today)
        elif intent in _FIELDS:
            lines += _field(intent, entry, lang)
        elif intent == "tools":
            lines += _tools(entry, records, lang)
        elif intent == "team":
            leading = by_words(concordance(records), Subject(("leadership",), field="managing"), {entry}.__contains__)
            counted = (line for line in leading.lines if figures(line.written, line.text.lang))
            lines += map(quotation, best_lines(counted, lang))
        elif intent == "thesis":
            text = entry.having("highlights", lang) or entry.having("summary", lang)
            lines += map(whole, entry.card(text.lang)) if text and entry.kind == Kind.EDUCATION else ()
        else:
            lines += map(whole, _results(entry, lang) if intent == "results" else _summary(entry, lang))
    page = entries[0].body(lang, _BACKGROUND_PASSAGES) if intent in ("summary", "tools", "results") else []
    kind = "duration" if intent == "length" else "detail"
    return Reply(kind, tuple(lines), background=tuple(page)) if lines else None


def compared(order: str, entries: Sequence[Entry], lang: str, today: date) -> Reply:
    """Dates are compared where they leave no doubt. Any other difference is the reader's to find."""
    if not order:
        return Reply(
            "detail",
            tuple(
                whole(passage)
                for entry in entries
                for passage in _summary(entry, lang) + _results(entry, lang)[:1] * entry.record.is_document
            ),
        )
    intent = "length" if order == "longest" else "when"
    said = [line for entry in entries for line in _when(intent, entry, lang, today)[:1]]
    if order == "longest":
        one, other = sorted(entries, key=lambda entry: -months([entry.record], today))[:2]
        lengths = [length([entry.record], today, lang) for entry in (one, other)]
        verdict = [fact("longer", lang, [one], title=one.title(lang))] if all(lengths) and len(set(lengths)) > 1 else []
    else:
        one, other = sorted(entries, key=lambda entry: entry.began)[:2]
        clear = one.began and not other.began.startswith(one.began)
        verdict = [fact("earlier", lang, [one], title=one.title(lang))] if clear else []
    return Reply("duration" if order == "longest" else "neighbour", (*verdict, *said))
