"""On a tiny model in a folder, which goes through the real converter."""

import json
import subprocess

import numpy as np
import pytest
from safetensors.numpy import save_file

from config.errors import SetupError
from content.local_models import model_cache
from content.local_models.model_cache import EMBEDDER, MANIFEST, model_folder
from content.local_models.runtime import SentenceEncoder

WIDTH, WORDS = 8, 250_002


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    (source := tmp_path / "tiny").mkdir()
    (source / "sentencepiece.bpe.model").symlink_to(model_folder(EMBEDDER) / "tokenizer.model")
    sizes = {"num_hidden_layers": 1, "num_attention_heads": 2, "vocab_size": WORDS, "hidden_size": WIDTH}
    (source / "config.json").write_text(json.dumps({"model_type": "bert", "layer_norm_eps": 1e-12, **sizes}))
    tables = {"word": WORDS, "position": 128, "token_type": 2}
    shapes = {f"embeddings.{name}_embeddings.weight": (rows, WIDTH) for name, rows in tables.items()}
    dense = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]
    for name in (f"encoder.layer.0.{name}" for name in (*dense, "intermediate.dense", "output.dense")):
        shapes |= {f"{name}.weight": (WIDTH, WIDTH), f"{name}.bias": (WIDTH,)}
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        shapes |= {f"{name}.LayerNorm.{part}": (WIDTH,) for part in ("weight", "bias")}
    chance = np.random.default_rng(0)
    save_file({name: chance.random(shape, np.float32) for name, shape in shapes.items()}, source / "model.safetensors")
    monkeypatch.setenv("VOUCHFOLIO_CACHE", str(tmp_path / "cache"))
    return str(source)


def test_a_file_cut_short_is_fetched_again_with_or_without_a_manifest(tiny, capsys):
    whole = SentenceEncoder(tiny).embed(["Gannets dive."])
    folder = model_folder(tiny)
    for as_first_released in (False, True):
        (folder / "model.bin").write_bytes((folder / "model.bin").read_bytes()[:1000])
        if as_first_released:
            (folder / MANIFEST).unlink()
        assert (SentenceEncoder(tiny).embed(["Gannets dive."]) == whole).all()
        assert "damaged" in capsys.readouterr().err


def test_a_killed_converter_is_named_leaves_nothing_and_is_not_started_for_every_question(tiny, monkeypatch, tmp_path):
    children, run = [], subprocess.run

    def killed(command, **options):
        children.append(command)
        return run(["sh", "-c", 'touch "$0"; kill -9 $$', command[-2]], **options)

    monkeypatch.setattr(model_cache.subprocess, "run", killed)
    for _ in range(3):
        with pytest.raises(SetupError, match=r"killed by signal 9\. Memory may have run out"):
            SentenceEncoder(tiny)
    assert len(children) == 1
    assert not [path for path in (tmp_path / "cache" / "models").iterdir() if path.suffix != ".lock"]
