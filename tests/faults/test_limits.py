import logging
import time
import uuid

import limits
import psycopg
import pytest
from django.db import connection
from django.test import RequestFactory

from assistant.limits import throttle
from config import logs
from config.postgres import hang_detection
from config.postgres.schema_and_locks import exclusively
from config.server_urls import redis_client
from config.web.visitor_key import visitor_key


def key(seen="192.0.2.1", forwarded=None):
    return visitor_key(RequestFactory().get("/", REMOTE_ADDR=seen, headers={"X-Forwarded-For": forwarded or ""}))


@pytest.mark.parametrize(
    ("proxies", "forwarded", "counted_as"),
    [
        (0, "198.51.100.1", "192.0.2.1"),
        (1, "", "192.0.2.1"),
        (1, "203.0.113.9, 198.51.100.1", "198.51.100.1"),
        (2, "203.0.113.9, 198.51.100.1, 10.0.0.1", "198.51.100.1"),
        (2, "203.0.113.9", "192.0.2.1"),
        (1, "198.51.100.1:4711", "198.51.100.1"),
        (1, "::ffff:198.51.100.1", "198.51.100.1"),
        (1, "[2001:DB8:0:1:ffff::7]:443", "2001:db8:0:1::1"),
    ],
)
def test_a_visitor_is_what_the_trusted_proxy_saw(settings, proxies, forwarded, counted_as):
    settings.TRUSTED_PROXIES = proxies
    assert key(forwarded=forwarded) == key(counted_as) != key("2001:db8:0:2::1")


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


def test_a_slow_query_is_not_taken_for_a_hung_server(db, monkeypatch):
    monkeypatch.setattr(hang_detection, "QUIET_SECONDS", 0.05)
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1, pg_sleep(0.4)")
        assert cursor.fetchone()[0] == 1


def test_a_lock_is_refused_while_held_and_free_after_an_error(transactional_db):
    with psycopg.connect(**connection.get_connection_params()) as other:
        locks = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'"
        with pytest.raises(KeyError), exclusively("test", wait=False) as held:
            assert held
            [(number,)] = other.execute("SELECT objid::bigint FROM pg_locks WHERE locktype = 'advisory'")
            raise KeyError
        assert other.execute(locks).fetchone() == (0,)
        other.execute("SELECT pg_advisory_lock(%s)", [number])
        with exclusively("test", wait=False) as held:
            assert not held


def test_a_repeated_warning_is_written_once_a_minute_with_its_count():
    def record(cause, seconds):
        made = logging.LogRecord("assistant", logging.WARNING, "", 0, "Failed: %s", (cause,), None)
        made.created = 1000 + seconds
        return made

    once = logs.WithoutRepeats()
    records = [record("401", 0), record("401", 1), record("429", 2), record("401", 59), record("401", 61)]
    assert list(map(once.filter, records)) == [True, False, True, False, True]
    assert records[-1].repeats == 2
