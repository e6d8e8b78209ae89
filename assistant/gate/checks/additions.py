"""The parts of a sentence where a model adds something: an item of a list, and a cause. Each is weighed alone."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from assistant.gate.alignment import GOOD_MATCH, Alignment
from assistant.gate.parsing.clauses import clause_at
from records.languages import language
from records.text.tokens import covered

_LONGEST_ITEM = 3  # content words


def _items(alignment: Alignment) -> Iterator[list[int]]:
    """The words of each item of a list. Of the first and the last, only the word at the joint is surely the item's."""
    claim = alignment.claim
    ands = covered(claim.find("claims", "and")) | {at for at, token in enumerate(claim.tokens) if token.text == "、"}
    commas = {at for at, word in enumerate(claim.folded) if word == "," and at < max(ands, default=0)}
    joints = sorted(ands | commas)
    for start, end in pairwise([0, *joints, len(claim.tokens)] if joints else []):
        rows = alignment.rows((start, end))
        if start and len(rows) <= _LONGEST_ITEM:
            yield rows
        else:
            yield from ([rows[:1]] if start in ands else [])
            yield from ([rows[-1:]] if end in ands else [])


def _causes(alignment: Alignment) -> Iterator[list[int]]:
    """The words of each stated cause. They follow "because", and may precede a postposition."""
    claim = alignment.claim
    for start, end in claim.find("claims", "cause"):
        first, last = clause_at(claim, min(end, len(claim.tokens) - 1), at_and=False)
        yield alignment.rows((start, last))
        if language(claim.lang).table("time").get("postpositions"):
            yield alignment.rows((first, start))[-_LONGEST_ITEM:]


def _lack(scores: np.ndarray, rows: list[int]) -> float:
    return float(np.maximum(GOOD_MATCH - scores[rows], 0).mean()) if rows else 0.0


def weakest_item(alignment: Alignment) -> tuple[float, list[int]]:
    """How far the least supported item of a list falls short of a match, and its words."""
    scores = alignment.word_scores()
    return max(((_lack(scores, rows), rows) for rows in _items(alignment)), default=(0.0, []))


def unsupported_cause(alignment: Alignment) -> float:
    """How far the words of a stated cause fall short of a match."""
    scores = alignment.word_scores()
    return max((_lack(scores, rows) for rows in _causes(alignment)), default=0.0)
