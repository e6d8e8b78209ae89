"""Multinomial logistic regression over sentence embeddings, cue words and character n-grams, in its dual form.

With a few thousand examples the dual is the smaller problem, and it lets the embeddings use a Gaussian kernel.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

BUCKETS = 1 << 16
SHARPNESS = 1.5  # of the kernel on the embeddings' cosine
CUE_WEIGHT = 0.025  # of the cue words' kernel, which also sees them in pairs
SPELLING_WEIGHT = 0.25  # of the n-grams beside the embeddings
PENALTY = 0.005
_CURVATURE = 0.5  # the most that the softmax loss can curve
_MOMENTUM = 0.85
_STEPS = 60
_ROWS_AT_ONCE = 256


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


def _closeness(vectors: np.ndarray, cues: np.ndarray, other_vectors: np.ndarray, other_cues: np.ndarray) -> np.ndarray:
    shared = cues @ other_cues.T
    close: np.ndarray = np.exp(SHARPNESS * (vectors @ other_vectors.T - 1)) + CUE_WEIGHT * shared * (shared + 1) / 2
    return close


def _gram_values(buckets: np.ndarray, rarity: np.ndarray) -> np.ndarray:
    values: np.ndarray = rarity[buckets] / np.linalg.norm(rarity[buckets])
    return values


@dataclass(frozen=True)
class Weights:
    labels: np.ndarray
    vectors: np.ndarray  # the examples' embeddings
    cues: np.ndarray
    by_example: np.ndarray
    by_gram: np.ndarray
    rarity: np.ndarray

    def predict(self, text: str, vector: np.ndarray, cues: np.ndarray) -> dict[str, float]:
        buckets = grams(text)
        scores = _closeness(self.vectors, self.cues, vector, cues) @ self.by_example
        scores += _gram_values(buckets, self.rarity) @ self.by_gram[buckets]
        return dict(zip(self.labels.tolist(), _softmax(scores).tolist(), strict=True))


def _kernel(rows: Sequence[np.ndarray], vectors: np.ndarray, cues: np.ndarray, rarity: np.ndarray) -> np.ndarray:
    kernel = _closeness(vectors, cues, vectors, cues)
    diagonal = kernel.diagonal() + SPELLING_WEIGHT
    examples = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    values = np.concatenate([_gram_values(row, rarity) for row in rows])
    order = np.argsort(np.concatenate(rows), kind="stable")
    for shared in np.split(order, np.flatnonzero(np.diff(np.concatenate(rows)[order])) + 1):
        if len(shared) > 1:
            kernel[np.ix_(examples[shared], examples[shared])] += SPELLING_WEIGHT * np.outer(
                values[shared], values[shared]
            )
    np.fill_diagonal(kernel, diagonal)
    return kernel


def _inverse(kernel: np.ndarray) -> np.ndarray:
    """Of the fixed curvature, block by block and in place. NumPy's own holds four copies, which a 1 GB server lacks."""
    matrix = np.multiply(kernel, _CURVATURE, dtype=np.float64)
    np.fill_diagonal(matrix, matrix.diagonal() + PENALTY)
    blocks = [slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(matrix), _ROWS_AT_ONCE)]
    for block in blocks:
        pivot, column = np.linalg.inv(matrix[block, block]), matrix[:, block].copy()
        matrix[:, block] = 0
        np.fill_diagonal(matrix[block, block], 1)
        row = pivot @ matrix[block]
        for other in blocks:
            matrix[other] -= column[other] @ row
        matrix[block] = row
    return matrix.astype(kernel.dtype)


def _solve(kernel: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Newton steps with momentum. One fixed curvature stands in for the Hessian, so it is inverted only once."""
    inverse = _inverse(kernel)
    weights = ahead = np.zeros_like(targets)
    for _ in range(_STEPS):
        moved = ahead - inverse @ (_softmax(kernel @ ahead) - targets + PENALTY * ahead)
        weights, ahead = moved, moved + _MOMENTUM * (moved - weights)
    return weights


def fit(texts: Sequence[str], vectors: np.ndarray, cues: np.ndarray, labels: Sequence[str]) -> Weights:
    rows = [grams(text) for text in texts]
    counts = np.bincount(np.concatenate(rows), minlength=BUCKETS)
    rarity = (1 + np.log((1 + len(rows)) / (1 + counts))).astype(np.float32)
    names, indices = np.unique(labels, return_inverse=True)
    by_example = _solve(_kernel(rows, vectors, cues, rarity), np.eye(len(names), dtype=np.float32)[indices])
    by_gram = np.zeros((BUCKETS, len(names)), dtype=np.float32)
    for row, weights in zip(rows, by_example, strict=True):
        by_gram[row] += SPELLING_WEIGHT * np.outer(_gram_values(row, rarity), weights)
    return Weights(names, vectors, cues, by_example, by_gram, rarity)
