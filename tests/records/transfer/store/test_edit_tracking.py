"""An edit in the admin stays, unless the file changed that same field."""

from datetime import UTC, datetime

from records import history
from records.admin.translation_pages import make_original
from records.models import Record, Translation
from tests.records.transfer.sites import JOBS, RESUME, edit, page, text, warned
from tests.records.transfer.store.test_reimport import SITE, SMALL_DEMO

LATER = datetime(2999, 1, 1, tzinfo=UTC)


def test_a_publish_a_schedule_and_an_order_stay(load):
    load(site := SITE | {"articles/new.md": page("title: New\ndraft: true\nweight: 1")})
    edit(text(slug="new"), draft=False, summary="Typed.")
    edit(text(slug="tides"), publish_at=LATER)
    edit(Record.objects.get(slug="new"), position=7)
    edit(Record.objects.get(start="2018"), position=9)
    assert not load(site).changed
    site["articles/new.md"] = page("title: Newer\ndraft: true\nweight: 1")
    report = load(site)
    assert (report.updated, report.warnings, load(site).changed) == (["articles/new"], [], False)
    new = text(slug="new")
    assert (new.title, new.summary, new.draft, new.record.position) == ("Newer", "Typed.", False, 7)
    assert (text(slug="tides").publish_at, Record.objects.get(start="2018").position) == (LATER, 9)
    assert "Both changed: position." in warned(load(site | {"articles/new.md": page("title: Newer\nweight: 2")}))


def test_a_file_that_caught_up_with_the_admin_can_change_again(load):
    load({"articles/a.md": (drafted := page("title: A\ndraft: true"))})
    edit(text(), draft=False)
    assert not load({"articles/a.md": page("title: A")}).changed
    assert load({"articles/a.md": drafted}).warnings == [] and text().draft


def test_a_renamed_and_extended_entry_is_still_the_files(load):
    load({"resume.json": (resume := {"skills": [{"name": "Maps"}, {"name": "Tides"}]})})
    edit(Translation.objects.get(title="Maps"), title="Cartography", tags=["QGIS"])
    assert not load({"resume.json": resume}).changed
    load({"resume.json": {"skills": [{"name": "Maps", "level": "Expert"}]}})
    assert Translation.objects.values_list("title", "subtitle", "tags").get() == ("Cartography", "Expert", ["QGIS"])


def test_an_edited_entry_outlives_its_place_in_the_resume(load):
    load({"resume.json": RESUME})
    edit(text(start="2018"), summary="Typed.")
    shorter = {"resume.json": RESUME | {"work": JOBS[:1]}}
    assert "because it was edited" in warned(load(shorter)) and text(start="2018").summary == "Typed."
    assert load(shorter, prune=True).removed == ["work: Drafter · Orchard Maps"]


def test_another_original_and_a_corrected_language_stay(load):
    load(site := SITE | {"articles/b.md": page("title: Ebbe")})
    make_original(Record.objects.get(slug="tides"), text("fa"))
    edit(text(slug="b"), lang="de")
    edit(Record.objects.get(slug="b"), original="de")
    report = load(site)
    assert (report.changed, report.kept) == (False, [])


def test_a_new_translation_in_the_files_does_not_vouch_for_a_corrected_original(load):
    load(site := {"articles/a.md": page(body="48 nests.")})
    edit(text(), body="64 nests.")
    load(site | {"articles/a.de.md": page(body="48 Nester.")})
    assert Translation.objects.for_assistant().get().body == "64 nests."


def test_a_translation_from_the_admin_follows_a_file_that_becomes_a_draft(load, write):
    load({"articles/a.md": page()})
    write(lang="fa", record=Record.objects.get(), title="جزر", follows=True)
    load({"articles/a.md": page("title: Tides\ndraft: true")})
    assert not Translation.objects.public()


def test_a_file_replaces_all_of_a_kept_demo_page(load):
    load({"articles/bread.md": page("title: Bread\nsummary: Nila bakes.")}, demo=True)
    load({"articles/bread.md": page("title: Mine")}, remove_demo=False)
    assert Translation.objects.public().values_list("title", "summary").get() == ("Mine", "")


def test_the_demo_leaves_no_deleted_items_and_a_dry_run_removes_nothing(load):
    load(SMALL_DEMO, demo=True)
    assert "The demo would be removed" in " ".join(load(SITE, dry_run=True).summary())
    assert "The demo is removed" in " ".join(load(SITE).summary())
    assert not history.deleted(["article", "work"])
