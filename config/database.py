"""The schema, and connections for code that runs outside a request."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, cast
from zlib import crc32

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

_holding_lock = ContextVar("holding_lock", default=False)


@contextmanager
def exclusively(name: str) -> Iterator[None]:
    """Wait until no other process, on any machine, is inside a block of this name."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [crc32(name.encode())])
    token = _holding_lock.set(True)
    try:
        yield
    finally:
        _holding_lock.reset(token)
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [crc32(name.encode())])


def pending_migrations() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def migrate() -> None:
    if pending_migrations():
        with exclusively("migrate"):
            print("Preparing the database…", file=sys.stderr)
            call_command("migrate", interactive=False, verbosity=0)


def release() -> None:
    """Hand this thread's connection back to the pool, unless a transaction or a lock still needs it."""
    if not connection.in_atomic_block and not _holding_lock.get():
        connection.close()


def disconnect() -> None:
    connection.close()
    cast(Any, connection).close_pool()
