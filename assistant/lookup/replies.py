"""What a lookup returns: facts in fixed wording, and quotations of the records that they rest on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from assistant.evidence.passages import Passage, Span
from assistant.lookup.catalogue import Entry
from assistant.sources import Source
from records.cards import period_of
from records.languages import language

FACT = "fact"  # the `part` of a Source that was computed, and stands in no text


@dataclass(frozen=True)
class Link:
    title: str
    url: str


@dataclass(frozen=True)
class Fact:
    text: str
    lang: str
    cited: tuple[tuple[Passage, Span], ...] = ()
    links: tuple[Link, ...] = ()
    lead_in: bool = False  # it only introduces the quotations, and tells a model nothing

    def passage(self) -> Passage:
        """The fact as a numbered source, so that the gate can check a model's "three papers"."""
        first = self.cited[0][0].source
        dates = first if len(self.cited) == 1 else Source("")
        source = replace(dates, text=self.text, lang=self.lang, part=FACT, offset=0, section="")
        source = replace(source, doc=first.doc, url=first.url, record=first.record)
        return Passage(source, ((0, len(self.text)),), rests_on=self.cited)


@dataclass(frozen=True)
class Quotation:
    passage: Passage
    span: Span


@dataclass(frozen=True)
class Notice:
    wording: str  # its key under [notices]


@dataclass(frozen=True)
class Reply:
    kind: str
    lines: tuple[Fact | Quotation | Notice, ...]
    found: bool = True  # False: the site does not mention the subject
    fixed: bool = False  # no chat model rewords it
    unsure: bool = False  # the site may have the subject in other words, so search gets a try
    background: tuple[Passage, ...] = ()  # further sources for a chat model

    @property
    def passages(self) -> tuple[Passage, ...]:
        """The facts, then the records' own words."""
        facts = [line for line in self.lines if isinstance(line, Fact)]
        quoted = [line.passage for line in self.lines if isinstance(line, Quotation)]
        cited = [passage for fact in facts for passage, _ in fact.cited][:MOST_LISTED]
        computed = [fact.passage() for fact in facts if fact.cited and not fact.lead_in]
        return tuple(dict.fromkeys([*computed, *quoted, *cited, *self.background]))


MOST_LISTED = 12


def headings(entries: Iterable[Entry], lang: str) -> tuple[tuple[Passage, Span], ...]:
    return tuple((entry.card(lang)[0], entry.card(lang)[0].sentences[0]) for entry in entries)


def fact(key: str, lang: str, entries: Iterable[Entry] = (), **values: object) -> Fact:
    return Fact(language(lang).phrase("facts", key).format(**values), lang, headings(entries, lang))


def lead_in(key: str, lang: str, entries: Iterable[Entry], **values: object) -> Fact:
    return replace(fact(key, lang, entries, **values), lead_in=True)


def whole(passage: Passage) -> Quotation:
    return Quotation(passage, (0, len(passage.source.text)))


def opening(entry: Entry, lang: str) -> Quotation:
    """A record's heading and the line under it."""
    passage = entry.card(lang)[0]
    return Quotation(passage, (0, len("\n".join(passage.source.text.split("\n")[: 2 if passage.heading else 1]))))


def dates(entry: Entry, lang: str) -> str:
    return period_of(entry.record, lang)
