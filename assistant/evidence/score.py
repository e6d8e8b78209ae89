"""How strongly a passage bears on a question: one score from 0 to 1, from whichever signals are at hand."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NewType

from content.bm25 import spellings
from records.text.words import content_words, terms

Evidence = NewType("Evidence", float)
DEFAULT_THRESHOLD = 0.5
FEWEST_CONTENT_WORDS = 2  # a question of one word would be wholly covered by any passage that has it

# Logistic weights (cosine, reranker, coverage, bias) by which of the first two signals exist. In each row 0.5 parts
# answerable from off-topic questions, so one threshold serves when a signal is lost. docs/evaluation.md has the method.
_WEIGHTS = {
    (True, True): (4.85, 0.245, 2.6, -1.45),
    (True, False): (7.85, 0.0, 2.35, -3.6),
    (False, True): (0.0, 0.355, 3.4, 0.3),
    (False, False): (0.0, 0.0, 4.0, -2.2),
}
# Under -1 the reranker's logit is mostly noise. Above, it finds a rare name that the embedder has never seen.
_BY_CONFIDENT_LOGIT = 0.4


@dataclass(frozen=True)
class Signals:
    cosine: float | None  # None while the embedder is down
    logit: float | None  # the reranker's; None when it is off
    coverage: float

    @property
    def score(self) -> Evidence:
        by_cosine, by_logit, by_coverage, bias = _WEIGHTS[self.cosine is not None, self.logit is not None]
        log_odds = by_cosine * (self.cosine or 0) + by_logit * (self.logit or 0) + by_coverage * self.coverage + bias
        log_odds += _BY_CONFIDENT_LOGIT * max(self.logit + 1, 0) if self.logit is not None else 0
        return Evidence((1 + math.tanh(log_odds / 2)) / 2)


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
