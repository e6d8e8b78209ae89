"""The one classifier of questions. It names the operation, kind, order and bound, and whether a question follows on."""

from collections.abc import Mapping
from itertools import groupby

import numpy as np

from assistant.questions import fitted
from assistant.questions.parse import Parsed
from assistant.questions.periods import BOUNDS
from assistant.questions.query import KINDS, OPERATIONS, ORDERS
from assistant.questions.refusal import CATEGORIES

FOLLOWS = "follows"
# A label is a head and one of its values, such as "kind:award". The values of one head add up to 1.
HEADS = {
    "operation": (*OPERATIONS, *CATEGORIES),
    "kind": ("", *KINDS),
    "order": ("", *ORDERS),
    "bound": ("", *BOUNDS),
    "context": ("", FOLLOWS),
}
LABELS = [f"{head}:{value}" for head, values in HEADS.items() for value in values]
PATTERN_TABLES = ("hints", "kinds")  # their keys are the same in every language, so each language teaches the others
_LONG = 12  # words
Beliefs = Mapping[str, float]


def _frame(parsed: Parsed) -> list[str]:
    """The words, with one mark for each subject. So an example carries over to any site."""
    marks = ["-x" if excluded > 0.5 else "x" for excluded in parsed.roles[:, 1]]
    each = [
        mark if subject else word.text
        for word, subject, mark in zip(parsed.words, parsed.is_subject, marks, strict=True)
    ]
    return [word for word, _ in groupby(each)]


def classifier_inputs(parsed: Parsed) -> tuple[list[str], np.ndarray | None]:
    """The subjects' own words count too, or "is she a mum?" would be "is she an architect?"."""
    frame, subjects = _frame(parsed), [word for subject in parsed.subjects for word in subject.words]
    hints = [f"{table}:{key}" for table in PATTERN_TABLES for key in parsed.matched(table)]
    shape = f"{min(len(parsed.subjects), 3)} subjects"
    features = [*fitted.word_features(frame), *(f"subject {word}" for word in subjects), shape]
    features += [f"{min(len(frame), _LONG) // 2} long", f"{min(len(subjects), 5)} particular"]
    # Three copies, so that one hint weighs as much as one word with its pairs and letters.
    features += [f"{copy} {hint}" for hint in hints for copy in ("a", "b", shape)]
    features += [f"{first} {second}" for first in hints for second in hints if first < second]
    if parsed.vectors is None:
        return features, None
    pools = [parsed.vectors[chosen] for chosen in (~parsed.is_subject, parsed.is_subject)]
    means = [pool.sum(axis=0) / max(len(pool), 1) for pool in pools]
    return features, np.hstack([*means, parsed.vectors.max(axis=0)])


def beliefs(parsed: Parsed) -> Beliefs:
    """The probability of each label."""
    letters = "".join(word.text for word in parsed.words)
    if not letters or (letters[2:] and len(set(letters)) == 1):  # a key held down asks nothing
        return dict.fromkeys(LABELS, 0.0) | {f"{head}:": 1.0 for head in HEADS} | {"operation:world": 1.0}
    features, vector = classifier_inputs(parsed)
    model = fitted.model("questions")
    chances = fitted.probabilities(model.log_odds([features], None if vector is None else vector[None])[0]) + 1e-9
    each = dict(zip(model.labels.tolist(), chances.tolist(), strict=True))
    totals = {head: sum(each[f"{head}:{value}"] for value in values) for head, values in HEADS.items()}
    return {label: chance / totals[label.partition(":")[0]] for label, chance in each.items()}


def ranked(found: Beliefs, head: str) -> list[tuple[str, float]]:
    """A head's values, the likeliest first."""
    return sorted(((value, found[f"{head}:{value}"]) for value in HEADS[head]), key=lambda pair: -pair[1])
