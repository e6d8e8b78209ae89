import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from config.postgres.built_once import built_once


def test_questions_that_arrive_together_build_once_and_an_edit_builds_again():
    together, builds = threading.Barrier(8), []

    @built_once
    def index(revision):
        builds.append(revision)
        time.sleep(0.05)
        return [revision]

    def ask(_):
        together.wait()
        return index("first")

    with ThreadPoolExecutor(8) as crowd:
        assert len({id(found) for found in list(crowd.map(ask, range(8)))}) == 1
    assert index("second") == ["second"]
    assert builds == ["first", "second"]


def test_a_failure_is_not_kept():
    divisors = iter([0, 2])
    share = built_once(lambda whole: whole / next(divisors))
    with pytest.raises(ZeroDivisionError):
        share(8)
    assert share(8) == 4
