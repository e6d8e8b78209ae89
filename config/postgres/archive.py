"""A whole home as one zip file: every table's rows, the uploads and the secret key.

The schema travels as the names of its migrations, not as SQL. So a backup restores into any PostgreSQL version, older
or newer, as a user with no special rights, and with no client program that has to match the server.
"""

import json
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import psycopg
from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from psycopg import sql
from pydantic import BaseModel, ValidationError

from config import folders
from config.errors import SetupError
from config.postgres.schema_and_locks import exclusively

MANIFEST = "vouchfolio-backup.json"
FORMAT = 2  # a backup that names none may hold another program's tables and migrations
UPLOADS = "uploads/"
SECRET_KEY = "secret_key"
_SELF_MADE = {"records_revision"}  # restoring writes it anew
_OWNERS_WORK = {"records_record", "auth_user", "assistant_turn"}
_SPEND = "assistant_month"
_KEEP_LARGER_SPEND = f"""
    INSERT INTO {_SPEND} AS month (first_day, spent, refused_at_cap, warned) VALUES (%s, %s, %s, %s)
    ON CONFLICT (first_day) DO UPDATE
        SET (spent, refused_at_cap, warned) = (excluded.spent, excluded.refused_at_cap, excluded.warned)
        WHERE excluded.spent >= month.spent
"""
_quoted = connection.ops.quote_name


@dataclass(frozen=True)
class Contents:
    path: Path
    made: str
    rows: int
    uploads: int


class _Manifest(BaseModel):
    format: int | None = None
    made: str
    migrations: list[tuple[str, str]]
    columns: dict[str, list[str]]
    counters: list[tuple[str, str, int | None]]


def _manifest(archive: ZipFile) -> _Manifest:
    try:
        manifest = _Manifest.model_validate_json(archive.read(MANIFEST))
    except ValidationError as error:
        fault = error.errors()[0]
        raise BadZipFile(": ".join([MANIFEST, *map(str, fault["loc"][:1]), fault["msg"]])) from error
    if not (manifest.migrations and manifest.columns):  # restoring it would leave an empty site
        raise BadZipFile(f"{MANIFEST} names no tables or no migrations")
    return manifest


def _tables(registry: Apps = apps) -> list[str]:
    """Those that our models name. An outside database may hold another program's, under any name."""
    ours = {model._meta.db_table for model in registry.get_models(include_auto_created=True)}
    return [name for name in connection.introspection.table_names() if name in ours]


def _stored_tables() -> set[str]:
    """As the applied migrations left them. Before an upgrade, today's models may no longer name them all."""
    loader = MigrationExecutor(connection).loader
    applied = [key for key in loader.applied_migrations if key in loader.graph.nodes]
    return set(_tables(loader.project_state(applied).apps)) - _SELF_MADE


def _our_migrations(keys: Iterable[Sequence[str]]) -> list[tuple[str, str]]:
    return sorted((app, name) for app, name in keys if app in apps.app_configs)


def _uploads() -> dict[str, Path]:
    root = Path(settings.MEDIA_ROOT)
    return {UPLOADS + file.relative_to(root).as_posix(): file for file in sorted(root.rglob("*")) if file.is_file()}


def _counters(tables: Iterable[str]) -> list[tuple[str, str, int | None]]:
    """The last id that each table gave out. One that a deleted row had must not be given again."""
    counters = []
    with connection.cursor() as cursor:
        for table in tables:
            for sequence in connection.introspection.get_sequences(cursor, table):
                cursor.execute("SELECT pg_sequence_last_value(%s)", [_quoted(sequence["name"])])
                counters.append((table, sequence["column"], cursor.fetchone()[0]))
    return counters


def _write(archive: ZipFile, made: str) -> tuple[int, int]:
    columns, rows = {}, 0
    with transaction.atomic(), connection.cursor() as cursor:
        # Every table as of one moment, without blocking editors.
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        migrations = _our_migrations(MigrationExecutor(connection).loader.applied_migrations)
        for table in sorted(_stored_tables()):
            cursor.execute(f"SELECT * FROM {_quoted(table)} LIMIT 0")
            columns[table] = [column.name for column in cursor.description]
            with (
                archive.open(f"database/{table}.tsv", "w", force_zip64=True) as file,
                cursor.copy(f"COPY {_quoted(table)} TO STDOUT") as copy,
            ):
                for row in copy:
                    file.write(row)
                    rows += 1
    # After the rows, so that every file which they name is there.
    for name, upload in (uploads := _uploads()).items():
        archive.write(upload, name)
    if (key := folders.home() / SECRET_KEY).exists():
        archive.write(key, SECRET_KEY)
    counters = _counters(columns)
    manifest = {"format": FORMAT, "made": made, "migrations": migrations, "columns": columns, "counters": counters}
    archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return rows, len(uploads)


def write_backup(file: IO[bytes], made: str) -> tuple[int, int]:
    """Returns how many rows and uploads it holds."""
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        return _write(archive, made)


def backup(target: Path) -> Contents:
    """`target` is a new file or a folder. The file appears only when it is whole, and only its owner can read it."""
    now = timezone.now()
    path = target / f"vouchfolio-{now:%Y%m%d-%H%M%S}.zip" if target.is_dir() else target
    if path.exists():
        raise SetupError(f"{path} exists already. Name a new file, or a folder.")
    if path.resolve().is_relative_to(Path(settings.MEDIA_ROOT).resolve()):
        raise SetupError(f"{path} is among the uploads, which anyone can download. Choose another folder.")
    made = now.isoformat(timespec="seconds")
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".vouchfolio-") as scratch:
            partial = Path(scratch, "backup")
            partial.touch(mode=0o600)
            with partial.open("wb") as file:
                counts = write_backup(file, made)
                file.flush()
                os.fsync(file.fileno())
            partial.rename(path)
    except OSError as error:
        raise SetupError(f"Cannot write the backup {path}: {error.strerror}.") from error
    return Contents(path, made, *counts)


def in_use() -> bool:
    with connection.cursor() as cursor:
        for table in _OWNERS_WORK.intersection(_tables()):
            cursor.execute(f"SELECT FROM {_quoted(table)} LIMIT 1")
            if cursor.rowcount:
                return True
    return bool(_uploads())


def _spend() -> list[tuple[Any, ...]]:
    """A restore undoes no bill, so a month that went back to its figure in the backup could spend its cap twice."""
    if _SPEND not in _tables():
        return []
    with connection.cursor() as cursor:
        cursor.execute(f"LOCK {_SPEND}")  # or a call could be charged between this reading and the table's end
        cursor.execute(f"SELECT first_day, spent, refused_at_cap, warned FROM {_SPEND}")
        return list(cursor.fetchall())


def _rebuild_schema(migrations: list[tuple[str, str]]) -> list[str]:
    """Empty tables, as they were when the backup was made. Returns their names."""
    with connection.cursor() as cursor:
        # With no CASCADE, PostgreSQL refuses if another program's view or foreign key would go too.
        if tables := _tables():
            cursor.execute(f"DROP TABLE {', '.join(map(_quoted, tables))}")
        if (recorder := MigrationRecorder(connection)).has_table():
            recorder.migration_qs.filter(app__in=apps.app_configs).delete()
        executor = MigrationExecutor(connection)
        graph = executor.loader.graph
        if unknown := [".".join(key) for key in migrations if key not in executor.loader.disk_migrations]:
            raise SetupError(f"The backup is from a newer Vouchfolio (it has {unknown[0]}). Upgrade, then restore.")
        wanted = [key for key in migrations if key in graph.nodes]
        state = executor.migrate([key for key in wanted if not graph.node_map[key].children.intersection(wanted)])
        connection.check_constraints()
        tables = _tables(state.apps)
        cursor.execute(f"TRUNCATE {', '.join(map(_quoted, set(tables) - _SELF_MADE))}")
    return tables


def _load(archive: ZipFile, manifest: _Manifest, tables: list[str]) -> int:
    rows = 0
    with connection.cursor() as cursor:
        for table, names in manifest.columns.items():
            if table not in tables:
                continue
            copy_in = sql.SQL("COPY {} ({}) FROM STDIN").format(
                sql.Identifier(table), sql.SQL(", ").join(map(sql.Identifier, names))
            )
            with archive.open(f"database/{table}.tsv") as file, cursor.copy(copy_in) as copy:
                shutil.copyfileobj(file, copy)
            rows += cursor.rowcount
        connection.check_constraints()
        counters = [counter for counter in manifest.counters if counter[0] in tables]
        cursor.executemany("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", counters)
        cursor.execute(f"ANALYZE {', '.join(map(_quoted, tables))}")
    return rows


def _restore(archive: ZipFile, path: Path, replace: bool) -> Contents:
    manifest = _manifest(archive)
    if damaged := archive.testzip():
        raise BadZipFile(f"{damaged} fails its checksum")
    uploads = {name for name in archive.namelist() if name.startswith(UPLOADS)}
    with exclusively("migrate"), transaction.atomic():
        if in_use() and not replace:
            raise SetupError(f"{folders.home()} has a site already. To discard it for the backup, add --replace.")
        spend = _spend()
        tables = _rebuild_schema(manifest.migrations if manifest.format else _our_migrations(manifest.migrations))
        rows = _load(archive, manifest, tables)
        with connection.cursor() as cursor:  # or a migration that changes rows bars the next from altering their table
            cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        call_command("migrate", interactive=False, verbosity=0)
        with connection.cursor() as cursor:
            cursor.executemany(_KEEP_LARGER_SPEND, spend)
        archive.extractall(Path(settings.MEDIA_ROOT).parent, uploads)
    for name, file in _uploads().items():
        if name not in uploads:
            file.unlink()
    if SECRET_KEY in archive.namelist():
        (key := folders.home() / SECRET_KEY).touch(mode=0o600)
        key.write_bytes(archive.read(SECRET_KEY))
    return Contents(path, manifest.made, rows, len(uploads))


def restore(path: Path, replace: bool = False) -> Contents:
    """The database changes in one transaction, and only once the whole file has been read and found sound."""
    try:
        with ZipFile(path) as archive:
            return _restore(archive, path, replace)
    except (BadZipFile, KeyError, ValueError, zlib.error, EOFError) as error:
        raise SetupError(f"{path} is not a Vouchfolio backup, or is damaged: {error}") from error
    except OSError as error:
        raise SetupError(f"Cannot restore {path}: {error.strerror} ({error.filename or 'no file named'}).") from error
    except (DatabaseError, psycopg.Error) as error:
        raise SetupError(f"PostgreSQL refused the backup, and nothing changed: {error}".splitlines()[0]) from error
