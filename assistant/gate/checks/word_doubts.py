"""One changed word hardly moves the entailment model's verdict on a sentence, but shows in its state for that word.

Small networks read those states, so that each word is a claim of its own. `python -m benchmarks.fit_weights` fits them.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

FILE = Path(__file__).with_suffix(".npz")


@dataclass(frozen=True)
class Network:
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray

    def doubt(self, states: np.ndarray) -> float:
        """The log-odds that any of the tokens is unsupported."""
        each = np.maximum(states @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias
        return float(np.logaddexp.reduce(each))


@cache
def networks() -> list[Network]:
    with np.load(FILE) as stored:
        stacked = {name: stored[name].astype(np.float32) for name in stored}
    return [Network(**dict(zip(stacked, arrays, strict=True))) for arrays in zip(*stacked.values(), strict=True)]


def doubt(states: np.ndarray) -> float:
    return float(np.mean([network.doubt(states) for network in networks()]))
