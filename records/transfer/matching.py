"""Which CV entry is which, between two languages or between a file and the site. JSON Resume gives them no ids."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from records.text.words import normalise

Clues = set[tuple[str, str]]

WEIGHTS = {"organisation": 3, "title": 3, "start": 3, "date": 3, "summary": 4, "url": 2, "end": 2, "highlights": 2}
FIELDS = (*WEIGHTS, "subtitle", "tags")
ENOUGH = 3  # what one shared name or one shared date is worth


def clues(fields: Mapping[str, Any]) -> Clues:
    found = set()
    for name in FIELDS:
        value = fields.get(name) or []
        found |= {(name, normalise(item)) for item in (value if isinstance(value, list) else [value])}
    return found | {("year", fields[name][:4]) for name in ("start", "date") if fields.get(name)}


def pair(left: list[Clues], right: list[Clues]) -> dict[int, int]:
    """Indexes of `left` to indexes of `right`: the most alike first, and of equals the nearest in order."""
    holders = defaultdict(list)
    for j, found in enumerate(right):
        for clue in found:
            holders[clue].append(j)
    candidates = []
    for i, found in enumerate(left):
        scores: dict[int, int] = defaultdict(int)
        for clue in found:
            for j in holders[clue]:
                scores[j] += WEIGHTS.get(clue[0], 1)
        same = {j for j in scores if found == right[j]}
        candidates += [
            (j not in same, -scores[j], abs(i - j), i, j) for j in scores if j in same or scores[j] >= ENOUGH
        ]
    pairs: dict[int, int] = {}
    taken = set()
    for *_, i, j in sorted(candidates):
        if i not in pairs and j not in taken:
            pairs[i] = j
            taken.add(j)
    return pairs
