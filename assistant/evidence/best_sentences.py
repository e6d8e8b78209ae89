"""The sentences of the best passages that answer a question, each with enough around it to be understood alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from assistant.evidence.passages import Passage, Span
from assistant.gate.premises import premise
from records.text.patterns import joined, phrases, spaced
from records.text.table_rows import header_at, table_rows
from records.text.words import words

# Set by hand:
MOST_SENTENCES = 3  # not counting those that come along to make them understood
NEARLY_AS_GOOD = 2.0  # in the reranker's units; a sentence further behind the best seldom holds what the best lacks
SHORT_SENTENCE = 5  # words; "People keep recommending it" is only the start of a thought
_COLONS, _QUESTION_MARKS = (":", "："), ("?", "？", "؟")


@dataclass(frozen=True)
class Excerpt:
    passage: Passage
    span: Span

    @property
    def sentences(self) -> list[Span]:
        return [span for span in self.passage.sentences if self.span[0] <= span[0] < self.span[1]]

    @property
    def header(self) -> str:
        """Of the table that it begins in the middle of."""
        source = self.passage.source
        return header_at(self.span[0], list(table_rows(source.text, source.header)))


def sentences_of(passage: Passage) -> Iterator[tuple[Excerpt, str]]:
    """Each sentence or table row, with what the reranker reads of it. A header row says nothing by itself."""
    source = passage.source
    untitled = replace(source, title="", about="")
    for span in passage.sentences:
        if words := premise(untitled, "", [span]):
            yield Excerpt(passage, span), f"{source.title}: {words}"


def _leans_back(sentence: str, lang: str) -> bool:
    return phrases(lang, "excerpts", "leans_back").search(joined(spaced(sentence), lang)) is not None


def _reach(sentence: Excerpt, short: int = 0) -> range:
    """The places of the sentences that it takes to understand this one."""
    source, spans = sentence.passage.source, sentence.passage.sentences
    texts = [source.text[start:end].rstrip("*_") for start, end in spans]
    place = spans.index(sentence.span)
    if source.part == "card":  # its heading says what, where and when
        return range(min(max(place, 1) + 1, len(spans)))
    if sentence.header:
        return range(place, place + 1)
    lead_in = next((n for n in range(place + 1) if texts[n].endswith(_COLONS)), None)
    if lead_in is not None:
        return range(lead_in, len(spans))
    first = place - bool(place and _leans_back(texts[place], source.lang))
    opens = texts[place].endswith(_QUESTION_MARKS) or len(words(texts[place])) <= short
    return range(first, min(place + 1 + opens, len(spans)))


def understood(sentence: Excerpt) -> Excerpt:
    """For a sentence that was found by a word, and so may say little by itself."""
    return next(_joined_up(sentence.passage, set(_reach(sentence, SHORT_SENTENCE))))


def _joined_up(passage: Passage, places: set[int]) -> Iterator[Excerpt]:
    for first in sorted(place for place in places if place - 1 not in places):
        last = min(place for place in places if place >= first and place + 1 not in places)
        yield Excerpt(passage, (passage.sentences[first][0], passage.sentences[last][1]))


def best_excerpts(sentences: Sequence[tuple[Excerpt, float]]) -> tuple[Excerpt, ...]:
    """From scored sentences. The best one's passage comes first, and each passage is read in its own order."""
    ranked = sorted(sentences, key=lambda pair: -pair[1])[:MOST_SENTENCES]
    places: dict[Passage, set[int]] = {}
    for sentence, score in ranked:
        if score >= ranked[0][1] - NEARLY_AS_GOOD:
            places.setdefault(sentence.passage, set()).update(_reach(sentence))
    return tuple(excerpt for passage, chosen in places.items() for excerpt in _joined_up(passage, chosen))
