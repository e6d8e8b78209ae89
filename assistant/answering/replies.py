"""What a lookup returns: facts in fixed wording, and quotations of the records that they rest on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from assistant.answering.catalogue import Entry
from assistant.answering.concordance import Line
from assistant.evidence.best_sentences import Excerpt, understood
from assistant.evidence.passages import Passage, Span
from assistant.gate.premises import premise
from assistant.sources import Source
from records.cards import period_of
from records.languages import language
from records.text.words import words

MOST_LISTED = 12
SAME_WORDS = 0.9  # the share of a quotation's words that an earlier one has, if it tells the same fact
_LONGEST_LABEL = 3  # words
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
    requirement: tuple[str, str] | None = None  # an advert's words, and whether they were found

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
    headed: bool = False  # its section's heading is shown above it

    @property
    def words(self) -> str:
        """With that heading, and in plain sentences, as the local models read it best."""
        source = self.passage.source
        spans = Excerpt(self.passage, self.span).sentences
        return premise(replace(source, about="", title=source.section * self.headed), "", spans)


@dataclass(frozen=True)
class Notice:
    wording: str  # its key under [notices]


@dataclass(frozen=True)
class Reply:
    kind: str
    lines: tuple[Fact | Quotation | Notice, ...]
    found: bool = True  # False: the site does not mention the subject
    fixed: bool = False  # no chat model rewords it
    about_first: bool = False  # a follow-up is about its first record alone
    background: tuple[Passage, ...] = ()  # further sources for a chat model

    @property
    def passages(self) -> tuple[Passage, ...]:
        """The facts, then the records' own words."""
        facts = [line for line in self.lines if isinstance(line, Fact)]
        quoted = [line.passage for line in self.lines if isinstance(line, Quotation)]
        cited = [passage for fact in facts for passage, _ in fact.cited][:MOST_LISTED]
        computed = [fact.passage() for fact in facts if fact.cited and not fact.lead_in]
        return tuple(dict.fromkeys([*computed, *quoted, *cited, *self.background]))

    @property
    def quotations(self) -> list[Quotation]:
        return [line for line in self.lines if isinstance(line, Quotation)]

    def around(self, passage: Passage, span: Span) -> Quotation | None:
        """Its quotation that has any of this stretch, or this very fact."""
        ours = passage.source
        if ours.part == FACT:
            return whole(passage) if passage in self.passages else None
        start, end = ours.offset + span[0], ours.offset + span[1]
        for quoted in self.quotations:
            theirs, (first, last) = quoted.passage.source, quoted.span
            same_text = (theirs.record, theirs.lang, theirs.part) == (ours.record, ours.lang, ours.part)
            if same_text and theirs.offset + first < end and start < theirs.offset + last:
                return quoted
        return None

    @property
    def records(self) -> tuple[int, ...]:
        """The ids of those that it shows, in order."""
        shown = (
            passage.source.record
            for passage in self.passages
            if passage not in self.background or passage in (line.passage for line in self.quotations)
        )
        return tuple(dict.fromkeys(filter(None, shown))) if self.found else ()


def headings(entries: Iterable[Entry], lang: str) -> tuple[tuple[Passage, Span], ...]:
    return tuple((entry.card(lang)[0], entry.card(lang)[0].sentences[0]) for entry in entries)


def fact(key: str, lang: str, entries: Iterable[Entry] = (), **values: object) -> Fact:
    return Fact(language(lang).phrase("facts", key).format(**values), lang, headings(entries, lang))


def lead_in(key: str, lang: str, entries: Iterable[Entry], **values: object) -> Fact:
    return replace(fact(key, lang, entries, **values), lead_in=True)


def whole(passage: Passage) -> Quotation:
    return Quotation(passage, (0, len(passage.source.text)))


def opening(entry: Entry, lang: str) -> Quotation:
    """A record's heading and the line under it. A mere label there, such as a team's name, is joined by the next."""
    passage, text = entry.card(lang)[0], entry.text(lang)
    lines = 1 + bool(passage.heading) + bool(text.highlights and 0 < len(words(text.summary)) <= _LONGEST_LABEL)
    return Quotation(passage, (0, len("\n".join(passage.source.text.split("\n")[:lines]))))


def quotation(line: Line) -> Quotation:
    """A card from its heading to the line, or a sentence with what it takes to understand it."""
    assert line.evidence
    passage, span = line.evidence
    if line.heading:
        return Quotation(passage, (span[0], len(passage.source.text)), headed=True)
    if line.in_body:
        return excerpted(understood(Excerpt(passage, span)))
    least = opening(line.entry, line.text.lang)
    return Quotation(passage, (0, max(span[1], least.span[1] if least.passage == passage else 0)))


def excerpted(excerpt: Excerpt) -> Quotation:
    """On a page such as a CV, the heading holds the employer and dates that the sentence is about."""
    source = excerpt.passage.source
    headed = source.part == "body" and source.doc.startswith("pages/") and source.section not in ("", source.title)
    return Quotation(excerpt.passage, excerpt.span, headed)


def once_each(quotations: Iterable[Quotation]) -> tuple[Quotation, ...]:
    """Stretches of one passage that touch become one, and nothing is said twice."""
    kept: list[Quotation] = []
    for new in quotations:
        for at, old in enumerate(kept):
            (start, end), (first, last) = old.span, new.span
            if old.passage == new.passage and not any(
                map(str.isalnum, new.passage.source.text[min(end, last) : max(start, first)])
            ):
                kept[at] = replace(old, span=(min(start, first), max(end, last)), headed=old.headed or new.headed)
                break
            if len((said := set(words(new.words))) & set(words(old.words))) >= SAME_WORDS * len(said):
                break
        else:
            kept.append(new)
    return tuple(kept)


def dates(entry: Entry, lang: str) -> str:
    return period_of(entry.record, lang)
