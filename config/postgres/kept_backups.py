"""The backups that are made unasked: one a day, and one before the schema changes. The last few of each are kept."""

import os
import shutil
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from config import folders
from config.errors import SetupError
from config.postgres.archive import backup, in_use, write_backup
from config.postgres.schema_and_locks import exclusively

DAY_SECONDS = 23.5 * 3600  # the worker looks once an hour, and the time of day should not drift
WAY_BACK_SECONDS = 30 * 24 * 3600  # for undoing an upgrade
SPARE_BYTES = 200_000_000  # a backup must not take the room that PostgreSQL needs


def kept(kind: str) -> list[Path]:
    """The oldest first."""
    return sorted(settings.BACKUP_FOLDER.glob(f"{kind}-*.zip"))


def on_own_disk() -> bool:
    """Whether BACKUP_FOLDER shares a file system with the home, so that one fault would take both."""
    folder: Path = settings.BACKUP_FOLDER
    # Path.exists would raise for a folder that we may not enter.
    nearest = next(place for place in (folder, *folder.parents) if os.path.exists(place))  # noqa: PTH110
    return nearest.stat().st_dev == folders.home().stat().st_dev


def _check_room(folder: Path, kind: str) -> None:
    if shutil.disk_usage(folder).free < SPARE_BYTES + sum(last.stat().st_size for last in kept(kind)[-1:]):
        raise SetupError(f"The disk that holds {folder} is too full for a backup.")


def unkept() -> IO[bytes]:
    """A new backup in a file with no name, which goes when it is closed or its process dies."""
    try:
        _check_room(folders.home(), "daily")
        with ExitStack() as on_failure, exclusively("migrate"):
            file = on_failure.enter_context(tempfile.TemporaryFile(dir=folders.home()))
            write_backup(file, timezone.now().isoformat(timespec="seconds"))
            file.seek(0)
            on_failure.pop_all()
    except OSError as error:
        raise SetupError(f"Cannot write a backup in {folders.home()}: {error.strerror}.") from error
    return file


def _make(kind: str, ending: str = "") -> Path | None:
    if not (settings.BACKUPS_KEPT and in_use()):
        return None
    folder: Path = settings.BACKUP_FOLDER
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for scratch in folder.glob(".vouchfolio-*"):  # of a backup that was killed
            if scratch.stat().st_mtime < time.time() - DAY_SECONDS:
                shutil.rmtree(scratch)
        _check_room(folder, kind)
        made = backup(folder / f"{kind}-{timezone.now():%Y%m%d-%H%M%S-%f}{ending}.zip").path
        earlier = [path for path in kept(kind) if path != made]
        superseded = [path for path in earlier if ending and path.stem.endswith(ending)]
        distinct = [path for path in earlier if path not in superseded]
        for path in [*superseded, *[*distinct, made][: -settings.BACKUPS_KEPT]]:
            path.unlink()
    except OSError as error:
        raise SetupError(f"Cannot keep backups in {folder}: {error.strerror}.") from error
    return made


def daily() -> Path | None:
    """None if none is due."""
    if any(last.stat().st_mtime > time.time() - DAY_SECONDS for last in kept("daily")[-1:]):
        return None
    if made := _make("daily"):
        # Upgrades may be years apart, and their backups hold questions and messages that have since been deleted.
        for old in kept("before-migration"):
            if old.stat().st_mtime < time.time() - WAY_BACK_SECONDS:
                old.unlink()
    return made


def before_migration() -> Path | None:
    """One is kept for each schema, so a migration that fails again and again does not push out the earlier ones."""
    if not (applied := MigrationRecorder(connection).applied_migrations()):
        return None
    try:
        return _make("before-migration", f"-schema{len(applied)}")
    except SetupError as error:
        raise SetupError(f"{error} Nothing was migrated. To go on without a backup, set BACKUPS_KEPT=0.") from error
