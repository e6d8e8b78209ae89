"""The signals that tell whether two questions are one: their queries, their words, and what follows from each.

A visitor may be terser or wordier than the owner was, so what each side lacks is weighed apart.
"""

import math
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import OSA

from assistant.evidence.phrasings import Phrasing, Term
from assistant.gate.checks.support import log_odds
from assistant.questions.classify import HEADS
from assistant.questions.query import Query
from assistant.weights import Features
from content.local_models.entailment import Adapter, entailment_model
from content.local_models.runtime import kept_vector
from records.text.sounds import alike

# Set by hand:
TRANSLATED_NAME = 0.85  # the cosine of two names, from which they are one
_SHORTEST_VARIANT = 6  # letters, of a word that may be spelled two ways, as "licence" is
_SHORTEST_PART = 4  # letters, of a word that is found inside a compound
_SLIGHT = 0.05  # a gap, weighed by the probability that its word is a subject
_QUESTION_WORDS = frozenset({"when", "where", "how_many", "how_long"})  # keys under [hints]


def side_by_side(asked: Phrasing, known: Phrasing) -> tuple[Phrasing, Phrasing]:
    """The two as they are compared."""
    return asked.spelled_as(known).in_words_of(known), known.in_words_of(asked)


def _spelled_alike(one: Term, other: Term) -> bool:
    if one.forms & other.forms:
        return True
    if one.word.isascii() != other.word.isascii():
        return (one.named or other.named) and alike(one.word, other.word)
    return min(len(one.word), len(other.word)) >= _SHORTEST_VARIANT and OSA.distance(one.word, other.word) <= 1


def _gap(term: Term, others: Sequence[Term]) -> float:
    """How far the other question is from accounting for this word, from 0 to about 1."""
    if any(_spelled_alike(term, other) for other in others):
        return 0
    pairs = (sorted((term.word, other.word), key=len) for other in others)
    parts = [len(short) / len(long) for short, long in pairs if len(short) >= _SHORTEST_PART and short in long]
    return 1 - max([0, *parts, *(float(term.vector @ other.vector) for other in others)])


def _is_translated(name: str, other: Phrasing) -> bool:
    """As "Germany" is by "Alemania"."""
    return any(kept_vector(name) @ kept_vector(term.word) >= TRANSLATED_NAME for term in other.terms)


def _narrowing(one: Phrasing, gaps: dict[Term, float]) -> list[Term]:
    """The words by which a subject goes beyond the other question's, as "Azure Synapse" goes beyond "Azure"."""
    subjects = ([term for term in gaps if term.word in subject.words] for subject in one.query.subjects)
    return [term for terms in subjects if not all(map(gaps.get, terms)) for term in terms if gaps[term]]


def _unaccounted(one: Phrasing, other: Phrasing) -> dict[str, float]:
    """What the first says and the second does not."""
    gaps = {term: _gap(term, other.terms) for term in one.terms}
    narrowing, names = _narrowing(one, gaps), [term.word for term in gaps if term.named and gaps[term]]
    strange = [name for name in names if one.lang == other.lang or not _is_translated(name, other)]
    return {
        "subject": max((gap * term.subject for term, gap in gaps.items()), default=0),
        "left_over": max((gap * (1 - term.subject) for term, gap in gaps.items()), default=0),
        "words": sum(gaps.values()) / max(len(gaps), 1),
        "name": bool(strange),
        "narrowed": max(map(gaps.__getitem__, narrowing), default=0),
        "narrowed_by_name": any(term.word in strange for term in narrowing),
    }


def _agreement(one: Query, other: Query, head: str) -> float:
    """How far the classifier's two opinions overlap, from 0 to 1."""
    return sum(math.sqrt(one.beliefs[f"{head}:{value}"] * other.beliefs[f"{head}:{value}"]) for value in HEADS[head])


def query_features(one: Phrasing, other: Phrasing) -> Features | None:
    """None where the two differ in a figure or a period, or each has a name of its own. No model may overrule that."""
    if one.exact != other.exact or (ours := one.query).period != (theirs := other.query).period:
        return None
    first, second = _unaccounted(one, other), _unaccounted(other, one)
    if first["name"] and second["name"]:
        return None
    said, heard = set(one.wording.split()), set(other.wording.split())
    ratio = (len(said) + 1) / (len(heard) + 1)
    return {
        "bias": 1,
        "cosine": float(one.meaning @ other.meaning),
        "across_languages": one.lang != other.lang,
        "shared_wording": len(said & heard) / max(len(said | heard), 1),
        "one_word_apart": len(said - heard) == len(heard - said) == 1,
        "bare": one.bare or other.bare,
        **{f"same_{head}": _agreement(ours, theirs, head) for head in ("operation", "kind", "order", "context")},
        "both_ask_whether": min(ours.beliefs["operation:has"], theirs.beliefs["operation:has"]),
        "one_asks_why": abs(ours.beliefs["operation:reason"] - theirs.beliefs["operation:reason"]),
        "one_excludes": bool(ours.excluded) != bool(theirs.excluded),
        "other_question_word": bool((ours.hints ^ theirs.hints) & _QUESTION_WORDS),
        "same_words": not (first["words"] or second["words"]),
        "same_subjects": max(first["subject"], second["subject"]) < _SLIGHT,
        "longer": max(math.log(ratio), 0),
        "shorter": max(-math.log(ratio), 0),
        **{f"adds_{part}": value for part, value in first.items()},
        **{f"lacks_{part}": value for part, value in second.items()},
        **{f"both_lack_{part}": min(first[part], second[part]) for part in ("subject", "words")},
    }


def both_ways(one: Phrasing, other: Phrasing, model: str, adapter: Adapter | None = None) -> Iterator[float]:
    """The log-odds that each follows from the other. With its adapter, the model takes that to mean "is the same"."""
    for first, second in ((other, one), (one, other)):
        yield log_odds(entailment_model(model).read(first.text, second.text, adapter)[0].entailment)


def entailment_features(one: Phrasing, other: Phrasing, model: str) -> Features:
    return dict(zip(("follows", "implies"), both_ways(one, other, model), strict=True))
