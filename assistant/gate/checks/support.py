"""A cited source must say what the sentence says: each of its words needs a match there, by stem or by meaning."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from assistant.gate.checks import names
from assistant.gate.checks.values import currency_words
from assistant.gate.parsing import site_names
from assistant.gate.parsing.claim import Claim
from assistant.gate.parsing.parsed_text import Reading, SourceReading, Word
from assistant.gate.verdicts import Support
from content.local_models import runtime
from records.text.numbers import Form
from records.text.sounds import sound
from records.text.tokens import Span, covered

_SENTENCES_READ = 8  # of a long source, only the likeliest sentences go through the embedder
_GOOD_MATCH = 0.7  # the cosine of a word and its synonym or translation
_FEWEST_WORDS = 16
_RELEVANCE_RANGE = (-8.0, 8.0)


@dataclass(frozen=True)
class _Weights:
    """A logistic regression for the odds that a sentence is unsupported; docs/gate.md names the cases behind it."""

    bias: float
    shortfall: float  # how far its words fall short of a good match
    choice: float  # the log of the source's length: among more words, a fair match is more often chance
    relevance: float = 0


# By whether there is a reranker, and whether the sentence is in another language than its sources.
_WEIGHTS = {
    (True, False): _Weights(-10.3, 6.7, 1.95, -0.36),
    (True, True): _Weights(-7.8, 6.7, 0.83, -0.36),
    (False, False): _Weights(-9.0, 10.5, 1.3),
    (False, True): _Weights(-6.9, 10.5, 0.13),
}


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
    heard = sum(len(sound(word.folded)) > 2 and sound(word.folded) in sounds for word in claim.content() if sounds)
    counted = sum(figure.values[0] in values for figure in claim.figures if figure.form != Form.LOOSE)
    linked = sum(link.rpartition("/")[2] in source.original[statement.start : statement.end] for link in claim.links)
    return shared + heard / 2 + 2 * (counted + linked)


def _word_vectors(text: Reading, start: int, end: int, words: tuple[Word, ...]) -> list[np.ndarray]:
    """For each word, the embedder's states of its pieces, read in the context of text[start:end]."""
    states = runtime.unit(runtime.sentence_encoder().token_states([text.text[start:end]])[0][1:-1]).astype(np.float16)

    def pieces_before(position: int) -> int:
        return len(runtime.token_ids(text.text[start:position]))

    vectors = []
    for word in words:
        last = pieces_before(text.tokens[word.span[1] - 1].end)
        vectors.append(states[min(pieces_before(text.tokens[word.span[0]].start), last - 1) : last])
    return vectors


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
            ranked = sorted((found for found in statements(source) if found.words), key=lambda s: -self.overlap[s])
            for found in ranked[: _SENTENCES_READ * (1 if source.lang == claim.lang else 2)]:
                same = [[a.stem == b.stem or a.folded == b.folded for b in found.words] for a in self.words]
                similar = _similarities(vectors, _statement_vectors(found)) if by_meaning else 0.0
                self.matches[found] = np.maximum(np.array(same, dtype=float), similar)

    def strength(self, statement: Statement) -> float:
        matched = self.matches[statement].max(axis=1).sum() if statement in self.matches else 0
        return float(matched) + self.overlap[statement] / 2

    def word_scores(self) -> np.ndarray:
        best = [found.max(axis=1) for found in self.matches.values()]
        return np.asarray(np.max([np.array(self.literal, dtype=float), *best], axis=0))

    def supports(self) -> tuple[Support, ...]:
        """The best sentence of each cited source."""
        best = (max(statements(source)[:-1], key=self.strength) for source in self.claim.cited)
        return tuple(
            Support(index, found.start, found.end) for index, found in zip(self.claim.indexes, best, strict=True)
        )


def _relevance(alignment: Alignment, reranker: str) -> float:
    """The reranker's logit for the sentence against the statements that match it best."""
    best = sorted(alignment.matches, key=alignment.strength, reverse=True)[:3]
    passage = " ".join(found.text for found in alignment.matches if found in best)
    return runtime.cross_encoder(reranker).score(alignment.claim.text, [passage])[0]


def objection(alignment: Alignment) -> str | None:
    claim = alignment.claim
    if all(alignment.literal):
        return None
    scores, reranker = alignment.word_scores(), claim.rules.reranker
    weights = _WEIGHTS[bool(reranker), all(source.lang != claim.lang for source in claim.cited)]
    shortfall = np.maximum(_GOOD_MATCH - scores, 0).sum() / math.sqrt(len(scores))
    choice = math.log(max(_FEWEST_WORDS, *(len(source.content()) for source in claim.cited)))
    doubt = weights.bias + weights.shortfall * shortfall + weights.choice * choice
    if reranker and doubt + weights.relevance * _RELEVANCE_RANGE[0] > 0:
        doubt += weights.relevance * float(np.clip(_relevance(alignment, reranker), *_RELEVANCE_RANGE))
    if doubt <= 0:
        return None
    worst = sorted(np.argsort(scores, kind="stable")[:3])
    missing = ", ".join(f"“{claim.written(alignment.words[at].span)}”" for at in worst if not alignment.literal[at])
    return f"The cited source does not support it: nothing there matches {missing}."
