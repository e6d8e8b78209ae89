"""Which words of the cited sources each word of a sentence matches, by stem or by meaning."""

from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from assistant.gate.checks import names
from assistant.gate.parsing import site_names
from assistant.gate.parsing.claim import Claim
from assistant.gate.parsing.parsed_text import ParsedText, SourceReading, Word
from assistant.gate.verdicts import Support
from content.local_models import runtime
from records.fees import currency_words
from records.text.numbers import Form
from records.text.sounds import sound
from records.text.tokens import Span, covered

# Set by hand:
GOOD_MATCH = 0.7  # the cosine of a word and its synonym or translation
FAIR_MATCH = 0.55  # below this, two words are about different things
CLEARLY_BETTER = 0.12  # between two cosines
_SENTENCES_READ = 8  # of a long source, only the likeliest sentences go through the embedder
_SENTENCES_READ_ACROSS_LANGUAGES = 16  # shared letters are a poorer guide there
_SHORTEST_SOUND = 3  # consonants; fewer are shared by chance
_SOUND_WORTH, _VALUE_WORTH = 0.5, 2  # of a shared sound, and of a shared figure or link; a shared word is worth 1
_OVERLAP_WORTH = 0.5  # beside the matches by meaning


@dataclass(frozen=True, eq=False)
class Statement:
    """A sentence of a source; or its title and section, which lie beyond the end of its text."""

    source: SourceReading
    start: int
    end: int
    span: Span
    words: tuple[Word, ...]

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def is_label(self) -> bool:
        """Whether it is the title and section, or a table's header: they name things, and say nothing of them."""
        return self.start >= len(self.source.source.text) or any(self.text == row.header for row in self.source.rows)


@lru_cache(maxsize=256)
def statements(source: SourceReading) -> list[Statement]:
    bounds = [*source.sentences, (len(source.source.text), len(source.text))]
    spans = [source.token_span(*bound) for bound in bounds]
    return [
        Statement(source, *bound, span, tuple(source.content(span))) for bound, span in zip(bounds, spans, strict=True)
    ]


def said_words(claim: Claim) -> list[Word]:
    """The words that need support. Values and "not" have their own checks, and a source need not name its author."""
    values = [figure.span for figure in claim.figures if figure.form != Form.LOOSE]
    settled = claim.owner_name | covered([*values, *(date.span for date in claim.dates)])
    settled |= covered([*claim.find("numbers", "percent"), *currency_words(claim), *claim.find("claims", "negation")])
    if any(source.source.start for source in claim.cited):
        settled |= covered(span for key in ("began", "ended", "after", "then") for span in claim.find("time", key))
    if not claim.rules.owner_names and claim.tokens and claim.tokens[0].text.istitle():
        settled.add(0)
    return [word for word in claim.content() if word.span[0] not in settled]


def _overlap(claim: Claim, statement: Statement) -> float:
    """How much a statement shares with the sentence by letters, values and, across scripts, sounds."""
    source, (start, end) = statement.source, statement.span
    forms = {form for word in statement.words for form in (word.folded, word.stem)}
    sounds = {sound(word.folded) for word in statement.words} if source.lang != claim.lang else set()
    values = {figure.values[0] for figure in source.figures if start <= figure.span[0] < end}
    shared = sum(word.stem in forms or word.folded in forms for word in claim.content())
    keys = (sound(word.folded) for word in claim.content() if sounds)
    heard = sum(len(key) >= _SHORTEST_SOUND and key in sounds for key in keys)
    counted = sum(figure.values[0] in values for figure in claim.figures if figure.form != Form.LOOSE)
    linked = sum(link.rpartition("/")[2] in source.original[statement.start : statement.end] for link in claim.links)
    return shared + _SOUND_WORTH * heard + _VALUE_WORTH * (counted + linked)


def _word_vectors(text: ParsedText, start: int, end: int, words: tuple[Word, ...]) -> list[np.ndarray]:
    """For each word, the embedder's states of its pieces, read in the context of text[start:end]."""
    spans = [(text.tokens[word.span[0]].start - start, text.tokens[word.span[1] - 1].end - start) for word in words]
    pieces = runtime.sentence_encoder().span_states(text.text[start:end], spans)
    return [runtime.unit(states).astype(np.float16) for states in pieces]


@lru_cache(maxsize=1024)
def _statement_vectors(statement: Statement) -> list[np.ndarray]:
    return _word_vectors(statement.source, statement.start, statement.end, statement.words) if statement.words else []


def _similarities(ours: list[np.ndarray], theirs: list[np.ndarray]) -> np.ndarray:
    def pooled(vectors: list[np.ndarray]) -> np.ndarray:
        return runtime.unit(np.array([pieces.sum(axis=0, dtype=np.float32) for pieces in vectors]))

    return pooled(ours) @ pooled(theirs).T


class Alignment:
    """How well each word of the sentence matches each word of the cited statements, from 0 to 1."""

    def __init__(self, claim: Claim) -> None:
        self.claim, self.words = claim, said_words(claim)
        self.overlap = {found: _overlap(claim, found) for source in claim.cited for found in statements(source)}
        named = {index for source in claim.cited for index in site_names.translated_names(claim, source)}
        named |= names.credential_words(claim)  # the names check has found these, in whatever words
        self.literal = [word.span[0] in named or any(of.has(word) for of in claim.cited) for word in self.words]
        self.matches: dict[Statement, np.ndarray] = {}
        by_meaning = claim.rules.support and not all(self.literal)
        vectors = _word_vectors(claim, 0, len(claim.text), tuple(self.words)) if by_meaning else []
        for source in claim.cited if self.words else []:
            worded = (found for found in statements(source) if found.words)
            ranked = sorted(worded, key=lambda s: (not (s.source.rows and s.is_label), -self.overlap[s]))
            for found in ranked[: _SENTENCES_READ if source.lang == claim.lang else _SENTENCES_READ_ACROSS_LANGUAGES]:
                same = [[a.stem == b.stem or a.folded == b.folded for b in found.words] for a in self.words]
                similar = _similarities(vectors, _statement_vectors(found)) if by_meaning else 0.0
                self.matches[found] = np.maximum(np.array(same, dtype=float), similar)

    def strength(self, statement: Statement) -> float:
        matched = self.matches[statement].max(axis=1).sum() if statement in self.matches else 0
        return float(matched) + _OVERLAP_WORTH * self.overlap[statement]

    def word_scores(self) -> np.ndarray:
        best = [found.max(axis=1) for found in self.matches.values()]
        return np.asarray(np.max([np.array(self.literal, dtype=float), *best], axis=0))

    def scores_in(self, source: SourceReading, tokens: Container[int]) -> np.ndarray:
        """Each word's best match among some tokens of a source."""
        best = np.zeros(len(self.words))
        for statement, matches in self.matches.items():
            columns = [at for at, word in enumerate(statement.words) if word.span[0] in tokens]
            if columns and statement.source is source:
                best = np.maximum(best, matches[:, columns].max(axis=1))
        return best

    def scores_outside(self, source: SourceReading, span: Span) -> np.ndarray:
        """Each word's best match in all that is cited but one stretch."""
        others = (self.scores_in(of, range(len(of.tokens))) for of in self.claim.cited if of is not source)
        rest = {*range(span[0]), *range(span[1], len(source.tokens))}
        return np.asarray(np.max([self.scores_in(source, rest), *others], axis=0))

    def rows(self, span: Span) -> list[int]:
        """The places in `words` of those that stand in a stretch of the sentence."""
        return [row for row, word in enumerate(self.words) if span[0] <= word.span[0] < span[1]]

    def ranked(self, source: SourceReading) -> list[Statement]:
        """A source's sentences, the best match first."""
        return sorted(statements(source)[:-1], key=lambda found: (found.is_label, -self.strength(found)))

    def supports(self) -> tuple[Support, ...]:
        """The best sentence of each cited source."""
        best = (self.ranked(source)[0] for source in self.claim.cited)
        return tuple(
            Support(index, found.start, found.end) for index, found in zip(self.claim.indexes, best, strict=True)
        )
