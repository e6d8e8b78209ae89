"""The site's own terms that mean what a visitor's words do, in whatever language those are."""

import logging
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from django.conf import settings

from assistant.answering.catalogue import Entry
from assistant.answering.concordance import BODY, TAG, Concordance
from config.errors import SetupError
from content.local_models.runtime import kept_vector, sentence_encoder, unit
from records.models import Kind
from records.revision_cache import per_revision
from records.text.words import content_words

logger = logging.getLogger(__name__)
# Cosines between two words or short phrases, set by hand on benchmarks/tuning:
SAME_MEANING = 0.8
CLOSE_MEANING = 0.62  # enough to be worth the chooser's look
# The embedder puts all words that it does not know in one place, so any two of them seem to mean the same.
_NONSENSE = "vostrel quimbar zandovi trelkin marovex oskanti belduro жандови трелкин ماروکس تلدورو 卡洛维 मरोवेक्स"
_MEANINGLESS = 0.72  # the cosine with that place
MOST_CARDS = 200  # that one question is compared with
MOST_TERMS = 1500  # each is embedded once, by the first question that needs them
_NEAREST = 8
_AT_ONCE = 100  # terms: few enough that other questions get their turn at the models in between
_of_terms: dict[str, np.ndarray] = {}  # the vectors of the latest revision's terms


@lru_cache(maxsize=1)
def _nowhere() -> np.ndarray:
    return unit(np.mean([*map(kept_vector, _NONSENSE.split())], axis=0))


def _means_something(vector: np.ndarray) -> bool:
    return bool(vector @ _nowhere() < _MEANINGLESS)


def _term_vectors(terms: list[str]) -> list[np.ndarray]:
    """After an edit, only the new terms are embedded."""
    for gone in _of_terms.keys() - terms:
        del _of_terms[gone]
    new = [term for term in terms if term not in _of_terms]
    for start in range(0, len(new), _AT_ONCE):
        batch = new[start : start + _AT_ONCE]
        _of_terms.update(zip(batch, sentence_encoder().embed(batch), strict=True))
    return [_of_terms[term] for term in terms]


@per_revision(revisions=1)
def _terms(index: Concordance) -> tuple[list[tuple[str, ...]], np.ndarray]:
    """Tags, and the words and pairs of words on the cards and the owner's pages, in each record's original language."""
    found: dict[tuple[str, ...], None] = {}
    for line in sorted(index.lines, key=lambda line: line.place):
        own = line.place < BODY or (line.entry.speaks and line.entry.kind == Kind.PAGE)
        if own and line.text.lang == line.entry.record.original:
            telling = [word for word in content_words(" ".join(line.words), line.text.lang) if not word.isdigit()]
            pairs = [pair for pair in pairwise(line.words) if set(pair) <= set(telling)]
            whole = [tuple(line.words)] if line.place == TAG and line.words else []
            found |= dict.fromkeys([*whole, *((word,) for word in telling), *pairs])
    terms = list(found)[:MOST_TERMS]
    vectors = zip(terms, _term_vectors([" ".join(term) for term in terms]), strict=True)
    known = {term: vector for term, vector in vectors if _means_something(vector)}
    return list(known), np.array(list(known.values()))


def nearest_terms(index: Concordance, text: str) -> list[tuple[tuple[str, ...], float]]:
    """The closest first, each with its cosine. Empty without the local embedder."""
    if not settings.LOCAL_MODELS:
        return []
    try:
        terms, vectors = _terms(index)
        cosines = vectors @ kept_vector(text) if terms and _means_something(kept_vector(text)) else np.zeros(0)
    except SetupError as error:
        logger.warning("Subjects are matched by their spelling alone: %s", error)
        return []
    return [(terms[at], float(cosines[at])) for at in np.argsort(-cosines)[:_NEAREST]]


def nearest_cards(entries: Sequence[Entry], text: str) -> list[tuple[Entry, float]]:
    """The records whose openings are closest to the text, each with its cosine. Empty without the local embedder."""
    cards = {entry: entry.card(entry.record.original) for entry in entries[:MOST_CARDS] if settings.LOCAL_MODELS}
    try:
        cosines = {
            entry: float(kept_vector(card[0].source.text) @ kept_vector(text)) for entry, card in cards.items() if card
        }
    except SetupError:
        return []
    return sorted(cosines.items(), key=lambda pair: -pair[1])
