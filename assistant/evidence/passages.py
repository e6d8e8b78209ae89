"""The only way from the site's text to a Source. The text is always the assistant's view of it, `as_redacted`."""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant.sources import Source
from content.chunking import chunk_card
from content.indexing import section_of_card
from content.models import Chunk
from records.cards import card, card_heading
from records.models import Translation
from records.text.markdown_plain import visible

Span = tuple[int, int]


@dataclass(frozen=True)
class Passage:
    source: Source
    sentences: tuple[Span, ...]  # offsets in the source's text
    heading: str = ""  # for a passage that opens a card: its first line, with dates as people write them
    highlights: tuple[str, ...] = ()  # those of the card's that it holds
    rests_on: tuple[tuple["Passage", Span], ...] = ()  # for a computed fact: where its records are cited

    @property
    def header(self) -> str:
        """The header row of the table that the passage continues."""
        return self.source.header


def _passage(
    text: Translation, part: str, start: int, section: str, words: str, spans: Sequence[Span], header: str = ""
) -> Passage:
    """`words` stands at `start` in the text's body or card."""
    record, first_line = text.record, card_heading(text)
    dated = bool(record.start or record.end or record.date)
    source = Source(
        text=words,
        doc=record.doc,
        lang=text.lang,
        title=text.heading,
        section=section,
        url=text.address(section),
        part=part,
        offset=start,
        record=record.pk,
        current=record.current if dated else None,
        start=record.start or record.date,
        end=record.end or record.date,
        header=header,
        about=first_line if record.is_document and " | " in first_line and (part == "body" or start) else "",
    )
    opens_card = part == "card" and words[: spans[0][1]] == first_line
    heading = card_heading(text, reader=text.lang) if opens_card else ""
    highlights = tuple(one for one in map(str.strip, text.highlights) if part == "card" and one in words)
    return Passage(source, tuple((a, b) for a, b in spans), heading, highlights)


def chunk_passage(text: Translation, chunk: Chunk) -> Passage:
    return _passage(text, chunk.part, chunk.start, chunk.section, chunk.text, chunk.sentences, chunk.header)


def card_passages(text: Translation) -> list[Passage]:
    """The whole card as one passage, or none for an empty card."""
    words = card(text)
    spans = [(piece.start + a, piece.start + b) for piece in chunk_card(words, text.lang) for a, b in piece.sentences]
    if not spans:
        return []
    first = spans[0][0]
    shown, spans = visible(words)[first : spans[-1][1]], [(a - first, b - first) for a, b in spans]
    return [_passage(text, "card", first, section_of_card(text), shown, spans)]
