import json
import stat
from datetime import date
from functools import partial
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import User
from django.db import connection

from assistant.limits import budget
from assistant.models import Month
from config import folders
from config.errors import SetupError
from config.postgres.archive import MANIFEST, backup, restore
from config.services import download
from content.models import Chunk
from records.models import Record, Translation
from tests import promises

pytestmark = pytest.mark.django_db(transaction=True)
AWKWARD = "Tab\there, a back\\slash, a lone\n\\.\nline, \\N, ۹۸ 🐧"
INSPECT = """
import json
from django.contrib.auth.models import User
from content.vectors.pending import pending_count
from records.models import Record, Translation
print(json.dumps({
    "bodies": list(Translation.objects.values_list("body", flat=True)),
    "password": User.objects.get().check_password("a long password"),
    "pending": pending_count(),
    "next": Record.objects.create(kind="skill").pk,
}))
"""


@pytest.fixture
def uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "home" / "uploads"
    (settings.MEDIA_ROOT / "images").mkdir(parents=True)
    (settings.MEDIA_ROOT / "images" / "عکس 1.png").write_bytes(b"\x89PNG\0")
    return settings.MEDIA_ROOT


def rewritten(path, name, change):
    with ZipFile(path) as old, ZipFile(changed := path.with_name("changed.zip"), "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return changed


def test_a_backup_restores_into_an_empty_home(write, uploads, tmp_path, empty_home, vouchfolio):
    text = write(title="Puffins", body=AWKWARD, embed=True)
    Record.objects.create(kind="skill").delete()
    User.objects.create_superuser("owner", password="a long password")
    path = backup(tmp_path).path
    assert stat.S_IMODE(path.stat().st_mode) == 0o600

    restored = vouchfolio("restore", path, VOUCHFOLIO_HOME=empty_home)
    assert restored.returncode == 0, restored.stderr

    found = vouchfolio("shell", "-v", "0", "-c", INSPECT, VOUCHFOLIO_HOME=empty_home)
    assert json.loads(found.stdout) == {"bodies": [AWKWARD], "password": True, "pending": 0, "next": text.record_id + 2}
    assert (empty_home / "uploads" / "images" / "عکس 1.png").read_bytes() == b"\x89PNG\0"
    assert (empty_home / "secret_key").read_text() == (folders.home() / "secret_key").read_text()
    assert stat.S_IMODE((empty_home / "secret_key").stat().st_mode) == 0o600


def test_a_home_in_use_is_replaced_only_when_told(write, uploads, tmp_path):
    write(title="Before")
    path = backup(tmp_path / "site.zip").path
    write(title="After")
    (uploads / "later.png").write_bytes(b"later")

    with pytest.raises(SetupError, match="--replace"):
        restore(path)
    assert Record.objects.count() == 2

    restore(path, replace=True)
    assert [text.title for text in Translation.objects.all()] == ["Before"]
    assert [chunk.text for chunk in Chunk.objects.all()] == ["Before"]
    assert [file.name for file in uploads.rglob("*.png")] == ["عکس 1.png"]


def test_a_restore_keeps_the_larger_spend_of_each_month(uploads, tmp_path, settings):
    settings.MONTHLY_BUDGET_USD = 5
    months = [date(2020, 1, 1), date(2020, 2, 1), date(2020, 3, 1), budget.this_month()]
    Month.objects.bulk_create(Month(months[at], spent) for at, spent in {0: 2, 1: 3, 3: 1}.items())
    path = backup(tmp_path).path
    Month.objects.all().delete()
    Month.objects.bulk_create(Month(months[at], spent) for at, spent in {1: 1, 2: 4, 3: 5}.items())
    restore(path, replace=True)
    assert dict(Month.objects.values_list("first_day", "spent")) == dict(zip(months, [2, 3, 4, 5], strict=True))
    assert budget.reserve("chat", 1) is None


@pytest.fixture
def neighbour():
    """Another program in the same database, whose tables are named much like ours."""
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE content_items (id serial, name text); CREATE TABLE auth_tokens AS SELECT 1")
        cursor.execute("INSERT INTO content_items (name) VALUES ('theirs')")
        cursor.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('shop', '0001_initial', now())")
        yield cursor
        cursor.execute("DROP TABLE content_items, auth_tokens; DELETE FROM django_migrations WHERE app = 'shop'")


def test_a_backup_holds_nothing_of_another_program(write, uploads, tmp_path, neighbour):
    write(title="Kept")
    with ZipFile(path := backup(tmp_path).path) as archive:
        listed = f"{archive.namelist()} {archive.read(MANIFEST)}"
    assert [name for name in ("content_items", "auth_tokens", "shop") if name in listed] == []
    neighbour.execute("ALTER TABLE content_items ADD record bigint REFERENCES records_record")
    with pytest.raises(SetupError, match=r"nothing changed.*depend"):
        restore(path, replace=True)


def test_a_released_backup_of_a_shared_database_touches_no_other_table(uploads, tmp_path, neighbour):
    def as_released(data):
        manifest = json.loads(data)
        manifest["columns"] |= {"content_items": ["id", "name"], "records_gone": ["id"]}
        manifest["counters"] += [["content_items", "id", 70], ["records_gone", "id", 1]]
        manifest["migrations"] += [["shop", "0001_initial"]]
        return json.dumps(manifest)

    (path := tmp_path / "old.zip").write_bytes(
        Path(promises.__file__).with_name("39b54c1").joinpath("backup.zip").read_bytes()
    )
    with ZipFile(path := rewritten(path, MANIFEST, as_released), "a") as archive:
        archive.writestr("database/content_items.tsv", "70\tlong ago\n")
        archive.writestr("database/records_gone.tsv", "1\n")
    restore(path, replace=True)
    assert Record.objects.filter(slug="one-page-contracts").exists()
    neighbour.execute(
        "SELECT name, nextval('content_items_id_seq'), (TABLE auth_tokens),"
        " (SELECT count(*) FROM django_migrations WHERE app = 'shop') FROM content_items"
    )
    assert neighbour.fetchall() == [("theirs", 2, 1, 1)]


def test_an_older_backup_is_migrated(write, uploads, tmp_path):
    def without_sessions(data):
        manifest = json.loads(data)
        del manifest["columns"]["django_session"]
        return json.dumps(manifest | {"migrations": [key for key in manifest["migrations"] if key[0] != "sessions"]})

    write(title="Kept")
    restore(rewritten(backup(tmp_path).path, MANIFEST, without_sessions), replace=True)
    assert Translation.objects.get().title == "Kept"
    assert "django_session" in connection.introspection.table_names()


def test_a_bad_backup_names_its_fault_and_loses_nothing(write, uploads, tmp_path):
    write(title="Kept")
    path = backup(tmp_path / "site.zip").path
    whole = path.read_bytes()
    (cut := tmp_path / "cut.zip").write_bytes(whole[: len(whole) // 2])
    with ZipFile(path) as archive:
        inside = archive.getinfo("database/records_translation.tsv").header_offset + 100
    (flipped := tmp_path / "flipped.zip").write_bytes(whole[:inside] + b"\xff\0\xff" + whole[inside + 3 :])
    ZipFile(other := tmp_path / "other.zip", "w").close()
    faults = [
        (lambda: cut, "damaged"),
        (lambda: flipped, "damaged"),
        (lambda: other, "not a Vouchfolio backup"),
        (lambda: tmp_path / "missing.zip", "No such file"),
        (lambda: rewritten(path, MANIFEST, lambda data: data.replace(b"0001_initial", b"0999_next")), "newer"),
        (lambda: rewritten(path, "database/records_record.tsv", lambda data: b""), "nothing changed"),
    ]
    with ZipFile(path) as archive:
        sound = json.loads(archive.read(MANIFEST))
    shapes = [[], None, 7, {}, {name: value for name, value in sound.items() if name != "made"}]
    shapes += [sound | {name: wrong} for name in sound.keys() - {"format"} for wrong in (None, 7, [7], {"a": 7})]
    shapes += [sound | {"migrations": []}, sound | {"columns": {}}, sound | {"counters": [[]]}]
    for text in ["[" * 5000, *map(json.dumps, shapes)]:
        faults.append((partial(rewritten, path, MANIFEST, lambda data, text=text: text), f"damaged: {MANIFEST}.+$"))
    for make, cause in faults:
        with pytest.raises(SetupError, match=cause):
            restore(make(), replace=True)
        assert Translation.objects.get().title == "Kept"
        assert len(list(uploads.rglob("*.png"))) == 1


def test_a_backup_overwrites_nothing_and_is_never_public(uploads, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")
    for target, cause in [(notes, "exists"), (uploads, "anyone can download"), (tmp_path / "no" / "x.zip", "No such")]:
        with pytest.raises(SetupError, match=cause):
            backup(target)
    assert notes.read_text() == "mine"


def test_a_home_keeps_the_postgres_that_made_it(monkeypatch):
    running = str(connection.pg_version // 10000)
    assert running == download.POSTGRES_MAJOR
    before = download.programs()
    monkeypatch.setattr(download, "POSTGRES_MAJOR", str(int(running) + 1))  # as after an upgrade
    assert download.programs() == before
    monkeypatch.setenv("VOUCHFOLIO_HOME", str(folders.home() / "new"))
    assert download.postgres_major() == str(int(running) + 1)
