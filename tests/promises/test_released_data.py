"""What a release stored opens whole.

Each release's folder holds a backup of the demo and its exported site folder, both written by that release's code after
an edit, a deletion, an upload, three turns, a paid call, a message and a calibration.
"""

import json
from decimal import Decimal
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import User
from django.db import connection

from assistant.models import LabelledCase, Month, Turn
from assistant.pipeline import ask
from assistant.turn import log
from assistant.turn.site_state import site_state
from config.postgres.archive import MANIFEST, restore
from content.vectors.pending import embed_pending
from records import history
from records.contact.models import Message
from records.models import Record, Translation
from records.transfer import import_site
from tests.web import shown

RELEASES = pytest.mark.parametrize(
    "release", sorted(Path(__file__).parent.glob("*/backup.zip")), ids=lambda path: path.parent.name
)
DERIVED = (
    "content_",
    "auth_permission",
    "auth_group_permissions",
    "django_content_type",
)  # an upgrade may add to these
EDIT = "The warden's hut has a yellow roof."


def rows_lost(backup):
    with ZipFile(backup) as archive, connection.cursor() as cursor:
        for table, columns in json.loads(archive.read(MANIFEST))["columns"].items():
            if not table.startswith(DERIVED):
                kept = [at for at, name in enumerate(columns) if name != "imported"]  # hashes, which an upgrade adds to
                names = ", ".join(connection.ops.quote_name(columns[at]) for at in kept)
                with cursor.copy(f"COPY {table} ({names}) TO STDOUT") as copy:
                    found = set(b"".join(map(bytes, copy)).splitlines())
                stored = (row.split(b"\t") for row in archive.read(f"database/{table}.tsv").splitlines())
                yield from ((table, row) for row in {b"\t".join(row[at] for at in kept) for row in stored} - found)


@RELEASES
def test_a_released_backup_opens_whole(release, transactional_db, settings, tmp_path, client):
    settings.MEDIA_ROOT, settings.CONVERSATION_DAYS = tmp_path / "uploads", 36_500
    restore(release, replace=True)
    assert list(rows_lost(release)) == []
    embed_pending()

    article = Record.objects.get(slug="one-page-contracts")
    assert client.get("/en/articles/data-contracts/").url == "/en/articles/one-page-contracts/"
    assert client.get(article.image.url).status_code == 200
    assert EDIT in shown(ask("What colour is the roof of the warden's hut?", "en").events)
    bodies = [" ".join(text.body for text in history.snapshot(old).texts) for old in history.versions_of(article.pk)]
    assert (EDIT in bodies[0], EDIT in bodies[-1]) == (True, False)
    owner = User.objects.get()
    history.restore(history.snapshot(history.deleted(["article"]).get()), owner)
    assert client.get("/en/articles/honest-backtests/").status_code == 200

    site = site_state()
    assert (site.never_say[0], site.calibration.threshold) == ("Corvane", 0.55)
    assert (site.wording("unknown", "en"), site.suggested("en")) == ("Nothing here says so.", ["Where has she worked?"])
    assert ask("Was there a lawsuit?", "en").kind == "custom"
    earlier = log.history(Turn.objects.get(vote=1).conversation)
    assert [exchange.refused for exchange in earlier] == [True, False, False]
    assert ask("Tell me about the second one", "en", earlier).sources[0].doc == "articles/system-prompts"
    assert (Month.objects.get().spent, LabelledCase.objects.get().facts) == (Decimal("0.25"), ["140"])

    assert owner.check_password("a released password")
    client.force_login(owner)
    pages = [f"assistant/turn/{turn.pk}/change" for turn in Turn.objects.all()]
    pages += [f"records/article/{article.pk}/change", f"records/message/{Message.objects.get().pk}/change"]
    assert {client.get(f"/admin/{page}/").status_code for page in pages} == {200}


@RELEASES
def test_a_released_site_folder_imports_whole(release, db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    with ZipFile(release.with_name("site.zip")) as archive:
        archive.extractall(tmp_path / "site")
    import_site(tmp_path / "site")
    with ZipFile(release) as archive:
        stored = [len(archive.read(f"database/records_{name}.tsv").splitlines()) for name in ("record", "translation")]
    assert [Record.objects.count(), Translation.objects.count()] == stored
    text = Translation.objects.get(record__slug="one-page-contracts", lang="en")
    assert text.body.endswith(EDIT)
    assert (text.record.image.width, text.record.image.height) == (24, 16)
