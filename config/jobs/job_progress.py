"""How far a job is. That goes through Redis, because an import's own rows are unseen until it commits."""

import json
import math
import time
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from redis import RedisError

from config.jobs.job_rows import Job
from config.server_urls import redis_client

EVERY_SECONDS = 0.3
KEPT_SECONDS = 3600


class Cancelled(BaseException):
    """Not an Exception, so that no reader can take it for a fault in one file and carry on."""


def _key(job: Job) -> str:
    return f"vouchfolio:{job._meta.model_name}:{job.pk}:{job.changed.timestamp()}"


def reporter(job: Job) -> Callable[[str, int, int], None]:
    told_step, told_at = "", -math.inf

    def tell(step: str, done: int, total: int) -> None:
        nonlocal told_step, told_at
        if step == told_step and time.monotonic() < told_at + EVERY_SECONDS:
            return
        told_step, told_at = step, time.monotonic()
        if not type(job)._default_manager.filter(pk=job.pk).exists():
            raise Cancelled
        with suppress(RedisError):
            redis_client(settings.REDIS_URL).set(_key(job), json.dumps([step, done, total]), ex=KEPT_SECONDS)

    return tell


def progress_of(job: Job) -> tuple[str, int, int]:
    """The step, and how much of it is done out of how much. The step is empty until one has been told."""
    with suppress(RedisError):
        if isinstance(told := redis_client(settings.REDIS_URL).get(_key(job)), bytes):
            return tuple(json.loads(told))
    return "", 0, 0
