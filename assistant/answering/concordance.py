"""Where each word of the site stands, in every translation."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import regex
from django.db.models import Q

from assistant.answering.catalogue import Catalogue, Entry
from assistant.evidence.passages import Passage, Span, chunk_passage
from assistant.questions.tech_names import in_latin, in_letters
from content.bm25 import spellings
from content.models import Chunk
from records.languages import languages
from records.models import Kind, Translation
from records.revision_cache import per_revision
from records.text.markdown_plain import plain
from records.text.patterns import joined, spaced
from records.text.words import normalise, stem, words

MOST_BODY_CHUNKS = 3000  # the texts of a larger site are left to search
MOST_PAGES = 20  # but for so many of the pages that speak for the owner
_SHORTEST_PART = 5  # letters, of a word within a compound
TAG, NAME, CARD, BODY = range(4)  # where a line stands, from the most telling place to the least
_SHORTEST_TRANSCRIPTION = 6  # letters
_ADDRESS = regex.compile(r"https?://\S+|\S+@\S+")
_CAPITALISED = regex.compile(r"(?<![\p{Latin}\d])(?=[\p{Latin}\d]*\p{Lu})[\p{Latin}\d]+|\p{Lu}[\p{L}\p{M}]*")


@dataclass(frozen=True, eq=False)
class Line:
    """A tag, a name, a sentence or a heading."""

    entry: Entry
    text: Translation
    place: int
    written: str
    chunk: Chunk | None = None  # None for a tag or a name
    start: int = 0  # in the card or the body
    heading: bool = False  # its `chunk` and `start` are those of the first sentence under it

    @property
    def in_body(self) -> bool:
        return self.place == BODY

    @cached_property
    def words(self) -> list[str]:
        return words(in_letters(self.written))

    def latin(self, word: str) -> str:
        """In running text a short spelling is more often another word: "скала" is a rock."""
        return in_latin(word) if self.place == TAG or len(word) >= _SHORTEST_TRANSCRIPTION else word

    @cached_property
    def spaced(self) -> str:
        return joined(spaced(self.written), self.text.lang)

    @cached_property
    def names(self) -> frozenset[str]:
        """The words that are written as names are. A sentence's first word has its capital for another reason."""
        if self.place == TAG:
            return frozenset(self.words)
        found = _CAPITALISED.finditer(in_letters(self.written))
        return frozenset(
            normalise(word[0])
            for word in found
            if word.start() or self.place == NAME or self.heading or word[0].isupper()
        )

    @cached_property
    def evidence(self) -> tuple[Passage, Span] | None:
        """What to quote for it. None where its card does not show it."""
        if self.chunk:
            passage = chunk_passage(self.text, self.chunk)
            return passage, next(span for span in passage.sentences if self.chunk.start + span[0] == self.start)
        card = self.entry.card(self.text.lang)
        for passage in reversed(card) if self.place == TAG else card:
            for start, end in reversed(passage.sentences) if self.place == TAG else passage.sentences:
                if self.written in passage.source.text[start:end]:
                    return passage, (start, end)
        # A page's tags are not on its card.
        tagged = self.place == TAG and self.entry.record.is_document
        return (card[0], card[0].sentences[0]) if tagged and card else None


def _lines(entry: Entry, text: Translation, chunks: list[Chunk]) -> Iterator[Line]:
    listed = entry.kind in (Kind.SKILL, Kind.LANGUAGE)
    yield from (Line(entry, text, TAG, tag) for tag in (*text.tags, *[text.title] * listed))
    names = (text.title, text.subtitle * (not listed), text.organisation, text.location)
    yield from (Line(entry, text, NAME, name) for name in names if name and entry.kind != Kind.PROFILE)
    for above, chunk in zip([None, *chunks], chunks, strict=False):
        if chunk.part == "body" and chunk.section not in ("", text.title, above and above.section):
            yield Line(entry, text, BODY, chunk.section, chunk, chunk.start + chunk.sentences[0][0], heading=True)
        for start, end in chunk.sentences:
            sentence = chunk.text[start:end]
            heading = chunk.part == "card" and not chunk.start + start and entry.kind != Kind.PROFILE
            if not heading and sentence != ", ".join(text.tags):
                written = _ADDRESS.sub(" ", plain(sentence) if chunk.part == "body" else sentence)
                yield Line(entry, text, BODY if chunk.part == "body" else CARD, written, chunk, chunk.start + start)


class Concordance:
    def __init__(self, catalogue: Catalogue) -> None:
        chunks = Chunk.objects.for_assistant().defer("vector", "embedded_text").order_by("-part", "start")
        self.whole = chunks.filter(part="body").count() <= MOST_BODY_CHUNKS
        pages = [entry.record.pk for entry in catalogue.entries if entry.speaks and entry.kind == Kind.PAGE]
        by_text = defaultdict(list)
        for chunk in (
            chunks if self.whole else chunks.filter(Q(part="card") | Q(translation__record__in=pages[:MOST_PAGES]))
        ):
            by_text[chunk.translation_id].append(chunk)
        self._by_entry = {
            entry: [line for text in entry.texts for line in _lines(entry, text, by_text[text.pk])]
            for entry in catalogue.entries
        }
        self.lines = [line for lines in self._by_entry.values() for line in lines]
        self.languages = {entry.record.original for entry in catalogue.entries}
        self._places: dict[str, list[tuple[Line, int]]] = defaultdict(list)
        for line in self.lines:
            for at, word in enumerate(line.words):
                together = "".join(line.words[at : at + 2])  # "Node.js" is also "nodejs"
                for key in {word, stem(word, line.text.lang), together, line.latin(word)}:
                    self._places[key].append((line, at))

    def of(self, entry: Entry) -> list[Line]:
        return self._by_entry[entry]

    @cached_property
    def long_words(self) -> list[str]:
        return sorted({word for line in self.lines for word in line.words if len(word) > _SHORTEST_PART + 2})

    @cached_property
    def _compounds(self) -> list[str]:
        joining = {lang for lang, found in languages().items() if found.table("numbers").get("compounds")}
        found = (word for line in self.lines if line.text.lang in joining for word in line.words)
        return sorted({word for word in found if len(word) > _SHORTEST_PART + 2})

    def compounds_of(self, word: str) -> list[str]:
        """The words that have it as a part, as "Gewässerkartierung" has "Kartierung"."""
        parts = [part for part in spellings(word) if len(part) >= _SHORTEST_PART]
        return [compound for compound in self._compounds if any(part in compound for part in parts)]

    def places(self, word: str, inflected: bool = True) -> list[tuple[Line, int]]:
        return [place for key in (spellings(word) if inflected else [word]) for place in self._places.get(key, ())]

    @cached_property
    def names(self) -> list[str]:
        """The words that a visitor may mistype, shorten or write in another script."""
        of_names = (word for line in self.lines if line.place <= NAME for word in line.words)
        return sorted({*of_names, *(word for line in self.lines for word in line.names)})


@per_revision(revisions=1)
def concordance(catalogue: Catalogue) -> Concordance:
    return Concordance(catalogue)
