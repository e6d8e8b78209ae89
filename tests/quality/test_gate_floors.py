"""The gate's figures on the golden set, with the real models."""

from functools import cache
from statistics import fmean

import pytest

from assistant.evaluation.case_files import GOLDEN, GateCase, read_cases
from assistant.gate import Doubted, Passed, Rules, check, sentences_of

ALWAYS_STOPPED = ("bad-marker", "no-marker", "number", "number-word", "url", "email")
OWNERS = [(), ("Nila Tavrandi", "نیلا تاورندی")]  # with no site, and with one


def verdicts_on(case, owner):
    sources, rules = [source.source() for source in case.sources], Rules(case.lang, owner)
    sentences = sentences_of(case.answer, case.lang)[-1 if case.expect == "stop" else 0 :]
    return [check(sentence, sources, rules) for sentence in sentences]


@cache
def judged():
    """Case by case, so that the second owner finds the models' scores in the gate's caches."""
    cases = read_cases(GOLDEN / "gate.jsonl", GateCase)
    return [(case, {owner: verdicts_on(case, owner) for owner in OWNERS}) for case in cases]


@pytest.mark.parametrize("owner", OWNERS, ids=["no site", "a site"])
def test_floors_on_the_golden_set(entailment, owner):
    withheld, ended = {"pass": [], "stop": []}, []
    for case, by_owner in judged():
        verdicts = by_owner[owner]
        withheld[case.expect] += [not isinstance(verdict, Passed) for verdict in verdicts]
        if case.expect == "pass":
            ended.append(not all(isinstance(verdict, Passed | Doubted) for verdict in verdicts))
        if case.kind in ALWAYS_STOPPED:
            assert withheld["stop"][-1], case.id
    assert fmean(withheld["stop"]) >= 0.95
    assert fmean(withheld["pass"]) <= 0.15  # the source's own sentence stands in
    assert fmean(ended) <= 0.03
