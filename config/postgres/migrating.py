"""Bring the schema up to date, after a backup."""

import logging
import sys

from django.core.management import call_command
from django.db import DatabaseError, NotSupportedError, ProgrammingError, connection, transaction

from config.errors import SetupError
from config.postgres.kept_backups import before_migration
from config.postgres.schema_and_locks import exclusively, pending_migrations

logger = logging.getLogger(__name__)
_VECTOR_IS_BEHIND = """
    SELECT FROM pg_extension JOIN pg_available_extensions ON name = extname
    WHERE extname = 'vector' AND extversion <> default_version AND pg_has_role(extowner, 'USAGE')
        AND EXISTS (
            SELECT FROM pg_extension_update_paths('vector')
            WHERE source = extversion AND target = default_version AND path IS NOT NULL
        )
"""


def _update_vector() -> None:
    """New files for pgvector change no database by themselves. Only the extension's owner may update it."""
    with connection.cursor() as cursor:
        cursor.execute(_VECTOR_IS_BEHIND)
        if cursor.rowcount:
            try:
                with exclusively("migrate"), transaction.atomic():
                    cursor.execute("ALTER EXTENSION vector UPDATE")
            except DatabaseError as error:
                logger.warning("Keeping pgvector's version: %s", str(error).splitlines()[0])


def back_up_before_migrating() -> None:
    if pending_migrations() and (made := before_migration()):
        print(f"Backed up to {made} before migrating…", file=sys.stderr)


def migrate() -> None:
    _update_vector()
    if pending_migrations():
        with exclusively("migrate"):
            back_up_before_migrating()
            print("Preparing the database…", file=sys.stderr)
            try:
                call_command("migrate", interactive=False, verbosity=0)
            except (ProgrammingError, NotSupportedError) as error:
                raise SetupError(
                    f"Could not prepare the database: {str(error).splitlines()[0]}. Its user must own it,"
                    " and an administrator may have to install pgvector and run CREATE EXTENSION vector there."
                ) from error
