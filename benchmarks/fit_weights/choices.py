"""One model for every table: a logistic regression that picks among options, regularised towards a prior."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from assistant.weights import Features, Row

_STEPS = 25  # of Newton's method, which needs about six
_LONGEST_STEP = 2.0  # in log-odds; a full step from a poor start can overshoot


@dataclass(frozen=True)
class Choice:
    options: Sequence[Features]
    right: Sequence[bool]  # at least one
    cost: float = 1  # of choosing wrongly


def yes_or_no(features: Features, yes: bool, cost: float = 1) -> Choice:
    return Choice([features, dict.fromkeys(features, 0)], [yes, not yes], cost)


def _shares(scores: np.ndarray) -> np.ndarray:
    return np.exp(scores - np.logaddexp.reduce(scores))


def fit(choices: Sequence[Choice], prior: Row, prior_votes: float) -> dict[str, float]:
    """Fit to soft labels: each case's label, weighted by `cost`, plus the prior's prediction, by `prior_votes`.

    A weight that the cases say nothing about keeps its prior value.
    """
    weights = np.array(list(prior.values()), dtype=float)
    cases = []
    for choice in choices:
        options = np.array([[option[name] for name in prior] for option in choice.options], dtype=float)
        labelled = np.array(choice.right) / sum(choice.right)
        cases.append((options, choice.cost * labelled + prior_votes * _shares(options @ weights)))
    for _ in range(_STEPS if cases else 0):
        slope, curve = np.zeros(len(prior)), np.zeros((len(prior), len(prior)))
        for options, votes in cases:
            shares = _shares(options @ weights)
            centred = options - shares @ options
            slope += votes @ centred
            curve += votes.sum() * (centred.T * shares) @ centred
        step = np.linalg.lstsq(curve, slope)[0]
        weights += step / max(1, max(np.ptp(options @ step) for options, _ in cases) / _LONGEST_STEP)
    return dict(zip(prior, weights.tolist(), strict=True))
