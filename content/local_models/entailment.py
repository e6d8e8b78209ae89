"""The local model that tells whether one text follows from another, on ONNX Runtime. `deberta` builds its files."""

import os
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from content.local_models.model_cache import ENTAILER, loaded
from content.local_models.runtime import lanes, return_freed_memory
from records.text.words import storable

LABELS = ("entailment", "neutral", "contradiction")
START, END = 1, 2
TOKENS = 512
PREMISE_TOKENS = 320
HYPOTHESIS_TOKENS = TOKENS - PREMISE_TOKENS - 3


@dataclass(frozen=True)
class Judgement:
    """Probabilities, which sum to 1."""

    entailment: float
    neutral: float
    contradiction: float


class Adapter(NamedTuple):
    """A few more units for each layer's feed-forward block, which teach one model another task."""

    down: np.ndarray
    up: np.ndarray


@cache
def adapter_from(file: Path) -> Adapter:
    with np.load(file) as stored:
        return Adapter(*(stored[name].astype(np.float32) for name in Adapter._fields))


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
        shapes = {given.name: given.shape for given in self._session.get_inputs()}
        layers, width, _ = shapes["down"]
        self._unadapted = Adapter(np.zeros((layers, width, 1), np.float32), np.zeros((layers, 1, width), np.float32))
        self._row_bytes = 2 * width
        self._words = (folder / "words.bin").open("rb", buffering=0)

    def run(self, ids: list[int], adapter: Adapter | None = None) -> list[np.ndarray]:
        # Read, not mapped: mapping brings each row's neighbours into memory too, and soon the whole table.
        rows = b"".join(os.pread(self._words.fileno(), self._row_bytes, number * self._row_bytes) for number in ids)
        order = np.arange(len(ids))
        places = self._places[order[:, None] - order + TOKENS - 1]
        inputs = {
            "words": np.frombuffer(rows, np.float16).reshape(len(ids), self._row_bytes // 2).astype(np.float32),
            "places": places - places.min(),
            "low": np.array([places.min()], np.int64),
            "high": np.array([places.max() + 1], np.int64),
            **(adapter or self._unadapted)._asdict(),
        }
        return list(self._session.run(None, inputs))


class EntailmentModel:
    def __init__(self, name: str) -> None:
        self.name = name
        loaded(name, "entailment", self._load)
        return_freed_memory()

    def _load(self, folder: Path) -> None:
        import sentencepiece

        self._network = Network(folder)
        self._tokenizer = sentencepiece.SentencePieceProcessor(model_file=str(folder / "tokenizer.model"))

    def token_ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(storable(text)))

    def read(
        self, premise: str, hypothesis: str, adapter: Adapter | None = None
    ) -> tuple[Judgement, np.ndarray | None]:
        """Also the model's states for each token of the hypothesis. Only the premise's first PREMISE_TOKENS are read.

        A hypothesis of more than HYPOTHESIS_TOKENS is neutral: to cut it would vouch for an end that nobody read.
        """
        given, claimed = self.token_ids(premise)[:PREMISE_TOKENS], self.token_ids(hypothesis)
        if len(claimed) > HYPOTHESIS_TOKENS:
            return Judgement(0.0, 1.0, 0.0), None
        chances, *states = lanes().submit(self._network.run, [START, *given, END, *claimed, END], adapter).result()
        return_freed_memory()
        return Judgement(*chances[0].tolist()), states[0][len(given) + 2 : -1] if states and claimed else None

    def judge(self, premise: str, hypothesis: str) -> Judgement:
        return self.read(premise, hypothesis)[0]


_loading = threading.Lock()
_entailment_model = cache(EntailmentModel)


def entailment_model(name: str = ENTAILER) -> EntailmentModel:
    """Raises SetupError if it cannot be loaded."""
    with _loading:
        return _entailment_model(name)
