import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from records import revision
from records.revision_cache import RevisionCache, per_revision


def test_questions_that_arrive_together_build_once_and_an_edit_builds_again():
    together, builds = threading.Barrier(8), []

    @per_revision()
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
    share = per_revision()(lambda whole: whole / next(divisors))
    with pytest.raises(ZeroDivisionError):
        share(8)
    assert share(8) == 4


def test_it_keeps_no_more_bytes_or_revisions_than_it_may():
    cache, built = RevisionCache(most=10, revisions=2, size=len), []

    def get(at, text):
        return cache.get(at, text, lambda: built.append((at, text)) or text)

    for at, text in [(1, "aaaa"), (1, "bbbb"), (1, "aaaa"), (1, "cccc"), (2, "aaaa"), (1, "aaaa"), (1, "bbbb")]:
        assert get(at, text) == text
    assert built == [(1, "aaaa"), (1, "bbbb"), (1, "cccc"), (2, "aaaa"), (1, "bbbb")]
    built.clear()
    for at, text in [(3, "x" * 11), (3, "x" * 11), (2, "aaaa")]:
        assert get(at, text) == text
    assert len(built) == 3


def test_a_crowd_shares_queries_but_nobody_gets_one_that_began_before_they_came(monkeypatch):
    state, queries, reading, editing = [0], [], revision.SharedReading(), threading.Lock()

    def query():
        queries.append(seen := state[0])
        time.sleep(0.01)
        return seen

    def edit_and_read(_):
        with editing:
            state[0] = committed = state[0] + 1
        return reading() >= committed

    monkeypatch.setattr(revision, "revision", query)
    with ThreadPoolExecutor(16) as crowd:
        assert all(crowd.map(edit_and_read, range(200)))
    assert len(queries) < 200
