"""The local model that tells whether one text follows from another, on ONNX Runtime. `deberta` builds its files."""

import os
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from config.errors import SetupError
from content.local_models.runtime import lanes, model_folder, return_freed_memory
from records.text.words import storable

ENTAILER = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
REVISIONS = {ENTAILER: "b5113eb38ab63efdd7f280f8c144ea8b13f978ce"}
LABELS = ("entailment", "neutral", "contradiction")
START, END = 1, 2
TOKENS = 512
PREMISE_TOKENS = 320
HYPOTHESIS_TOKENS = TOKENS - PREMISE_TOKENS - 3
RETRY_SECONDS = 900


@dataclass(frozen=True)
class Judgement:
    """Probabilities, which sum to 1."""

    entailment: float
    neutral: float
    contradiction: float


class Network:
    """A converted folder's graph, which takes token ids."""

    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or it reports to Microsoft
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # both keep the longest pair's memory
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])
        self._places = np.load(folder / "places.npy")
        self._row_bytes = 2 * self._session.get_inputs()[0].shape[1]
        self._words = (folder / "words.bin").open("rb", buffering=0)

    def run(self, ids: list[int]) -> list[np.ndarray]:
        # Read, not mapped: mapping brings each row's neighbours into memory too, and soon the whole table.
        rows = b"".join(os.pread(self._words.fileno(), self._row_bytes, number * self._row_bytes) for number in ids)
        order = np.arange(len(ids))
        places = self._places[order[:, None] - order + TOKENS - 1]
        inputs = {
            "words": np.frombuffer(rows, np.float16).reshape(len(ids), self._row_bytes // 2).astype(np.float32),
            "places": places - places.min(),
            "low": np.array([places.min()], np.int64),
            "high": np.array([places.max() + 1], np.int64),
        }
        return list(self._session.run(None, inputs))


class EntailmentModel:
    def __init__(self, name: str) -> None:
        import sentencepiece

        self.name, folder = name, entailment_folder(name)
        try:
            self._network = Network(folder)
            self._tokenizer = sentencepiece.SentencePieceProcessor(model_file=str(folder / "tokenizer.model"))
            self._network.run([START, len(self._tokenizer) - 1, END])  # fails if the word table is cut short
        except Exception as error:  # ONNX Runtime's errors have no narrower parent
            cause = " ".join(str(error).split())
            raise SetupError(f"Could not load {name}; delete {folder} to fetch it again. {cause}") from error
        return_freed_memory()

    def token_ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(storable(text)))

    def judge(self, premise: str, hypothesis: str) -> Judgement:
        """Only the premise's first PREMISE_TOKENS are read.

        A hypothesis of more than HYPOTHESIS_TOKENS is neutral: to cut it would vouch for an end that nobody read.
        """
        given, claimed = self.token_ids(premise)[:PREMISE_TOKENS], self.token_ids(hypothesis)
        if len(claimed) > HYPOTHESIS_TOKENS:
            return Judgement(0.0, 1.0, 0.0)
        (chances,) = lanes().submit(self._network.run, [START, *given, END, *claimed, END]).result()
        return_freed_memory()
        return Judgement(*chances[0].tolist())


def entailment_folder(name: str) -> Path:
    return model_folder(name, "entailment", REVISIONS.get(name, ""))


_loading = threading.Lock()
_loaded: dict[str, EntailmentModel] = {}
_failed: dict[str, tuple[float, str]] = {}


def entailment_model(name: str = ENTAILER) -> EntailmentModel:
    """Raises SetupError if it cannot be loaded, and then the same at once for RETRY_SECONDS."""
    with _loading:
        if name in _loaded:
            return _loaded[name]
        if name not in _failed or time.monotonic() >= _failed[name][0]:
            try:
                _loaded[name] = EntailmentModel(name)
                return _loaded[name]
            except (SetupError, OSError) as error:
                _failed[name] = time.monotonic() + RETRY_SECONDS, str(error)
        raise SetupError(_failed[name][1])
