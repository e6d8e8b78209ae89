"""Bring the schema up to date, after a backup."""

import sys

from django.core.management import call_command
from django.db import NotSupportedError, ProgrammingError

from config.errors import SetupError
from config.postgres.kept_backups import before_migration
from config.postgres.schema_and_locks import exclusively, pending_migrations


def back_up_before_migrating() -> None:
    if pending_migrations() and (made := before_migration()):
        print(f"Backed up to {made} before migrating…", file=sys.stderr)


def migrate() -> None:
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
