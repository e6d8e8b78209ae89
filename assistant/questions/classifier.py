"""The local classifier behind the patterns: fitted once on the language files' examples, then kept in the cache."""

import hashlib
import logging
import subprocess
import sys
import threading
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from filelock import FileLock

from assistant.questions import regression
from config import folders, processes
from config.errors import SetupError
from content.local_models.runtime import EMBEDDER, sentence_encoder
from records.languages import FALLBACK, language, languages
from records.text.language_detection import examples
from records.text.patterns import joined, phrases, spaced

logger = logging.getLogger(__name__)
_loading = threading.Lock()
_KEPT = 4  # fits, so that installations which share a cache do not evict each other's


def plain(text: str, lang: str) -> str:
    """The one spelling in which the classifier sees a question, in the letter forms that the embedder knows."""
    letters = str.maketrans(language(lang).table("text").get("stemmer_letters", {}))
    return joined(spaced(text), lang).replace(" ,", "").strip().translate(letters)


def cues(text: str, lang: str) -> np.ndarray:
    """Which kinds of word a question has. The kinds are the same in every language, so each teaches the others."""
    words = joined(spaced(text), lang)
    keys = [("owner", "mention"), *(("cues", key) for key in language(FALLBACK).table("cues"))]
    return np.array([phrases(lang, *key).search(words) is not None for key in keys], dtype=np.float32)


def _save(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)
    partial.replace(path)


def _embeddings(texts: list[str], path: Path) -> np.ndarray:
    """Only the examples that the last fit did not have are embedded."""
    known: dict[str, np.ndarray] = {}
    if path.exists():
        with np.load(path) as stored:
            known = dict(zip(stored["texts"].tolist(), stored["vectors"], strict=True))
    if new := [text for text in dict.fromkeys(texts) if text not in known]:
        known |= zip(new, sentence_encoder().embed(new), strict=True)
    vectors = np.array([known[text] for text in texts], dtype=np.float32)
    _save(path, {"texts": np.array(texts), "vectors": vectors})
    return vectors


def _fit(labelled: list[tuple[str, str, str]], folder: Path) -> regression.Weights:
    texts = [plain(text, lang) for text, lang, _ in labelled]
    found = np.array([cues(text, lang) for text, lang, _ in labelled])
    return regression.fit(texts, _embeddings(texts, folder / "examples.npz"), found, [label for *_, label in labelled])


def _labelled() -> list[tuple[str, str, str]]:
    return [(text, lang, label) for lang in languages() for label, text in examples(lang)]


def _weights_file() -> Path:
    rules = [language(lang).table(table) for lang in languages() for table in ("phrases", "owner", "cues")]
    # The fitting code is part of the key, so that an upgrade never reads weights that mean something else.
    code = b"".join(Path(module).read_bytes() for module in (__file__, regression.__file__))
    digest = hashlib.sha256(repr((_labelled(), rules)).encode() + code).hexdigest()[:20]
    return folders.cache() / "questions" / EMBEDDER.replace("/", "--") / f"weights-{digest}.npz"


def fit_once() -> None:
    path = _weights_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.parent / "lock"):
        if not path.exists():
            print("Fitting the question classifier (once)…", file=sys.stderr)
            _save(path, vars(_fit(_labelled(), path.parent)))
            for old in sorted(path.parent.glob("weights-*.npz"), key=lambda file: file.stat().st_mtime)[:-_KEPT]:
                old.unlink()


def fitted() -> regression.Weights:
    if not (path := _weights_file()).exists():
        # In a child, so that a server does not keep the memory that fitting takes.
        subprocess.run(processes.python("assistant.questions"), env=processes.environment())
    with np.load(path) as stored:
        return regression.Weights(**stored)


@cache
def _weights() -> regression.Weights | None:
    try:
        sentence_encoder()
        return fitted()
    except (SetupError, OSError) as error:
        logger.warning("Questions are judged by patterns alone until the next start: %s", error)
        return None


@lru_cache(maxsize=256)  # each turn reads the earlier questions of its conversation again
def beliefs(text: str, lang: str) -> Mapping[str, float]:
    """The probability of each label of the examples; empty when the local model cannot be loaded."""
    with _loading:
        weights = _weights()
    spelled = plain(text, lang)
    if not weights or not any(map(str.isalnum, spelled)):
        return {}
    return weights.predict(spelled, sentence_encoder().embed([spelled])[0], cues(text, lang))
