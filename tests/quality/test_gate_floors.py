"""The gate's figures on the golden set, with the real models."""

from statistics import fmean

import pytest

from assistant.evaluation.case_files import GOLDEN, GateCase, read_cases
from assistant.gate import Doubted, Passed, Rules, check, sentences_of

ALWAYS_STOPPED = ("bad-marker", "no-marker", "number", "number-word", "url", "email")


@pytest.mark.parametrize("owner", [(), ("Nila Tavrandi", "نیلا تاورندی")], ids=["no site", "a site"])
def test_floors_on_the_golden_set(entailment, owner):
    withheld, ended = {"pass": [], "stop": []}, []
    for case in read_cases(GOLDEN / "gate.jsonl", GateCase):
        sources, rules = [source.source() for source in case.sources], Rules(case.lang, owner)
        sentences = sentences_of(case.answer, case.lang)[-1 if case.expect == "stop" else 0 :]
        verdicts = [check(sentence, sources, rules) for sentence in sentences]
        withheld[case.expect] += [not isinstance(verdict, Passed) for verdict in verdicts]
        if case.expect == "pass":
            ended.append(not all(isinstance(verdict, Passed | Doubted) for verdict in verdicts))
        if case.kind in ALWAYS_STOPPED:
            assert withheld["stop"][-1], case.id
    assert fmean(withheld["stop"]) >= 0.95
    assert fmean(withheld["pass"]) <= 0.15  # the source's own sentence stands in
    assert fmean(ended) <= 0.03
