"""The only way from the site's text to a Source. Fees and never-say phrases are cut out here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from assistant.sources import Source
from records.cards import card_heading
from records.fees import states_fee
from records.languages import language
from records.models import Kind, Translation
from records.text.markdown_plain import plain
from records.text.mentions import mentions
from records.text.table_rows import header_at, table_rows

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


@lru_cache(maxsize=20_000)
def _sayable(text: str, service: bool, never_say: tuple[str, ...]) -> bool:
    # With its markup, for a link's address; without, for a name that is half in bold.
    return not any(states_fee(form, service) or mentions(form, never_say) for form in {text, plain(text)})


def passages_of(
    text: Translation,
    part: str,
    start: int,
    section: str,
    words: str,
    spans: Sequence[Span],
    never_say: tuple[str, ...],
    header: str = "",
) -> list[Passage]:
    """The runs of sayable sentences in `words`, which stands at `start` in the text's body or card.

    `header` is that of a table which `words` opens in the middle of.
    """
    record = text.record
    service = record.kind == Kind.SERVICE
    if mentions(f"{text.heading} | {record.slug}", never_say):
        return []  # a citation would give it away by its title or its address
    title = text.heading if _sayable(text.heading, service, ()) else language(text.lang).phrase("records", record.kind)
    dated = bool(record.start or record.end or record.date)
    about = card_heading(text) if record.is_document and _sayable(card_heading(text), service, never_say) else ""
    shown_section = section if _sayable(section, service, never_say) else ""
    rows = list(table_rows(words, header))
    found = []
    for sayable, group in groupby(spans, lambda span: _sayable(words[span[0] : span[1]], service, never_say)):
        if not sayable:
            continue
        run = list(group)
        first = run[0][0]
        above = header_at(first, rows)
        source = Source(
            text=words[first : run[-1][1]],
            doc=record.doc,
            lang=text.lang,
            title=title,
            section=shown_section,
            url=text.address(shown_section),
            part=part,
            offset=start + first,
            record=record.pk,
            current=record.current if dated else None,
            start=record.start or record.date,
            end=record.end or record.date,
            header=above if _sayable(above, service, never_say) else "",
            about=about if " | " in about and (part == "body" or start + first) else "",
        )
        opens_card = part == "card" and source.text[: run[0][1] - first] == card_heading(text)
        heading = card_heading(text, reader=text.lang) if opens_card else ""
        highlights = tuple(one for one in map(str.strip, text.highlights) if part == "card" and one in source.text)
        found.append(Passage(source, tuple((a - first, b - first) for a, b in run), heading, highlights))
    return found
