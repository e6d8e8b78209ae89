"""The converted models on disk: fetched when missing or damaged, and left alone for a while when that fails."""

import json
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from config import folders, processes
from config.errors import SetupError

T = TypeVar("T")
EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
ENTAILER = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
REVISIONS = {
    EMBEDDER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    RERANKER: "1427fd652930e4ba29e8149678df786c240d8825",
    ENTAILER: "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
}
_LAYOUTS = {"entailment": 3}  # raised when the converted models of a kind must be made anew
MANIFEST = "manifest.json"
NOT_FETCHED = 3  # the converter's exit status when the download is at fault
RETRY_SECONDS = 900
_failed: dict[Path, tuple[float, str]] = {}  # until when each folder is left alone, and why
_loading = threading.RLock()


def manifest(name: str, kind: str, folder: Path) -> dict[str, object]:
    sizes = {file.name: file.stat().st_size for file in folder.iterdir() if file.name != MANIFEST}
    return {"revision": REVISIONS.get(name), "sizes": sizes} | ({"layout": _LAYOUTS[kind]} if kind in _LAYOUTS else {})


def _place(name: str, kind: str) -> Path:
    label = name.strip("/").replace("/", "--")
    return folders.cache() / "models" / (label if kind == "encoder" else f"{kind}--{label}")


def _whole(name: str, kind: str, folder: Path) -> bool:
    """The first release wrote no manifest, so its folders count as whole until one fails to load."""
    if not (folder / MANIFEST).exists():
        return folder.exists()
    try:
        return bool(json.loads((folder / MANIFEST).read_bytes()) == manifest(name, kind, folder))
    except ValueError:
        return False


def _convert(name: str, kind: str, folder: Path) -> None:
    """In a child, whose downloads are cleared away however it ends."""
    scratch = Path(f"{folder}.partial")
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    try:
        arguments, quiet = (name, str(scratch / "converted"), kind), {"HF_HUB_VERBOSITY": "error"}
        child = processes.run("content.local_models.convert", *arguments, variables=quiet, stdout=subprocess.PIPE)
        if child.returncode == NOT_FETCHED:
            raise SetupError(f"Could not fetch {name}; check the network and retry. {child.stdout.strip()}")
        if child.returncode < 0:
            raise SetupError(f"Converting {name} was killed by signal {-child.returncode}. Memory may have run out.")
        if child.returncode:
            raise SetupError(f"Could not convert {name}. {child.stdout.strip()}")
        shutil.rmtree(folder, ignore_errors=True)
        (scratch / "converted").rename(folder)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def is_converted(name: str, kind: str) -> bool:
    return _whole(name, kind, _place(name, kind))


def model_folder(name: str, kind: str = "encoder") -> Path:
    """The converted model, downloaded first if the cache lacks it or holds a damaged one."""
    if not _whole(name, kind, folder := _place(name, kind)):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not _whole(name, kind, folder):
                why = "again, since its files are damaged or out of date" if folder.exists() else "(once)"
                print(f"Downloading and converting {name} {why}…", file=sys.stderr)
                _convert(name, kind, folder)
    return folder


def _loaded(name: str, kind: str, load: Callable[[Path], T]) -> T:
    folder = model_folder(name, kind)
    try:
        return load(folder)
    except Exception as error:  # the runtimes' errors have no narrower parent
        if (folder / MANIFEST).exists():
            cause = " ".join(str(error).split())
            raise SetupError(f"Could not load {name}; delete {folder} to fetch it again. {cause}") from error
    (folder / MANIFEST).write_text("{}")  # now every process knows it for damaged
    return _loaded(name, kind, load)


def loaded(name: str, kind: str, load: Callable[[Path], T]) -> T:
    """What `load` makes of the model's folder. Raises SetupError, and then the same at once for RETRY_SECONDS."""
    with _loading:
        until, cause = _failed.get(folder := _place(name, kind), (0.0, ""))
        if time.monotonic() >= until:
            try:
                return _loaded(name, kind, load)
            except (SetupError, OSError) as error:
                _failed[folder] = time.monotonic() + RETRY_SECONDS, (cause := str(error))
        raise SetupError(cause)
