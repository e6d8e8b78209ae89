import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple

import pytest

from assistant import diagnosis
from assistant.evidence.same_question import ADAPTER
from config.errors import SetupError
from content.local_models import entailment as module
from content.local_models.entailment import ENTAILER, PREMISE_TOKENS, Judgement, entailment_model

GAUGE = "Mara repaired the harbour's tide gauge in 2021."
BOATS = "The boats left at dawn and came back with the tide. "
# What `transformers` gives in float32, at the pinned revision. The last pair is long enough for shared positions.
REFERENCE = [
    (GAUGE, "Mara fixed a tide gauge.", (0.997, 0.003, 0.001)),
    (GAUGE, "Mara won a prize for the repair.", (0.0, 1.0, 0.0)),
    ("Mara plant, den Pegel zu reparieren.", "Mara hat den Pegel repariert.", (0.013, 0.525, 0.462)),
    ("مارا در سال ۱۴۰۰ دستگاه را تعمیر کرد.", "Mara repaired the device.", (0.997, 0.001, 0.002)),
    ("Мара починила датчик за два дня.", "Мара не смогла починить датчик.", (0.0, 0.0, 0.999)),
    ("玛拉修好了港口的潮位计。", "玛拉在港口工作过。", (0.783, 0.216, 0.001)),
    ("मारा ने दो दिन में मशीन ठीक की।", "Mara a réparé la machine rapidement.", (0.996, 0.004, 0.0)),
    ("Mara repaired the gauge. " + BOATS * 18, "Mara repaired the gauge before the boats left.", (0.594, 0.175, 0.231)),
]


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VOUCHFOLIO_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize(("premise", "hypothesis", "expected"), REFERENCE, ids=range(len(REFERENCE)))
def test_it_agrees_with_the_float_model(entailment, premise, hypothesis, expected):
    rounding = 0.01 if max(expected) > 0.99 else 0.1  # it tells most where the model is torn
    assert astuple(entailment.judge(premise, hypothesis)) == pytest.approx(expected, abs=rounding)


def test_tokens_are_those_of_the_published_tokenizer(entailment):
    assert entailment.token_ids("  Café  №５,\nnaïve ") == [48146, 654, 429, 262, 295, 4078, 858]
    assert entailment.token_ids("潮位计 🌊") == [260, 37245, 5397, 28859, 260, 241594]
    assert not {module.START, module.END} & set(entailment.token_ids("[CLS] and [SEP] are only text"))


def test_a_judgement_does_not_depend_on_what_else_runs(entailment):
    pairs = [pair[:2] for pair in REFERENCE[:4]]
    alone = [entailment.judge(*pair) for pair in pairs]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda pair: entailment_model(ENTAILER).judge(*pair), pairs * 2)) == alone * 2
    assert entailment_model(ENTAILER) is entailment


def test_an_adapter_changes_only_the_judgement_that_it_is_given_for(entailment):
    pair = (GAUGE, "Mara repaired something.")
    before = entailment.judge(*pair)
    adapted, _ = entailment.read(*pair, module.adapter_from(ADAPTER))
    assert adapted.entailment < 0.5 < before.entailment
    assert entailment.judge(*pair) == before


def test_a_premise_is_cut_but_a_hypothesis_never(entailment):
    long = BOATS * 25
    assert len(entailment.token_ids(long)) > PREMISE_TOKENS
    assert entailment.judge(long + GAUGE, GAUGE) == entailment.judge(long, GAUGE)
    assert entailment.judge(long, long + "Mara won a prize.") == Judgement(0, 1, 0)


@pytest.mark.parametrize("text", ["", " \n", "\x00\ud800"], ids=ascii)
def test_any_text_is_judged(entailment, text):
    assert sum(astuple(entailment.judge(text, text))) == pytest.approx(1)


def test_a_wrong_model_is_named_and_not_tried_on_every_call(tmp_path, empty_cache, monkeypatch):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "bert"}))
    children, run = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda *given, **named: children.append(given) or run(*given, **named))
    for _ in range(3):
        with pytest.raises(SetupError, match=r"Could not convert .* not a DeBERTa-v3 classifier"):
            entailment_model(str(tmp_path))
    assert len(children) == 1


def test_doctor_says_what_is_unchecked(settings, tmp_path, empty_cache):
    for settings.ENTAILMENT_MODEL, advice in (("", "ENTAILMENT_MODEL=off"), (str(tmp_path), "config.json")):
        finding = diagnosis._entailment()
        assert finding.level == "warning"
        assert "means what its source says" in finding.text
        assert advice in finding.mend
