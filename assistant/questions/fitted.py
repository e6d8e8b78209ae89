"""The fitted models that read questions and sentences. `python -m benchmarks.fit_reading` writes their weights.

Each adds up two opinions: a linear model's of the wording, and a small network's of the embedder's vectors.
The first also works alone, for a site with no local models.
"""

import logging
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from config.errors import SetupError
from content.local_models.runtime import sentence_encoder

logger = logging.getLogger(__name__)
FOLDER = Path(__file__).with_name("weights")
WORDING, MEANING = 0.6, 0.5  # set by hand: the weight of each opinion when both are there


def feature_keys(features: Iterable[str]) -> np.ndarray:
    return np.unique(np.array([zlib.crc32(one.encode(errors="replace")) for one in features], dtype=np.uint32))


def word_features(words: Sequence[str]) -> list[str]:
    """The words, their pairs, and their runs of letters, which carry over to other endings and to typing slips."""
    padded = ["^", *words, "$"]
    pairs = [f"{first} {second}" for first, second in pairwise(padded)]
    spelled = [f"<{word}>" for word in words]
    return [*spelled, *pairs, *(one[at : at + n] for one in spelled for n in (3, 5) for at in range(len(one) - n + 1))]


@lru_cache(maxsize=64)  # a question is compared with each of its candidates
def word_vectors(text: str, spans: tuple[tuple[int, int], ...]) -> np.ndarray | None:
    """The embedder's vector of each stretch, read in its context. None if the embedder cannot be loaded."""
    try:
        pieces = sentence_encoder().span_states(text, spans)
    except SetupError as error:
        logger.warning("Reading by the wording alone: %s", error)
        return None
    return np.array([one.sum(axis=0) / max(len(one), 1) for one in pieces])


@dataclass(frozen=True)
class Model:
    labels: np.ndarray
    keys: np.ndarray  # of the features that it weighs, in order
    by_key: np.ndarray
    bias: np.ndarray
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray

    def _by_wording(self, features: Iterable[str]) -> np.ndarray:
        keys = feature_keys(features)
        rows = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        weights = self.by_key[rows[self.keys[rows] == keys]].sum(axis=0, dtype=np.float32)
        return np.asarray(weights / np.sqrt(len(keys)) + self.bias)

    def log_odds(self, features: Sequence[Iterable[str]], vectors: np.ndarray | None) -> np.ndarray:
        """A row for each input, with a column for each label."""
        by_wording = np.array([*map(self._by_wording, features)])
        if vectors is None:
            return by_wording
        by_meaning = np.maximum(vectors @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias
        return np.asarray(WORDING * by_wording + MEANING * by_meaning)


def probabilities(log_odds: np.ndarray) -> np.ndarray:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)


@cache
def model(name: str) -> Model:
    with np.load(FOLDER / f"{name}.npz") as stored:
        arrays = dict(stored)
    return Model(**arrays | {key: arrays[key].astype(np.float32) for key in ("hidden", "output")})
