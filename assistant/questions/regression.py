"""Multinomial logistic regression over sentence embeddings and character n-grams, fitted in its dual form.

With a few thousand examples the dual is the smaller problem, and it lets the embeddings use a Gaussian kernel.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

BUCKETS = 1 << 16
SHARPNESS = 2.0  # of the kernel on the embeddings' cosine
SPELLING_WEIGHT = 1.0  # of the n-grams beside the embeddings
PENALTY = 0.02
_STEPS = 250


def grams(text: str) -> np.ndarray:
    """The different buckets of a text's words, word pairs and character n-grams."""
    padded, words = f" {text} ", text.split()
    sizes = (3, 4, 5) if len(padded) < 10 * len(words) else (1, 2, 3)  # a script without spaces has denser letters
    parts = [padded[start : start + size] for size in sizes for start in range(len(padded) - size + 1)]
    parts += [f"{first}|{second}" for first, second in zip(["", *words], [*words, ""], strict=True)]
    return np.unique([zlib.crc32(part.encode()) % BUCKETS for part in parts])


def _softmax(scores: np.ndarray) -> np.ndarray:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: np.ndarray = raised / raised.sum(axis=-1, keepdims=True)
    return shares


def _closeness(cosines: np.ndarray) -> np.ndarray:
    close: np.ndarray = np.exp(SHARPNESS * (cosines - 1))
    return close


def _gram_values(buckets: np.ndarray, rarity: np.ndarray) -> np.ndarray:
    values: np.ndarray = rarity[buckets] / np.linalg.norm(rarity[buckets])
    return values


@dataclass(frozen=True)
class Weights:
    labels: np.ndarray
    vectors: np.ndarray  # the examples' embeddings
    by_example: np.ndarray
    by_gram: np.ndarray
    rarity: np.ndarray

    def predict(self, text: str, vector: np.ndarray) -> dict[str, float]:
        buckets = grams(text)
        scores = _closeness(self.vectors @ vector) @ self.by_example
        scores += _gram_values(buckets, self.rarity) @ self.by_gram[buckets]
        return dict(zip(self.labels.tolist(), _softmax(scores).tolist(), strict=True))


def _kernel(rows: Sequence[np.ndarray], vectors: np.ndarray, rarity: np.ndarray) -> np.ndarray:
    kernel = _closeness(vectors @ vectors.T)
    examples = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    values = np.concatenate([_gram_values(row, rarity) for row in rows])
    order = np.argsort(np.concatenate(rows), kind="stable")
    for shared in np.split(order, np.flatnonzero(np.diff(np.concatenate(rows)[order])) + 1):
        if len(shared) > 1:
            kernel[np.ix_(examples[shared], examples[shared])] += SPELLING_WEIGHT * np.outer(
                values[shared], values[shared]
            )
    np.fill_diagonal(kernel, 1 + SPELLING_WEIGHT)
    return kernel


def _solve(kernel: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Accelerated gradient descent in the kernel's own metric."""
    # The loss curves at most half as much as the kernel's top eigenvalue, which its largest row sum bounds.
    step = 1 / (PENALTY + kernel.sum(axis=1).max() / 4)
    ratio = np.sqrt(PENALTY * step)
    weights = ahead = np.zeros_like(targets)
    for _ in range(_STEPS):
        moved = ahead - step * (_softmax(kernel @ ahead) - targets + PENALTY * ahead)
        weights, ahead = moved, moved + (1 - ratio) / (1 + ratio) * (moved - weights)
    return weights


def fit(texts: Sequence[str], vectors: np.ndarray, labels: Sequence[str]) -> Weights:
    rows = [grams(text) for text in texts]
    counts = np.bincount(np.concatenate(rows), minlength=BUCKETS)
    rarity = (1 + np.log((1 + len(rows)) / (1 + counts))).astype(np.float32)
    names, indices = np.unique(labels, return_inverse=True)
    by_example = _solve(_kernel(rows, vectors, rarity), np.eye(len(names), dtype=np.float32)[indices])
    by_gram = np.zeros((BUCKETS, len(names)), dtype=np.float32)
    for row, weights in zip(rows, by_example, strict=True):
        by_gram[row] += SPELLING_WEIGHT * np.outer(_gram_values(row, rarity), weights)
    return Weights(names, vectors, by_example, by_gram, rarity)
