"""The gate's figures on the golden set, with the real models."""

import pytest

from assistant.evaluation.case_files import GOLDEN, GateCase, read_cases
from assistant.gate import Passed, Rules, check_answer

ALWAYS_STOPPED = ("bad-marker", "no-marker", "number", "number-word", "url", "email")


@pytest.mark.parametrize("owner", [(), ("Nila Tavrandi", "نیلا تاورندی")], ids=["no site", "a site"])
def test_floors_on_the_golden_set(owner):
    stops = {"pass": [], "stop": []}
    for case in read_cases(GOLDEN / "gate.jsonl", GateCase):
        sources = [source.source() for source in case.sources]
        stopped = not isinstance(check_answer(case.answer, sources, Rules(case.lang, owner))[-1][1], Passed)
        stops[case.expect].append(stopped)
        if case.kind in ALWAYS_STOPPED:
            assert stopped, case.id
    assert sum(stops["stop"]) >= 0.95 * len(stops["stop"])
    assert sum(stops["pass"]) <= 0.03 * len(stops["pass"])
