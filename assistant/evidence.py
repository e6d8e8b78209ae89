"""How strongly a passage bears on a question: one score from 0 to 1, from whichever signals are at hand."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NewType

from content.ranking import spellings
from records.languages.text import content_words, terms

Evidence = NewType("Evidence", float)
DEFAULT_THRESHOLD = 0.5
FEWEST_CONTENT_WORDS = 2  # one shared word is a coincidence

# Logistic weights (cosine, reranker, coverage, bias) by which of the first two signals exist. Each row is scaled so
# that 0.5 parts answerable from off-topic questions, and one threshold serves when a signal is lost.
_WEIGHTS = {
    (True, True): (8.0, 0.35, 1.5, -1.8),
    (True, False): (10.0, 0.0, 2.5, -4.0),
    (False, True): (0.0, 0.6, 3.0, 0.6),
    (False, False): (0.0, 0.0, 6.0, -2.8),
}


@dataclass(frozen=True)
class Signals:
    cosine: float | None  # None while the embedder is down
    logit: float | None  # the reranker's; None when it is off
    coverage: float

    @property
    def log_odds(self) -> float:
        by_cosine, by_logit, by_coverage, bias = _WEIGHTS[self.cosine is not None, self.logit is not None]
        return by_cosine * (self.cosine or 0) + by_logit * (self.logit or 0) + by_coverage * self.coverage + bias

    @property
    def score(self) -> Evidence:
        return Evidence(1 / (1 + math.exp(-self.log_odds)))


@lru_cache(maxsize=4096)
def _terms(text: str, lang: str) -> frozenset[str]:
    return frozenset(terms(text, lang))


@lru_cache(maxsize=256)
def _asked(question: str, lang: str) -> tuple[frozenset[str], ...]:
    """Each different content word as its terms. "Forecast" and "forecasts" are one word."""
    by_stem = {" ".join(terms(word, lang)): frozenset(spellings(word)) for word in content_words(question, lang)}
    return tuple(by_stem.values())


def shared_words(question: str, lang: str, text: str, text_lang: str) -> int:
    return sum(not word.isdisjoint(_terms(text, text_lang)) for word in _asked(question, lang))


def coverage(question: str, lang: str, text: str, text_lang: str) -> float:
    """The share of the question's content words that stand whole in the text."""
    asked = len(_asked(question, lang))
    return shared_words(question, lang, text, text_lang) / asked if asked >= FEWEST_CONTENT_WORDS else 0.0
