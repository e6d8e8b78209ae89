"""Whether two questions ask the same thing, in any wording or language.

A cosine cannot tell: "Has she worked with Azure?" is nearer to "…with AWS?" than to "any Azure experience?".
Their queries must agree, and the entailment model, adapted to questions, must find them the same from both sides.
docs/answers.md has the figures.
"""

import json
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from assistant.evidence.phrasings import Phrasing, usual_pronouns
from assistant.evidence.question_pairs import both_ways, entailment_features, query_features, side_by_side
from assistant.questions.message_parts import after_greeting
from assistant.questions.owner_and_titles import Context, names
from assistant.questions.question import impersonal
from assistant.weights import Table, weighed
from config.errors import SetupError
from content.local_models.entailment import adapter_from
from content.local_models.model_cache import ENTAILER

__all__ = ["Phrasing", "phrasing", "same_as"]

# `python -m benchmarks.fit_same_question` writes both:
FILE, ADAPTER = (Path(__file__).with_suffix(suffix) for suffix in (".json", ".npz"))
WEIGHTS: Table = json.loads(FILE.read_text(encoding="utf-8"))
# Set by hand:
MOST_COMPARED = 3  # the nearest, of those that a question might be the same as
FARTHEST = 0.3  # the cosine under which no query is read
HOPELESS = -4.0  # the log-odds by the queries alone, under which the slow entailment model is not asked


@lru_cache(maxsize=4096)
def phrasing(question: str, lang: str, context: Context) -> Phrasing:
    text = impersonal(after_greeting(question, lang) or question, lang, names(context))
    return Phrasing(usual_pronouns(text, lang), lang, names(context))


@lru_cache(maxsize=4096)
def _log_odds(one: Phrasing, other: Phrasing, model: str) -> float:
    one, other = side_by_side(one, other)
    if not (features := query_features(one, other)):
        return -math.inf
    by_queries = weighed(WEIGHTS["no entailment"], features)
    if not model or by_queries < HOPELESS:
        return by_queries
    if model != ENTAILER:  # the adapter fits the default model alone
        return weighed(WEIGHTS["another entailer"], {**features, **entailment_features(one, other, model)})
    margins = (odds + WEIGHTS["adapted"]["bias"] for odds in both_ways(one, other, model, adapter_from(ADAPTER)))
    return min(first, next(margins)) if (first := next(margins)) > 0 else first


def _likeliest(asked: Phrasing, known: Mapping[int, Phrasing], model: str) -> int | None:
    cosines = {index: float(other.meaning @ asked.meaning) for index, other in known.items()}
    nearest = [index for index in sorted(known, key=lambda index: -cosines[index]) if cosines[index] >= FARTHEST]
    odds = {index: _log_odds(asked, known[index], model) for index in nearest[:MOST_COMPARED]}
    return max((index for index in odds if odds[index] > 0), key=odds.__getitem__, default=None)


def same_as(asked: Phrasing, known: Sequence[Phrasing]) -> int | None:
    """The index of the known question that asks the same thing. With no local models, only the same words do."""
    for index, other in enumerate(known):
        if other.wording == asked.wording:
            return index
    short = {index: other for index, other in enumerate(known) if asked.comparable and other.comparable}
    for model in dict.fromkeys([settings.ENTAILMENT_MODEL, ""]) if settings.LOCAL_MODELS else ():
        with suppress(SetupError):  # a model cannot be loaded, and `doctor` says why
            return _likeliest(asked, short, model)
    return None
