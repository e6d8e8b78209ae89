"""The sentence embedder and the cross-encoder that reranks, on CTranslate2, and what all local models share."""

import ctypes
import hashlib
import os
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

import numpy as np

from config.processes import NICENESS
from content.local_models.model_cache import EMBEDDER, RERANKER, loaded
from records.text.words import storable

EMBEDDER_TOKENS = 128
RERANKER_TOKENS = 256
BATCH_TOKENS = 128  # a word by itself costs five times what it does in a batch; a passage gains little
_START, _END, _UNKNOWN = 0, 2, 3
_loading = threading.RLock()
MOST_THREADS = 4
_tokenizers: dict[bytes, Any] = {}


def _read_tokenizer(folder: Path) -> Any:
    """Models with the same vocabulary, as the two defaults have, share one copy of it."""
    import sentencepiece

    data = (folder / "tokenizer.model").read_bytes()
    digest = hashlib.sha256(data).digest()
    if digest not in _tokenizers:
        tokenizer = sentencepiece.SentencePieceProcessor()
        tokenizer.load_from_serialized_proto(data)
        _tokenizers[digest] = tokenizer
    return _tokenizers[digest]


@cache
def _tokenizer(name: str) -> Any:
    with _loading:
        return loaded(name, "encoder", _read_tokenizer)


def token_ids(text: str, name: str = EMBEDDER) -> list[int]:
    # The models' ids are SentencePiece's plus one, except for its unknown piece.
    return [piece + 1 if piece else _UNKNOWN for piece in _tokenizer(name).encode(storable(text))]


def cores() -> int:
    """That the models use."""
    return min(len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1, MOST_THREADS)


def return_freed_memory() -> None:
    """Loading a model leaves some 30 MB of scraps, and judging a long pair over 100 MB, which glibc would keep."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def _give_way() -> None:
    """Pages come before models. On Linux this holds for the calling thread, and for the threads that it starts."""
    if sys.platform == "linux":
        os.nice(NICENESS)


class _Encoder:
    def __init__(self, name: str) -> None:
        self.name = name
        loaded(name, "encoder", self._load)
        _tokenizer(name)
        return_freed_memory()

    def _load(self, folder: Path) -> None:
        import ctranslate2

        # CTranslate2 holds AVX-512 back, as its first processors were slow at it. Later ones save a sixth of the time.
        if sys.platform == "linux" and "avx512_vnni" in Path("/proc/cpuinfo").read_text():
            os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")
        # Several replicas of one thread each: threads that share one job wait for each other on a busy machine.
        replicas = {"inter_threads": cores(), "intra_threads": 1}
        with ThreadPoolExecutor(1, initializer=_give_way) as maker:
            self._model = maker.submit(ctranslate2.Encoder, str(folder), compute_type="int8", **replicas).result()

    def _states(self, rows: Sequence[list[int]]) -> list[np.ndarray]:
        """Each row's token states. Only rows of one length run together: padding would change a row's result."""
        batches: list[list[int]] = []
        for length, alike in groupby(sorted(range(len(rows)), key=lambda n: len(rows[n])), lambda n: len(rows[n])):
            while batch := list(islice(alike, max(BATCH_TOKENS // length, 1))):
                batches.append(batch)
        found = lanes().map(self._run, ([rows[n] for n in batch] for batch in batches))
        states = dict(zip(chain(*batches), chain.from_iterable(found), strict=True))
        return [states[n] for n in range(len(rows))]

    def _run(self, rows: list[list[int]]) -> np.ndarray:
        return np.array(self._model.forward_batch(rows).last_hidden_state)


@cache
def lanes() -> ThreadPoolExecutor:
    """Every model runs in these threads, so a crowd waits its turn and takes no more memory."""
    return ThreadPoolExecutor(cores(), thread_name_prefix="encoder")


def unit(vectors: np.ndarray) -> np.ndarray:
    scaled: np.ndarray = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


class SentenceEncoder(_Encoder):
    def token_states(self, texts: Sequence[str]) -> list[np.ndarray]:
        """One vector for each token of each text, the start and end tokens included."""
        return self._states([[_START, *token_ids(text, self.name)[: EMBEDDER_TOKENS - 2], _END] for text in texts])

    def span_states(self, text: str, spans: Sequence[tuple[int, int]]) -> list[np.ndarray]:
        """For each stretch of the text, the states of its tokens. One beyond the embedder's reach has none."""
        states = self.token_states([text])[0][1:-1]
        before = {at: len(token_ids(text[:at], self.name)) for at in {at for span in spans for at in span}}
        return [states[min(before[start], before[end] - 1) : before[end]] for start, end in spans]

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """One unit vector a text."""
        return unit(np.array([states.mean(axis=0) for states in self.token_states(texts)]))


class CrossEncoder(_Encoder):
    def _load(self, folder: Path) -> None:
        super()._load(folder)
        with np.load(folder / "head.npz") as head:
            self._head = {key.removeprefix("classifier."): head[key] for key in head}

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        """A logit for each passage: above 0, it probably answers the query."""
        asked = [_START, *token_ids(query, self.name)[: RERANKER_TOKENS // 2], _END, _END]
        room = RERANKER_TOKENS - len(asked) - 1
        rows = [[*asked, *token_ids(passage, self.name)[:room], _END] for passage in passages]
        return [self._logit(states[0]) for states in self._states(rows)]

    def _logit(self, state: np.ndarray) -> float:
        hidden = np.tanh(self._head["dense.weight"] @ state + self._head["dense.bias"])
        return float((self._head["out_proj.weight"] @ hidden + self._head["out_proj.bias"])[0])


_sentence_encoder, _cross_encoder = cache(SentenceEncoder), cache(CrossEncoder)


def sentence_encoder(name: str = EMBEDDER) -> SentenceEncoder:
    with _loading:
        return _sentence_encoder(name)


def cross_encoder(name: str = RERANKER) -> CrossEncoder:
    with _loading:
        return _cross_encoder(name)


def release_embedder() -> None:
    """For a process that seldom embeds. It holds 170 MB, and loads again in under a second."""
    with _loading:
        _sentence_encoder.cache_clear()
        _tokenizer.cache_clear()
        _tokenizers.clear()
    return_freed_memory()


@lru_cache(maxsize=2000)
def kept_vector(text: str) -> np.ndarray:
    vector: np.ndarray = sentence_encoder().embed([text])[0]
    return vector
