"""A request that fails for want of PostgreSQL gets a 503, and the log gets the cause without a traceback."""

import logging
import sys
from collections.abc import Awaitable, Callable
from typing import Any

from asgiref.sync import iscoroutinefunction
from django.core.signals import got_request_exception
from django.db import OperationalError
from django.dispatch import receiver
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.cache import add_never_cache_headers
from django.utils.decorators import sync_and_async_middleware
from psycopg_pool import PoolTimeout

logger = logging.getLogger("config.outages")  # the name that log filters know
RETRY_SECONDS = 5


def _only_busy(error: BaseException) -> bool:
    """config/postgres/base.py lets the pool's time-out through only once the server has answered."""
    return isinstance(error.__cause__, PoolTimeout)


def summary(error: BaseException) -> str:
    return "Every database connection is in use." if _only_busy(error) else "The database is down."


def report(request: HttpRequest, error: BaseException) -> None:
    request.META["vouchfolio.outage"] = True
    if _only_busy(error):
        logger.error("%s PostgreSQL answers, but this process is too busy. See DATABASE_POOL_SIZE.", summary(error))
    else:
        logger.error("The database is down: %s", " ".join(str(error).split()))


def _reported(request: object) -> bool:
    return isinstance(request, HttpRequest) and "vouchfolio.outage" in request.META


# A signal, because process_exception misses what fails in other middleware and in the 404 page.
@receiver(got_request_exception)
def _notice(request: HttpRequest, **_: Any) -> None:
    if isinstance(error := sys.exception(), OperationalError):
        report(request, error)


logging.getLogger("django.request").addFilter(lambda record: not _reported(getattr(record, "request", None)))


def _marked(request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
    if response.status_code == 500 and _reported(request):
        response.status_code, response["Retry-After"] = 503, RETRY_SECONDS
        add_never_cache_headers(response)
    return response


@sync_and_async_middleware
def unavailable(get_response: Any) -> Callable[[HttpRequest], HttpResponseBase | Awaitable[HttpResponseBase]]:
    async def awaited(request: HttpRequest) -> HttpResponseBase:
        return _marked(request, await get_response(request))

    return awaited if iscoroutinefunction(get_response) else lambda request: _marked(request, get_response(request))
