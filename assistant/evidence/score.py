"""The evidence score, from 0 to 1: how strongly a passage bears on a question."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NewType

from assistant.weights import WEIGHTS, Features, weighed
from content.bm25 import spellings
from records.text.words import content_words, terms

Evidence = NewType("Evidence", float)
DEFAULT_THRESHOLD = 0.5
FEWEST_CONTENT_WORDS = 2  # a question of one word would be wholly covered by any passage that has it
CONFIDENT_LOGIT = -1  # under it the reranker is mostly noise; over it, it finds rare names that the embedder misses

# The row of weights, by whether there is a cosine and a logit. In each row 0.5 parts answerable from off-topic
# questions, so one threshold serves when a signal is lost.
_ROWS = {(True, True): "all", (True, False): "no reranker", (False, True): "no embedder", (False, False): "no model"}


@dataclass(frozen=True)
class Signals:
    cosine: float | None  # None while the embedder is down
    logit: float | None  # the reranker's; None when it is off
    coverage: float

    @property
    def row(self) -> str:
        return _ROWS[self.cosine is not None, self.logit is not None]

    @property
    def features(self) -> Features:
        return {
            "bias": 1,
            "cosine": self.cosine or 0,
            "logit": self.logit or 0,
            "confident_logit": 0 if self.logit is None else max(self.logit - CONFIDENT_LOGIT, 0),
            "coverage": self.coverage,
        }

    @property
    def score(self) -> Evidence:
        return Evidence(_chance(weighed(WEIGHTS["evidence"][self.row], self.features)))


def _chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


@lru_cache(maxsize=4096)
def _terms(text: str, lang: str) -> frozenset[str]:
    return frozenset(terms(text, lang))


@lru_cache(maxsize=256)
def _asked(question: str, lang: str) -> tuple[frozenset[str], ...]:
    """Each different content word as its terms. "Forecast" and "forecasts" are one word."""
    by_stem = {" ".join(terms(word, lang)): frozenset(spellings(word)) for word in content_words(question, lang)}
    return tuple(by_stem.values())


def coverage(question: str, lang: str, text: str, text_lang: str) -> float:
    """The share of the question's content words that stand whole in the text."""
    asked = _asked(question, lang)
    if len(asked) < FEWEST_CONTENT_WORDS:
        return 0.0
    return sum(not word.isdisjoint(_terms(text, text_lang)) for word in asked) / len(asked)
