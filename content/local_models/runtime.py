"""The sentence embedder and the cross-encoder that reranks, on CTranslate2, and what all local models share."""

import ctypes
import hashlib
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from config import folders, processes
from config.errors import SetupError
from records.text.words import storable

EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
EMBEDDER_TOKENS = 128
RERANKER_TOKENS = 256
_START, _END, _UNKNOWN = 0, 2, 3
_loading = threading.RLock()
MOST_THREADS = 4
NOT_FETCHED = 3  # the converter's exit status when the download is at fault


def model_folder(name: str, kind: str = "encoder", revision: str = "") -> Path:
    """The converted model, downloaded first if the cache lacks it."""
    label = name.strip("/").replace("/", "--") + (f"@{revision[:12]}" if revision else "")
    folder = folders.cache() / "models" / (label if kind == "encoder" else f"{kind}--{label}")
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                print(f"Downloading and converting {name} (once)…", file=sys.stderr)
                command = processes.python("content.local_models.convert", name, str(folder), kind, revision)
                environment = processes.environment() | {"HF_HUB_VERBOSITY": "error"}
                child = subprocess.run(command, stdout=subprocess.PIPE, text=True, env=environment)
                cause = child.stdout.strip() or f"The converter ended with status {child.returncode}."
                if child.returncode == NOT_FETCHED:
                    raise SetupError(f"Could not fetch {name}; check the network and retry. {cause}")
                if child.returncode:
                    raise SetupError(f"Could not convert {name}. {cause}")
    return folder


_tokenizers: dict[bytes, Any] = {}


@cache
def _tokenizer(name: str) -> Any:
    """Models with the same vocabulary, as the two defaults have, share one copy of it."""
    import sentencepiece

    with _loading:
        data = (model_folder(name) / "tokenizer.model").read_bytes()
        digest = hashlib.sha256(data).digest()
        if digest not in _tokenizers:
            _tokenizers[digest] = sentencepiece.SentencePieceProcessor(model_proto=data)
        return _tokenizers[digest]


def token_ids(text: str, name: str = EMBEDDER) -> list[int]:
    # The models' ids are SentencePiece's plus one, except for its unknown piece.
    return [piece + 1 if piece else _UNKNOWN for piece in _tokenizer(name).encode(storable(text))]


def _threads() -> int:
    return min(len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1, MOST_THREADS)


def return_freed_memory() -> None:
    """Loading a model leaves some 30 MB of scraps, and judging a long pair over 100 MB, which glibc would keep."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


class _Encoder:
    def __init__(self, name: str) -> None:
        import ctranslate2

        self.name = name
        # Several replicas of one thread each: threads that share one job wait for each other on a busy machine.
        self._model = ctranslate2.Encoder(
            str(model_folder(name)), compute_type="int8", inter_threads=_threads(), intra_threads=1
        )
        return_freed_memory()

    def _states(self, rows: Sequence[list[int]]) -> list[np.ndarray]:
        """Each row's token states. Rows run singly: padding would cost time and make a result depend on its batch."""
        return list(lanes().map(self._run, rows))

    def _run(self, row: list[int]) -> np.ndarray:
        return np.array(self._model.forward_batch([row]).last_hidden_state)[0]


@cache
def lanes() -> ThreadPoolExecutor:
    """Every model runs in these threads, so a crowd waits its turn and takes no more memory."""
    return ThreadPoolExecutor(_threads(), thread_name_prefix="encoder")


def unit(vectors: np.ndarray) -> np.ndarray:
    scaled: np.ndarray = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


class SentenceEncoder(_Encoder):
    def token_states(self, texts: Sequence[str]) -> list[np.ndarray]:
        """One vector for each token of each text, the start and end tokens included."""
        return self._states([[_START, *token_ids(text, self.name)[: EMBEDDER_TOKENS - 2], _END] for text in texts])

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """One unit vector a text."""
        return unit(np.array([states.mean(axis=0) for states in self.token_states(texts)]))


class CrossEncoder(_Encoder):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        with np.load(model_folder(name) / "head.npz") as head:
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
