"""The schema, and connections for code that runs outside a request."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, cast
from zlib import crc32

from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

_holding_lock = ContextVar("holding_lock", default=False)


@contextmanager
def exclusively(name: str, wait: bool = True) -> Iterator[bool]:
    """Wait until no other process, on any machine, is inside a block of this name.

    With `wait=False` the block runs at once, and is told whether it has the lock.
    Inside a transaction, the lock lasts until the transaction ends.
    """
    # A failed transaction accepts no more statements, so there PostgreSQL itself must let go of the lock.
    key, in_transaction = crc32(name.encode()), not transaction.get_autocommit()
    function = f"pg_{'' if wait else 'try_'}advisory_{'xact_' if in_transaction else ''}lock"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [key])
        held = wait or cursor.fetchone()[0]
    token = _holding_lock.set(True)
    try:
        yield held
    finally:
        _holding_lock.reset(token)
        if held and not in_transaction and connection.connection and not connection.connection.closed:
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [key])


def pending_migrations() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def release() -> None:
    """Hand this thread's connection back to the pool, unless a transaction or a lock still needs it."""
    # Not get_autocommit(), which would take a connection in order to answer.
    if not connection.in_atomic_block and not _holding_lock.get():
        connection.close()


def disconnect() -> None:
    connection.close()
    cast(Any, connection).close_pool()
