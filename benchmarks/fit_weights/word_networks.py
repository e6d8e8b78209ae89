"""Fits the gate's word-by-word networks. A sentence has a label; which of its tokens earned it, they find out."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np

from assistant.gate.checks.word_doubts import Network

FOLDS, HIDDEN, EPOCHS, BATCH = 4, 64, 15, 32
RATE, DECAY, DROPOUT = 1e-3, 0.02, 0.4


@dataclass(frozen=True, eq=False)
class Example:
    states: np.ndarray  # a row for each token
    false: bool
    group: str  # examples that share a passage stay in one fold
    suspects: np.ndarray | slice = field(default_factory=lambda: slice(None))  # the tokens that may be at fault

    @property
    def fold(self) -> int:
        return zlib.crc32(self.group.encode()) % FOLDS


def changed(true: Sequence[int], false: Sequence[int]) -> np.ndarray | slice:
    """The tokens in which a false sentence differs from its twin. For words left out, the token after them."""
    differs = np.zeros(len(false), bool)
    for change, _, _, start, end in SequenceMatcher(None, true, false, autojunk=False).get_opcodes():
        differs[start : max(end, start + 1)] |= change != "equal"
    return differs if differs.any() else slice(None)


def _slopes(weights: list[np.ndarray], tokens: np.ndarray, sizes: np.ndarray, false: np.ndarray) -> list[np.ndarray]:
    """Of the logistic loss on each sentence's `Network.doubt`."""
    hidden = np.maximum(tokens @ weights[0] + weights[1], 0)
    each = hidden @ weights[2] + weights[3]
    whole = np.logaddexp.reduceat(each, np.cumsum(sizes) - sizes)
    errors = (1 + np.tanh(whole / 2)) / 2 - false
    slope = np.repeat(errors, sizes) * np.exp(each - np.repeat(whole, sizes)) / len(sizes)
    inner = np.outer(slope, weights[2]) * (hidden > 0)
    return [
        tokens.T @ inner + DECAY * weights[0],
        inner.sum(axis=0),
        hidden.T @ slope + DECAY * weights[2],
        slope.sum(keepdims=True),
    ]


def fitted(examples: Sequence[Example]) -> Network:
    """By Adam, on standardised states."""
    random, inputs = np.random.default_rng(0), [one.states[one.suspects].astype(np.float32) for one in examples]
    mean, spread = np.vstack(inputs).mean(axis=0), np.vstack(inputs).std(axis=0) + 1e-3
    inputs, false = [(one - mean) / spread for one in inputs], np.array([one.false for one in examples], np.float32)
    first = random.normal(size=(len(mean), HIDDEN)) / 2 / len(mean) ** 0.5
    start = (first, np.zeros(HIDDEN), random.normal(size=HIDDEN) / HIDDEN**0.5, np.full(1, -2.0))
    weights = [one.astype(np.float32) for one in start]
    moments = [(np.zeros_like(one), np.zeros_like(one)) for one in weights]
    orders = (random.permutation(len(examples)) for _ in range(EPOCHS))
    batches = [batch for order in orders for batch in np.array_split(order, len(order) // BATCH + 1)]
    for step, batch in enumerate(batches, 1):
        tokens = np.vstack([inputs[at] for at in batch])
        tokens *= (random.random(tokens.shape, dtype=np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
        slopes = _slopes(weights, tokens, np.array([len(inputs[at]) for at in batch]), false[batch])
        for weight, (average, square), slope in zip(weights, moments, slopes, strict=True):
            average += 0.1 * (slope - average)
            square += 0.01 * (slope**2 - square)
            direction = average / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
            weight -= RATE * (1 - step / (len(batches) + 1)) * direction
    hidden = (weights[0] / spread[:, None]).astype(np.float16).astype(np.float32)  # as it will be stored
    return Network(hidden, weights[1] - mean @ hidden, weights[2], weights[3])


def by_fold(examples: Sequence[Example]) -> list[Network]:
    """Each is fitted without one fold, so it tells how the gate will see a sentence that is new to it."""
    return [fitted([one for one in examples if one.fold != fold]) for fold in range(FOLDS)]


def save(networks: Sequence[Network], file: Path) -> None:
    stacked = {name: np.array([vars(one)[name] for one in networks]) for name in vars(networks[0])}
    np.savez_compressed(file, allow_pickle=False, **stacked | {"hidden": stacked["hidden"].astype(np.float16)})
