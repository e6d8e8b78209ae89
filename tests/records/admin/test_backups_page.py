import io
from zipfile import ZipFile

import pytest
from asgiref.sync import async_to_sync
from django.contrib.auth.models import Permission, User
from django.test import AsyncRequestFactory

from config import folders, tasks
from config.admin_site.downloads import PIECE, download
from config.postgres.archive import MANIFEST, restore
from config.postgres.kept_backups import kept
from records.models import Translation

PAGE = "/admin/backups/"


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    settings.BACKUP_FOLDER, settings.MEDIA_ROOT = tmp_path / "backups", tmp_path / "uploads"


def test_a_downloaded_backup_restores(transactional_db, owner, write, tmp_path):
    write(title="Gannets")
    response = owner.post(PAGE)
    assert response.streaming and not response.is_async and "no-store" in response["Cache-Control"]
    (file := tmp_path / "site.zip").write_bytes(response.getvalue())
    assert (file.stat().st_size, kept("daily")) == (int(response["Content-Length"]), [])
    Translation.objects.update(title="Terns")
    restore(file, replace=True)
    assert Translation.objects.get().title == "Gannets"


def test_a_failure_is_shown_until_a_backup_works_and_then_that_one_downloads(transactional_db, owner, settings):
    settings.BACKUP_FOLDER.touch()
    tasks.back_up()
    assert "backup is failing" in owner.read("/admin/") and "Cannot keep backups" in owner.read(PAGE)
    settings.BACKUP_FOLDER.unlink()
    tasks.back_up()
    [made] = kept("daily")
    assert "backup is failing" not in (page := owner.read(PAGE)) and made.name in page
    assert MANIFEST in ZipFile(io.BytesIO(owner.post(PAGE, {"kept": made.name}).getvalue())).namelist()
    for name in ("daily-gone.zip", f"../backups/{made.name}"):
        assert "no longer kept" in owner.post(PAGE, {"kept": name}, follow=True).text


def test_every_permission_is_not_enough(editor):
    User.objects.get().user_permissions.set(Permission.objects.all())
    assert (editor.get(PAGE).status_code, editor.post(PAGE).status_code) == (403, 403)
    assert PAGE not in editor.read("/admin/")


def test_the_front_page_says_when_backups_are_not_safe(owner, settings):
    settings.BACKUP_FOLDER = folders.home() / "not" / "made"
    assert "own disk" in owner.read("/admin/")
    settings.BACKUPS_KEPT = 0
    assert "backups are switched off" in owner.read("/admin/")


def test_under_asgi_a_download_is_read_piece_by_piece():
    response = download(AsyncRequestFactory().get("/"), file := io.BytesIO(bytes(2 * PIECE)), "site.zip")

    async def places():
        return [file.tell() async for _ in response]

    assert async_to_sync(places)() == [PIECE, 2 * PIECE]
