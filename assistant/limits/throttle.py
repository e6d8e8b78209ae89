"""Limits that every web process shares, in Redis. With Redis down they are open; the cap does not depend on them."""

import logging
import math
import time
from collections.abc import Callable
from functools import cache
from typing import TypeVar

import redis
from django.conf import settings
from limits.storage import RedisStorage
from limits.strategies import MovingWindowRateLimiter
from redis.backoff import NoBackoff
from redis.retry import Retry

logger = logging.getLogger("assistant.throttle")  # the name that log filters know
T = TypeVar("T")
REDIS_SECONDS = 0.5
_TURNS = "vouchfolio:turns"
PLACE_SECONDS = 30
# A place lapses unless it is renewed, so a process that dies frees its own.
_TAKE_PLACE = """
    redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', ARGV[1])
    if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[2]) then return 0 end
    return redis.call('ZADD', KEYS[1], ARGV[3], ARGV[4])
"""
_hung_until = 0.0


@cache
def connect(url: str) -> redis.Redis:
    timeouts = {"socket_timeout": REDIS_SECONDS, "socket_connect_timeout": REDIS_SECONDS}
    return redis.Redis.from_url(url, retry=Retry(NoBackoff(), 0), **timeouts)


@cache
def _limiter(url: str) -> MovingWindowRateLimiter:
    return MovingWindowRateLimiter(RedisStorage("redis://", connection_pool=connect(url).connection_pool))


def _or_open(work: Callable[[], T], default: T) -> T:
    global _hung_until
    if time.monotonic() < _hung_until:
        return default
    try:
        return work()
    except redis.RedisError as error:
        if isinstance(error, redis.TimeoutError):  # spare the next visitors the same wait
            _hung_until = time.monotonic() + 2
        logger.warning("Redis is down, so the rate limits are open: %s", error)
        return default


def seconds_to_wait(visitor: str) -> int:
    """Count one question. 0 if it is within every limit."""

    def count() -> int:
        limiter = _limiter(settings.REDIS_URL)
        limits = sorted(settings.CHAT_RATE_LIMITS, key=lambda limit: limit.get_expiry())
        # Shortest first, so that a burst which is turned away does not use up the day.
        if all(limiter.hit(limit, "chat", visitor) for limit in limits):
            return 0
        windows = [limiter.get_window_stats(limit, "chat", visitor) for limit in limits]
        reopens = max((window.reset_time for window in windows if window.remaining <= 0), default=0)
        return max(math.ceil(reopens - time.time()), 1)

    return _or_open(count, 0)


def take_place(turn: str) -> bool:
    """One of the site's concurrent turns."""
    now = time.time()
    arguments = (now, settings.CHAT_MAX_CONCURRENT_TURNS, now + PLACE_SECONDS, turn)
    return _or_open(lambda: bool(connect(settings.REDIS_URL).eval(_TAKE_PLACE, 1, _TURNS, *arguments)), True)


def keep_place(turn: str) -> None:
    _or_open(lambda: connect(settings.REDIS_URL).zadd(_TURNS, {turn: time.time() + PLACE_SECONDS}, xx=True), None)


def leave_place(turn: str) -> None:
    _or_open(lambda: connect(settings.REDIS_URL).zrem(_TURNS, turn), None)
