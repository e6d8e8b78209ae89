"""The probability that a candidate is right: small decision trees, which `python -m benchmarks.fit_chooser` fits."""

import hashlib
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from assistant.questions.fitted import probabilities

FILE = Path(__file__).with_suffix(".npz")
# Until the site is calibrated. From the first a reply is `answered`, and from the second `related`:
ANSWER_THRESHOLD, RELATED_THRESHOLD = 0.7, 0.02


@dataclass(frozen=True)
class Chooser:
    """The nodes of all trees, in one row. A leaf leads to itself."""

    signals: np.ndarray  # their names
    roots: np.ndarray
    signal: np.ndarray  # that each node tests
    threshold: np.ndarray
    missing_goes_left: np.ndarray  # a signal is missing when its model is off, or was not needed
    children: np.ndarray
    value: np.ndarray
    bias: np.ndarray
    depth: np.ndarray

    def probability(self, signals: dict[str, float]) -> float:
        given, nodes = np.array([signals.get(name, math.nan) for name in self.signals.tolist()], float), self.roots
        for _ in range(int(self.depth)):
            tested = given[self.signal[nodes]]
            left = np.where(np.isnan(tested), self.missing_goes_left[nodes], tested <= self.threshold[nodes])
            nodes = self.children[nodes, 1 - left]
        return float(probabilities(self.value[nodes].sum() + self.bias))


@cache
def chooser() -> Chooser:
    with np.load(FILE) as stored:
        return Chooser(**stored)


@cache
def edition() -> str:
    """Thresholds that were calibrated for another chooser mean nothing to this one."""
    return hashlib.sha256(FILE.read_bytes()).hexdigest()[:16]
