"""What a release stored opens whole.

Each release has a folder of three files, which that release's own code wrote from parts of its demo, after an edit, a
deletion, an upload, a few turns, a paid call, a message and a calibration. A later release's files also use all that
it added.

- `backup.zip` and `site.zip` come from `backup` and `export_site`.
- `home.zip` holds a home's secret key and uploads. Its PostgreSQL cluster is too big to commit, so `postgres.sql`, the
  plain `pg_dump` of its schema and rows, takes the cluster's place.
"""

import json
import re
import subprocess
import tempfile
from decimal import Decimal
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client

from assistant.answering.chooser import ANSWER_THRESHOLD
from assistant.models import LabelledCase, Month, Turn
from assistant.pipeline import ask
from assistant.turn import log
from assistant.turn.site_state import site_state
from config import folders, processes, services
from config.postgres.archive import MANIFEST, restore
from config.services import servers
from config.services.download import programs
from content.vectors.pending import embed_pending
from records import history
from records.admin.states import admin_url
from records.contact.models import Message
from records.models import PrivateDetails, Record, Translation
from records.transfer import import_site
from tests.admin_users import Person
from tests.web import shown

HERE = Path(__file__).parent
RELEASES = pytest.mark.parametrize("release", ["39b54c1", "b31e24f"])
# An upgrade may work these out again.
DERIVED_TABLES = ("content_", "auth_permission", "auth_group_permissions", "django_content_type", "records_revision")
DERIVED_COLUMNS = ("imported", "superseded", "follows")
# An upgrade may store these in another way. The checks below then find their contents where the site shows them.
REPLACED_COLUMNS = {("assistant_turn", name) for name in ("follows", "items", "records")}
EDIT = "The warden's hut has a yellow roof."
CENTURY = 36_500  # days for which turns are kept, so that the stored ones never expire


def tables_in_backup(release):
    """Each table's columns, and its rows in the format of COPY."""
    with ZipFile(HERE / release / "backup.zip") as archive:
        columns = json.loads(archive.read(MANIFEST))["columns"]
        return {table: (columns[table], archive.read(f"database/{table}.tsv").splitlines()) for table in columns}


def tables_in_home(release):
    with ZipFile(HERE / release / "home.zip") as archive:
        copies = re.findall(
            rb"^COPY public\.(\w+) \((.*?)\) FROM stdin;\n(.*?)^\\\.$", archive.read("postgres.sql"), re.M | re.S
        )
    return {table.decode(): (re.findall(r"\w+", names.decode()), rows.splitlines()) for table, names, rows in copies}


def rows_lost(tables):
    """Only the release's own columns are compared, so an upgrade may add columns, rows and tables."""
    assert tables["records_translation"][1]
    with connection.cursor() as cursor:
        for table, (columns, rows) in tables.items():
            if not table.startswith(DERIVED_TABLES):
                today = {column.name for column in connection.introspection.get_table_description(cursor, table)}
                gone = {name for name in columns if (table, name) in REPLACED_COLUMNS} - today
                kept = [at for at, name in enumerate(columns) if name not in {*DERIVED_COLUMNS, *gone}]
                names = ", ".join(connection.ops.quote_name(columns[at]) for at in kept)
                with cursor.copy(f"COPY {table} ({names}) TO STDOUT") as copy:
                    found = set(b"".join(map(bytes, copy)).splitlines())
                stored = (row.split(b"\t") for row in rows)
                yield from ((table, row) for row in {b"\t".join(row[at] for at in kept) for row in stored} - found)


def page(path):
    response = Client().get(path)
    assert response.status_code == 200, path
    return response.getvalue().decode(errors="replace")


def leads_to(path):
    return Client().get(path)["Location"]


def check_content():
    """What a site folder holds too."""
    text = Translation.objects.get(record__slug="one-page-contracts", lang="en")
    assert text.body.endswith(EDIT)
    assert (text.record.image.width, text.record.image.height) == (24, 16)
    assert "PNG" in page(text.record.image.url)
    assert leads_to("/en/articles/data-contracts/") == "/en/articles/one-page-contracts/"
    assert PrivateDetails.objects.get(lang="en").phone == "+44 7700 900461"
    assert "Quillhaven" in (cv := page("/en/cv/")) and "900461" not in cv


def check_content_since_b31e24f():
    paper, talk = (Record.objects.get(slug=slug) for slug in ("ebb", "counting-terns"))
    assert all(words in page("/en/publications/ebb/") for words in ("Ada Quill", "Tidal Letters", "10.1234/ebb.7"))
    assert page(paper.file.url).startswith("%PDF") and page(talk.file.url).startswith("%PDF")
    for path, words in {
        "/en/talks/counting-terns/": "Seabird Days",
        "/en/teaching/forecasting/": "Six evening classes.",
        "/en/news/": "A new studio",
        "/en/cv/": "Distinction",
        "/en/questions/": "for two years at the bakery",
        "/de/now/": "Ich lerne segeln.",
        "/de/": "Notizbuch",
        "/en/": "Notebook",
        "/look.css": "h1 { color: teal }",
        "/en/articles/kept-out/": "Visitors may read this",
    }.items():
        assert words in page(path), path
    assert "PNG" in page(re.search(r'class="logo" src="(.*?)"', page("/en/"))[1])
    assert 'href="/en/teaching/"' not in page("/en/contact/")  # it is hidden in the menu
    assert (leads_to("/about.html"), leads_to("/old-post.html")) == ("/en/cv/", "/en/articles/system-prompts/")

    assert leads_to("/en/shed/") == "https://harbour.example/shed.html"
    assert Translation.objects.get(title="Shed").address("The door") == "https://harbour.example/shed.html#the-door"

    hidden = set(Translation.objects.all()) - set(Translation.objects.public())
    assert {(text.title, text.draft, text.publish_at and text.publish_at.year) for text in hidden} == {
        ("Due later", False, 2999),
        ("Später fällig", False, 2999),
        ("Unfinished", True, None),
    }
    unused = set(Translation.objects.public()) - set(Translation.objects.for_assistant())
    assert {text.title for text in unused} == {"Kept out", "Seeschwalben zählen"}  # excluded, and outdated


def check_database():
    assert EDIT in shown(ask("What colour is the roof of the warden's hut?", "en").events)
    article = Record.objects.get(slug="one-page-contracts")
    bodies = [" ".join(text.body for text in history.snapshot(old).texts) for old in history.versions_of(article.pk)]
    assert (EDIT in bodies[0], EDIT in bodies[-1]) == (True, False)
    owner = User.objects.get()
    history.restore(history.snapshot(history.deleted(["article"]).get()), owner)
    assert "Your backtest has seen the future" in page("/en/articles/honest-backtests/")

    site = site_state()
    assert (site.never_say[0], site.calibration.threshold) == ("Corvane", 0.55)
    assert (site.wording("unknown", "en"), site.suggested("en")) == ("Nothing here says so.", ["Where has she worked?"])
    assert ask("Was there a lawsuit?", "en").kind == "custom"
    assert len(earlier := log.history(Turn.objects.get(vote=1).conversation, most=5)) == 3
    assert ask("Tell me about the second one", "en", earlier).sources[0].doc == "articles/system-prompts"
    assert (Month.objects.get().spent, LabelledCase.objects.get().facts) == (Decimal("0.25"), ["140"])

    assert owner.check_password("a released password")
    admin = Person(owner)
    for turn in Turn.objects.all():
        assert turn.question in admin.read(f"/admin/assistant/turn/{turn.pk}/change/")
    assert "yellow roof" in admin.read(admin_url(article.kind, "change", article.pk))
    assert "Please write back." in admin.read(f"/admin/records/message/{Message.objects.get().pk}/change/")


def check_database_since_b31e24f():
    # It was fitted for a score that the chooser has replaced.
    assert (site_state().calibration.answer_threshold, site_state().answer_threshold) == (0.45, ANSWER_THRESHOLD)
    assert "two years at the bakery" in shown(ask("Has she worked with Azure?", "en").events)

    admin, follow_up = Person(User.objects.get()), Turn.objects.get(question="Since when?")
    logged = admin.read(f"/admin/assistant/turn/{follow_up.pk}/change/")
    assert "A follow-up to: <bdi>Where does she work now?" in logged

    now = Record.objects.get(slug="now")
    admin.save(admin_url(now.kind, "change", now.pk), status="draft")
    assert not now.translations.public().exists()  # the translation still follows its original

    def upload(token):
        return Client().post("/api/site", b"no zip", "application/zip", headers={"Authorization": f"Bearer {token}"})

    assert (upload("vf_another").status_code, upload("vf_a-released-token").status_code) == (401, 422)


def check_whole_site(release, tables):
    assert (lost := list(rows_lost(tables))) == [], lost
    embed_pending()
    check_content()
    check_database()
    if release != "39b54c1":
        check_content_since_b31e24f()
        check_database_since_b31e24f()


def check_upgraded_home(release):
    """This runs as a command in the home, which has by then been upgraded as it is for any command."""
    tables = tables_in_home(release)
    migrated = len(MigrationRecorder(connection).applied_migrations()) > len(tables["django_migrations"][1])
    assert len(list(settings.BACKUP_FOLDER.glob("before-migration-*.zip"))) == migrated
    assert settings.SECRET_KEY == "the-secret-key-of-a-released-home-for-tests-only"
    check_whole_site(release, tables)


@pytest.fixture
def home(monkeypatch):
    """Not under tmp_path, which PostgreSQL's user may not enter."""
    with (
        tempfile.TemporaryDirectory(prefix="vouchfolio-released-", dir="/tmp") as folder,
        monkeypatch.context() as patch,
    ):
        patch.setenv("VOUCHFOLIO_HOME", folder)
        yield Path(folder)


@RELEASES
def test_a_released_home_opens_whole(release, home):
    with ZipFile(HERE / release / "home.zip") as archive:
        archive.extractall(home)
    psql = [programs() / "psql", "-h", folders.sockets(), "-U", servers.USER, "-d", servers.DATABASE]
    check = f"from {__name__} import check_upgraded_home; check_upgraded_home({release!r}); print('whole')"
    variables = {"ALLOWED_HOSTS": "testserver", "CONVERSATION_DAYS": str(CENTURY)}
    with services.running():
        subprocess.run([*psql, "-Xq1", "-v", "ON_ERROR_STOP=1", "-f", home / "postgres.sql"], check=True)
        (home / "postgres.sql").unlink()
        done = processes.run("config", "shell", "-v0", "-c", check, variables=variables, stdout=subprocess.PIPE)
    assert (done.returncode, done.stdout) == (0, "whole\n")


@RELEASES
def test_a_released_backup_opens_whole(release, transactional_db, home, settings):
    settings.MEDIA_ROOT, settings.CONVERSATION_DAYS = home / "uploads", CENTURY
    restore(HERE / release / "backup.zip", replace=True)
    check_whole_site(release, tables_in_backup(release))


@RELEASES
def test_a_released_site_folder_imports_whole(release, db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    with ZipFile(HERE / release / "site.zip") as archive:
        archive.extractall(tmp_path / "site")
    import_site(tmp_path / "site")
    stored = [len(tables_in_backup(release)[f"records_{name}"][1]) for name in ("record", "translation")]
    assert [Record.objects.count(), Translation.objects.count()] == stored
    check_content()
    if release != "39b54c1":
        check_content_since_b31e24f()
