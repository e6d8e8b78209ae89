"""What the never-say list and the private details took from the assistant's view."""

from collections import defaultdict
from dataclasses import dataclass

from records.models import Translation, TranslationQuerySet


@dataclass(frozen=True)
class Losses:
    """Kinds of record, never names. A count, or "no mention", may be untrue of a kind that lost something."""

    words: frozenset[str]
    records: frozenset[str]


def _cut(texts: TranslationQuerySet) -> TranslationQuerySet:
    return texts.filter(redaction__isnull=False).exclude(redaction__taken={})


def losses(texts: TranslationQuerySet) -> Losses:
    kinds = _cut(texts).values_list("record__kind", flat=True).distinct()
    return Losses(frozenset(kinds), frozenset(kinds.filter(redaction__changes__isnull=True)))


def takings(texts: TranslationQuerySet) -> dict[str, list[tuple[Translation, list[str]]]]:
    """For each listed name, and for PRIVATE, the texts and the words that it takes from each. For the owner's eyes."""
    found = defaultdict(list)
    for text in _cut(texts).select_related("record", "redaction").defer("body", "extra").order_by("record_id", "pk"):
        for cause, words in text.redaction.taken.items():
            found[cause].append((text, words))
    return dict(found)
