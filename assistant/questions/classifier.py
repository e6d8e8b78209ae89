"""The local classifiers: each is fitted once on the language files' examples, then kept in the cache."""

import hashlib
import logging
import sys
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from zipfile import BadZipFile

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


def cues(text: str, lang: str, keys: Sequence[tuple[str, str]] = ()) -> np.ndarray:
    """Which kinds of word a question has. The kinds are the same in every language, so each teaches the others."""
    words = joined(spaced(text), lang)
    keys = keys or [("owner", "mention"), *(("cues", key) for key in language(FALLBACK).table("cues"))]
    return np.array([phrases(lang, *key).search(words) is not None for key in keys], dtype=np.float32)


@dataclass(frozen=True)
class Seen:
    """What a classifier is shown of a question."""

    meaning: str  # to be embedded
    spelling: str  # to be cut into n-grams
    cues: np.ndarray


@dataclass(frozen=True)
class Model:
    name: str  # its folder in the cache
    examples: Callable[[], Iterable[tuple[Seen, str]]]
    recipe: Callable[[], object]  # all that the examples are made from


def _save(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)
    partial.replace(path)


def _stored(path: Path) -> dict[str, np.ndarray]:
    """Empty for a file that is missing or damaged, which is then made again."""
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            return dict(arrays)
    except (FileNotFoundError, BadZipFile, EOFError, ValueError):
        return {}


def _embeddings(texts: list[str], path: Path) -> np.ndarray:
    """Only the examples that the last fit did not have are embedded."""
    stored = _stored(path)
    known = dict(zip(stored["texts"].tolist(), stored["vectors"], strict=True)) if stored else {}
    if new := [text for text in dict.fromkeys(texts) if text not in known]:
        known |= zip(new, sentence_encoder().embed(new), strict=True)
    vectors = np.array([known[text] for text in texts], dtype=np.float32)
    _save(path, {"texts": np.array(texts), "vectors": vectors})
    return vectors


def _seen(text: str, lang: str) -> Seen:
    return Seen(plain(text, lang), plain(text, lang), cues(text, lang))


def _labelled() -> list[tuple[str, str, str]]:
    return [(text, lang, label) for lang in languages() for label, text in examples(lang)]


def _recipe() -> object:
    return _labelled(), [language(lang).table(table) for lang in languages() for table in ("phrases", "owner", "cues")]


QUESTIONS = Model("questions", lambda: ((_seen(text, lang), label) for text, lang, label in _labelled()), _recipe)


def _fit(model: Model, folder: Path) -> regression.Weights:
    seen, labels = zip(*model.examples(), strict=True)
    vectors = _embeddings([example.meaning for example in seen], folder / "examples.npz")
    return regression.fit([one.spelling for one in seen], vectors, np.array([one.cues for one in seen]), labels)


def _weights_file(model: Model) -> Path:
    # The fitting code is part of the key, so that an upgrade never reads weights that mean something else.
    code = b"".join(Path(module).read_bytes() for module in (__file__, regression.__file__))
    digest = hashlib.sha256(repr(model.recipe()).encode() + code).hexdigest()[:20]
    return folders.cache() / model.name / EMBEDDER.replace("/", "--") / f"weights-{digest}.npz"


def fit_once(model: Model = QUESTIONS) -> None:
    path = _weights_file(model)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.parent / "lock"):
        if not _stored(path):
            why = "again, since its file is damaged" if path.exists() else "(once)"
            print(f"Fitting the classifier of {model.name} {why}…", file=sys.stderr)
            _save(path, vars(_fit(model, path.parent)))
            for old in sorted(path.parent.glob("weights-*.npz"), key=lambda file: file.stat().st_mtime)[:-_KEPT]:
                old.unlink()


def fitted(model: Model = QUESTIONS) -> regression.Weights:
    if not (arrays := _stored(path := _weights_file(model))):
        # In a child, so that a server does not keep the memory that fitting takes.
        processes.run("assistant.questions")
        if not (arrays := _stored(path)):
            raise SetupError(f"The classifier of {model.name} could not be fitted into {path.parent}.")
    return regression.Weights(**arrays)


@cache
def _weights(model: Model) -> regression.Weights | None:
    try:
        sentence_encoder()
        return fitted(model)
    except (SetupError, OSError) as error:
        logger.warning("Questions are judged by patterns alone until the next start: %s", error)
        return None


def loaded(model: Model) -> regression.Weights | None:
    """None when the local model cannot be loaded."""
    with _loading:
        return _weights(model)


@lru_cache(maxsize=256)  # both classifiers often see the same words
def _vector(text: str) -> np.ndarray:
    vector: np.ndarray = sentence_encoder().embed([text])[0]
    return vector


def predicted(weights: regression.Weights, seen: Seen) -> dict[str, float]:
    if not any(map(str.isalnum, seen.meaning)):
        return {}
    return weights.predict(seen.spelling, _vector(seen.meaning), seen.cues)


@lru_cache(maxsize=256)  # each turn reads the earlier questions of its conversation again
def beliefs(text: str, lang: str) -> Mapping[str, float]:
    """The probability of each label of the examples; empty when the local model cannot be loaded."""
    weights = loaded(QUESTIONS)
    return predicted(weights, _seen(text, lang)) if weights else {}
