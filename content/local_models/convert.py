"""Download a model and convert it to int8, with no torch: BERT or XLM-RoBERTa for CTranslate2, or `deberta`.

Run as `python -m content.local_models.convert NAME FOLDER`, so that the float weights never stay in a server's memory.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerEncoderModelSpec, TransformerEncoderSpec
from ctranslate2.specs.model_spec import NumpyVariable
from huggingface_hub import hf_hub_download
from safetensors import safe_open

from content.local_models import deberta
from content.local_models.model_cache import MANIFEST, NOT_FETCHED, REVISIONS, manifest

FILES = ("config.json", "sentencepiece.bpe.model", "model.safetensors")
WORDS = "embeddings.word_embeddings.weight"


def _in_int8(file: Path, key: str, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """A matrix with a scale for each row, as CTranslate2 would make it, but never whole in memory as floats."""
    parts, scales = [], []
    for start in range(0, rows, deberta.ROWS_AT_ONCE):
        with safe_open(file, "np") as stored:  # opened each time, so that its pages do not add up
            floats = stored.get_slice(key)[start : min(start + deberta.ROWS_AT_ONCE, rows)].astype(np.float32)
        largest = np.abs(floats).max(axis=1)
        scales.append(127 / np.where(largest < 1e-30, 127, largest))
        parts.append(np.rint(floats * scales[-1][:, None]).astype(np.int8))
    return np.concatenate(parts), np.concatenate(scales)


def _encoder(config: dict[str, Any], weights: dict[str, np.ndarray]) -> TransformerEncoderSpec:
    def linear(spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    encoder = TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    first_position = 2 if "roberta" in config["model_type"] else 0
    # Every token has type 0, so that embedding folds into the positions.
    encoder.position_encodings.encodings = (
        weights["embeddings.position_embeddings.weight"][first_position:]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        name = f"encoder.layer.{number}"
        linear(layer.self_attention.linear[0], *(f"{name}.attention.self.{x}" for x in ("query", "key", "value")))
        linear(layer.self_attention.linear[1], f"{name}.attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{name}.attention.output")
        linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{name}.output.dense")
        norm(layer.ffn.layer_norm, f"{name}.output")
    return encoder


def _write_encoder(config_file: Path, tokenizer_file: Path, weights_file: Path, folder: Path) -> None:
    config = json.loads(config_file.read_bytes())
    with safe_open(weights_file, "np") as stored:
        keys = {key.removeprefix("roberta."): key for key in stored.keys()}  # noqa: SIM118  (it is no dict)
        weights = {name: stored.get_tensor(key) for name, key in keys.items() if name != WORDS}
    encoder = _encoder(config, weights)
    words = encoder.embeddings[0]
    words.weight = np.ones((config["vocab_size"], 1), np.float32)  # `optimize` would hold the real table three times
    spec = TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary([str(number) for number in range(config["vocab_size"])])
    spec.config.unk_token = "3"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    words.weight, words.weight_scale = map(NumpyVariable, _in_int8(weights_file, keys[WORDS], config["vocab_size"]))
    spec.save(str(folder))
    shutil.copyfile(tokenizer_file, folder / "tokenizer.model")
    head: dict[str, Any] = {key: value for key, value in weights.items() if key.startswith("classifier.")}
    np.savez(folder / "head.npz", **head)


class FetchError(Exception):
    pass


def _fetch(name: str, file: str, scratch: str) -> Path:
    if Path(name).is_dir():
        return Path(name, file)
    try:
        return Path(hf_hub_download(name, file, revision=REVISIONS.get(name), local_dir=scratch))
    except Exception as error:  # the hub's errors and its HTTP client's have no narrower parent
        raise FetchError(error) from error


_KINDS = {"encoder": (FILES, _write_encoder), "entailment": (deberta.FILES, deberta.write)}


def convert(name: str, target: Path, kind: str = "encoder") -> None:
    """`name` is a Hugging Face model or a folder that holds one. `target` appears only when it is whole."""
    files, write = _KINDS[kind]
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        config_file, tokenizer_file, weights_file = (_fetch(name, file, scratch) for file in files)
        converted = Path(scratch, "converted")
        converted.mkdir()
        write(config_file, tokenizer_file, weights_file, converted)
        (converted / MANIFEST).write_text(json.dumps(manifest(name, kind, converted)))
        converted.rename(target)


if __name__ == "__main__":
    try:
        convert(sys.argv[1], Path(sys.argv[2]), *sys.argv[3:])
    except Exception as error:  # the parent shows the cause on one line
        print(f"{type(error).__name__}: {error}".splitlines()[0])
        sys.exit(NOT_FETCHED if isinstance(error, FetchError) else 1)
