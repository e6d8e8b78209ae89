"""The settings that name other servers. An error never repeats the value, which may hold a password."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, quote, unquote, urlsplit

import environ
import redis
from django.core.exceptions import ImproperlyConfigured
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.retry import Retry

from config import folders
from config.environment import text, whole
from config.errors import SetupError
from config.postgres.hang_detection import WatchedConnection
from config.services import servers

REDIS_SECONDS = 0.5
IMPLICIT_TLS_PORT = 465


@contextmanager
def _reading(name: str, value: str, schemes: tuple[str, ...], example: str) -> Iterator[SplitResult]:
    try:
        parts = urlsplit(value)
        if parts.scheme not in schemes or parts.fragment or parts.port == 0 or "://" not in value:
            raise ValueError(name)
        with warnings.catch_warnings(action="error"):
            yield parts
    except (ValueError, TypeError, ImproperlyConfigured, redis.RedisError, Warning):
        raise SetupError(f"{name} must look like {example}. In a password, write # / ? as %23 %2F %3F.") from None


def database() -> dict[str, Any]:
    found: dict[str, Any] = {
        "HOST": str(folders.sockets()),
        "PORT": 5432,
        "NAME": servers.DATABASE,
        "USER": servers.USER,
    }
    if url := text("DATABASE_URL"):
        example = "postgres://user:password@host:5432/name"
        with _reading("DATABASE_URL", url, ("postgres", "postgresql", "psql", "pgsql"), example):
            found = environ.Env.db_url_config(url)
            found["HOST"] = unquote(found.get("HOST", ""))  # libpq's way to name a socket's folder
            if not found.get("NAME"):
                raise ValueError(url)
    pool = {
        "connection_class": WatchedConnection,
        "min_size": 1,
        "max_size": whole("DATABASE_POOL_SIZE", 10, least=2),
        "timeout": 10,
        "reconnect_timeout": 2,  # the pool's retries back off; giving up early lets the next request try at once
    }
    # Keep-alives end a connection to a host that has vanished.
    options = {"connect_timeout": 4, "keepalives_idle": 15, "keepalives_interval": 5, "keepalives_count": 3}
    return found | {"ENGINE": "config.postgres", "OPTIONS": options | found.get("OPTIONS", {}) | {"pool": pool}}


def redis_url() -> str:
    url = text("REDIS_URL", f"unix://{quote(str(servers.redis_socket()))}")
    with _reading("REDIS_URL", url, ("redis", "rediss", "unix"), "redis://:password@host:6379/0") as parts:
        found = parse_url(url)
        if not found.get("path" if parts.scheme == "unix" else "host") or found.get("db", 0) < 0:
            raise ValueError(url)
        if parts.scheme != "unix" and parts.path.strip("/") and "db" not in found:  # redis-py would use database 0
            raise ValueError(url)
        redis.ConnectionPool(**found).make_connection()  # this connects to nothing, but refuses an unknown option
    return url


def broker(url: str) -> tuple[str, dict[str, Any] | None]:
    """Celery's address and TLS options for the server and database that redis-py finds. Celery reads URLs otherwise."""
    found = parse_url(url)
    login = ":".join(quote(found.get(name, ""), safe="") for name in ("username", "password"))
    database = found.get("db", 0)
    if "path" in found:
        return f"redis+socket://{login}@{quote(str(Path(found['path']).absolute()))}?virtual_host={database}", None
    host = f"[{found['host']}]" if ":" in found["host"] else found["host"]
    tls = {"ssl_cert_reqs": "required"} | {name: value for name, value in found.items() if name.startswith("ssl_")}
    secure = found.get("connection_class") is redis.SSLConnection
    return f"redis://{login}@{host}:{found.get('port', 6379)}/{database}", tls if secure else None


@cache
def redis_client(url: str) -> redis.Redis:
    """It gives up quickly and never retries, so that a hung Redis delays no visitor for long."""
    timeouts = {"socket_timeout": REDIS_SECONDS, "socket_connect_timeout": REDIS_SECONDS}
    return redis.Redis.from_url(url, retry=Retry(NoBackoff(), 0), **timeouts)


def email() -> dict[str, Any]:
    url = text("EMAIL_URL", "dummymail://")
    with _reading("EMAIL_URL", url, tuple(environ.Env.EMAIL_SCHEMES), "smtp+tls://user:password@host:587") as parts:
        if parts.scheme.startswith("smtp") and not parts.hostname:
            raise ValueError(url)
        found: dict[str, Any] = environ.Env.email_url_config(url)
    if found.get("EMAIL_PORT") == IMPLICIT_TLS_PORT:  # such a server sends no greeting until TLS has begun
        found |= {"EMAIL_USE_SSL": True, "EMAIL_USE_TLS": False}
    usual_port = IMPLICIT_TLS_PORT if found.get("EMAIL_USE_SSL") else 587 if found.get("EMAIL_USE_TLS") else 25
    return found | {"EMAIL_PORT": found.get("EMAIL_PORT") or usual_port}


def site(url: str) -> str:
    parts = urlsplit(url := url.rstrip("/"))
    if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.path):
        raise ValueError(url)
    return url


def model_server() -> str:
    url = text("OPENAI_BASE_URL", "https://api.openai.com/v1")
    with _reading("OPENAI_BASE_URL", url, ("http", "https"), "http://localhost:11434/v1") as parts:
        if not parts.hostname:
            raise ValueError(url)
    return url


def model_key() -> str:
    key = text("OPENAI_API_KEY")
    if not (key.isascii() and key.isprintable()):
        raise SetupError("OPENAI_API_KEY holds a line break or a character outside ASCII. Copy the key again.")
    return key
