import time
import uuid

import limits
import pytest

from assistant.limits import throttle
from config.server_urls import redis_client


@pytest.mark.parametrize(("rule", "seconds"), [("2/minute;9/hour", 60), ("9/minute;2/hour", 3600), ("2/day", 86400)])
def test_each_window_says_how_long_to_wait(db, settings, rule, seconds):
    settings.CHAT_RATE_LIMITS, visitor = limits.parse_many(rule), uuid.uuid4().hex
    first, second, third = (throttle.seconds_to_wait(visitor) for _ in range(3))
    assert first == second == 0
    assert seconds - 30 < third <= seconds


def test_a_dead_processs_place_lapses_and_a_live_ones_is_kept(db, settings, monkeypatch):
    settings.CHAT_MAX_CONCURRENT_TURNS, now = 2, time.time()
    redis_client(settings.REDIS_URL).delete("vouchfolio:turns")
    assert [throttle.take_place(turn) for turn in ("dead", "live", "third")] == [True, True, False]
    monkeypatch.setattr(time, "time", lambda: now + throttle.PLACE_SECONDS - 1)
    throttle.keep_place("live")
    monkeypatch.setattr(time, "time", lambda: now + throttle.PLACE_SECONDS + 10)
    assert [throttle.take_place(turn) for turn in ("third", "fourth")] == [True, False]
    redis_client(settings.REDIS_URL).delete("vouchfolio:turns")
