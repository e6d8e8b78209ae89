import json
import os
import time
from zipfile import ZipFile

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from config import tasks
from config.errors import SetupError
from config.postgres.archive import MANIFEST, restore
from config.postgres.kept_backups import before_migration, kept
from config.postgres.migrating import migrate
from config.postgres.schema_and_locks import pending_migrations
from records.models import Translation


@pytest.fixture(autouse=True)
def folder(transactional_db, settings, tmp_path):
    settings.BACKUP_FOLDER, settings.BACKUPS_KEPT = tmp_path / "backups", 2
    settings.MEDIA_ROOT = tmp_path / "uploads"


def test_one_is_made_each_day_and_the_last_few_are_kept(write, settings):
    tasks.back_up()
    assert kept("daily") == []  # an empty home
    write(title="Gannets")
    made = []
    for _ in range(3):
        tasks.back_up()
        tasks.back_up()
        made.append(kept("daily")[-1])
        os.utime(made[-1], (0, 0))
    assert kept("daily") == made[1:]
    settings.BACKUPS_KEPT = 0
    tasks.back_up()
    assert kept("daily") == made[1:]


def test_an_upgrades_backup_goes_after_a_month_but_only_for_a_newer_one(write, settings):
    settings.BACKUP_FOLDER.mkdir()
    for days in (29, 31):
        (path := settings.BACKUP_FOLDER / f"before-migration-{days}.zip").touch()
        os.utime(path, (time.time() - days * 86400,) * 2)
    tasks.back_up()  # of an empty home, so none is made
    assert len(kept("before-migration")) == 2
    write(title="Gannets")
    tasks.back_up()
    assert [path.name for path in kept("before-migration")] == ["before-migration-29.zip"]


def test_a_migration_waits_for_a_backup_that_restores(write, settings, tmp_path):
    write(title="Gannets")
    MigrationExecutor(connection).migrate([("config", None)])
    try:
        settings.BACKUP_FOLDER.touch()
        with pytest.raises(SetupError, match=r"Nothing was migrated.*BACKUPS_KEPT=0"):
            migrate()
        assert pending_migrations()
        settings.BACKUP_FOLDER = tmp_path / "other"
        before_migration()  # as if a first attempt had failed
    finally:
        migrate()
    [made] = kept("before-migration")
    with ZipFile(made) as archive:
        assert "config" not in dict(json.loads(archive.read(MANIFEST))["migrations"])
    restore(made, replace=True)
    assert (Translation.objects.get().title, pending_migrations()) == ("Gannets", False)
