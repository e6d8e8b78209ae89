"""What one or more documents suggest together, in the form that waits for the owner's review."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from rapidfuzz import fuzz

from records.models import OCCUPATIONS, Kind
from records.text.language_detection import detect_language
from records.text.markdown_writer import MarkdownWriter
from records.text.words import normalise
from records.transfer.career.cv_words import spaced
from records.transfer.career.lines import Document
from records.transfer.career.reader import Career, read_career
from records.transfer.career.site_sources import DATA, PAGE, PDF, UPLOAD, Source
from records.transfer.career.source_view import not_understood, shown
from records.transfer.career.suggestions import Suggestion
from records.transfer.entries import Entry

ALIKE = 85  # of 100, between two names
MOST_SUGGESTIONS = 600
_MARKDOWN = ("summary", "highlights", "body")


@dataclass
class Reading:
    documents: list[dict[str, Any]] = field(default_factory=list)  # each with its `file` and its `lines`
    suggestions: list[Suggestion] = field(default_factory=list)  # what was not understood is a suggested page

    def stored(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def of(cls, stored: Any) -> "Reading":
        return cls(stored["documents"], [Suggestion(**one) for one in stored["suggestions"]])


def resembles(kind: str, one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    """Whether two documents mean the same entry, though each words it in its own way."""

    def alike(name: str) -> bool:
        return fuzz.token_set_ratio(normalise(one.get(name) or ""), normalise(other.get(name) or "")) >= ALIKE

    if kind not in OCCUPATIONS:
        return fuzz.ratio(*(spaced(entry.get("title") or "") for entry in (one, other))) >= ALIKE
    years = [[(entry.get(name) or "")[:4] for entry in (one, other)] for name in ("start", "end")]
    told = next((pair for pair in years if all(pair)), None)
    if told and told[0] != told[1]:
        return False
    return alike("organisation") + alike("title") + bool(told) > 1


def _language(document: Document, expected: str) -> str:
    longest = sorted((line.text for line in document.lines), key=len, reverse=True)
    return detect_language(" ".join(longest[:6]), expected)


def _given_exactly(source: Source, exact: list[Entry]) -> set[str]:
    """The kinds that need no guess: lists that the site has already, and whatever this same file gave exactly."""
    file = source.document.file
    given = {entry.kind for entry in exact if entry.kind not in OCCUPATIONS}
    given |= {entry.kind for entry in exact if any(text.file == file for text in entry.texts.values())}
    return given | ({Kind.PROJECT} if Kind.CASE_STUDY in given and source.form == PAGE else set())


def _suggestions(source: Source, career: Career, exact: list[Entry]) -> list[Suggestion]:
    (owner, *entries), given = career.entries, _given_exactly(source, exact)
    if source.form == PAGE:  # its prose is on the site already
        owner.values.pop("summary", None)
    # A data file with no career in it may list other people.
    has_owner = not source.held and (source.form != DATA or any(entry.kind in OCCUPATIONS for entry in entries))
    rest = not_understood(career) if source.form in (PDF, UPLOAD) else ()
    return [*[owner] * has_owner, *(entry for entry in entries if entry.kind not in given), *rest]


def _fields(entry: Entry) -> dict[str, Any]:
    return entry.shared | next(iter(entry.texts.values())).own


def _add_owner(reading: Reading, owner: Suggestion, exact: list[Entry]) -> None:
    """The first document that tells a thing is believed, and only if it is the same person's."""
    known = next((_fields(entry) for entry in exact if entry.kind == Kind.PROFILE), {})
    first = next((one for one in reading.suggestions if one.kind == Kind.PROFILE), None)
    name = known.get("title") or (first.get("title") if first else "")
    if name and owner.get("title") and fuzz.token_set_ratio(normalise(name), normalise(owner.get("title"))) < 50:
        return
    owner.values = {field: value for field, value in owner.values.items() if not known.get(field)}
    if first:  # its words are in another document than the first's, so they cannot be pointed at
        first.values = owner.values | first.values
    elif owner.values:
        reading.suggestions.insert(0, owner)


def read_sources(
    sources: list[Source], exact: list[Entry], reread: Callable[[Career], Career] | None = None
) -> Reading:
    """`exact` is what the same import read with no guess. The fullest document comes first, and others add to it."""
    careers = [(source, read_career(source.document)) for source in sources]
    careers.sort(key=lambda one: (bool(one[0].held), -sum(entry.kind in OCCUPATIONS for entry in one[1].entries)))
    if reread:  # by the chat model, which is sent nothing that the site may be hiding
        careers = [(source, career if source.held else reread(career)) for source, career in careers]
    reading, known = Reading(), [(entry.kind, _fields(entry)) for entry in exact if entry.texts]
    for source, career in careers:
        count, lang = len(reading.suggestions), _language(source.document, source.lang)
        others = [*known, *((one.kind, one.values) for one in reading.suggestions)]
        listed = {one.kind for one in reading.suggestions} & {Kind.SKILL, Kind.INTEREST, Kind.PUBLICATION}
        for one in _suggestions(source, career, exact):
            one.document, one.lang, one.held = len(reading.documents), lang, source.held or one.held
            one.wanted &= not one.held and (one.kind != Kind.PAGE or source.form == PDF)
            one.values |= {name: MarkdownWriter().escape(one.values[name], ()) for name in _MARKDOWN if one.get(name)}
            twins = (values for kind, values in others if kind == one.kind)
            if one.kind == Kind.PROFILE:
                _add_owner(reading, one, exact)
            elif one.kind not in listed and not any(resembles(one.kind, one.values, twin) for twin in twins):
                reading.suggestions.append(one)
        if len(reading.suggestions) > count:
            reading.documents.append(shown(career))
    reading.suggestions = reading.suggestions[:MOST_SUGGESTIONS]
    return reading
