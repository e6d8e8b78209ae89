"""Convert a DeBERTa-v3 entailment model to an int8 ONNX graph, a tensor at a time and with no torch.

The graph is written for one pair of texts: it has no batch, no padding and no mask.
"""

import base64
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from safetensors import safe_open
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from content.local_models.entailment import END, LABELS, START, TOKENS, Adapter, Network

FILES = ("config.json", "tokenizer.json", "model.safetensors")
ROWS_AT_ONCE = 8192
PAGE = 4096
LAYERS_KEPT = 3
OUTLIERS = 16  # a few of a matrix's input channels are fifty times the size of the rest
_INT8_PRODUCT = "com.microsoft.DynamicQuantizeMatMul"
_ARCHITECTURE = {"model_type": "deberta-v2", "share_att_key": True, "position_biased_input": False}


def _quantised(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, and a scale for each column.

    Without VNNI, x86 adds two neighbouring products in 16 bits. That cannot overflow while neighbouring weights sum
    to 128 at most, so every processor computes the same.
    """
    largest = np.maximum(np.abs(matrix).max(axis=0), np.abs(matrix[::2] + matrix[1::2]).max(axis=0))
    scale = np.maximum(largest, 1e-12) / 127
    return np.rint(matrix / scale).astype(np.int8), scale


class _Graph:
    """Steps in ONNX's text form. Each constant goes straight to `store`, which ONNX Runtime maps into memory."""

    def __init__(self, config: dict[str, Any], weights: Path, store: BinaryIO, peaks: list[np.ndarray]) -> None:
        self.config, self._weights, self._store, self._peaks = config, weights, store, list(peaks)
        self.probes: list[str] = []
        self.steps: list[str] = []
        self.constants: list[onnx.TensorProto] = []

    def read(self, name: str) -> np.ndarray:
        with safe_open(self._weights, "np") as file:  # opened each time, so that its pages do not add up
            return np.asarray(file.get_tensor(name), np.float32)

    def constant(self, value: np.ndarray) -> str:
        tensor = onnx.TensorProto(name=f"constant{len(self.constants)}", dims=value.shape)
        tensor.data_type, tensor.data_location = onnx.helper.np_dtype_to_tensor_dtype(value.dtype), tensor.EXTERNAL
        offset = self._store.seek(-self._store.tell() % PAGE, 1)
        length = self._store.write(value.tobytes())
        for key, text in {"location": Path(self._store.name).name, "offset": offset, "length": length}.items():
            tensor.external_data.add(key=key, value=str(text))
        self.constants.append(tensor)
        return tensor.name

    def step(self, operator: str, *inputs: str | np.ndarray | list[int]) -> str:
        names = [self._name(value) for value in inputs]
        self.steps.append(f"step{len(self.steps)} = {operator}({', '.join(names)})")
        return f"step{len(self.steps) - 1}"

    def _name(self, value: str | np.ndarray | list[int]) -> str:
        if isinstance(value, list):
            return self.step(f"Constant<value_ints={value}>")
        return value if isinstance(value, str) else self.constant(value)

    def affine(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self.read(f"{name}.weight").T, self.read(f"{name}.bias")

    def norm(self, states: str, name: str) -> str:
        operator = f"LayerNormalization<epsilon={self.config['layer_norm_eps']:e}>"
        return self.step(operator, states, *self.affine(f"{name}.LayerNorm"))

    def exact(self, states: str, matrix: np.ndarray, bias: np.ndarray) -> str:
        return self.step("Gemm", states, matrix, bias)

    def linear(self, states: str, matrix: np.ndarray, bias: np.ndarray) -> str:
        """In int8, given how large each input channel grows. Without that, in float, with a probe that finds it out.

        A large value would round its neighbours to zero. So the largest channels stay in float, and the others pass
        half of their range on to the weights.
        """
        step = self.step
        if not self._peaks:
            self.probes.append(step("ReduceMax<keepdims=0>", step("Abs", states), [0]))
            return self.exact(states, matrix, bias)
        peaks = self._peaks.pop(0)
        outliers = np.argsort(peaks)[-OUTLIERS:]
        kept = np.isin(np.arange(len(peaks)), outliers, invert=True)
        spread = np.sqrt(np.maximum(peaks, np.median(peaks)))
        evened, weights = step("Mul", states, kept / spread), _quantised(matrix * (kept * spread)[:, None])
        if len(matrix) == self.config["hidden_size"]:
            rounded = step(_INT8_PRODUCT, evened, *weights, '""', bias)
        else:  # inside the feed-forward block the tokens differ in size too, so each is scaled alone
            size = step("ReduceMax", step("Abs", evened), [1])
            rounded = step("Add", step("Mul", step(_INT8_PRODUCT, step("Div", evened, size), *weights), size), bias)
        return step("Gemm", step("Gather<axis=1>", states, outliers), matrix[outliers], rounded)


def _attention(
    graph: _Graph, name: str, states: str, asking: str, places: tuple[str, str], positions: np.ndarray
) -> str:
    """What the `asking` tokens take from all the `states`. A score adds content to content, and each to a distance."""
    step, heads = graph.step, graph.config["num_attention_heads"]
    size = graph.config["hidden_size"] // heads

    def by_head(rows: str) -> str:
        return step("Transpose<perm=[1,0,2]>", step("Reshape", rows, [0, heads, size]))

    def by_distance(content: str, projection: Sequence[np.ndarray], index: str) -> str:
        matrix, bias = projection
        table = (positions @ matrix + bias).reshape(-1, heads, size).transpose(1, 2, 0)
        return step("GatherElements<axis=2>", step("MatMul", content, step("Slice", table, "low", "high", [2])), index)

    linear = graph.linear if asking == states else graph.exact  # the last layer's input is uneven all over
    to_query = [part / (3 * size) ** 0.5 for part in graph.affine(f"{name}.query_proj")]
    to_key = graph.affine(f"{name}.key_proj")
    query, key = by_head(linear(asking, *to_query)), by_head(linear(states, *to_key))
    value = by_head(linear(states, *graph.affine(f"{name}.value_proj")))
    scores = step("com.microsoft.FusedMatMul<transB=1>", query, key)
    scores = step("Add", scores, by_distance(query, to_key, places[0]))
    scores = step("Add", scores, step("Transpose<perm=[0,2,1]>", by_distance(key, to_query, places[1])))
    return step("Reshape", step("Transpose<perm=[1,0,2]>", step("MatMul", step("Softmax", scores), value)), [0, -1])


def _outputs(graph: _Graph) -> tuple[str, str]:
    """The labels' logits, and each token's states after the last layers that compute all tokens."""
    step, config = graph.step, graph.config
    positions = graph.read("deberta.encoder.rel_embeddings.weight")
    gain, shift = graph.affine("deberta.encoder.LayerNorm")
    positions -= positions.mean(axis=1, keepdims=True)
    positions = positions / np.sqrt(positions.var(axis=1, keepdims=True) + config["layer_norm_eps"]) * gain + shift
    each_head = [config["num_attention_heads"], 1, 1]
    places = step("Expand", "places", each_head), step("Expand", step("Transpose", "places"), each_head)
    states = asking = graph.norm("words", "deberta.embeddings")
    layers = []
    for number in range(config["num_hidden_layers"]):
        name = f"deberta.encoder.layer.{number}"
        if number == config["num_hidden_layers"] - 1:  # the classifier reads only the first token
            asking = step("Slice", states, [0], [1], [0])
            places = step("Slice", places[0], [0], [1], [1]), step("Slice", places[1], [0], [1], [2])
        taken = _attention(graph, f"{name}.attention.self", states, asking, places, positions)
        taken = graph.linear(taken, *graph.affine(f"{name}.attention.output.dense"))
        states = graph.norm(step("Add", taken, asking), f"{name}.attention.output")
        wide = step("Gelu", graph.linear(states, *graph.affine(f"{name}.intermediate.dense")))
        narrow = graph.linear(wide, *graph.affine(f"{name}.output.dense"))
        down, up = (step("Gather", adapter, step(f"Constant<value_int={number}>")) for adapter in Adapter._fields)
        narrow = step("Gemm", step("Relu", step("MatMul", states, down)), up, narrow)
        states = asking = graph.norm(step("Add", narrow, states), f"{name}.output")
        layers.append(states)
    pooled = step("Gelu", graph.exact(states, *graph.affine("pooler.dense")))
    labels = {label.lower(): int(number) for number, label in config["id2label"].items()}
    logits = step("Gather<axis=1>", graph.exact(pooled, *graph.affine("classifier")), [labels[x] for x in LABELS])
    return logits, step("Concat<axis=1>", *(layers[:-1][-LAYERS_KEPT:] or ["words"]))


def _write_graph(config: dict[str, Any], weights: Path, folder: Path, peaks: list[np.ndarray]) -> None:
    with (folder / "weights.bin").open("wb") as store:
        graph = _Graph(config, weights, store, peaks)
        logits, states = _outputs(graph)
        chances = graph.step("Softmax", logits)
    outputs = ", ".join(f"float[?] {probe}" for probe in graph.probes) or f"float[1, 3] {chances}, float[n, ?] {states}"
    layers, width = config["num_hidden_layers"], config["hidden_size"]
    model = onnx.parser.parse_model(f"""
        <ir_version: 10, opset_import: ["": 21, "com.microsoft": 1]>
        entailment (
            float[n, {width}] words, float[{layers}, {width}, r] down, float[{layers}, r, {width}] up,
            int32[n, n] places, int64[1] low, int64[1] high
        ) => ({outputs}) {{ {" ".join(graph.steps)} }}
    """)
    model.graph.initializer.extend(graph.constants)
    onnx.save(model, folder / "model.onnx")


def _peaks(folder: Path) -> list[np.ndarray]:
    """How large each matrix's input channels grow. Tokens drawn by their frequency show it, for every language."""
    pieces = ModelProto.FromString((folder / "tokenizer.model").read_bytes()).pieces
    shares = np.array([np.exp(piece.score) if piece.score else 0 for piece in pieces])
    drawn = np.random.default_rng(0).choice(len(shares), (8, 64), p=shares / shares.sum()).tolist()
    network = Network(folder)
    # Half of the claims repeat their premise, as claims that follow from it do.
    claims = [ids[:16] if number % 2 else ids[48:] for number, ids in enumerate(drawn)]
    runs = [network.run([START, *ids[:48], END, *claim, END]) for ids, claim in zip(drawn, claims, strict=True)]
    return [np.max(probe, axis=0) for probe in zip(*runs, strict=True)]


def _places(config: dict[str, Any]) -> np.ndarray:
    """The row of the position table for each distance. Near ones have their own; far ones share, on a log scale."""
    distances, near = np.arange(1 - TOKENS, TOKENS), config["position_buckets"] // 2
    growth = np.log(np.maximum(abs(distances), near) / near) / np.log((config["max_position_embeddings"] - 1) / near)
    buckets = np.minimum(abs(distances), near) + np.ceil(growth * (near - 1))
    return np.clip(np.sign(distances) * buckets + 2 * near, 0, 4 * near - 1).astype(np.int32)


def _write_words(config: dict[str, Any], weights: Path, target: Path) -> None:
    with target.open("wb") as table:
        for start in range(0, config["vocab_size"], ROWS_AT_ONCE):
            with safe_open(weights, "np") as file:
                rows = file.get_slice("deberta.embeddings.word_embeddings.weight")
                table.write(rows[start : min(start + ROWS_AT_ONCE, config["vocab_size"])].astype(np.float16).tobytes())


def _tokenizer(file: Path) -> bytes:
    """The same vocabulary as a SentencePiece model, which takes a fraction of the memory of `tokenizers`."""
    described, model = json.loads(file.read_bytes()), ModelProto()
    kinds = {token["id"]: ModelProto.SentencePiece.CONTROL for token in described["added_tokens"]}
    kinds[described["model"]["unk_id"]] = ModelProto.SentencePiece.UNKNOWN
    for number, (piece, score) in enumerate(described["model"]["vocab"]):
        model.pieces.add(piece=piece, score=score, type=kinds.get(number))
    (rules,) = (step for step in described["normalizer"]["normalizers"] if step["type"] == "Precompiled")
    model.normalizer_spec.precompiled_charsmap = base64.b64decode(rules["precompiled_charsmap"])
    return bytes(model.SerializeToString())


def write(config_file: Path, tokenizer_file: Path, weights: Path, folder: Path) -> None:
    config = json.loads(config_file.read_bytes())
    labels = {label.lower() for label in config.get("id2label", {}).values()}
    if not _ARCHITECTURE.items() <= config.items() or config.get("conv_kernel_size") or labels != set(LABELS):
        raise ValueError(f"It is not a DeBERTa-v3 classifier with the labels {', '.join(LABELS)}.")
    (folder / "tokenizer.model").write_bytes(_tokenizer(tokenizer_file))
    _write_words(config, weights, folder / "words.bin")
    np.save(folder / "places.npy", _places(config))
    _write_graph(config, weights, folder, peaks=[])
    _write_graph(config, weights, folder, _peaks(folder))
