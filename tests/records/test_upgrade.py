"""Rows as earlier releases left them, taken through the migrations."""

from django.core.management import call_command
from django.db import connection

from content.models import Chunk
from records import history
from records.models import Record, Translation
from records.text.markdown_html import render
from records.transfer import import_site
from tests.records.transfer.sites import edit, page, text, write_files

TAGGED = "Depth {{ site.fathoms }} is 48.\n\n{% include chart.html %}"


def test_what_the_first_release_imported_is_known_after_an_upgrade(transactional_db, tmp_path, write):
    def site(front=""):
        files = {
            "articles/a.md": page(f"title: A\ndraft: true\n{front}", TAGGED),
            "articles/a.de.md": page("title: B", "Tiefe 48."),
            "articles/c.md": page("title: C", "64 nests."),
            "articles/c.de.md": page("title: C\ntranslation_outdated: true", "48 Nester."),
        }
        return write_files(tmp_path / "site", files)

    import_site(site("show_braces: true"))  # it stores the tags bare, as that release did
    edit(text(slug="a"), draft=False)
    typed = write(title="Typed", body="Write {{ name }} there.")
    typed.chunks.all().delete()
    call_command("migrate", "records", "0005", verbosity=0)
    with connection.cursor() as cursor:
        cursor.execute("UPDATE records_translation SET imported = imported - 'draft' - 'publish_at'")
    call_command("migrate", verbosity=0)

    indexed = " ".join(Chunk.objects.values_list("text", flat=True))
    assert "{{ name }}" in indexed and "fathoms" not in indexed and "{" not in render(text(slug="a").body)
    assert text("de", slug="a").original_digest == text(slug="a").digest()
    assert Translation.objects.get(superseded=True) == text("de", slug="c")
    assert not import_site(site()).changed and not text(slug="a").draft
    history.restore(history.snapshot(history.versions_of(text(slug="a").record_id).last()), None)
    assert "{" not in render(text(slug="a").body) and "fathoms" in text(slug="a").body


def test_an_upgrade_learns_what_follows_what_is_behind_and_what_was_deleted(transactional_db, tmp_path, admin_user):
    files = {f"articles/{name}.md": page(body="For Marlowick.") for name in ("a", "a.de", "b", "c")}
    import_site(site := write_files(tmp_path / "site", files))
    edit(text(slug="a"), body="For a client.")
    history.discard(Record.objects.filter(slug="b"), admin_user)
    history.discard(Record.objects.filter(slug="c"), None)
    Translation.objects.update(follows=False, superseded=False)
    call_command("migrate", "records", "0010", verbosity=0)
    call_command("migrate", verbosity=0)
    assert text("de", slug="a").follows and text("de", slug="a").superseded
    report = import_site(site)
    assert (report.still_deleted, report.added) == (["articles/b"], ["articles/c"])
