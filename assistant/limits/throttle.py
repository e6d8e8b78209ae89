"""Limits that every web process shares, in Redis. With Redis down, each process counts questions by itself."""

import logging
import math
import time
from collections.abc import Callable
from functools import cache
from typing import TypeVar

import redis
from django.conf import settings
from django.utils.encoding import force_str
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import MovingWindowRateLimiter

from config.server_urls import redis_client

logger = logging.getLogger("assistant.throttle")  # the name that log filters know
T = TypeVar("T")
REST_SECONDS = 2  # after a time-out, before Redis is tried again
_TURNS = "vouchfolio:turns"
PLACE_SECONDS = 30
# Each running turn holds a place, which expires unless it is renewed. So a process that dies blocks none for long.
_TAKE_PLACE = """
    redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', ARGV[1])
    if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[2]) then return 0 end
    return redis.call('ZADD', KEYS[1], ARGV[3], ARGV[4])
"""
_hung_until = 0.0


@cache
def _limiter(url: str) -> MovingWindowRateLimiter:
    return MovingWindowRateLimiter(RedisStorage("redis://", connection_pool=redis_client(url).connection_pool))


@cache
def _own_limiter() -> MovingWindowRateLimiter:
    """Or one visitor could use up the month's budget during an outage."""
    return MovingWindowRateLimiter(MemoryStorage())


def _unless_redis_is_down(work: Callable[[], T], default: T) -> T:
    global _hung_until
    if time.monotonic() < _hung_until:
        return default
    try:
        return work()
    except redis.RedisError as error:
        if isinstance(error, redis.TimeoutError):  # spare the next visitors the same wait
            _hung_until = time.monotonic() + REST_SECONDS
        logger.warning("Redis is down, so each process counts questions by itself: %s", error)
        return default


def seconds_to_wait(visitor: str) -> int:
    """Count one question. 0 if it is within every limit."""

    def count(limiter: MovingWindowRateLimiter) -> int:
        limits = sorted(settings.CHAT_RATE_LIMITS, key=lambda limit: limit.get_expiry())
        # Shortest first, so that a burst which is turned away does not use up the day.
        if all(limiter.hit(limit, "chat", visitor) for limit in limits):
            return 0
        windows = [limiter.get_window_stats(limit, "chat", visitor) for limit in limits]
        reopens = max((window.reset_time for window in windows if window.remaining <= 0), default=0)
        return max(math.ceil(reopens - time.time()), 1)

    shared = _unless_redis_is_down(lambda: count(_limiter(settings.REDIS_URL)), None)
    return count(_own_limiter()) if shared is None else shared


def take_place(turn: str) -> bool:
    """One of the site's concurrent turns."""
    now = time.time()
    arguments = (now, settings.CHAT_MAX_CONCURRENT_TURNS, now + PLACE_SECONDS, turn)
    return _unless_redis_is_down(
        lambda: bool(redis_client(settings.REDIS_URL).eval(_TAKE_PLACE, 1, _TURNS, *arguments)), True
    )


def places_taken() -> list[str]:
    def names() -> list[str]:
        return list(map(force_str, redis_client(settings.REDIS_URL).zrangebyscore(_TURNS, time.time(), "+inf")))

    return _unless_redis_is_down(names, [])


def keep_place(turn: str) -> None:
    _unless_redis_is_down(
        lambda: redis_client(settings.REDIS_URL).zadd(_TURNS, {turn: time.time() + PLACE_SECONDS}, xx=True), None
    )


def leave_place(turn: str) -> None:
    _unless_redis_is_down(lambda: redis_client(settings.REDIS_URL).zrem(_TURNS, turn), None)
